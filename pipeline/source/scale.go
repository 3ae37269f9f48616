package source

import (
	"image"
	"math"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/problem"
)

// WholeStep returns the scale that pixel art of some block gets when it is asked for one.
// It is only divided by a whole number that loses nothing, and never made smaller than asked.
func WholeStep(block int, scale float64) float64 {
	const rounding = 1e-9
	step := min(block, int(1/scale+rounding))
	for block%step != 0 {
		step--
	}
	return 1 / float64(step)
}

// scaled returns a file's images as the key's scale has them published, and the scale
// that they got, which is 0 if they are as drawn. The note says why that is less than asked.
func scaled(stills []still, key MeasureKey) (_ []still, scale float64, note problem.List) {
	if key.Scale == 0 {
		return stills, 0, nil
	}
	if key.Data {
		return stills, 0, problem.List{{Severity: problem.Note, Text: "It is not scaled: its alpha is data, which that would blur.", Fix: "Export it smaller.", Kind: problem.KeptSharp}}
	}
	block := blockOf(stills)
	scale = key.Scale
	if !key.MayBlur && slices.ContainsFunc(stills, still.isPixelArt) {
		scale = WholeStep(block, scale)
	}
	if first := format.SizeOf(stills[0].Image.Rect.Size()); first.Scaled(scale) != first.Scaled(key.Scale) {
		note = problem.List{{
			Severity: problem.Note, Text: "It is scaled less than asked: it is pixel art, which that would blur.",
			Fix: "To scale it anyway, let it be lossy.", Kind: problem.KeptSharp, Action: problem.AllowLossy,
		}}
	}
	if scale == 1 {
		return stills, 0, note
	}
	stills = slices.Clone(stills)
	made := map[*image.NRGBA]*image.NRGBA{}
	for i, s := range stills {
		if made[s.Image] == nil {
			made[s.Image] = shrink(s.Image, scale, block)
		}
		stills[i].Image = made[s.Image]
	}
	return stills, scale, note
}

func blockOf(stills []still) (block int) {
	for _, s := range stills {
		block = raster.CommonBlock(block, raster.Block(s.Image, s.Image.Rect.Size()))
	}
	return block
}

func (s still) isPixelArt() bool {
	colours := raster.Colours(s.Image, s.Image.Rect, false, asset.ManyColours)
	return colours > 0 && colours <= asset.PixelArtColours
}

// shrink drops pixels where that loses nothing, and otherwise filters.
func shrink(img *image.NRGBA, scale float64, block int) *image.NRGBA {
	if WholeStep(block, scale) == scale {
		return raster.Reduce(img, int(math.Round(1/scale)))
	}
	size := format.SizeOf(img.Rect.Size()).Scaled(scale)
	return raster.ResizeFrames(img, raster.Grid{Columns: 1, Rows: 1, Frames: 1}, size.Point())
}
