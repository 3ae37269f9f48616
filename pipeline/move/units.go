package move

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

// unitFile returns the path of the unit.json in a folder, which may not be there.
func (a *Art) unitFile(folder string) string {
	for _, p := range a.below(folder) {
		if strings.EqualFold(p, folder+"/"+project.UnitFile) {
			return p
		}
	}
	return folder + "/" + project.UnitFile
}

func (a *Art) read(file string) ([]byte, error) {
	if !a.has(file) {
		return nil, nil
	}
	return os.ReadFile(a.project.Path(a.entries[file].disk))
}

// unitIn returns what a folder's unit.json says, which is nothing if it cannot be read.
func (a *Art) unitIn(folder string) *asset.Unit {
	data, _ := a.read(a.unitFile(folder))
	unit, _ := project.ParseUnit(project.UnitFile, data)
	return &unit
}

// unitEdits holds the unit.json files that are being changed, by their paths after the move.
type unitEdits struct {
	*Art
	m     mapping
	files map[string]*project.UnitEntries
}

// open returns the entries of the unit.json that a folder will have.
func (e unitEdits) open(folder string) (*project.UnitEntries, error) {
	file := e.unitFile(folder)
	from := file
	for _, p := range e.paths {
		if !strings.EqualFold(path.Base(p), project.UnitFile) {
			continue
		}
		if to, _ := e.m.of(p); path.Dir(to) == folder {
			from, file = p, to
		}
	}
	if e.files[file] != nil {
		return e.files[file], nil
	}
	if !e.has(from) && e.locked[from].Version != "" {
		return nil, e.lacking(from)
	}
	data, err := e.read(from)
	if err == nil {
		e.files[file], err = project.EntriesOf(from, data)
	}
	return e.files[file], err
}

// followUnits has each unit.json's entries follow their sheets.
func (a *Art) followUnits(p *Plan, m mapping) error {
	edits := unitEdits{a, m, map[string]*project.UnitEntries{}}
	touched := map[string]bool{}
	for from := range p.Sources {
		if inUnit(from) {
			touched[asset.UnitFolder(from)] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(touched)) {
		if err := edits.follow(p, folder); err != nil {
			return err
		}
	}
	p.Units = map[string][]byte{}
	for file, entries := range edits.files {
		data, err := entries.Bytes()
		if err != nil {
			return err
		}
		p.Units[file] = data
	}
	return nil
}

func (e unitEdits) follow(p *Plan, folder string) error {
	file := e.unitFile(folder)
	if !e.has(file) {
		return e.refuseWithoutUnitFile(p, file)
	}
	unit := e.unitIn(folder)
	// home is where the unit.json will be, and is "." if it is deleted.
	after, _ := e.m.of(file)
	home := path.Dir(after)
	e.keepUnitSidecar(p, file, home)
	inUse, leaving := map[string]bool{}, map[string][]string{}
	for _, sheet := range slices.Concat(e.below(folder), e.absent()) {
		view, listed := project.BakedSheet(unit, sheet)
		if !listed || path.Dir(sheet) != folder || !e.isSource(sheet) {
			continue
		}
		to, _ := e.m.of(sheet)
		if next, ok := project.BakedSheet(unit, to); ok && next.Animation == view.Animation && path.Dir(to) == home {
			inUse[view.Animation] = true
		} else {
			leaving[view.Animation] = append(leaving[view.Animation], sheet)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(leaving)) {
		if err := e.moveEntry(p, file, name, leaving[name], inUse[name]); err != nil {
			return err
		}
	}
	return nil
}

// keepUnitSidecar gives the sheets that leave a unit what its unit.json's sidecar said of them.
func (e unitEdits) keepUnitSidecar(p *Plan, file, home string) {
	shared := e.sidecars[file].Keys()
	delete(shared, "tiles")
	delete(shared, "shrink_to")
	for _, sheet := range e.below(path.Dir(file)) {
		to := p.Sources[sheet]
		if to == "" || !project.IsImage(sheet) || within(to, home) {
			continue
		}
		own := e.sidecars[sheet].Keys()
		for _, key := range slices.Sorted(maps.Keys(shared)) {
			if own[key] == nil {
				p.Settings = append(p.Settings, project.SetSidecar(to, key, shared[key]))
				p.Kept = asset.Union(p.Kept, []string{key})
			}
		}
	}
}

// refuseWithoutUnitFile keeps sheets from leaving a unit.json that is only in the release.
func (e unitEdits) refuseWithoutUnitFile(p *Plan, file string) error {
	for from, to := range p.Sources {
		if to != "" && path.Dir(from) == path.Dir(file) && e.locked[file].Version != "" {
			return e.lacking(file)
		}
	}
	return nil
}

// moveEntry gives an animation's entry to the places that its sheets go to. Where it cannot
// go, or another has its name, a sheet gets its grid and rate from a rule.
func (e unitEdits) moveEntry(p *Plan, file, name string, sheets []string, inUse bool) error {
	data, err := e.read(file)
	if err != nil {
		return err
	}
	original, err := project.EntriesOf(file, data)
	if err != nil {
		return err
	}
	unit := e.unitIn(path.Dir(file))
	var own *project.UnitEntries
	if after, _ := e.m.of(file); after != "" {
		own, err = e.open(path.Dir(after))
	}
	for _, sheet := range sheets {
		to, _ := e.m.of(sheet)
		view, _ := project.BakedSheet(unit, sheet)
		if err != nil || to == "" {
			continue
		}
		if !isUnitFolder(path.Dir(to)) {
			e.keepByRule(p, unit, view, sheet, to)
			continue
		}
		var entries *project.UnitEntries
		entries, err = e.open(path.Dir(to))
		switch next := animationOf(to, view); {
		case err != nil:
		case entries.Get(next) == original.Get(name):
		case entries.Get(next) != "":
			e.keepByRule(p, unit, view, sheet, to)
		case entries == own && !inUse && own.Get(name) != "":
			own.Rename(name, next)
		default:
			entries.Add(next, original.Get(name))
		}
	}
	if err == nil && own != nil && !inUse {
		own.Remove(name)
	}
	return err
}

// animationOf returns the animation in a sheet's new path, given the view that it had.
func animationOf(sheet string, was asset.Baked) string {
	name := format.Stem(sheet)
	// A unit.json allows any word for a direction.
	for _, suffix := range []string{was.Angle, was.Direction} {
		if at := len(name) - len(suffix) - 1; suffix != "" && at > 0 && strings.EqualFold(name[at:], "_"+suffix) {
			name = name[:at]
		}
	}
	return project.ViewOf(name, path.Dir(sheet)).Animation
}

func (e unitEdits) keepByRule(p *Plan, unit *asset.Unit, view asset.Baked, from, to string) {
	ruled := e.project.Settings.Treatment(from)
	if ruled.Grid.Frames == 0 {
		p.Settings = append(p.Settings, project.SetRule(to, "grid", project.Grid(view.Grid)))
		p.Kept = asset.Union(p.Kept, []string{"grid"})
	}
	if ruled.FPS == 0 {
		p.Settings = append(p.Settings, project.SetRule(to, "fps", unit.Animations[view.Animation].FPS))
		p.Kept = asset.Union(p.Kept, []string{"fps"})
	}
}
