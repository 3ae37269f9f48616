// Package asset is the model of a project's art. It does no I/O.
//
// A [Source] is a file that an artist saved, and is the only thing that is merged.
// It gives one or more of [Asset], which a game asks for by name. A [Picture] is
// pixels that are encoded as one, and a [Variant] is one file of a picture. A
// [Catalog] holds them all. Treat every map and slice in it as read-only.
package asset

import (
	"cmp"
	"encoding/json"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
)

// DefaultFPS is the rate of an animation that gives none.
const DefaultFPS = 10

// Blank is the Pixels of a sprite with nothing drawn.
const Blank = "blank"

// Source is one version of an artist's file, and what it gives.
type Source struct {
	// Version identifies the file's bytes, or what a unit.json says.
	Version digest.Content `json:"source,omitempty"`
	// Bytes is the size of an image as the artist saved it. A lock of version 1 lacks it.
	Bytes size.FileBytes `json:"bytes,omitempty"`
	// Derived means that nothing published is a copy of the whole file.
	Derived bool `json:"derived,omitempty"`
	// Sidecar is what its sidecar says, as TOML. It is nil if the source has never had one,
	// and empty once that has been deleted.
	Sidecar *string `json:"sidecar,omitempty"`
	Assets  []Asset `json:"assets,omitempty"`
}

// First returns the source's first asset, or the zero Asset if it has none.
func (s Source) First() Asset {
	if len(s.Assets) == 0 {
		return Asset{}
	}
	return s.Assets[0]
}

// PictureKeys returns the keys of the pictures of the source at path, sheets apart.
func (s Source) PictureKeys(path string) (keys []string) {
	for _, a := range s.Assets {
		if a.Kind.HasPicture() {
			keys = append(keys, a.PictureKey(path))
		}
	}
	return keys
}

// Asset is something that a game asks for by name. It has the payload of its
// kind. An image, a baked sheet and a still also have a picture.
type Asset struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Colours counts an image's visible colours, from 1 up to ManyColours. For a baked
	// sheet it is that of a typical frame. A lock of version 1 lacks it.
	Colours int      `json:"colours,omitempty"`
	Sprite  *Sprite  `json:"sprite,omitempty"`
	Media   *Variant `json:"media,omitempty"`
	Unit    *Unit    `json:"unit,omitempty"`
	Baked   *Baked   `json:"baked,omitempty"`

	// Normals means that it is a normal map, by its name and by its pixels.
	Normals bool `json:"normals,omitempty"`
	// Scale is that at which a sprite or a loose image is published, or 0 for its file's own size.
	Scale float64 `json:"scale,omitempty"`
	// Drawn is its size in its file, where it has a Scale.
	Drawn format.Size `json:"drawn,omitzero"`
	// Picture is the key of its picture, where that is not the path of its source.
	Picture string `json:"picture,omitempty"`
	// Frame counts from 1, for a source that is one frame of a baked sheet.
	Frame int `json:"frame,omitempty"`
	// FileFrames holds the numbers in its file, from 1, of the frames that it shows. It is
	// nil for a file of one picture, and for a baked sheet that a grid cuts.
	FileFrames []int `json:"fileFrames,omitempty"`

	// The rest is what the file itself says. A rule or a sidecar wins over it.
	Playback
	Anchor  *[2]float64     `json:"anchor,omitempty"`
	Borders *format.Borders `json:"borders,omitempty"`
}

// Playback is how a file says that an animation plays.
type Playback struct {
	// Millis holds the time of a sprite's one frame, or of each of a baked sheet's.
	Millis []int `json:"millis,omitempty"`
	Once   bool  `json:"once,omitempty"`
}

// PictureKey returns the key of the asset's picture, given the path of its source.
func (a Asset) PictureKey(path string) string { return cmp.Or(a.Picture, path) }

// Density returns the asset's published pixels to one drawn pixel, given the path of its
// source. It is 0 if neither the name nor a scale says any.
func (a Asset) Density(path string) float64 {
	named := format.ScaleOf(format.Stem(path))
	if a.Scale == 0 {
		return named
	}
	return cmp.Or(named, 1) * a.Scale
}

// Sprite is an image that is packed. Where it is packed is for its sheet to say,
// so a sprite that only moves does not change.
type Sprite struct {
	// Size is the whole image, and Box the part that is packed. A blank sprite's
	// box is one pixel.
	Size format.Size `json:"size"`
	Box  format.Rect `json:"box"`
	// Pixels identifies what is in Box.
	Pixels digest.Content `json:"pixels"`
	// Data means that alpha is not opacity.
	Data bool `json:"data,omitempty"`
	// LossySaves is a rough forecast of how many bytes less the sprite takes on a lossy
	// sheet than on an exact one. It is negative for hard-edged art.
	LossySaves int `json:"lossySaves,omitempty"`
	// Single is the whole image as a file of its own, if that is published.
	Single *Variant `json:"single,omitempty"`
}

// Frame returns the sprite's published coordinates, given its place on a sheet.
func (s *Sprite) Frame(at Placement) format.Frame {
	frame := format.Frame{Rect: at.Rect}
	if s.Box.W != s.Size.W || s.Box.H != s.Size.H {
		frame.Offset = &format.Point{X: s.Box.X, Y: s.Box.Y}
		frame.Source = new(s.Size)
	}
	return frame
}

// Unit is what a unit.json says. Its JSON form is hashed into the file's version,
// so a new field must be left out when it is zero.
type Unit struct {
	Tiles      float64              `json:"tiles"`
	Animations map[string]Animation `json:"animations,omitempty"`
	// Data holds the keys that are passed on to the game.
	Data map[string]json.RawMessage `json:"data,omitempty"`
	// Grids has a key for each animation. It is nil in a lock of version 1.
	Grids map[string]format.Grid
	// ShrinkTo overrides the frame size of the footprint; 0 means full size.
	ShrinkTo *int
	// Shrink asks for the footprint's frame size even while the settings do not.
	Shrink bool `json:",omitzero"`
}

// Animation is the part of a unit's animation that all its sheets share.
type Animation struct {
	FPS  float64                    `json:"fps"`
	Data map[string]json.RawMessage `json:"data,omitempty"`
}

// Baked is one direction and angle of an animation, as the artist made it.
type Baked struct {
	Animation string `json:"name"`
	Direction string `json:"direction,omitempty"`
	Angle     string `json:"angle,omitempty"`
	format.Grid
	// Frame is the size of a frame, and Extents the drawn box within it.
	Frame   format.Size `json:"source"`
	Extents format.Rect `json:"extents"`
	// Block is the side of the squares of one colour that every frame is made of, as in
	// pixel art that was exported enlarged. It is 0 if they are single pixels.
	Block int `json:"block,omitempty"`
}

// UnitFolder returns the folder of the unit that a file of baked animations is of. A
// file beside the units' folders is a unit by itself, in a folder of its own name.
func UnitFolder(file string) string {
	parts := strings.SplitN(file, "/", 4)
	if len(parts) < 4 {
		return format.Stem(file)
	}
	return file[:len(file)-len(parts[3])-1]
}

// UnitName returns "faction/unit" for such a file, with the faction in lower case like its group.
func UnitName(file string) string {
	_, name, _ := strings.Cut(UnitFolder(file), "/")
	faction, unit, _ := strings.Cut(name, "/")
	return format.Lower(faction) + "/" + unit
}

// FirstIdle returns the path of the sheet that stands for a unit: its first idle
// or, lacking one, its first of any. It is empty if there are no sheets.
func FirstIdle(sheets map[string]*Baked) string {
	first, firstIdle := "", ""
	for key, sheet := range sheets {
		if first == "" || key < first {
			first = key
		}
		if strings.EqualFold(sheet.Animation, "idle") && (firstIdle == "" || key < firstIdle) {
			firstIdle = key
		}
	}
	if firstIdle != "" {
		return firstIdle
	}
	return first
}
