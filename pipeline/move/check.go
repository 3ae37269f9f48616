package move

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

const otherName = "Choose another name."

// checkPath refuses what is no path in a project.
func checkPath(to string) error {
	top, _, _ := strings.Cut(to, "/")
	switch fault := project.NameFault(to); {
	case slices.Contains(strings.Split(to, "/"), "..") || top == "" || filepath.IsAbs(to):
		return problem.Refusal(to, "That is no path inside the project.", "Give one from the project's folder, such as units/elves/archer.")
	case fault != "":
		return problem.Refusal(to, "It could not be published: "+fault+".", otherName)
	case project.Reserved(top):
		return problem.Refusal(to, "The folder "+top+" is Spritekiln's own, and holds no art.", otherName)
	}
	return nil
}

// lacking is the fault of a path that is not in the folder.
func (a *Art) lacking(p string) error {
	if err := a.refuseAbsent(mapping{p: p}); err != nil {
		return err
	}
	return problem.Refusal(p, "The project has no art of that name.", "Give its path from the project's folder.")
}

// refuseAbsent refuses to move art that is only in the release. Its new name could not be
// published from here, and to leave it behind would split what was meant to move as one.
func (a *Art) refuseAbsent(m mapping) error {
	byPlace := map[string][]string{}
	for _, file := range a.absent() {
		place := ""
		for start := file; start != "."; start = path.Dir(start) {
			if _, moves := m[start]; moves {
				place = start
			}
		}
		if place != "" {
			byPlace[place] = append(byPlace[place], file)
		}
	}
	var faults problem.List
	for _, place := range slices.Sorted(maps.Keys(byPlace)) {
		text := "Nothing was moved: it is in the release, but not on this computer."
		if files := byPlace[place]; files[0] != place {
			text = fmt.Sprintf("Nothing was moved: the release has %s in it that this computer lacks: %s.", size.Plural(len(files), "file"), problem.FirstFew(files))
		}
		// A whole folder's fetch would also replace the files in it that have been changed here.
		fault := problem.Refusal(place, text, "Fetch or remove that art first, or make the move on a computer that has it.")
		if len(a.below(place)) == 0 {
			fault.Action = problem.Fetch
		}
		faults = append(faults, fault)
	}
	if len(faults) > 0 {
		return faults
	}
	return nil
}

func (a *Art) check(m mapping) (faults problem.List) {
	for _, from := range slices.Sorted(maps.Keys(m)) {
		faults = append(faults, problem.From(a.checkName(from, m[from]))...)
	}
	return slices.Concat(faults, a.checkOutputs(m), problem.From(a.refuseAbsent(m)), a.checkLinks(m), a.checkCollisions(m))
}

func (a *Art) checkName(from, to string) error {
	e := a.entries[from]
	fixed := budget.HoldsFactions(from) || strings.EqualFold(from, project.Blend)
	switch {
	case e.folder && fixed && !strings.Contains(from, "/") && !strings.EqualFold(from, to):
		return problem.Refusal(from, "This folder's name says what its art is, so it cannot be moved whole.", "Move the folders that are in it.")
	case !e.folder && !strings.EqualFold(path.Ext(from), path.Ext(to)) && !e.made:
		return problem.Refusal(to, "A new name cannot change the type of a file.", "End it with "+path.Ext(from)+".")
	}
	old := strings.Split(from, "/")
	for start := to; start != "."; start = path.Dir(start) {
		name := path.Base(start)
		if there := a.entries[start]; start != to && there.disk != "" && (!there.folder || there.output) {
			return problem.Refusal(start, "Nothing can be put there: it is a file, or a folder that is published to.", "Choose another folder.")
		}
		if err := project.CheckName(name); err != nil && !slices.Contains(old, name) && !a.has(start) {
			return problem.Refusal(to, problem.From(err)[0].Text, otherName)
		}
	}
	return checkPath(to)
}

func (a *Art) checkOutputs(m mapping) (faults problem.List) {
	for _, p := range a.paths {
		isOwn := p == project.SettingsFile || p == lock.File
		if _, moves := m.of(p); moves && (a.entries[p].output || isOwn) {
			faults = append(faults, problem.Refusal(p, "It is not art, and must stay where it is.", "Choose the art beside it."))
		}
	}
	return faults
}

// checkLinks refuses to move a link to where it would lead somewhere else.
func (a *Art) checkLinks(m mapping) (faults problem.List) {
	for _, p := range a.paths {
		to, moves := m.of(p)
		if e := a.entries[p]; !moves || !e.link || e.made {
			continue
		}
		target, err := os.Readlink(a.project.Path(a.entries[p].disk))
		if err != nil || filepath.IsAbs(target) {
			continue
		}
		target = filepath.ToSlash(target)
		if meant, _ := m.of(path.Join(path.Dir(p), target)); meant != path.Join(path.Dir(to), target) {
			faults = append(faults, problem.Refusal(p, "It is a link, and would lead somewhere else from its new place.", "Put the file itself in its place first."))
		}
	}
	return faults
}

// checkCollisions counts as taken any name that is in use now, here or in the release, apart
// from capitals and a picture's extension.
func (a *Art) checkCollisions(m mapping) (faults problem.List) {
	holders := map[string][]string{}
	for _, p := range slices.Concat(a.paths, a.absent()) {
		holders[project.Identity(p)] = append(holders[project.Identity(p)], p)
	}
	for _, from := range a.paths {
		to, moves := m.of(from)
		if !moves {
			continue
		}
		id := project.Identity(to)
		// A picture and its working file have had one name all along, and move as one.
		others := slices.DeleteFunc(slices.Clone(holders[id]), func(other string) bool {
			otherTo, otherMoves := m.of(other)
			return other == from || otherMoves && format.Fold(otherTo) != format.Fold(to) && project.Identity(other) == project.Identity(from)
		})
		holders[id] = append(holders[id], from)
		// A folder that collides is fault enough for all that is in it.
		inFault := slices.ContainsFunc(faults, func(f problem.Problem) bool { return within(from, f.Path) })
		if len(others) == 0 || inFault {
			continue
		}
		text := "Nothing was moved: there is already a " + others[0] + "."
		switch {
		case project.Identity(others[0]) != id:
			text = "Nothing was moved: " + others[0] + " would become " + to + " too."
		case !a.has(others[0]):
			text = "Nothing was moved: the release has a " + others[0] + " already, from another computer."
		}
		faults = append(faults, problem.Refusal(from, text, "Choose another name, or remove the other first."))
	}
	return faults
}

// checkOutcome refuses a move after which some art would no longer be published as art.
func (a *Art) checkOutcome(p *Plan) error {
	settings := a.project.Settings
	if len(p.Settings) > 0 {
		var err error
		if settings, err = settings.With(p.Settings...); err != nil {
			return err
		}
	}
	for _, from := range slices.Sorted(maps.Keys(p.Sources)) {
		to := p.Sources[from]
		if to == "" || !a.entries[from].source {
			continue
		}
		was, is := a.project.Settings.Classify(from, ""), settings.Classify(to, "")
		switch {
		case is.Ignore:
			return problem.Refusal(from, "Nothing was moved: a rule ignores "+to+", so it would not be published.", "Choose another place, or remove the art.")
		case project.ConflictCopy(path.Base(to)):
			return problem.Refusal(to, "That is the name of a sync client's conflict copy, which is passed over.", otherName)
		case (was.Kind == asset.KindUnit) != (is.Kind == asset.KindUnit):
			return problem.Refusal(from, "Nothing was moved: a "+project.UnitFile+" belongs in a unit's folder, under that name.", "Leave it out, or move the unit to another faction's animations.")
		case project.InAnimations(to) && is.Kind == asset.KindImage && !(project.InAnimations(from) && was.Kind == asset.KindImage):
			return problem.Refusal(from, "Nothing was moved: a picture among the animations needs a unit.", "Move it to animations/<faction>/<unit>/.")
		}
		if err := checkPath(to); err != nil {
			return err
		}
	}
	return nil
}
