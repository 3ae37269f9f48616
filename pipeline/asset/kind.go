package asset

// Kind is what an asset or a picture is for.
type Kind string

// The kinds. A sheet is only ever a picture, and a sprite, media or a unit only
// ever an asset.
const (
	KindSprite Kind = "sprite" // a packed image
	KindSheet  Kind = "sheet"  // one image of an atlas
	KindImage  Kind = "image"  // a loose image
	KindMedia  Kind = "media"  // a file that is published unchanged
	KindUnit   Kind = "unit"   // what a unit.json says
	KindBaked  Kind = "baked"  // one direction and angle of a unit's animation
	KindStill  Kind = "still"  // a unit's stand-in
)

// HasPicture reports whether an asset of this kind has a picture of its own.
func (k Kind) HasPicture() bool { return k == KindImage || k == KindBaked || k == KindStill }
