package lock

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"spritekiln/pipeline/digest"
)

// remembered is how many ancestors a line of the lock keeps.
const remembered = 20

// Lineage tells an edit from a stale copy without clocks: of two versions of
// an entry, the newer is the one that descends from the other.
type Lineage struct {
	// Rev is the count of changes, a hash of the entry's recipe, and the
	// start of its source's hash: "3.9f2c41d07a5be1c0d4".
	Rev string `json:"rev,omitempty"`
	// After holds the revisions that this one replaced, oldest first.
	After []string `json:"after,omitempty"`
	// Live is the last revision of this line that is known to have been
	// published.
	Live string `json:"live,omitempty"`
}

// Published reports whether this very revision is known to have been published.
func (l Lineage) Published() bool { return l.Rev != "" && l.Live == l.Rev }

func (l Lineage) descendsFrom(other Lineage) bool {
	return l.Rev != other.Rev && (l.Live == other.Rev || slices.Contains(l.After, other.Rev))
}

// Replaced reports whether an earlier revision was made from source.
func (l Lineage) Replaced(source digest.Content) bool {
	return source.Valid() && slices.ContainsFunc(l.After, func(rev string) bool { return strings.HasSuffix(rev, string(source[:8])) })
}

func generation(rev string) int {
	count, _, _ := strings.Cut(rev, ".")
	n, _ := strconv.Atoi(count)
	return n
}

// Same reports whether two entries publish the same thing.
func (e Entry) Same(other Entry) bool {
	e.Lineage, other.Lineage = Lineage{}, Lineage{}
	if e.Unit == nil {
		return reflect.DeepEqual(e, other)
	}
	// Carried keys are raw JSON, whose spacing does not survive the lock.
	a, _ := json.Marshal(e)
	b, _ := json.Marshal(other)
	return string(a) == string(b)
}

// Equal reports whether two locks have the same lines.
func (es Entries) Equal(other Entries) bool {
	return maps.EqualFunc(es, other, func(a, b Entry) bool {
		return a.Rev == b.Rev && a.Live == b.Live && slices.Equal(a.After, b.After) && a.Same(b)
	})
}

// Revise returns e as the next revision after old, or old itself when nothing
// has changed. old is the zero Entry for a new file.
func (e Entry) Revise(old Entry) Entry {
	if old.Rev != "" && e.Same(old) {
		return old
	}
	return e.succeed(old.Lineage)
}

// succeed makes e descend from all of its parents.
func (e Entry) succeed(parents ...Lineage) Entry {
	e.Lineage = Lineage{}
	next, n := Lineage{}, 0
	for _, parent := range parents {
		if parent.Rev != "" {
			next.After = union(next.After, parent.After, []string{parent.Rev})
			next.Live, n = parent.Live, max(n, generation(parent.Rev))
		}
	}
	// The hash is of what went in, not of the encoder's output, so that two
	// machines that make the same change agree on its revision.
	next.Rev = fmt.Sprintf("%d.%.10s%.8s", n+1, digest.RecipeOf(e.From, e.Removed), e.Source)
	e.Lineage = next
	return e
}

func union(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.SortFunc(all, func(a, b string) int {
		if d := generation(a) - generation(b); d != 0 {
			return d
		}
		return strings.Compare(a, b)
	})
	return slices.Compact(all)
}

// Tombstone returns the entry that records e's removal.
func (e Entry) Tombstone() Entry {
	gone := Entry{Kind: e.Kind, Removed: true}
	if e.Atlas != nil {
		gone.Atlas = &AtlasFacts{Group: e.Atlas.Group}
	}
	return gone.Revise(e)
}

// Members identifies the named sprites and their places on one sheet.
func (es Entries) Members(sprites []string) digest.Recipe {
	var text []byte
	for _, key := range sprites {
		e := es[key]
		text = append(append(append(text, key...), 0), e.Pixels...)
		for _, n := range []int{e.Frame.X, e.Frame.Y, e.Frame.W, e.Frame.H} {
			text = strconv.AppendInt(append(text, ' '), int64(n), 10)
		}
		text = append(text, '\n')
	}
	return digest.Recipe(digest.Of(text))
}

// Mixed returns the sheets whose sprites' entries are not the ones that the
// sheet was drawn from, as after a careless merge. Their coordinates would cut
// from the wrong place, so nothing is published while there is one.
func (es Entries) Mixed() []string {
	var mixed []string
	sheets := es.BySheet()
	for key, e := range es {
		if e.Kind == Sheet && !e.Removed && e.Atlas.Members != es.Members(sheets[key]) {
			mixed = append(mixed, key)
		}
	}
	for key := range sheets {
		if e, ok := es.Current(key); !ok || e.Kind != Sheet {
			mixed = append(mixed, key)
		}
	}
	slices.Sort(mixed)
	return mixed
}
