package pack

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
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
	// original is the whole of a sprite that has a file.
	original asset.Variant
	// kept is the part that is packed, if it has been decoded and there was memory to keep it.
	kept *image.NRGBA
	// normals is its normal map, if it has one, and isTwin marks such a normal map.
	normals *sprite
	isTwin  bool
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

// sprites returns those that the files give, and all that is carried besides. A frame
// that a file no longer has is in neither.
func (g *group) sprites() sprites {
	all := make(sprites, len(g.measured))
	bySource := map[string][]*sprite{}
	for _, s := range g.measured {
		bySource[s.path] = append(bySource[s.path], s)
	}
	for path, a := range g.made.Assets() {
		if a.Sprite != nil && bySource[path] == nil {
			all[a.Name] = &sprite{Sprite: a.Sprite, name: a.Name, path: path, source: g.made.Sources[path]}
		}
	}
	// A file of its own has first claim to a name, so that an export wins over its working file.
	rank := func(path string) int { return min(len(bySource[path]), 2) }
	paths := slices.SortedFunc(maps.Keys(bySource), func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) })
	for _, path := range paths {
		if g.claim(all, bySource[path]) {
			for _, s := range bySource[path] {
				all[s.name] = s
			}
			continue
		}
		g.skip(bySource[path])
		// What it last published is now carried, and has names to keep or give up.
		if _, carried := g.made.Sources[path]; carried {
			return g.sprites()
		}
	}
	return all
}

// skip leaves out the sprites of one file.
func (g *group) skip(own []*sprite) {
	for _, s := range own {
		g.letGo(s)
	}
	g.measured = slices.DeleteFunc(g.measured, func(s *sprite) bool { return s.path == own[0].path })
}

// claim reports whether a file's sprites can have their names. A carried source that has
// one of them must be let go first.
func (g *group) claim(all sprites, own []*sprite) bool {
	var rivals []string
	for _, s := range own {
		switch other := all[s.name]; {
		case other == nil:
		case other.file == nil:
			rivals = append(rivals, other.path)
		default:
			g.warn(problem.SameName, s.path, fmt.Sprintf("Skipped: one of its frames would have the name of %s.", other.path), "Rename or delete one of them.")
			return false
		}
	}
	if len(rivals) == 0 {
		return true
	}
	if !g.takeName(own[0].path, slices.Compact(rivals)...) {
		return false
	}
	maps.DeleteFunc(all, func(_ string, s *sprite) bool { return slices.Contains(rivals, s.path) })
	return true
}

// spritesOf returns a file's sprites, or none if any is too large for a sheet.
func (g *group) spritesOf(f *source.File, r source.Reading, packed []*image.NRGBA) ([]*sprite, error) {
	for _, m := range r.Parts {
		if err := g.checkRoom(f.Path, format.RectOf(m.Box)); err != nil {
			return nil, err
		}
	}
	given := f.AsImages(r, g.Settings.Pack.SingleSprites)
	found := make([]*sprite, len(given.Assets))
	for i, a := range given.Assets {
		s := &sprite{Sprite: a.Sprite, name: a.Name, path: f.Path, source: given, file: f, original: r.Parts[i].Original}
		if packed != nil {
			s.kept = packed[i]
		}
		if s.kept != nil && g.kept.Add(int64(len(s.kept.Pix))) > maxKept {
			g.letGo(s)
		}
		found[i] = s
	}
	return found, nil
}

func (g *group) letGo(s *sprite) {
	if s.kept != nil {
		g.kept.Add(-int64(len(s.kept.Pix)))
		s.kept = nil
	}
}

func (g *group) fits(box format.Rect) bool {
	return max(box.W, box.H) <= g.Settings.Pack.Room()
}

func (g *group) checkRoom(path string, box format.Rect) error {
	if g.fits(box) {
		return nil
	}
	way := "wide"
	if box.H > box.W {
		way = "tall"
	}
	room := g.Settings.Pack.Room()
	return problem.Problem{
		Kind: problem.OverSheet, Action: problem.LeaveLoose,
		Severity: problem.Warning, Path: path,
		Text: fmt.Sprintf("Skipped: it is %s px %s and a sheet has room for %s.", size.Count(max(box.W, box.H)), way, size.Count(room)),
		Fix:  "Scale it down, or leave it loose, to be published by itself.",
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
