// Package lock is the team's record of a project: what each file was published
// as, and what it was made from. A release is a pure function of its entries.
package lock

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
)

// Kind is what an entry stands for.
type Kind = asset.Kind

// The kinds of entry.
const (
	Sprite Kind = "sprite" // a packed image
	Sheet  Kind = "sheet"  // an atlas sheet, keyed by format.SheetPath
	Image  Kind = "image"  // a loose image
	Media  Kind = "media"  // a file that is published unchanged
	Unit   Kind = "unit"   // a unit.json
	Baked  Kind = "baked"  // one direction and angle of a unit's animation
	Still  Kind = "still"  // a unit's stand-in, drawn by the artist or cut from a sheet
)

// Entry is one line of the lock. Treat its maps and slices as read-only.
type Entry struct {
	Kind Kind `json:"kind"`
	// Removed marks what was taken out of the release on purpose. The line
	// stays so that a stale lock cannot bring the file back.
	Removed bool `json:"removed,omitempty"`
	Picture
	// Tiers holds a baked sheet's smaller copies, largest first.
	Tiers []Picture `json:"tiers,omitempty"`
	// Data marks an image whose alpha is not opacity.
	Data bool `json:"data,omitempty"`

	// Sheet and Frame place a sprite, and Pixels identifies it once trimmed.
	Sheet  string         `json:"sheet,omitempty"`
	Frame  *format.Frame  `json:"frame,omitempty"`
	Pixels digest.Content `json:"pixels,omitempty"`

	Atlas     *AtlasFacts `json:"atlas,omitempty"`
	Animation *BakedFacts `json:"animation,omitempty"`
	Unit      *UnitFacts  `json:"unit,omitempty"`
	// Drawn is the size that a still is drawn at.
	Drawn format.Size `json:"drawn,omitzero"`

	// Source identifies the artist's file. It is empty for a sheet, and for a
	// still cut from one.
	Source digest.Content `json:"source,omitempty"`
	// From identifies the sources and settings that made the entry. It leaves
	// out the encoder's version, so that one team can use several.
	From digest.Recipe `json:"from,omitempty"`

	Lineage
}

// Picture is one published image, or the single file of a sprite or of media.
type Picture struct {
	Size format.Size `json:"size,omitzero"`
	// Format is the winner's extension. Winner is the winning candidate's name
	// or "original", and is empty until the image has been encoded.
	Format string `json:"format,omitempty"`
	Winner string `json:"winner,omitempty"`
	// Files holds the original and the winner by extension.
	Files map[string]digest.File `json:"files,omitempty"`
	// Quality is the winner's measured error; nil when it decoded exactly.
	Quality *Quality `json:"quality,omitempty"`

	// Scale is a baked sheet's tier, FrameSize its frame at that tier, and
	// Cells its frames when it is tight.
	Scale     float64       `json:"scale,omitempty"`
	FrameSize format.Size   `json:"frameSize,omitzero"`
	Cells     []format.Cell `json:"cells,omitempty"`
}

// Quality is how far a lossy winner is from its original.
type Quality struct {
	PSNR     float64 `json:"psnr"`
	AlphaMax float64 `json:"alphaMax"`
}

// AtlasFacts describes a sheet.
type AtlasFacts struct {
	Group string `json:"group"`
	// Members identifies the sprites drawn on the sheet and their places. A
	// sprite's entry that came from another build does not add up to it.
	Members digest.Recipe `json:"members"`
	Pixi    bool          `json:"pixi,omitempty"`
	Phaser  bool          `json:"phaser,omitempty"`
	// FPS is the rate of the exported animations.
	FPS float64 `json:"fps,omitempty"`
}

// BakedFacts describes a baked sheet as the artist made it.
type BakedFacts struct {
	Name      string `json:"name"`
	Direction string `json:"direction,omitempty"`
	Angle     string `json:"angle,omitempty"`
	format.Grid
	// Source is the frame size, and Extents the drawn box within it.
	Source  format.Size `json:"source"`
	Extents format.Rect `json:"extents"`
}

// UnitFacts is the part of a unit.json that its sheets do not record.
type UnitFacts struct {
	Tiles      float64                    `json:"tiles"`
	Animations map[string]AnimationFacts  `json:"animations,omitempty"`
	Data       map[string]json.RawMessage `json:"data,omitempty"`
}

// AnimationFacts is the part of an animation that all its sheets share.
type AnimationFacts struct {
	FPS  float64                    `json:"fps"`
	Data map[string]json.RawMessage `json:"data,omitempty"`
}

// Decoded returns the memory that the picture takes.
func (p Picture) Decoded() size.DecodedBytes { return size.Decoded(p.Size.W, p.Size.H) }

// Best returns the file that a player downloads: the winner, or the original
// while there is none yet.
func (p Picture) Best() digest.File { return p.Files[p.Format] }

// Original returns the last fallback and its extension.
func (p Picture) Original() (digest.File, string) {
	for _, ext := range []string{"png", "jpg"} {
		if f, ok := p.Files[ext]; ok {
			return f, ext
		}
	}
	return p.Best(), p.Format
}

// Path returns where the picture of the entry at key is published in a format.
func (p Picture) Path(key, ext string) string {
	stem := format.Stem(key)
	if p.Scale != 0 && p.Scale != 1 {
		stem += "@" + strconv.FormatFloat(p.Scale, 'f', -1, 64) + "x"
	}
	return format.Hashed(stem, p.Files[ext].Hash, ext)
}

// Pictures returns the entry's picture and then its tiers.
func (e Entry) Pictures() []Picture { return append([]Picture{e.Picture}, e.Tiers...) }

// Encoded reports whether the entry's pictures go through the contest.
func (e Entry) Encoded() bool {
	return !e.Removed && (e.Kind == Sheet || e.Kind == Image || e.Kind == Baked || e.Kind == Still)
}

// Outputs returns the entry's files by their paths in a release.
func (e Entry) Outputs(key string) map[string]digest.File {
	files := map[string]digest.File{}
	for _, p := range e.Pictures() {
		for ext, f := range p.Files {
			files[p.Path(key, ext)] = f
		}
	}
	return files
}

// Group returns the group of the entry at key.
func (e Entry) Group(key string) string {
	if e.Atlas != nil {
		return e.Atlas.Group
	}
	return format.GroupOf(key)
}

// UnitName returns "faction/unit" for a file in a unit's folder, with the
// faction in lower case like its group.
func UnitName(key string) string {
	_, name, _ := strings.Cut(path.Dir(key), "/")
	faction, unit, _ := strings.Cut(name, "/")
	return format.Lower(faction) + "/" + unit
}

// Entries maps each original path to its entry.
type Entries map[string]Entry

// Keys returns the paths in order, removed ones included.
func (es Entries) Keys() []string { return slices.Sorted(maps.Keys(es)) }

// Current returns the entry at key unless there is none or it was removed.
func (es Entries) Current(key string) (Entry, bool) {
	e, ok := es[key]
	return e, ok && !e.Removed
}

// ByGroup splits the entries by group, removed ones included.
func (es Entries) ByGroup() map[string]Entries {
	groups := map[string]Entries{}
	for key, e := range es {
		group := e.Group(key)
		if groups[group] == nil {
			groups[group] = Entries{}
		}
		groups[group][key] = e
	}
	return groups
}

// BySheet returns the paths of the sprites on each sheet, in order.
func (es Entries) BySheet() map[string][]string {
	sheets := map[string][]string{}
	for key, e := range es {
		if e.Kind == Sprite && !e.Removed {
			sheets[e.Sheet] = append(sheets[e.Sheet], key)
		}
	}
	for _, keys := range sheets {
		slices.Sort(keys)
	}
	return sheets
}
