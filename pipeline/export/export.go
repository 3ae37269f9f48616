// Package export describes sheets for other engines, in two ways. [Run] gives the files
// that are published with a group, which name their sheets by hash. [Gather] and a
// [Format] give files with stable names, for a game's own folder.
package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Sheet is one published sheet of a group.
type Sheet struct {
	// Stem is the sheet's path before its hash: "atlases/units-dwarves-0".
	Stem string
	// Image and Original are the hashed paths of the winner and of the PNG.
	Image       string
	Original    string
	Coordinates format.Coordinates
	// Normals is the Image of the sheet that has its normal maps at the same places, if there is one.
	Normals string
}

// File is one file that describes sheets.
type File struct {
	Path string
	Data []byte
	// NamesOthers means that it names other exports, and so is written after them.
	NamesOthers bool
}

// Atlas is what an exporter is given: one group's sheets, in order.
type Atlas struct {
	Group     string
	Sheets    []Sheet
	Sequences map[string][]string
	// Timing holds that of each sequence which has any.
	Timing   map[string]format.Timing
	Settings project.ExportSettings
}

// timing returns a sequence's timing, with the settings' rate where it has none.
func (a Atlas) timing(sequence string) format.Timing {
	timing := a.Timing[sequence]
	timing.FPS = cmp.Or(timing.FPS, a.Settings.FPS)
	return timing
}

// exporter writes an atlas for one engine, and lists its files for the index.
type exporter struct {
	wanted func(project.ExportSettings) bool
	write  func(Atlas, *format.Exports) ([]File, problem.List)
}

var exporters = []exporter{pixiExporter, phaserExporter}

// Run returns the exports that the settings ask for, and their part of the index,
// which is nil if there are none.
func Run(a Atlas) (listed *format.Exports, files []File, problems problem.List) {
	for _, e := range exporters {
		if len(a.Sheets) == 0 || !e.wanted(a.Settings) {
			continue
		}
		listed = cmp.Or(listed, &format.Exports{})
		written, found := e.write(a, listed)
		files = append(files, written...)
		problems = append(problems, found...)
	}
	return listed, files, problems
}

// frame is the shape that both engines took from TexturePacker.
type frame struct {
	Filename         string      `json:"filename,omitempty"`
	Frame            format.Rect `json:"frame"`
	Rotated          bool        `json:"rotated"`
	Trimmed          bool        `json:"trimmed"`
	SpriteSourceSize format.Rect `json:"spriteSourceSize"`
	SourceSize       format.Size `json:"sourceSize"`
	Anchor           *anchor     `json:"anchor,omitempty"`
	// Points and Boxes are in the pixels of SourceSize. Both engines hand them on as a frame's own data.
	Points map[string]format.Spot `json:"points,omitempty"`
	Boxes  map[string]format.Box  `json:"boxes,omitempty"`
	// Scale is for the game to apply, where the engine does not. Neither engine reads it.
	Scale float64 `json:"scale,omitempty"`
}

type anchor struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

func frameOf(f format.Frame) frame {
	out := frame{
		Frame:            f.Rect,
		SpriteSourceSize: format.Rect{W: f.W, H: f.H},
		SourceSize:       format.Size{W: f.W, H: f.H},
		Points:           f.Points,
		Boxes:            f.Boxes,
		Scale:            f.Scale,
	}
	if f.Source != nil {
		out.Trimmed, out.SourceSize = true, *f.Source
	}
	if f.Offset != nil {
		out.SpriteSourceSize.X, out.SpriteSourceSize.Y = f.Offset.X, f.Offset.Y
	}
	if f.Anchor != nil {
		out.Anchor = &anchor{X: f.Anchor[0], Y: f.Anchor[1]}
	}
	return out
}

// Split returns, in order, the sequences whose frames are on more than one
// sheet. Pixi cannot hold one as an animation, so the caller should report it.
func Split(sheets []Sheet, sequences map[string][]string) []string {
	var split []string
	for _, name := range slices.Sorted(maps.Keys(sequences)) {
		if len(pagesOf(sheets, sequences[name])) > 1 {
			split = append(split, name)
		}
	}
	return split
}

// pagesOf returns the sheets that hold the frames, or nothing if any frame is
// on none of them.
func pagesOf(sheets []Sheet, frames []string) []int {
	var pages []int
	for _, name := range frames {
		page := slices.IndexFunc(sheets, func(s Sheet) bool {
			_, ok := s.Coordinates.Frames[name]
			return ok
		})
		if page < 0 {
			return nil
		}
		if !slices.Contains(pages, page) {
			pages = append(pages, page)
		}
	}
	return pages
}

// escape makes a path safe to append to a URL, which is all that either engine
// does with it. url.PathEscape would leave "+", which S3 reads as a space.
func escape(p string) string {
	return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(p))
}

func fileOf(stem string, content any) File {
	data, err := json.Marshal(content)
	if err != nil {
		panic(fmt.Sprintf("export: %s has no JSON form: %v", stem, err))
	}
	return File{Path: format.Hashed(stem, digest.Of(data), "json"), Data: data}
}
