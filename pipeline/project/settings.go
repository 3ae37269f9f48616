// Package project reads a folder of art: its settings, its conventions and
// the files in it.
package project

import (
	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
)

// Names of the files and folders that Spritekiln keeps in a project.
const (
	SettingsFile  = "spritekiln.toml"
	DistDir       = "dist"
	CacheDir      = ".spritekiln"
	BaseDir       = ".spritekiln-base"
	TrashDir      = ".spritekiln-trash"
	DefaultTarget = "published"
)

// Categories whose meaning is fixed.
const (
	Animations = "animations"
	Blend      = "blend"
	Artwork    = "artwork"
)

// settingsVersion is the newest format of the settings that can be read.
const settingsVersion = 1

// Settings is spritekiln.toml, with defaults for all that it leaves out.
type Settings struct {
	Version int `toml:"version"`
	// Effort is "fast", "normal" or "best".
	Effort     string            `toml:"effort"`
	Sources    SourceSettings    `toml:"sources"`
	Pack       PackSettings      `toml:"pack"`
	Compress   CompressSettings  `toml:"compress"`
	Animations AnimationSettings `toml:"animations"`
	GPU        GPUSettings       `toml:"gpu"`
	Export     ExportSettings    `toml:"export"`
	Cache      CacheSettings     `toml:"cache"`
	// Target is [target] as it is written, and may only name one of Targets.
	// TargetNamed gives the place that it stands for.
	Target  Target            `toml:"target"`
	Targets map[string]Target `toml:"targets,omitempty"`
	Rules   []Rule            `toml:"rules"`
	Devices []Device          `toml:"devices"`
	Limits  []Limit           `toml:"limits,omitempty"`

	// sidecars holds those of single files, by folded path.
	sidecars map[string]Sidecar
}

// SourceSettings is the [sources] table.
type SourceSettings struct {
	// WorkingFiles publishes Aseprite, Photoshop, Krita and OpenRaster files.
	WorkingFiles bool `toml:"working_files"`
}

// PackSettings is the [pack] table.
type PackSettings struct {
	// Categories are the top folders whose images are packed, in lower case.
	Categories []string `toml:"categories"`
	SheetSize  int      `toml:"sheet_size"`
	// SingleSprites also publishes each sprite alone, as the loader's safety net.
	SingleSprites bool `toml:"single_sprites"`
	// PowerOfTwo is false to cut each sheet to what it holds.
	PowerOfTwo bool `toml:"power_of_two"`
	// Padding is the gutter between sprites, and one of Paddings.
	Padding int `toml:"padding"`
	// Tiers are the scales of sheets and loose images, largest first. The first is always 1.
	Tiers []float64 `toml:"tiers"`
}

// GPUSettings is the [gpu] table.
type GPUSettings struct {
	// Formats is sorted.
	Formats []size.GPUFormat `toml:"formats,omitempty"`
}

// CompressSettings is the [compress] table.
type CompressSettings struct {
	AVIFQuality int `toml:"avif_quality"`
	WebPQuality int `toml:"webp_quality"`
}

// AnimationSettings is the [animations] table.
type AnimationSettings struct {
	Shrink bool `toml:"shrink"`
	Tight  bool `toml:"tight"`
	// Tiers are the published scales, largest first. The first is always 1.
	Tiers []float64 `toml:"tiers"`
	// AlphaThreshold is the least alpha that counts towards extents.
	AlphaThreshold int `toml:"alpha_threshold"`
}

// ExportSettings is the [export] table.
type ExportSettings struct {
	Pixi   bool `toml:"pixi"`
	Phaser bool `toml:"phaser"`
	// FPS is the rate of animations made of numbered sprites.
	FPS float64 `toml:"fps"`
}

// CacheSettings is the [cache] table.
type CacheSettings struct {
	LimitMB int64 `toml:"limit_mb"`
}

// Rule is one [[rules]] table. It sets the treatment of the files that match
// Path, which is a file, a folder or a glob. Later rules win.
type Rule struct {
	Path        string      `toml:"path"`
	Lossless    *bool       `toml:"lossless"`
	Data        *bool       `toml:"data"`
	Trim        *bool       `toml:"trim"`
	Ignore      *bool       `toml:"ignore"`
	Publish     *bool       `toml:"publish"`
	FollowLinks *bool       `toml:"follow_links"`
	Quality     *int        `toml:"quality"`
	MinScore    *float64    `toml:"min_score"`
	MinPSNR     *float64    `toml:"min_psnr"`
	Anchor      *[2]float64 `toml:"anchor"`
	// ShrinkTo is a unit's longest frame side; 0 leaves it at full size.
	ShrinkTo *int `toml:"shrink_to"`

	// Pack, Category and Faction choose the files' group, as [Placer.Of] says.
	Pack     *bool   `toml:"pack"`
	Category *string `toml:"category"`
	Faction  *string `toml:"faction"`

	WorkingFiles *bool    `toml:"working_files"`
	Grid         *Grid    `toml:"grid"`
	FPS          *float64 `toml:"fps"`
	Loop         *bool    `toml:"loop"`
	Sequence     *bool    `toml:"sequence"`
	// Borders are left, top, right and bottom.
	Borders *[4]int `toml:"borders"`
	// Scale publishes a picture smaller, to be drawn at the same size.
	Scale *float64 `toml:"scale"`
	// Tiles is a unit's footprint.
	Tiles *float64 `toml:"tiles"`
	// Dismiss lists the slips that are meant. It shapes no release, and so is never merged.
	Dismiss *[]problem.Kind `toml:"dismiss"`

	// Points and Boxes are as in Marks. Only a sidecar has Frames, which are numbered from 1.
	Points map[string][2]float64 `toml:"points,omitempty"`
	Boxes  map[string][4]float64 `toml:"boxes,omitempty"`
	Frames map[string]Marks      `toml:"frames,omitempty"`
}

// Marks are the places on a picture, or on one frame, that a game can ask for.
type Marks struct {
	// Anchor is in fractions of the untrimmed size.
	Anchor *[2]float64 `toml:"anchor"`
	// Points are x and y, and Boxes x, y, width and height, in the artist's untrimmed pixels.
	Points map[string][2]float64 `toml:"points"`
	Boxes  map[string][4]float64 `toml:"boxes"`
}

// Grid cuts a picture into frames, which run row by row. What a rule leaves out is
// one column, one row, and every cell.
type Grid struct {
	Columns int `toml:"columns"`
	Rows    int `toml:"rows"`
	Frames  int `toml:"frames"`
}

// Device is one [[devices]] table. It gives a ceiling, or the memory that the
// device reports.
type Device struct {
	Name      string  `toml:"name"`
	CeilingMB float64 `toml:"ceiling_mb"`
	MemoryGB  float64 `toml:"memory_gb"`
	// GPU is the block format that it draws, if any.
	GPU size.GPUFormat `toml:"gpu"`
}

// Defaults returns the settings of a project that has no settings file.
func Defaults() Settings {
	return Settings{
		Version: settingsVersion,
		Effort:  "normal",
		Pack: PackSettings{
			Categories:    []string{"units", "buildings", "terrain", "portraits", "icons"},
			SheetSize:     2048,
			SingleSprites: true,
			PowerOfTwo:    true,
			Padding:       2,
			Tiers:         []float64{1},
		},
		Compress:   CompressSettings{AVIFQuality: 60, WebPQuality: 90},
		Animations: AnimationSettings{Tiers: []float64{1}, AlphaThreshold: 8},
		GPU:        GPUSettings{Formats: []size.GPUFormat{}},
		Export:     ExportSettings{FPS: 10},
		Cache:      CacheSettings{LimitMB: 2000},
		Target:     Target{To: DefaultTarget},
	}
}
