package asset

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"spritekiln/pipeline/digest"
)

// Revision names one arrival of a version of a source: its first eight digits,
// and then "+1" if the file has gone back to that version once, and so on. Only
// git's history can count arrivals, so elsewhere there is no number.
type Revision string

// Absent is the version in the revision of a file that is not there.
const Absent = "absent"

const revisionDigits = 8

// RevisionOf names a version after so many earlier arrivals. The empty version
// stands for no file.
func RevisionOf(version digest.Content, again int) Revision {
	name := Absent
	if version != "" {
		name = string(version[:min(revisionDigits, len(version))])
	}
	if again > 0 {
		name += "+" + strconv.Itoa(again)
	}
	return Revision(name)
}

// Is reports whether r is any arrival of a version.
func (r Revision) Is(version digest.Content) bool {
	name, _, _ := strings.Cut(string(r), "+")
	return Revision(name) == RevisionOf(version, 0)
}

// Version returns the digits that r has of its version, which are none for no file.
func (r Revision) Version() digest.Content {
	name, _, _ := strings.Cut(string(r), "+")
	return digest.Content(strings.TrimPrefix(name, Absent))
}

// Again returns how many arrivals of its version came before r.
func (r Revision) Again() int {
	_, count, _ := strings.Cut(string(r), "+")
	n, _ := strconv.Atoi(count) // No number means the first.
	return n
}

// Past is what a target remembers of a path beside its live version. An edit
// replaces it and adds nothing, so records do not grow with a file's history.
type Past struct {
	// Again is that of the live version's revision, or of the file's absence.
	Again int `json:"again,omitzero"`
	// Uncounted means that git's history did not lead to the live version, so that
	// Again does not tell its arrivals apart.
	Uncounted bool `json:"uncounted,omitzero"`
	// Turn counts the times that the path has changed on this target.
	Turn int `json:"turn,omitzero"`
	// Replaced is what the live version, or the removal, took the place of.
	Replaced Revision `json:"replaced,omitempty"`
	// Undone holds what rollbacks have taken out since the path last changed.
	Undone []Revision `json:"undone,omitempty"`
	// Removals holds the ID of every removal that has been carried out.
	Removals []string `json:"removals,omitempty"`
}

// IsZero reports whether there is nothing to remember.
func (p Past) IsZero() bool {
	return p.Again == 0 && !p.Uncounted && p.Turn == 0 && p.Replaced == "" && len(p.Undone) == 0 && len(p.Removals) == 0
}

// Removal is a decision to take a source out of the release. It is carried out
// once on each target.
type Removal struct {
	ID string `json:"id"`
	// Of is the version that was removed.
	Of Revision `json:"of"`
	// To is the source's new path, if it was renamed. The one leaves only as the other enters.
	To string `json:"to,omitempty"`
}

// Shared says which revision of a source a project last had in common with each
// target, as sorted "origin:revision" pairs. One ends in "@turn" unless that is 0.
type Shared []string

// On returns the revision for the target with an origin. A pair without an origin,
// from a lock of version 1, stands for any target.
func (s Shared) On(origin string) Revision {
	revision, _ := s.find(origin)
	return Revision(revision)
}

// TurnOn returns the turn at which that revision was live.
func (s Shared) TurnOn(origin string) int {
	_, turn := s.find(origin)
	n, _ := strconv.Atoi(turn) // No number means 0.
	return n
}

func (s Shared) find(origin string) (revision, turn string) {
	for _, pair := range s {
		on, rest, _ := strings.Cut(pair, ":")
		if on == origin || on == "" {
			revision, turn, _ = strings.Cut(rest, "@")
			break
		}
	}
	return revision, turn
}

// With returns the pairs with another revision for one target.
func (s Shared) With(origin string, revision Revision, turn int) Shared {
	next := slices.DeleteFunc(slices.Clone(s), func(pair string) bool {
		return strings.HasPrefix(pair, ":") || strings.HasPrefix(pair, origin+":")
	})
	pair := origin + ":" + string(revision)
	if turn > 0 {
		pair += "@" + strconv.Itoa(turn)
	}
	next = append(next, pair)
	slices.Sort(next)
	return next
}

// Union returns what is in either of two lists, sorted. It is nil if that is nothing.
func Union[S cmp.Ordered](a, b []S) []S {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
