package asset

import (
	"fmt"
	"image"
	"iter"
	"maps"
	"slices"
	"strconv"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
)

// Picture is pixels that are encoded as one: a sheet, a loose image, a baked
// sheet or a still. It is derived from sources, and never merged. Its key is the
// path of its source or, if it has no one source, the path of its PNG before the hash.
type Picture struct {
	Kind  Kind   `json:"kind"`
	Group string `json:"group"`
	// Data means that alpha is not opacity.
	Data bool `json:"data,omitempty"`
	// Pixels identifies all that the originals were drawn from, and Encoding the
	// settings that chose the winners. Neither holds a program's version, so one
	// team can use several.
	Pixels   digest.Recipe `json:"pixels"`
	Encoding digest.Recipe `json:"encoding,omitempty"`
	// Published means that some target has been given these very files.
	Published bool `json:"published,omitempty"`
	// Tiers holds at least one, largest first.
	Tiers []Tier `json:"tiers"`
	// Style is how a sheet is laid out.
	Style Style `json:"style,omitzero"`
	// Sprites says where each sprite is on a sheet, by name.
	Sprites map[string]Placement `json:"sprites,omitempty"`
}

// Placement is a sprite's rectangle on a sheet, and the pixels that are there.
type Placement struct {
	format.Rect
	Pixels digest.Content `json:"pixels"`
}

// Tier is a picture at one scale.
type Tier struct {
	Scale float64     `json:"scale"`
	Size  format.Size `json:"size"`
	// Frame is a baked sheet's frame size, and Cells its frames when it is tight.
	Frame format.Size   `json:"frame,omitzero"`
	Cells []format.Cell `json:"cells,omitempty"`
	// Original is the last fallback, a PNG or JPEG. Winner is nil until the tier has
	// been encoded, and is the original's file if no encode beat that.
	Original Variant  `json:"original"`
	Winner   *Variant `json:"winner,omitempty"`
	// GPU has an entry for each format that has been tried.
	GPU map[size.GPUFormat]Texture `json:"gpu,omitempty"`
}

// Variant is one published file.
type Variant struct {
	// Format is the file's extension.
	Format string `json:"format"`
	digest.File
	// Encode names a winner's candidate, or is "original".
	Encode string `json:"encode,omitempty"`
	// Damage is nil for a file that decodes exactly.
	Damage *Damage `json:"damage,omitempty"`
}

// Damage is how far a lossy file is from its original.
type Damage struct {
	// Score is the lowest perceptual score of the picture, and of any sprite or frame
	// on it. It is 0 in a lock of version 1.
	Score    float64 `json:"score,omitempty"`
	PSNR     float64 `json:"psnr"`
	AlphaMax float64 `json:"alphaMax"`
}

// Word says how the damage looks, or is empty if it has no score.
func (d Damage) Word() string { return ScoreWord(d.Score) }

// Path returns where the file is published, given its path without an extension.
func (v Variant) Path(stem string) string { return format.Hashed(stem, v.Hash, v.Format) }

// Memory returns what the tier takes once decoded, whichever variant is loaded.
func (t Tier) Memory() size.DecodedBytes { return size.Decoded(t.Size.W, t.Size.H) }

// Frames returns where each frame of a baked sheet with some grid is in this tier.
func (t Tier) Frames(g format.Grid) []image.Rectangle {
	frames := make([]image.Rectangle, g.Frames)
	for i := range frames {
		frames[i] = g.Cell(i, t.Frame)
		if i < len(t.Cells) {
			frames[i] = format.Rect{X: t.Cells[i][0], Y: t.Cells[i][1], W: t.Cells[i][2], H: t.Cells[i][3]}.Rectangle()
		}
	}
	return frames
}

// Best returns the file that a player downloads: the winner, or the original
// while there is none yet.
func (t Tier) Best() Variant {
	if t.Winner == nil {
		return t.Original
	}
	return *t.Winner
}

// Variants returns the tier's distinct images, the original first. Textures are not among them.
func (t Tier) Variants() []Variant {
	if t.Best().File == t.Original.File {
		return []Variant{t.Original}
	}
	return []Variant{t.Original, *t.Winner}
}

// Path returns where one of the tier's variants is published, given its picture's key.
func (t Tier) Path(key string, v Variant) string {
	stem := format.Stem(key)
	if t.Scale != 1 {
		stem += "@" + strconv.FormatFloat(t.Scale, 'f', -1, 64) + "x"
	}
	return v.Path(stem)
}

// Full returns the largest tier, or the zero Tier for the zero Picture.
func (p Picture) Full() Tier {
	if len(p.Tiers) == 0 {
		return Tier{}
	}
	return p.Tiers[0]
}

// Encoded reports whether every tier has its winner.
func (p Picture) Encoded() bool {
	return !slices.ContainsFunc(p.Tiers, func(t Tier) bool { return t.Winner == nil })
}

// Files yields the files of the picture at key, by their paths in a release.
func (p Picture) Files(key string) iter.Seq2[string, digest.File] {
	return func(yield func(string, digest.File) bool) {
		for _, tier := range p.Tiers {
			variants := tier.Variants()
			for _, f := range size.GPUFormats {
				if v := tier.GPU[f].Variant; v != nil {
					variants = append(variants, *v)
				}
			}
			for _, v := range variants {
				if !yield(tier.Path(key, v), v.File) {
					return
				}
			}
		}
	}
}

// SpriteNames returns the names of the sprites on a sheet, in order.
func (p Picture) SpriteNames() []string { return slices.Sorted(maps.Keys(p.Sprites)) }

// SheetRecipe returns the Pixels of a sheet that holds just its sprites. Smaller tiers are
// no part of that, since they follow from the full size.
func (p Picture) SheetRecipe() digest.Recipe {
	text := appendInts(nil, p.Full().Size.W, p.Full().Size.H)
	if p.Style != (Style{}) {
		text = fmt.Append(text, p.Style)
	}
	for _, name := range p.SpriteNames() {
		at := p.Sprites[name]
		text = append(text, name...)
		text = appendInts(text, at.X, at.Y, at.W, at.H)
		text = append(text, at.Pixels...)
	}
	return digest.Recipe(digest.Of(text))
}

func appendInts(text []byte, numbers ...int) []byte {
	for _, n := range numbers {
		text = strconv.AppendInt(append(text, 0), int64(n), 10)
	}
	return append(text, 0)
}
