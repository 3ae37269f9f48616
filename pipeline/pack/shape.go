package pack

import (
	"cmp"
	"image"
	"maps"
	"math"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/pack/internal/layout"
	"spritekiln/pipeline/project"
)

// footprintFrames is the longest frame side under shrink, for one tile and up.
var footprintFrames = []int{256, 384, 448}

// Predict returns a catalog with the baked sheets' sizes and tiers as other
// settings would make them. It draws nothing, so they keep their present files.
func (s *Sheets) Predict(c asset.Catalog, settings project.Settings) asset.Catalog {
	predicted := asset.Catalog{}
	for name, g := range c {
		predicted[name] = asset.Group{Sources: g.Sources, Pictures: maps.Clone(g.Pictures)}
	}
	for _, u := range s.units {
		for _, b := range u.sheets {
			pictures := predicted[b.Group].Pictures
			p, ok := pictures[b.Path]
			if !ok {
				continue
			}
			tiers := b.shapes(settings, u.factorOf(b, settings))
			for i := range tiers {
				tiers[i].Original, tiers[i].Winner = p.Full().Original, p.Full().Winner
			}
			p.Tiers = tiers
			pictures[b.Path] = p
		}
	}
	return predicted
}

// factorOf returns the scale of one of the unit's sheets: the unit's, or its own if that is less.
func (u *unit) factorOf(b *baked, s project.Settings) float64 { return min(u.factor(s), b.ownScale(s)) }

func (b *baked) ownScale(s project.Settings) float64 {
	return cmp.Or(s.Treatment(b.sources[0].path).Scale, 1)
}

// factor returns the scale to which the whole unit is shrunk, which is at most 1.
func (u *unit) factor(s project.Settings) float64 {
	target, longest := 0, 1
	if tiles := math.Ceil(s.Tiles(u.ruled, u.Unit)); (s.Animations.Shrink || u.Shrink) && tiles <= float64(len(footprintFrames)) {
		target = footprintFrames[int(tiles)-1]
	}
	for _, override := range []*int{u.ShrinkTo, s.Treatment(u.ruled).ShrinkTo} {
		if override != nil {
			target = *override
		}
	}
	for _, about := range u.all {
		longest = max(longest, about.Frame.W, about.Frame.H)
	}
	if target == 0 || target >= longest {
		return 1
	}
	return float64(target) / float64(longest)
}

// shapes returns the geometry of each published copy of a sheet, largest first.
// A build draws exactly these, so a prediction cannot differ from it.
func (b *baked) shapes(s project.Settings, factor float64) []asset.Tier {
	if b.Data {
		return []asset.Tier{b.shape(1, 1)}
	}
	var tiers []asset.Tier
	for _, tier := range s.Animations.Tiers {
		next := b.shape(b.allowed(factor*tier), tier)
		if s.Animations.Tight {
			next = b.tightened(next, s.Pack.Style())
		}
		// Pixel art that cannot be divided further needs no second copy.
		if b.block == 0 || len(tiers) == 0 || next.Frame != tiers[len(tiers)-1].Frame {
			tiers = append(tiers, next)
		}
	}
	return tiers
}

func (b *baked) shape(factor, tier float64) asset.Tier {
	frame := b.about.Frame.Scaled(factor)
	return asset.Tier{Scale: tier, Frame: frame, Size: format.Size{W: frame.W * b.about.Columns, H: frame.H * b.about.Rows}}
}

// tightened returns a shape with its frames trimmed, if that makes it smaller.
func (b *baked) tightened(p asset.Tier, style asset.Style) asset.Tier {
	frame := p.Frame
	boxes, sizes := make([]image.Rectangle, len(b.measured.Frames)), make([]image.Point, len(b.measured.Frames))
	for i, box := range b.measured.Frames {
		boxes[i] = box
		if frame != b.about.Frame {
			boxes[i] = raster.ScaledBox(box, b.about.Frame.Point(), frame.Point())
		}
		sizes[i] = boxes[i].Size()
	}
	packed, at, ok := layout.Tight(sizes, max(p.Size.W, p.Size.H, safeTexture), style)
	// Frames that fill their cells would only gain gutters.
	if !ok || packed.X*packed.Y >= p.Size.W*p.Size.H {
		return p
	}
	p.Size = format.SizeOf(packed)
	for i, box := range boxes {
		p.Cells = append(p.Cells, format.Cell{at[i].X, at[i].Y, box.Dx(), box.Dy(), box.Min.X, box.Min.Y})
	}
	return p
}
