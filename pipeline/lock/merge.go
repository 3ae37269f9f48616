package lock

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// Side says whose version settles a conflict. The zero value settles none.
type Side string

// The sides of a merge.
const (
	Mine   Side = "mine"
	Theirs Side = "theirs"
	// Both is for a sheet on which each side changed other sprites. It takes a
	// new build, on [Merge.Rebase], so a merge alone settles nothing by it.
	Both Side = "both"
)

// Merge joins one machine's entries with those of the live release.
type Merge struct {
	Ours, Live Entries
	// Here holds the kind of each file that is on this machine.
	Here map[string]Kind
	// Undone holds the revisions that a rollback took out of the live release.
	Undone map[string][]string
	// Seen reports whether this machine ever had the live version of a file.
	// If it had not, going back to an earlier one is staleness and not an edit.
	Seen func(key string) bool
	Keep Side
	// Overwrite publishes the files that are here even over newer ones.
	Overwrite bool
}

// Merged is the outcome of a Merge. Its lists are sorted.
type Merged struct {
	// Entries is the next release, and Lock the local lock once that is live.
	Entries, Lock Entries
	// Conflicts is in order of key. Entries holds the live side of each.
	Conflicts []Conflict
	// Dropped holds the live sprites that our side of an atlas has no place for.
	Dropped []string
	// Behind holds the local files that were passed over for the live version.
	Behind []string
	// Returned holds what comes back after a removal or a rollback.
	Returned []string
	// Withheld holds the lock's changes that stay rolled back.
	Withheld []string
}

// Conflict is a file or sheet that neither side may decide alone.
type Conflict struct {
	Key string `json:"path"`
	// Mine and Theirs hold the sprites that each side changed, for a sheet.
	Mine   []string `json:"mine,omitempty"`
	Theirs []string `json:"theirs,omitempty"`
	// Stale marks a file that is an earlier version of the live one.
	Stale bool `json:"stale,omitempty"`
}

// A bundle is the entries that are built together: an atlas, a unit, or one file.
type bundle struct {
	keys  []string
	atlas bool
	// here is set if any of its files is on this machine.
	here bool
}

func bundleOf(key string, e Entry) (name string, atlas bool) {
	switch e.Kind {
	case Sprite, Sheet:
		return "atlas:" + e.Group(key), true
	case Unit, Baked, Still:
		return "unit:" + path.Dir(key), false
	default:
		return key, false
	}
}

// bundles puts each key in one bundle: its atlas, if either side has it in one.
func (m Merge) bundles() map[string]*bundle {
	all := map[string]*bundle{}
	add := func(key string, e Entry) {
		name, atlas := bundleOf(key, e)
		if all[name] == nil {
			all[name] = &bundle{atlas: atlas}
		}
		all[name].keys = append(all[name].keys, key)
	}
	for key, e := range m.Ours {
		if live := m.Live[key]; live.Kind == Sprite {
			e = live
		}
		add(key, e)
	}
	for key, e := range m.Live {
		if _, both := m.Ours[key]; !both {
			add(key, e)
		}
	}
	for key, kind := range m.Here {
		if name, _ := bundleOf(key, Entry{Kind: kind}); all[name] != nil {
			all[name].here = true
		}
	}
	for _, b := range all {
		slices.Sort(b.keys)
		b.here = b.here || slices.ContainsFunc(b.keys, m.isHere)
	}
	return all
}

func (m Merge) isHere(key string) bool { return m.Here[key] != "" }

// Run merges. It changes none of its inputs.
func (m Merge) Run() Merged {
	out := Merged{Entries: make(Entries, len(m.Ours)), Lock: make(Entries, len(m.Ours))}
	for _, b := range m.bundles() {
		verdicts, conflicts := m.decide(b)
		out.Conflicts = append(out.Conflicts, conflicts...)
		merged := m.apply(verdicts)
		maps.Copy(out.Entries, merged)
		m.settle(b, merged, out.Lock)
		for _, key := range b.keys {
			m.remark(&out, key)
		}
	}
	slices.SortFunc(out.Conflicts, func(a, b Conflict) int { return strings.Compare(a.Key, b.Key) })
	for _, keys := range [][]string{out.Dropped, out.Behind, out.Returned, out.Withheld} {
		slices.Sort(keys)
	}
	return out
}

func (m Merge) decide(b *bundle) (map[string]verdict, []Conflict) {
	verdicts := make(map[string]verdict, len(b.keys))
	for _, key := range b.keys {
		verdicts[key] = m.judge(key, b.here)
	}
	if b.atlas {
		return m.decideAtlas(b, verdicts)
	}
	var conflicts []Conflict
	for key, v := range verdicts {
		switch {
		case !v.disputed():
		case m.Keep == Mine:
			verdicts[key] = imposed
		case m.Keep != Theirs:
			conflicts = append(conflicts, Conflict{Key: key, Stale: v == stale})
		}
	}
	return verdicts, conflicts
}

// apply returns the entries that the verdicts choose. A release's entries keep
// all their ancestors, so that however old a lock is, it is known to be stale.
func (m Merge) apply(verdicts map[string]verdict) Entries {
	es := make(Entries, len(verdicts))
	for key, v := range verdicts {
		mine, have := m.Ours[key]
		e, isLive := m.Live[key]
		switch {
		case v == imposed && !have:
			e = e.Tombstone()
		case v == ours, v == imposed && !isLive:
			e = mine.after(e.Lineage)
		case v == imposed && !mine.Same(e):
			e = mine.succeed(mine.Lineage, e.Lineage)
		case !isLive:
			continue
		}
		e.Live = e.Rev
		es[key] = e
	}
	return es
}

// after returns e, at the same revision, as the heir of another line.
func (e Entry) after(other Lineage) Entry {
	if other.Rev != "" && (other.Rev != e.Rev || !slices.Equal(e.After, other.After)) {
		all := union(e.After, other.After, []string{other.Rev})
		e.After = slices.DeleteFunc(all, func(rev string) bool { return rev == e.Rev })
	}
	return e
}

// settle puts a bundle in the lock. It takes another's change only where no
// local file is at odds with it: the next build would lay that stale file over
// the change, and the next publish would take it for an edit.
func (m Merge) settle(b *bundle, merged, lock Entries) {
	adopt := !b.here || !slices.ContainsFunc(b.keys, func(key string) bool {
		mine, e := m.Ours[key], merged[key]
		return mine.Kind != Sheet && e.Kind != Sheet && mine.From != e.From
	})
	for _, key := range b.keys {
		mine, have := m.Ours[key]
		e, published := merged[key]
		switch {
		case published && (adopt || have && mine.Same(e)):
			if mine.From == e.From {
				e = e.after(mine.Lineage)
			}
			e.After = e.After[max(0, len(e.After)-remembered):]
			lock[key] = e
		case have && !adopt:
			lock[key] = mine
		}
	}
}

// remark notes what a person should hear about one entry.
func (m Merge) remark(out *Merged, key string) {
	mine, have := m.Ours.Current(key)
	live, wasLive := m.Live.Current(key)
	next, isLive := out.Entries.Current(key)
	_, known := m.Ours[key]
	switch {
	case mine.Kind == Sheet || live.Kind == Sheet:
	case wasLive && !isLive && !known:
		out.Dropped = append(out.Dropped, key)
	case next.From != mine.From && m.undone(key):
		out.Withheld = append(out.Withheld, key)
	case have && m.isHere(key) && (!isLive || next.From != mine.From):
		out.Behind = append(out.Behind, key)
	case isLive && m.Live[key].Removed, next.From != live.From && m.undone(key):
		out.Returned = append(out.Returned, key)
	}
}
