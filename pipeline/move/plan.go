package move

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Move is a file or a folder, and the path that it is to have.
type Move struct {
	From, To string
	// Merge lets a folder's files join those of a folder that is there already.
	Merge bool
	// Made means that it was moved by hand, and that only the rest is to follow.
	Made bool
}

// Step is one rename on disk. An empty To is the trash.
type Step struct{ From, To string }

// Plan is all that a move or a deletion takes, in the order of its fields.
type Plan struct {
	Steps []Step
	// Emptied holds the folders that have no more use, each before the one that it is in.
	Emptied []string
	// Units holds the new bytes of each unit.json that changes, by its path after the steps.
	Units map[string][]byte
	// Settings holds the changes to the rules.
	Settings []project.Change
	// Sources gives each source's new path by its old one, or "" if it is deleted.
	Sources map[string]string
	// Made gives the place on disk of each file that was moved by hand, by its old path.
	Made map[string]string

	// Kept lists the keys that files had from a rule which no longer covers them, and that
	// are written for their new places.
	Kept []string
	// Moved is Sources with one row for each whole folder.
	Moved []merge.Rename
	// Published means that some of the old names are in the lock.
	Published bool
	// Absent holds the deleted sources that are not in this folder.
	Absent []string
}

// Move plans some moves. It refuses them all if any is at fault.
func (a *Art) Move(moves ...Move) (*Plan, error) { return a.move(moves, nil) }

func (a *Art) move(moves []Move, factions map[string]string) (*Plan, error) {
	// named also has the folders that were moved by hand, whose files are in m one by one.
	m, named := mapping{}, mapping{}
	spell := a.speller()
	var faults problem.List
	for _, move := range moves {
		move.From = norm.NFC.String(move.From)
		if fault := checkPath(move.To); fault != nil {
			return nil, fault
		}
		move.To = spell.parents(norm.NFC.String(move.To))
		if move.Made {
			named[move.From] = move.To
			faults = append(faults, problem.From(a.rewind(m, move))...)
		} else {
			faults = append(faults, problem.From(a.add(m, move, spell))...)
		}
	}
	if len(faults) > 0 {
		return nil, faults
	}
	a.paths = slices.Sorted(maps.Keys(a.entries))
	a.addCompanions(m)
	a.retitle(m)
	maps.DeleteFunc(m, func(from, to string) bool { return from == to })
	if len(m)+len(factions) == 0 {
		return &Plan{}, nil
	}
	if faults := a.check(m); len(faults) > 0 {
		return nil, faults
	}
	maps.Copy(named, m)
	return a.plan(m, named, factions)
}

// add puts a move in the mapping. A folder that joins another goes piece by piece.
func (a *Art) add(m mapping, move Move, spell speller) error {
	from, to := move.From, move.To
	switch {
	case !a.has(from):
		return a.lacking(from)
	case from == to:
		return nil
	case strings.HasPrefix(format.Fold(to), format.Fold(from)+"/"):
		return problem.Refusal(from, "It cannot be moved into itself.", "Choose another folder.")
	case !move.Merge || !a.entries[from].folder || !a.entries[spell.folder(to)].folder:
		m[from] = to
		return nil
	}
	a.merged = append(a.merged, from)
	for _, inner := range a.below(from) {
		if path.Dir(inner) != from {
			continue
		}
		if err := a.add(m, Move{From: inner, To: path.Join(spell.folder(to), path.Base(inner)), Merge: true}, spell); err != nil {
			return err
		}
	}
	return a.refuseAbsent(mapping{from: to})
}

// Delete plans to move files and folders to the trash, and to take them out of the release.
func (a *Art) Delete(paths ...string) (*Plan, error) {
	m := mapping{}
	absent := a.absent()
	for _, p := range paths {
		if !a.has(p) && a.locked[p].Version == "" && !slices.ContainsFunc(absent, func(file string) bool { return within(file, p) }) {
			return nil, a.lacking(p)
		}
		m[p] = ""
	}
	a.addCompanions(m)
	if faults := a.checkOutputs(m); len(faults) > 0 {
		return nil, faults
	}
	return a.plan(m, m, nil)
}

func (a *Art) plan(m, named mapping, factions map[string]string) (*Plan, error) {
	p := &Plan{Steps: a.steps(m), Emptied: a.emptied(m), Sources: map[string]string{}, Made: a.made()}
	r := project.Relocation{Named: named, Files: map[string]string{}, Factions: factions}
	var renames []merge.Rename
	var staying []string
	for _, from := range slices.Concat(a.paths, a.absent()) {
		e := a.entries[from]
		to, moves := m.of(from)
		switch {
		case e.folder && to != "" && !slices.Contains(p.Emptied, e.disk):
			r.Folders = append(r.Folders, to)
		case e.folder:
		case !moves:
			r.Staying = append(r.Staying, from)
		default:
			r.Files[from] = to
		}
		if !a.isSource(from) {
			continue
		}
		if !moves {
			staying = append(staying, from)
			continue
		}
		p.Sources[from] = to
		p.Published = p.Published || a.locked[from].Version != ""
		if e.disk == "" {
			p.Absent = append(p.Absent, from)
		}
		if to != "" {
			renames = append(renames, merge.Rename{From: from, To: to})
		}
	}
	p.Moved = merge.ByFolder(renames, slices.Values(staying))
	p.Settings, p.Kept = a.project.Settings.Follow(r)
	p.Settings = append(p.Settings, a.followCategories(named)...)
	if err := a.followUnits(p, m); err != nil {
		return nil, err
	}
	return p, a.checkOutcome(p)
}

// steps moves a folder before the things in it that get new names of their own.
func (a *Art) steps(m mapping) (steps []Step) {
	for _, from := range slices.Sorted(maps.Keys(m)) {
		e, to := a.entries[from], m[from]
		folder, carried := m.of(path.Dir(from))
		at := e.disk
		if carried {
			at = path.Join(folder, path.Base(e.disk))
		}
		if e.disk != "" && (!carried || folder != "") && norm.NFC.String(at) != to {
			steps = append(steps, Step{at, to})
		}
	}
	return steps
}

// emptied returns the folders that all their files leave. A group's own stays, as a place
// to drop art, unless it has joined another.
func (a *Art) emptied(m mapping) (folders []string) {
	placer := a.project.Settings.Placer()
	stays := func(p string) bool {
		_, moves := m.of(p)
		return !moves && !a.entries[p].folder
	}
	left := map[string]bool{}
	for _, p := range a.merged {
		left[p] = true
	}
	for from := range m {
		for folder := path.Dir(from); strings.Contains(folder, "/") && !left[folder]; folder = path.Dir(folder) {
			if placer.Of(from).Folder == folder {
				break
			}
			left[folder] = true
		}
	}
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(left))) {
		if _, moves := m.of(folder); a.has(folder) && !moves && !slices.ContainsFunc(a.below(folder), stays) {
			folders = append(folders, a.entries[folder].disk)
		}
	}
	return folders
}

// followCategories keeps a top folder packed under its new name.
func (a *Art) followCategories(named mapping) []project.Change {
	settings := a.project.Settings
	categories := slices.Clone(settings.Pack.Categories)
	for from, to := range named {
		if i := slices.Index(categories, format.Lower(from)); i >= 0 && to != "" && !strings.Contains(to, "/") && !settings.Packed(to) {
			categories[i] = format.Lower(to)
		}
	}
	if slices.Equal(categories, settings.Pack.Categories) {
		return nil
	}
	return []project.Change{project.Set("pack.categories", categories)}
}
