// Package format defines the published JSON files, and the names and headers
// of everything in a release. docs/formats.md describes them for readers.
package format

import (
	"encoding/json"
	"maps"
	"slices"

	"spritekiln/budget/size"
)

// Version is the format of the manifest and of all that it names.
const Version = 1

// Manifest is the one file that a publish overwrites.
type Manifest struct {
	Version int `json:"version"`
	// Groups maps "category/group", in lower case, to the path of its index.
	Groups map[string]string `json:"groups"`
	// Places gives the group of the assets that are not in the one that their names give.
	// A key is a name, or a folder with a slash at its end, in lower case. The longest wins.
	Places map[string]string `json:"places,omitempty"`
	// After is the number of the release before, where nothing else tells the two apart.
	After int `json:"after,omitzero"`
}

// Size is a width and height in pixels.
type Size struct {
	W int `json:"w"`
	H int `json:"h"`
}

// Point is a position in pixels from the top left.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Rect is a rectangle in pixels.
type Rect struct {
	X int `json:"x"`
	Y int `json:"y"`
	W int `json:"w"`
	H int `json:"h"`
}

// Coordinates says where each sprite is on one sheet, and names that sheet by
// content, so that the two can never come from different builds.
type Coordinates struct {
	// Version is the hash of the sheet's PNG.
	Version string `json:"version"`
	// Image is the sheet's path before a hash is put in it.
	Image  string           `json:"image"`
	Size   Size             `json:"size"`
	Frames map[string]Frame `json:"frames"`
	// ImageHashes maps each published format to that file's hash.
	ImageHashes map[string]string `json:"imageHashes"`
	// Data marks a sheet whose alpha is not opacity.
	Data bool `json:"data,omitempty"`
	// GPU and Tiers are named here, like the sheet itself.
	GPU   Textures  `json:"gpu,omitempty"`
	Tiers []Smaller `json:"tiers,omitempty"`
}

// Smaller is a smaller copy of a sheet or a loose image, with the same layout. Its
// geometry is that of the full size, multiplied on each axis by the ratio of their sizes.
type Smaller struct {
	Scale float64 `json:"scale"`
	Image
}

// Textures holds a picture's files in GPU formats.
type Textures map[size.GPUFormat]Texture

// Texture is a gzipped KTX 1 file of premultiplied blocks.
type Texture struct {
	File  string `json:"file"`
	Block Size   `json:"block"`
	// Bytes is its download size.
	Bytes int64 `json:"bytes"`
}

// Frame is a sprite's place on its sheet. Offset and Source are set when it
// was trimmed.
type Frame struct {
	Rect
	Offset *Point `json:"offset,omitempty"`
	Source *Size  `json:"source,omitempty"`
	Drawing
}

// Drawing is what a sprite and a loose image share about how they are drawn.
type Drawing struct {
	Marks
	Borders *Borders `json:"borders,omitempty"`
	// Scale is the pixels to one drawn pixel, such as 2 for an @2x file. Absent means 1.
	Scale float64 `json:"scale,omitempty"`
}

// Borders are a nine-slice's, in the picture's own pixels from each untrimmed edge.
type Borders struct {
	Left   int `json:"left"`
	Top    int `json:"top"`
	Right  int `json:"right"`
	Bottom int `json:"bottom"`
}

// Timing is how an animation plays. Its zero value loops at the game's own rate.
type Timing struct {
	// FPS is the rate, or with Durations the mean rate.
	FPS float64 `json:"fps,omitempty"`
	// Durations holds each frame's time in milliseconds, where they are not all the same.
	Durations []int `json:"durations,omitempty"`
	// Loop is false for an animation that plays once and holds its last frame, or else absent.
	Loop *bool `json:"loop,omitempty"`
}

// Index lists everything in one group.
type Index struct {
	Group   string  `json:"group"`
	Atlases []Atlas `json:"atlases,omitempty"`
	// Sprites holds each sprite's own file, for when a sheet cannot be trusted.
	Sprites map[string]Single `json:"sprites,omitempty"`
	// Sequences maps an animation of numbered sprites to its frames in order.
	Sequences map[string][]string `json:"sequences,omitempty"`
	// Timing holds that of each sequence which has any.
	Timing map[string]Timing `json:"timing,omitempty"`
	// Images is keyed by path without extension, Media by whole path.
	Images map[string]LooseImage `json:"images,omitempty"`
	Media  map[string]string     `json:"media,omitempty"`
	// Units is keyed by "faction/unit".
	Units   map[string]Unit `json:"units,omitempty"`
	Exports *Exports        `json:"exports,omitempty"`
}

// Files returns the paths that the index itself names, in no set order.
func (x Index) Files() []string {
	paths := slices.Collect(maps.Values(x.Media))
	var images []Image
	for _, loose := range x.Images {
		images = append(images, loose.Image)
		for _, tier := range loose.Tiers {
			images = append(images, tier.Image)
		}
	}
	for _, atlas := range x.Atlases {
		paths = append(paths, atlas.Coordinates)
	}
	for _, single := range x.Sprites {
		paths = append(paths, single.File)
	}
	for _, unit := range x.Units {
		images = append(images, unit.images()...)
	}
	for _, image := range images {
		paths = append(paths, image.paths()...)
	}
	if x.Exports != nil {
		paths = append(paths, x.Exports.Pixi...)
		paths = append(paths, x.Exports.Phaser, x.Exports.PhaserAnims)
	}
	return slices.DeleteFunc(paths, func(p string) bool { return p == "" })
}

// Atlas names one sheet's coordinates file. Size and Bytes let a preload be
// planned before it is fetched.
type Atlas struct {
	Coordinates string `json:"coordinates"`
	Size        Size   `json:"size"`
	Bytes       int64  `json:"bytes"`
	// GPU and Tiers are as in the coordinates.
	GPU   Textures  `json:"gpu,omitempty"`
	Tiers []Smaller `json:"tiers,omitempty"`
	// Normals is the Coordinates of the atlas that has its sprites' normal maps at the same places.
	Normals string `json:"normals,omitempty"`
}

// Single is one untrimmed sprite in its original format.
type Single struct {
	File string `json:"file"`
	Size Size   `json:"size"`
	Data bool   `json:"data,omitempty"`
	Drawing
}

// Image is a picture published as its winner and its original.
type Image struct {
	Size Size `json:"size"`
	// Files maps each published format to its path.
	Files map[string]string `json:"files"`
	// Bytes is the winner's download size.
	Bytes int64    `json:"bytes"`
	Data  bool     `json:"data,omitempty"`
	GPU   Textures `json:"gpu,omitempty"`
}

// LooseImage is an image that is on no sheet.
type LooseImage struct {
	Image
	Drawing
	// Tiers holds its smaller copies, largest first.
	Tiers []Smaller `json:"tiers,omitempty"`
}

// Unit is the record of one folder of baked animations.
type Unit struct {
	Tiles      float64              `json:"tiles"`
	Still      *Still               `json:"still,omitempty"`
	Animations map[string]Animation `json:"animations"`
	// Data holds the other keys of unit.json, untouched.
	Data map[string]json.RawMessage `json:"data,omitempty"`
}

func (u Unit) images() (images []Image) {
	if u.Still != nil {
		images = append(images, u.Still.Image)
	}
	for _, animation := range u.Animations {
		for _, sheet := range animation.Sheets {
			for _, tier := range sheet.Tiers {
				images = append(images, tier.Image)
			}
		}
	}
	return images
}

// Still stands in for a unit whose sheet is not in memory.
type Still struct {
	Image
	// Source is the size to draw it at.
	Source Size `json:"source"`
	// Anchor is as in Marks.
	Anchor *[2]float64 `json:"anchor,omitempty"`
}

// Grid is how a baked sheet divides into frames, which run row by row.
type Grid struct {
	Columns int `json:"columns"`
	Rows    int `json:"rows"`
	Frames  int `json:"frames"`
}

// Animation is one action of a unit, in all its directions and angles.
type Animation struct {
	Grid
	// Timing is that of its first sheet, and always has a rate.
	Timing
	// Frame is the published frame size, and Source the artist's, which is
	// the size to draw at.
	Frame  Size `json:"frame"`
	Source Size `json:"source"`
	// Extents is the drawn box over every frame, in the pixels of Frame.
	Extents Rect                       `json:"extents"`
	Sheets  []BakedSheet               `json:"sheets"`
	Data    map[string]json.RawMessage `json:"data,omitempty"`
}

// BakedSheet is one direction and angle of an animation. It repeats the grid
// that it was cut by, so it draws rightly whatever was published beside it.
type BakedSheet struct {
	// Path is the artist's file.
	Path      string `json:"path"`
	Direction string `json:"direction"`
	Angle     string `json:"angle"`
	Grid
	Source Size `json:"source"`
	// Durations is as in Timing, for this sheet.
	Durations []int `json:"durations,omitempty"`
	// Marks are in the pixels of Source. A frame that is in FrameMarks, by its number
	// from 0, has those in their place.
	Marks
	FrameMarks map[int]Marks `json:"marks,omitempty"`
	// Tiers holds the published copies, largest first.
	Tiers []Tier `json:"tiers"`
}

// Tier is a baked sheet at one scale.
type Tier struct {
	Scale float64 `json:"scale"`
	Frame Size    `json:"frame"`
	Image
	// Cells replaces the grid on a tight sheet.
	Cells []Cell `json:"cells,omitempty"`
}

// Cell is a trimmed frame: x, y, w and h on the sheet, then its x and y offset
// inside the frame. A blank frame has no width.
type Cell [6]int

// Exports names a group's files for other engines.
type Exports struct {
	// Pixi lists the pages; loading the first loads the rest.
	Pixi        []string `json:"pixi,omitempty"`
	Phaser      string   `json:"phaser,omitempty"`
	PhaserAnims string   `json:"phaserAnims,omitempty"`
}
