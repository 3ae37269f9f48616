package pack

import (
	"image"
	"maps"
	"math"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/pack/internal/layout"
	"spritekiln/pipeline/pack/internal/raster"
	"spritekiln/pipeline/project"
)

// footprintFrames is the longest frame side under shrink, for one tile and up.
var footprintFrames = []int{256, 384, 448}

// Predict returns the entries with the baked sheets' sizes and tiers as other
// settings would make them. It draws nothing, so they keep their present files.
func (s *Sheets) Predict(entries lock.Entries, settings project.Settings) lock.Entries {
	predicted := maps.Clone(entries)
	for _, u := range s.units {
		factor := u.factor(settings)
		for _, b := range u.sheets {
			e, ok := entries.Current(b.Path)
			if !ok {
				continue
			}
			pictures := b.shapes(settings.Animations, factor)
			for i := range pictures {
				pictures[i].Format, pictures[i].Files = e.Format, e.Files
			}
			e.Picture, e.Tiers = pictures[0], pictures[1:]
			predicted[b.Path] = e
		}
	}
	return predicted
}

// factor returns the one scale of all the unit's sheets, which is at most 1.
func (u *unit) factor(s project.Settings) float64 {
	target, longest := 0, 1
	if tiles := math.Ceil(u.Tiles); (s.Animations.Shrink || u.Shrink) && tiles <= float64(len(footprintFrames)) {
		target = footprintFrames[int(tiles)-1]
	}
	for _, override := range []*int{u.ShrinkTo, s.Treatment(u.key).ShrinkTo} {
		if override != nil {
			target = *override
		}
	}
	for _, about := range u.all {
		longest = max(longest, about.Source.W, about.Source.H)
	}
	if target == 0 || target >= longest {
		return 1
	}
	return float64(target) / float64(longest)
}

// shapes returns the geometry of each published copy of a sheet, largest first.
// A build draws exactly these, so a prediction cannot differ from it.
func (b *baked) shapes(s project.AnimationSettings, factor float64) []lock.Picture {
	if b.Data {
		return []lock.Picture{b.shape(1, 1, false)}
	}
	var pictures []lock.Picture
	for _, tier := range s.Tiers {
		pictures = append(pictures, b.shape(factor*tier, tier, s.Tight))
	}
	return pictures
}

func (b *baked) shape(factor, tier float64, tight bool) lock.Picture {
	frame := scaled(b.about.Source, factor)
	p := lock.Picture{Scale: tier, FrameSize: frame, Size: format.Size{W: frame.W * b.about.Columns, H: frame.H * b.about.Rows}}
	if !tight {
		return p
	}
	boxes, sizes := make([]image.Rectangle, len(b.Frames)), make([]image.Point, len(b.Frames))
	for i, box := range b.Frames {
		if boxes[i] = box; frame != b.about.Source {
			boxes[i] = raster.ScaledBox(box, pointOf(b.about.Source), pointOf(frame))
		}
		sizes[i] = boxes[i].Size()
	}
	packed, at, ok := layout.Tight(sizes, max(p.Size.W, p.Size.H, safeTexture))
	// Frames that fill their cells would only gain gutters.
	if !ok || packed.X*packed.Y >= p.Size.W*p.Size.H {
		return p
	}
	p.Size = sizeOf(packed)
	for i, box := range boxes {
		p.Cells = append(p.Cells, format.Cell{at[i].X, at[i].Y, box.Dx(), box.Dy(), box.Min.X, box.Min.Y})
	}
	return p
}

func scaled(s format.Size, factor float64) format.Size {
	side := func(n int) int { return max(1, int(math.Round(float64(n)*factor))) }
	return format.Size{W: side(s.W), H: side(s.H)}
}
