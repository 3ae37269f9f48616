package preview

import (
	"cmp"
	"image"
	"maps"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
)

// Sheet is a packed sheet and what is on it.
type Sheet struct {
	// Key is its key in the catalog.
	Key, Group string
	asset.Tier
	// Sprites is sorted by path.
	Sprites []Sprite
}

// Sprite is one picture of an artist's file, and its crop.
type Sprite struct {
	// Key is as SpriteKey gives it.
	Key, Path, Name string
	Cut
	// Source identifies the file that was packed.
	Source digest.Content
	// Data means that its alpha is not opacity.
	Data bool
	// Scale is as in its asset.
	Scale float64
}

// Sheets returns the packed sheets, by group and then by number.
func Sheets(c asset.Catalog) []Sheet {
	var sheets []Sheet
	for _, name := range slices.Sorted(maps.Keys(c)) {
		sheets = append(sheets, sheetsOf(c[name])...)
	}
	for _, sheet := range sheets {
		slices.SortFunc(sheet.Sprites, byPathAndNumber)
	}
	return sheets
}

// byPathAndNumber reads numbers only among the sprites of one file, since that is slow.
func byPathAndNumber(a, b Sprite) int {
	if a.Path != b.Path {
		return cmp.Compare(a.Path, b.Path)
	}
	return format.ByNumber(a.Name, b.Name)
}

// sheetsOf leaves the sprites in no order.
func sheetsOf(g asset.Group) []Sheet {
	var sheets []Sheet
	paths := spritePaths(g)
	sprites := g.Sprites()
	for _, key := range g.Sheets() {
		p := g.Pictures[key]
		sheet := Sheet{Key: key, Group: p.Group, Tier: p.Full()}
		for name, at := range p.Sprites {
			if s := sprites[name]; s != nil {
				cut := Cut{File: sheet.Best().File, From: at.Rectangle(), At: s.Box.Rectangle().Min, Size: s.Size.Point()}
				from := g.Sources[paths[name]]
				sheet.Sprites = append(sheet.Sprites, Sprite{SpriteKey(g, paths[name], name), paths[name], name, cut, from.Version, s.Data, from.First().Scale})
			}
		}
		sheets = append(sheets, sheet)
	}
	return sheets
}

// spritePaths returns the path of each sprite's source, by the sprite's name.
func spritePaths(g asset.Group) map[string]string {
	paths := make(map[string]string, len(g.Sources))
	for path, a := range g.Assets() {
		if a.Sprite != nil {
			paths[a.Name] = path
		}
	}
	return paths
}

// AtTier returns the sheet as one of its picture's smaller copies has it. Of each sprite's
// Cut, only From is that copy's.
func (s Sheet) AtTier(p asset.Picture, tier int) Sheet {
	s.Tier = p.Tiers[tier]
	s.Sprites = slices.Clone(s.Sprites)
	for i, sprite := range s.Sprites {
		s.Sprites[i].From = p.RectAt(tier, format.RectOf(sprite.From))
	}
	return s
}

// Fill returns the fraction of the sheet that crops cover. Identical sprites
// share a crop, which counts once.
func (s Sheet) Fill() float64 {
	covered := 0
	seen := map[image.Rectangle]bool{}
	for _, sprite := range s.Sprites {
		if !seen[sprite.From] {
			seen[sprite.From] = true
			covered += sprite.From.Dx() * sprite.From.Dy()
		}
	}
	return float64(covered) / float64(max(1, s.Size.W*s.Size.H))
}

// At returns the sprites whose crop holds a pixel. There are several when they
// are identical.
func (s Sheet) At(pixel image.Point) []Sprite {
	var found []Sprite
	for _, sprite := range s.Sprites {
		if pixel.In(sprite.From) {
			found = append(found, sprite)
		}
	}
	return found
}

// Find returns the sprite with a key, or the first of the source at that path.
func (s Sheet) Find(key string) (Sprite, bool) {
	i := slices.IndexFunc(s.Sprites, func(s Sprite) bool { return s.Key == key || s.Path == key })
	if i < 0 {
		return Sprite{}, false
	}
	return s.Sprites[i], true
}
