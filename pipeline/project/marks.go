package project

import (
	"cmp"
	"slices"
	"strconv"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// Marks returns those of an asset's frame, in the artist's pixels. frame counts from 0, and is
// 0 for a sprite. The frame's own win over the file's, and those over a pivot that is saved in it.
func (t Treatment) Marks(a asset.Asset, frame int) format.Marks {
	return t.marksUnder(a, t.Frames[strconv.Itoa(a.FileFrame(frame))])
}

func (t Treatment) marksUnder(a asset.Asset, own Marks) format.Marks {
	return format.Marks{
		Anchor: cmp.Or(own.Anchor, t.Anchor, a.Anchor),
		Points: format.Convert(overlay(t.Points, own.Points), func(p [2]float64) format.Spot { return format.Spot{X: p[0], Y: p[1]} }),
		Boxes: format.Convert(overlay(t.Boxes, own.Boxes), func(b [4]float64) format.Box {
			return format.Box{X: b[0], Y: b[1], W: b[2], H: b[3]}
		}),
	}
}

// Drawing returns how a sprite or a loose image of the source at path is drawn, in its
// published pixels.
func (t Treatment) Drawing(path string, a asset.Asset) format.Drawing {
	return format.Drawing{
		Marks:   t.Marks(a, 0).Scaled(a.Scale),
		Borders: cmp.Or(format.BordersOf(t.Borders), a.Borders).Scaled(a.Scale),
		Scale:   a.Density(path),
	}
}

// BakedMarks returns the marks of each frame of one of a group's baked sheets.
func (s Settings) BakedMarks(g asset.Group, sheet asset.Owner) []format.Marks {
	rules := s.ruleSet()
	frames := make([]format.Marks, sheet.Baked.Frames)
	if sheet.Frame == 0 {
		t := rules.treatment(sheet.Paths[0])
		for i := range frames {
			frames[i] = t.Marks(sheet.Asset, i)
		}
		return frames
	}
	for _, path := range sheet.Paths {
		if a := g.Sources[path].First(); a.Frame >= 1 && a.Frame <= len(frames) {
			frames[a.Frame-1] = rules.treatment(path).Marks(a, 0)
		}
	}
	return frames
}

// SheetMarks returns what a baked sheet's frames have unless they differ: its file's points
// and boxes, with the first frame's pivot. A run of numbered files goes by the first.
func (s Settings) SheetMarks(sheet asset.Owner, frames []format.Marks) format.Marks {
	if sheet.Frame > 0 {
		return frames[0]
	}
	return s.Treatment(sheet.Paths[0]).marksUnder(sheet.Asset, Marks{Anchor: frames[0].Anchor})
}

// standsForUnit reports whether a file's sidecar speaks for a whole unit.
func standsForUnit(file string) bool {
	return InAnimations(file) && format.Fold(UnitPath(file)) == format.Fold(file)
}

// UnitPath returns the path whose treatment is that of a file's whole unit: its unit.json,
// even if it has none, or a file that is a unit by itself.
func UnitPath(file string) string {
	if folder := asset.UnitFolder(file); folder != format.Stem(file) {
		return folder + "/" + UnitFile
	}
	return file
}

// Tiles returns the footprint of a file's unit, given its unit.json, which may be nil.
func (s Settings) Tiles(file string, unit *asset.Unit) float64 {
	return cmp.Or(s.Treatment(UnitPath(file)).Tiles, cmp.Or(unit, &asset.Unit{}).Tiles, 1)
}

// SetUnit changes a key for the whole of a unit, such as "tiles", given the paths of its files.
// It never changes a unit.json. A unit with no file to carry a sidecar gets a rule for its folder.
func (s Settings) SetUnit(files []string, key string, value any) Change {
	if i := slices.IndexFunc(files, standsForUnit); i >= 0 {
		return SetSidecar(files[i], key, value)
	}
	return SetRule(asset.UnitFolder(files[0]), key, value)
}
