package pack

import (
	"context"
	"fmt"
	"image"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/pack/internal/raster"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// unit is one folder of baked animations.
type unit struct {
	project.Unit
	// key is the path of its unit.json.
	key string
	// sheets holds the local sheets that are sound.
	sheets []*baked
	// all describes those and the ones that only the lock has, by path.
	all map[string]lock.BakedFacts
}

// baked is one local sheet of a unit.
type baked struct {
	source
	facts
	about lock.BakedFacts
}

func (g *group) packUnits(ctx context.Context, sources []source) error {
	folders := map[string][]source{}
	for _, s := range ofKind(sources, lock.Unit, lock.Baked, lock.Still) {
		folders[lock.UnitName(s.Path)] = append(folders[lock.UnitName(s.Path)], s)
	}
	locked := map[string]lock.Entries{}
	for key, e := range g.locked {
		_, replaced := g.made[key]
		if name := lock.UnitName(key); !e.Removed && !replaced && (e.Kind == lock.Baked || e.Kind == lock.Still) {
			if locked[name] == nil {
				locked[name] = lock.Entries{}
			}
			locked[name][key] = e
		}
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		if err := g.packUnit(ctx, folders[name], locked[name]); err != nil {
			return err
		}
	}
	return nil
}

func (g *group) packUnit(ctx context.Context, sources []source, locked lock.Entries) error {
	u, err := g.readUnit(sources)
	if err != nil {
		return err
	}
	if u == nil {
		for _, s := range sources {
			g.meter.Step(s.Path, 1)
		}
		return nil
	}
	sheets := ofKind(sources, lock.Baked)
	u.sheets = make([]*baked, len(sheets))
	err = parallel.Each(ctx, len(sheets), func(i int) (err error) {
		u.sheets[i], err = g.measureBaked(ctx, u, sheets[i])
		return g.collect(err)
	})
	if err != nil {
		return err
	}
	u.sheets = slices.DeleteFunc(u.sheets, func(b *baked) bool { return b == nil })
	for key, e := range locked {
		if e.Kind == lock.Baked {
			u.all[key] = *e.Animation
		}
	}
	for _, b := range u.sheets {
		u.all[b.Path] = b.about
	}
	g.checkAnimations(u, sheets)
	g.units = append(g.units, u)
	if err := parallel.Each(ctx, len(u.sheets), func(i int) error { return g.collect(g.putBaked(ctx, u, u.sheets[i])) }); err != nil {
		return err
	}
	return g.collect(g.putStill(ctx, u, ofKind(sources, lock.Still), locked))
}

// readUnit records a folder's unit.json, or says why its sheets cannot be used
// and returns nil.
func (g *group) readUnit(sources []source) (*unit, error) {
	files := ofKind(sources, lock.Unit)
	if len(files) == 0 {
		for _, s := range sources {
			g.report(problem.Warning, s.Path, "Skipped: there is no unit.json beside it to give its grid.",
				`Add one, such as {"animations": {"walk": {"columns": 3, "rows": 4}}}.`)
		}
		return nil, nil
	}
	read, problems := project.ReadUnit(files[0].File)
	if g.reportAll(problems); problems.Failed() {
		return nil, nil
	}
	version := versionOf(read)
	if !g.isCurrent(files[0].File, version) {
		return nil, nil
	}
	u := &unit{Unit: read, key: files[0].Path, all: map[string]lock.BakedFacts{}}
	g.put(u.key, lock.Entry{Kind: lock.Unit, Unit: &read.UnitFacts, Source: version, From: digest.Recipe(version)})
	g.meter.Step(u.key, 1)
	return u, noteUnit(g.store, files[0].File, version)
}

func (g *group) measureBaked(ctx context.Context, u *unit, s source) (*baked, error) {
	about, ok := u.Sheet(s.Path)
	if !ok {
		g.meter.Step(s.Path, 1)
		return nil, problem.Problem{
			Severity: problem.Warning, Path: s.Path,
			Text: "Skipped: " + path.Base(u.key) + " has no entry for its animation.",
			Fix:  "Add an entry, or name the sheet <animation>[_<direction>][_<angle>].png after one of: " + listed(slices.Collect(maps.Keys(u.Grids))) + ".",
		}
	}
	q := s.question()
	q.Grid, q.Threshold = about.Grid, uint8(g.Settings.Animations.AlphaThreshold)
	f, err := g.measure(ctx, s, q, func(img *image.NRGBA, f *facts) {
		if divides(about.Grid, f.Size) {
			f.Frames = raster.FrameBoxes(img, raster.Grid(about.Grid), 1)
			for _, box := range raster.FrameBoxes(img, raster.Grid(about.Grid), q.Threshold) {
				f.Box = f.Box.Union(box)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if !divides(about.Grid, f.Size) {
		return nil, problem.Problem{
			Severity: problem.Warning, Path: s.Path,
			Text: fmt.Sprintf("Skipped: it is %s × %s px, which a grid of %s and %s does not divide.",
				size.Count(f.Size.W), size.Count(f.Size.H), size.Plural(about.Columns, "column"), size.Plural(about.Rows, "row")),
			Fix: fmt.Sprintf("Correct the grid of %q in %s, or export the sheet again.", about.Name, u.key),
		}
	}
	about.Source, about.Extents = format.Size{W: f.Size.W / about.Columns, H: f.Size.H / about.Rows}, rectOf(f.Box)
	return &baked{source: s, facts: f, about: about}, nil
}

func divides(g format.Grid, s format.Size) bool { return s.W%g.Columns == 0 && s.H%g.Rows == 0 }

// checkAnimations reports an entry with no sheet, and sheets that disagree.
func (g *group) checkAnimations(u *unit, local []source) {
	first := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(u.all)) {
		about := u.all[key]
		if first[about.Name] == "" {
			first[about.Name] = key
		} else if other := u.all[first[about.Name]].Source; other != about.Source {
			g.report(problem.Warning, key, fmt.Sprintf("Its frames are %d × %d px, but those of %s are %d × %d.",
				about.Source.W, about.Source.H, path.Base(first[about.Name]), other.W, other.H), "Export them at one size.")
		}
	}
	// A sheet that was skipped has its own message.
	for _, s := range local {
		if about, ok := u.Sheet(s.Path); ok {
			first[about.Name] = s.Path
			g.checkView(s.Path, about)
		}
	}
	for name := range u.Grids {
		if first[name] == "" {
			g.report(problem.Warning, u.key, fmt.Sprintf("The animation %q has no sheet.", name),
				fmt.Sprintf("Add %s.png beside it, or delete the entry.", name))
		}
	}
}

// checkView reports a name that fits the pattern by accident. No game would ask
// for such a sheet, yet it would be preloaded.
func (g *group) checkView(key string, about lock.BakedFacts) {
	isNumber := func(s string) bool {
		_, err := strconv.ParseFloat(s, 64)
		return err == nil
	}
	switch {
	case strings.ContainsAny(about.Direction+about.Angle, " ("):
		g.report(problem.Warning, key, fmt.Sprintf("It looks like a spare copy, but is published as one more view of %q.", about.Name),
			"Delete it, or name it <animation>[_<direction>][_<angle>].png without spaces or brackets.")
	case isNumber(about.Direction) && !strings.ContainsFunc(about.Angle, unicode.IsDigit):
		g.report(problem.Warning, key, fmt.Sprintf("It is published with the direction %q and the angle %q.", about.Direction, about.Angle),
			"Put the direction before the angle.")
	}
}
