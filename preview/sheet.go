package preview

import (
	"cmp"
	"image"
	"slices"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
)

// Sheet is a packed sheet and what is on it.
type Sheet struct {
	// Key is its path in the lock.
	Key string
	lock.Entry
	// Sprites is sorted by path.
	Sprites []Sprite
}

// Sprite is an artist's file and its crop.
type Sprite struct {
	Path string
	Cut
	// Source identifies the file that was packed.
	Source digest.Content
	// Data means that its alpha is not opacity.
	Data bool
}

// Sheets returns the packed sheets, by group and then by number.
func Sheets(entries lock.Entries) []Sheet {
	var sheets []Sheet
	for key, paths := range entries.BySheet() {
		entry, ok := entries.Current(key)
		if !ok {
			continue
		}
		s := Sheet{Key: key, Entry: entry, Sprites: make([]Sprite, len(paths))}
		for i, path := range paths {
			sprite := entries[path]
			s.Sprites[i] = Sprite{path, CutOf(entries, path), sprite.Source, sprite.Data}
		}
		sheets = append(sheets, s)
	}
	slices.SortFunc(sheets, func(a, b Sheet) int {
		return cmp.Or(cmp.Compare(a.Group(a.Key), b.Group(b.Key)), format.SheetNumber(a.Key)-format.SheetNumber(b.Key))
	})
	return sheets
}

// Fill returns the fraction of the sheet that crops cover. Identical sprites
// share a crop, which counts once.
func (s Sheet) Fill() float64 {
	covered, seen := 0, map[image.Rectangle]bool{}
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

// Find returns the sprite at a project path.
func (s Sheet) Find(path string) (Sprite, bool) {
	i, ok := slices.BinarySearchFunc(s.Sprites, path, func(s Sprite, path string) int { return cmp.Compare(s.Path, path) })
	if !ok {
		return Sprite{}, false
	}
	return s.Sprites[i], true
}
