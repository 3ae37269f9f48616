package pack

import (
	"context"
	"fmt"
	"image"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/pack/internal/layout"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/source"
)

// sprite is one member of an atlas.
type sprite struct {
	*asset.Sprite
	name   string
	path   string
	source asset.Source
	// file is nil for a sprite whose pixels have to be carried over from what was published.
	file *source.File
	// kept is the part that is packed, if it has been decoded and there was memory to keep it.
	kept *image.NRGBA
}

// sprites holds the members of an atlas by name.
type sprites map[string]*sprite

func (all sprites) assets() map[string]*asset.Sprite {
	assets := make(map[string]*asset.Sprite, len(all))
	for name, s := range all {
		assets[name] = s.Sprite
	}
	return assets
}

// sprites returns the files that can be packed, and all that is carried besides.
func (g *group) sprites(ctx context.Context, files []*source.File) (sprites, error) {
	measured := make([]*sprite, len(files))
	err := parallel.Each(ctx, len(files), func(i int) (err error) {
		measured[i], err = g.measureSprite(ctx, files[i])
		return g.collect(err)
	})
	all := make(sprites, len(files))
	for _, s := range measured {
		if s != nil {
			all[s.name] = s
		}
	}
	for path, a := range g.made.Assets() {
		if a.Sprite != nil && all[a.Name] == nil {
			all[a.Name] = &sprite{Sprite: a.Sprite, name: a.Name, path: path, source: g.made.Sources[path]}
		}
	}
	return all, err
}

func (g *group) measureSprite(ctx context.Context, f *source.File) (*sprite, error) {
	m, part, err := g.measure(ctx, f, f.MeasureKey())
	if err == nil {
		err = g.checkRoom(f.Path, format.RectOf(m.Box))
	}
	if err != nil {
		return nil, err
	}
	given := f.AsSprite(m, g.Settings.Pack.SingleSprites)
	s := &sprite{Sprite: given.First().Sprite, name: given.First().Name, path: f.Path, source: given, file: f, kept: part}
	if part != nil && g.kept.Add(int64(len(part.Pix))) > maxKept {
		g.letGo(s)
	}
	return s, nil
}

func (g *group) letGo(s *sprite) {
	if s.kept != nil {
		g.kept.Add(-int64(len(s.kept.Pix)))
		s.kept = nil
	}
}

func (g *group) fits(box format.Rect) bool {
	return max(box.W, box.H) <= layout.Room(g.Settings.Pack.SheetSize)
}

func (g *group) checkRoom(path string, box format.Rect) error {
	if g.fits(box) {
		return nil
	}
	way := "wide"
	if box.H > box.W {
		way = "tall"
	}
	room := layout.Room(g.Settings.Pack.SheetSize)
	return problem.Problem{
		Severity: problem.Warning, Path: path,
		Text: fmt.Sprintf("Skipped: it is %s px %s and a sheet has room for %s.", size.Count(max(box.W, box.H)), way, size.Count(room)),
		Fix:  "Scale it down, or move it to artwork.",
	}
}

// dropSingles stops publishing the carried sprites alone, which needs no pixels.
func (g *group) dropSingles() {
	for path, s := range g.made.Sources {
		s.Assets = slices.Clone(s.Assets)
		for i, a := range s.Assets {
			if a.Sprite != nil {
				s.Assets[i].Sprite = new(*a.Sprite)
				s.Assets[i].Sprite.Single = nil
			}
		}
		g.made.Sources[path] = s
	}
}
