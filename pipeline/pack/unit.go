package pack

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// unit is one folder of baked animations.
type unit struct {
	// Unit is what its unit.json says, or else the defaults.
	*asset.Unit
	name, folder string
	// path is that of its unit.json, even if it has none.
	path string
	// ruled is the path whose rules are the unit's: that one, or a file that is a unit by itself.
	ruled string
	files []*source.File
	// carried is what the group had of it before its files were read.
	carried asset.Group
	// sheets holds the sheets that are made here, and are sound.
	sheets []*baked
	// all describes those and the carried ones, by key.
	all map[string]*asset.Baked
}

func (g *group) packUnits(ctx context.Context, files []*source.File) error {
	units := map[string]*unit{}
	unitOf := func(file string) *unit {
		name, folder := asset.UnitName(file), asset.UnitFolder(file)
		if units[name] == nil {
			units[name] = &unit{Unit: &asset.Unit{Tiles: 1}, name: name, folder: folder, path: path.Join(folder, project.UnitFile)}
			units[name].ruled = units[name].path
		}
		if !strings.HasPrefix(file, folder+"/") {
			units[name].ruled = file
		}
		return units[name]
	}
	for _, f := range ofKind(files, asset.KindUnit, asset.KindBaked, asset.KindStill) {
		u := unitOf(f.Path)
		u.files = append(u.files, f)
		if f.Kind == asset.KindUnit {
			g.putSource(f.Path, f.AsUnit())
			g.meter.Step(f.Path, 1)
		}
	}
	for key, owner := range g.made.Owners() {
		if lostFrames(owner) {
			unitOf(key)
		}
	}
	if len(units) == 0 {
		return nil
	}
	carried := g.made.ByUnit()
	for _, name := range slices.Sorted(maps.Keys(units)) {
		u := units[name]
		u.carried = carried[name]
		for key, a := range u.carried.Assets() {
			if a.Unit != nil {
				u.Unit, u.path = a.Unit, key
			}
		}
		err := g.packUnit(ctx, u)
		if err != nil {
			return err
		}
	}
	return nil
}

// sourcesOf returns the unit's sources as they stand now.
func (g *group) sourcesOf(u *unit) asset.Group {
	paths := slices.Collect(maps.Keys(u.carried.Sources))
	for _, f := range u.files {
		paths = append(paths, f.Path)
	}
	own := asset.Group{Sources: map[string]asset.Source{}}
	for _, path := range paths {
		if s, ok := g.made.Sources[path]; ok {
			own.Sources[path] = s
		}
	}
	return own
}

func (g *group) packUnit(ctx context.Context, u *unit) error {
	if g.lacksGrids(u) {
		for _, f := range ofKind(u.files, asset.KindBaked, asset.KindStill) {
			g.meter.Step(f.Path, 1)
		}
		return nil
	}
	sheets, err := g.bakedSheets(ctx, u)
	if err != nil {
		return err
	}
	u.sheets = g.putSources(u, sheets)
	u.all = g.sourcesOf(u).BakedSheets()
	g.findPixelArt(u)
	g.checkAnimations(u)
	g.units = append(g.units, u)
	err = parallel.Each(ctx, len(u.sheets), func(i int) error { return g.collect(g.putBaked(ctx, u, u.sheets[i])) })
	if err != nil {
		return err
	}
	return g.collect(g.putStill(ctx, u, ofKind(u.files, asset.KindStill)))
}

// lacksGrids reports whether a unit has a unit.json that cannot be had. One that cannot
// be read has its own message, and a record of version 1 kept only a part of one.
func (g *group) lacksGrids(u *unit) bool {
	if _, carried := g.made.Sources[u.path]; carried && u.Grids == nil {
		for _, f := range u.files {
			if g.carried.Sources[f.Path].Version != f.Version {
				g.warn(problem.BadUnit, f.Path, "Skipped: its unit's unit.json is not in this folder.", "Put the live one beside it.")
			}
		}
		return true
	}
	return slices.ContainsFunc(g.files, func(f *source.File) bool {
		return f.Version == "" && f.Kind == asset.KindUnit && asset.UnitName(f.Path) == u.name
	})
}

// checkAnimations reports an entry with no sheet, and sheets that disagree.
func (g *group) checkAnimations(u *unit) {
	first := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(u.all)) {
		about := u.all[key]
		if first[about.Animation] == "" {
			first[about.Animation] = key
		} else if other := u.all[first[about.Animation]].Frame; other != about.Frame {
			g.warn(problem.UnevenFrames, key, fmt.Sprintf("Its frames are %d × %d px, but those of %s are %d × %d.",
				about.Frame.W, about.Frame.H, path.Base(first[about.Animation]), other.W, other.H), "Export them at one size.")
		}
	}
	// A sheet that was skipped has its own message.
	for _, f := range ofKind(u.files, asset.KindBaked) {
		if about, ok := project.BakedSheet(u.Unit, f.Path); ok {
			first[about.Animation] = f.Path
			g.checkView(f.Path, about)
		}
	}
	for name := range u.Grids {
		if first[name] == "" {
			g.warn(problem.MissingSheet, u.path, fmt.Sprintf("The animation %q has no sheet.", name), fmt.Sprintf("Add %s.png beside it, or delete the entry.", name))
		}
	}
}

// checkView reports a name that fits the pattern by accident. No game would ask
// for such a sheet, yet it would be preloaded.
func (g *group) checkView(key string, about asset.Baked) {
	_, notNumber := strconv.ParseFloat(about.Direction, 64)
	switch {
	case strings.ContainsAny(about.Direction+about.Angle, " ("):
		g.warn(problem.OddView, key, fmt.Sprintf("It looks like a spare copy, but is published as one more view of %q.", about.Animation),
			"Delete it, or name it <animation>[_<direction>][_<angle>].png without spaces or brackets.")
	case notNumber == nil && !strings.ContainsFunc(about.Angle, unicode.IsDigit):
		g.warn(problem.OddView, key, fmt.Sprintf("It is published with the direction %q and the angle %q.", about.Direction, about.Angle),
			"Put the direction before the angle.")
	}
}

// putSources records the sources of some sheets, and returns the sheets that stand.
// Two sheets cannot be one view, and one that is carried must be let go first.
func (g *group) putSources(u *unit, sheets []*baked) []*baked {
	if len(sheets) == 0 {
		return nil
	}
	ours := map[string]bool{}
	for _, b := range sheets {
		for _, part := range b.sources {
			ours[part.path] = true
		}
	}
	carried := map[string][]string{}
	for path, a := range g.sourcesOf(u).Assets() {
		if a.Baked != nil && !ours[path] {
			carried[viewKey(path, a.Baked)] = append(carried[viewKey(path, a.Baked)], path)
		}
	}
	first := map[string]*baked{}
	sheets = slices.DeleteFunc(sheets, func(b *baked) bool {
		view, path := viewKey(b.Path, b.about), b.sources[0].path
		if other := first[view]; other != nil {
			g.report(problem.Refusal(path, fmt.Sprintf("It and %s are both the same view of %q.", other.sources[0].path, b.about.Animation),
				"Rename or delete one of them.").Of(problem.SameName))
			return true
		}
		first[view] = b
		return !g.takeName(path, carried[view]...)
	})
	given := map[string]asset.Source{}
	for _, b := range sheets {
		for i, part := range b.sources {
			s := part.source
			s.Assets = append(given[part.path].Assets, b.asset(i))
			given[part.path] = s
		}
	}
	maps.Copy(g.made.Sources, given)
	return sheets
}

func viewKey(file string, view *asset.Baked) string {
	return format.Fold(project.SheetKey(asset.UnitFolder(file), *view))
}
