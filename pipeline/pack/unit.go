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
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// unit is one folder of baked animations.
type unit struct {
	*asset.Unit
	name string
	// path is that of its unit.json.
	path string
	// sheets holds the local sheets that are sound.
	sheets []*baked
	// all describes those and the carried ones, by path.
	all map[string]*asset.Baked
}

// baked is one local sheet of a unit.
type baked struct {
	*source.File
	measured source.Measurement
	source   asset.Source
	about    *asset.Baked
	// block is 0 unless its animation is pixel art. It is then the most that all of that
	// animation's sheets can be divided by with nothing lost.
	block int
}

func (g *group) packUnits(ctx context.Context, files []*source.File) error {
	folders := map[string][]*source.File{}
	for _, f := range ofKind(files, asset.KindUnit, asset.KindBaked, asset.KindStill) {
		name := asset.UnitName(f.Path)
		folders[name] = append(folders[name], f)
		if f.Kind == asset.KindUnit {
			g.putSource(f.Path, f.AsUnit())
			g.meter.Step(f.Path, 1)
		}
	}
	units := map[string]*unit{}
	for name := range folders {
		units[name] = &unit{name: name, all: map[string]*asset.Baked{}}
	}
	for key, a := range g.made.Assets() {
		switch u := units[asset.UnitName(key)]; {
		case u == nil:
		case a.Unit != nil:
			u.Unit, u.path = a.Unit, key
		case a.Baked != nil:
			u.all[key] = a.Baked
		}
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		if err := g.packUnit(ctx, units[name], folders[name]); err != nil {
			return err
		}
	}
	return nil
}

func (g *group) packUnit(ctx context.Context, u *unit, files []*source.File) error {
	if u.Unit == nil || u.Grids == nil {
		g.skipUnit(u, ofKind(files, asset.KindBaked, asset.KindStill))
		return nil
	}
	sheets := ofKind(files, asset.KindBaked)
	u.sheets = make([]*baked, len(sheets))
	err := parallel.Each(ctx, len(sheets), func(i int) (err error) {
		u.sheets[i], err = g.measureBaked(ctx, u, sheets[i])
		return g.collect(err)
	})
	if err != nil {
		return err
	}
	u.sheets = slices.DeleteFunc(u.sheets, func(b *baked) bool { return b == nil })
	for _, b := range u.sheets {
		u.all[b.Path] = b.about
	}
	g.findPixelArt(u)
	g.checkAnimations(u, sheets)
	g.units = append(g.units, u)
	err = parallel.Each(ctx, len(u.sheets), func(i int) error { return g.collect(g.putBaked(ctx, u, u.sheets[i])) })
	if err != nil {
		return err
	}
	return g.collect(g.putStill(ctx, u, ofKind(files, asset.KindStill)))
}

// skipUnit passes over the images of a unit that has no grids. A unit.json that
// cannot be read has its own message.
func (g *group) skipUnit(u *unit, images []*source.File) {
	unreadable := slices.ContainsFunc(g.files, func(f *source.File) bool {
		return f.Kind == asset.KindUnit && asset.UnitName(f.Path) == u.name && f.Version == ""
	})
	for _, f := range images {
		g.meter.Step(f.Path, 1)
		if !unreadable && g.carried.Sources[f.Path].Version != f.Version {
			g.warn(f.Path, "Skipped: there is no unit.json beside it to give its grid.",
				`Add one, such as {"animations": {"walk": {"columns": 3, "rows": 4}}}.`)
		}
	}
}

func (g *group) measureBaked(ctx context.Context, u *unit, f *source.File) (*baked, error) {
	about, ok := project.BakedSheet(u.Unit, f.Path)
	if !ok {
		g.meter.Step(f.Path, 1)
		return nil, problem.Problem{
			Severity: problem.Warning, Path: f.Path,
			Text: "Skipped: " + path.Base(u.path) + " has no entry for its animation.",
			Fix: "Add an entry, or name the sheet <animation>[_<direction>][_<angle>].png after one of: " +
				problem.FirstFew(slices.Collect(maps.Keys(u.Grids))) + ".",
		}
	}
	key := f.MeasureKey()
	key.Grid = about.Grid
	key.Threshold = uint8(g.Settings.Animations.AlphaThreshold)
	m, _, err := g.measure(ctx, f, key)
	if err != nil {
		return nil, err
	}
	given, err := f.AsBaked(m, about, u.path)
	if err != nil {
		return nil, err
	}
	return &baked{File: f, measured: m, source: given, about: given.First().Baked}, nil
}

// checkAnimations reports an entry with no sheet, and sheets that disagree.
func (g *group) checkAnimations(u *unit, local []*source.File) {
	first := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(u.all)) {
		about := u.all[key]
		if first[about.Animation] == "" {
			first[about.Animation] = key
		} else if other := u.all[first[about.Animation]].Frame; other != about.Frame {
			g.warn(key, fmt.Sprintf("Its frames are %d × %d px, but those of %s are %d × %d.",
				about.Frame.W, about.Frame.H, path.Base(first[about.Animation]), other.W, other.H), "Export them at one size.")
		}
	}
	// A sheet that was skipped has its own message.
	for _, f := range local {
		if about, ok := project.BakedSheet(u.Unit, f.Path); ok {
			first[about.Animation] = f.Path
			g.checkView(f.Path, about)
		}
	}
	for name := range u.Grids {
		if first[name] == "" {
			g.warn(u.path, fmt.Sprintf("The animation %q has no sheet.", name), fmt.Sprintf("Add %s.png beside it, or delete the entry.", name))
		}
	}
}

// checkView reports a name that fits the pattern by accident. No game would ask
// for such a sheet, yet it would be preloaded.
func (g *group) checkView(key string, about asset.Baked) {
	_, notNumber := strconv.ParseFloat(about.Direction, 64)
	switch {
	case strings.ContainsAny(about.Direction+about.Angle, " ("):
		g.warn(key, fmt.Sprintf("It looks like a spare copy, but is published as one more view of %q.", about.Animation),
			"Delete it, or name it <animation>[_<direction>][_<angle>].png without spaces or brackets.")
	case notNumber == nil && !strings.ContainsFunc(about.Angle, unicode.IsDigit):
		g.warn(key, fmt.Sprintf("It is published with the direction %q and the angle %q.", about.Direction, about.Angle),
			"Put the direction before the angle.")
	}
}
