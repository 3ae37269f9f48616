package pack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// baked is one view of an animation that is made here. It comes from a sheet, from a
// clip of an animated file, or from a run of numbered files.
type baked struct {
	// Path is its picture's key, and Version identifies all that it is made from.
	Path, Group string
	Version     digest.Content
	Data        bool
	measured    source.Measurement
	about       *asset.Baked
	// sources has one for each frame of a numbered run, or else just one.
	sources  []bakedSource
	numbered bool
	// block is 0 unless its animation is pixel art. It is then the most that all of that
	// animation's sheets can be divided by with nothing lost.
	block int
}

// bakedSource is a source, without its assets.
type bakedSource struct {
	path   string
	source asset.Source
}

func (g *group) newBaked(key string, view asset.Baked, measureKey source.MeasureKey, m source.Measurement, sources ...bakedSource) *baked {
	view.Grid = m.Grid
	view.Frame = format.Size{W: m.Size.W / m.Grid.Columns, H: m.Size.H / m.Grid.Rows}
	view.Extents = format.RectOf(m.Box)
	view.Block = m.Block
	version := measureKey.Version
	if m.Clip != "" {
		version = m.Original.Hash // An edit of one clip leaves the others as they are.
	}
	return &baked{Path: key, Group: g.name, Version: version, Data: measureKey.Data, measured: m, about: &view, sources: sources}
}

// asset returns what the sheet's nth source gives.
func (b *baked) asset(n int) asset.Asset {
	a := asset.Asset{
		Name: format.Stem(b.Path), Kind: asset.KindBaked, Baked: b.about,
		Colours: b.measured.Colours, Normals: b.measured.Normals, Playback: b.measured.Playback,
		FileFrames: b.measured.FileFrames, Anchor: b.measured.Anchor,
	}
	if b.Path != b.sources[n].path {
		a.Picture = b.Path
	}
	if b.numbered {
		a.Frame = n + 1
	}
	return a
}

// bakedSheets reads a unit's files, and returns its sheets in order of their first source.
func (g *group) bakedSheets(ctx context.Context, u *unit) ([]*baked, error) {
	files, runs := g.frameRuns(u)
	found := make([][]*baked, len(files)+len(runs))
	err := parallel.Each(ctx, len(found), func(i int) (err error) {
		if i < len(files) {
			found[i], err = g.sheetsOf(ctx, u, files[i])
		} else {
			found[i], err = g.joinRun(ctx, runs[i-len(files)])
		}
		return g.collect(err)
	})
	for _, run := range runs {
		for _, path := range run.dropped {
			delete(g.made.Sources, path)
		}
	}
	return slices.Concat(found...), err
}

func (g *group) measureKey(f project.File, version digest.Content) source.MeasureKey {
	return source.MeasureKey{
		Version: version, Kind: asset.KindBaked, Data: f.Data, Normals: source.NamedNormals(f.Path),
		Grid: f.Grid, Threshold: uint8(g.Settings.Animations.AlphaThreshold),
	}
}

// sheetsOf returns the views in one file. A rule's grid wins over the unit.json's.
func (g *group) sheetsOf(ctx context.Context, u *unit, f *source.File) (sheets []*baked, err error) {
	view, listed := project.BakedSheet(u.Unit, f.Path)
	if !listed {
		view = project.ViewOf(format.Stem(f.Path), asset.UnitFolder(f.Path))
	}
	key := g.measureKey(f.File, f.Version)
	key.Grid = cmp.Or(key.Grid, view.Grid)
	r, _, err := g.measure(ctx, f, key)
	if err != nil {
		return nil, explained(err, u, view, listed)
	}
	for _, m := range r.Parts {
		picture := f.Path
		if m.Clip != "" {
			view = project.ClipView(f.Path, m.Clip, u.folder)
		}
		if m.Clip != "" || path.Dir(f.Path) != asset.UnitFolder(f.Path) {
			picture = project.SheetKey(u.folder, view)
		}
		sheets = append(sheets, g.newBaked(picture, view, key, m, bakedSource{f.Path, f.Giving(r)}))
	}
	return sheets, nil
}

// explained adds to a fault of a sheet's grid what its unit.json has to do with it.
func explained(err error, u *unit, view asset.Baked, listed bool) error {
	p, ok := errors.AsType[problem.Problem](err)
	switch {
	case !ok || p.Action != problem.SetGrid || len(u.Grids) == 0:
		return err
	case listed:
		p.Fix = fmt.Sprintf("Correct the grid of %q in %s, or export the sheet again.", view.Animation, u.path)
	case p.Text == source.NoGrid("").Text:
		p.Text = "Skipped: " + path.Base(u.path) + " has no entry for its animation."
		p.Fix = "Give it a grid, or name it <animation>[_<direction>][_<angle>].png after one of: " +
			problem.FirstFew(slices.Collect(maps.Keys(u.Grids))) + "."
	}
	return p
}
