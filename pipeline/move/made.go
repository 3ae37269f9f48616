package move

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// rewind lists the files of a move that was made by hand under their old paths again, and
// maps them to where they are. The plan then has only the rest to do.
func (a *Art) rewind(m mapping, move Move) error {
	pairs := a.madeBy(move)
	if len(pairs) == 0 {
		return a.lacking(move.From)
	}
	for from, to := range pairs {
		if !a.couldBe(from, to) {
			return problem.Refusal(from, "Nothing was moved: there is already a "+to+".", "Choose another name, or remove the other first.")
		}
	}
	for from, to := range pairs {
		e := a.entries[to]
		e.made = true
		a.entries[from] = e
		delete(a.entries, to)
		delete(a.locked, to)
		m[from] = to
	}
	return nil
}

// made returns where the files that were moved by hand are, by their old paths. In a folder
// that had files of its own, only art and its sidecars are known to have come.
func (a *Art) made() map[string]string {
	joined := map[string]bool{}
	for p, e := range a.entries {
		if !e.made && !e.folder {
			joined[path.Dir(p)] = true
		}
	}
	places := map[string]string{}
	for from, e := range a.entries {
		ofMadeArt := project.IsSidecar(from) && a.entries[format.Stem(from)].made
		if e.made && (e.source || ofMadeArt || !joined[path.Dir(norm.NFC.String(e.disk))]) {
			places[from] = e.disk
		}
	}
	return places
}

// couldBe reports whether the file at to may once have been at from. It has that content,
// or else it is new and this folder has had the old one, which may have been painted on.
func (a *Art) couldBe(from, to string) bool {
	old, taken := a.locked[from], a.locked[to].Version
	if taken == "" && (old.Had || old.Version == "") || taken == old.Version {
		return true
	}
	data, err := a.read(to)
	return err == nil && source.VersionOf(a.project.Settings.Classify(to, "").Kind, data) == old.Version
}

// movedByHand reports whether some art has left one path, and is at another.
func (a *Art) movedByHand(from, to string) bool {
	left := !a.entries[from].source && !slices.ContainsFunc(a.below(from), func(p string) bool { return a.entries[p].source })
	return left && len(a.madeBy(Move{From: from, To: to})) > 0
}

// madeBy returns the new path of each file that a move by hand has taken away, by its old one.
func (a *Art) madeBy(move Move) map[string]string {
	pairs := map[string]string{}
	if isFile := a.locked[move.From].Version != ""; isFile || !a.entries[move.To].folder {
		if a.entries[move.To].source && !a.has(move.From) {
			pairs[move.From] = move.To
		}
		return pairs
	}
	for _, from := range slices.Sorted(maps.Keys(a.locked)) {
		if !within(from, move.From) || a.has(from) {
			continue
		}
		to := move.To + strings.TrimPrefix(from, move.From)
		if inUnit(from) && inUnit(to) && !a.has(to) {
			to = retitledPath(to, strings.Split(asset.UnitFolder(from), "/")[2])
		}
		if a.has(to) {
			pairs[from] = to
		}
	}
	// If the folder is gone, what the lock has not seen went along too, unless it was there before.
	known := len(pairs) > 0 || !slices.ContainsFunc(a.absent(), func(file string) bool { return within(file, move.From) })
	if a.has(move.From) || !known {
		return pairs
	}
	paired := map[string]bool{}
	for _, to := range pairs {
		paired[to] = true
	}
	for _, to := range a.below(move.To) {
		if a.has(to) && !paired[to] && !a.entries[to].folder && a.locked[to].Version == "" {
			pairs[move.From+strings.TrimPrefix(to, move.To)] = to
		}
	}
	return pairs
}
