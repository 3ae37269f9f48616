package asset

import (
	"fmt"
	"path"

	"spritekiln/pipeline/format"
)

const (
	// PixelArtColours is the most visible colours that pixel art has.
	PixelArtColours = 64
	// ManyColours is where counting stops.
	ManyColours = PixelArtColours + 1
)

// PixelArt reports whether the asset is known to be an image of few colours. One with
// nothing drawn is not, or a blank frame would decide for its whole animation.
func (a Asset) PixelArt() bool {
	blank := a.Sprite != nil && a.Sprite.Pixels == Blank || a.Baked != nil && a.Baked.Extents.W == 0
	return a.Colours > 0 && a.Colours <= PixelArtColours && !blank
}

// Cause is what makes a picture exact.
type Cause string

// The causes. A rule with lossless = false sets aside PixelArt and NamedAsData.
const (
	ByRule      Cause = "rule"      // a rule has lossless = true
	PixelArt    Cause = "pixel-art" // it has few colours
	NamedAsData Cause = "name"      // its name ends in normal, mask or splat
)

// Link is how a picture is tied to the source that a Cause is about.
type Link string

// The links.
const (
	Itself        Link = ""
	SameAnimation Link = "animation" // that source is another part of its animation
	SameSheet     Link = "sheet"     // that source is on its sheet
	CutFrom       Link = "cut"       // it is a still that was cut from that source
)

// Exactness says why only an exact file may win. The zero value means that a lossy one may.
type Exactness struct {
	Cause Cause `json:"cause"`
	// Path is the source that Cause is about.
	Path string `json:"path"`
	Link Link   `json:"link,omitempty"`
}

// Kept reports whether only an exact file may win.
func (e Exactness) Kept() bool { return e.Cause != "" }

// Through returns the same cause, as it reaches another picture by a link.
func (e Exactness) Through(link Link) Exactness {
	if e.Kept() {
		e.Link = link
	}
	return e
}

// Sentence says why the picture is kept exact, or is empty if it is not.
func (e Exactness) Sentence() string {
	if !e.Kept() {
		return ""
	}
	subject := map[Link]string{
		Itself:        "it",
		SameAnimation: path.Base(e.Path) + ", in the same animation,",
		SameSheet:     path.Base(e.Path) + ", on this sheet,",
		CutFrom:       path.Base(e.Path) + ", which it is cut from,",
	}[e.Link]
	predicate := map[Cause]string{
		ByRule:      "is lossless by a rule",
		PixelArt:    fmt.Sprintf("is pixel art, with at most %d colours", PixelArtColours),
		NamedAsData: "is named as a normal map, mask or splat map, whose colours are numbers",
	}[e.Cause]
	return fmt.Sprintf("Kept exact: %s %s.", subject, predicate)
}

// Animation returns what an asset shares with the other parts of its animation, or ""
// if it is in none.
func (a Asset) Animation() string {
	switch {
	case a.Sprite != nil:
		sequence, _ := format.SequenceOf(a.Name)
		return sequence
	case a.Baked != nil:
		return path.Join(path.Dir(a.Name), a.Baked.Animation)
	}
	return ""
}
