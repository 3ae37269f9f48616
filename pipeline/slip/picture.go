package slip

import (
	"image"
	"image/color"
	"image/draw"
	"os"

	xdraw "golang.org/x/image/draw"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/problem"
)

var (
	markColour = color.NRGBA{R: 255, G: 32, B: 96, A: 255}
	gridColour = color.NRGBA{R: 0, G: 110, B: 255, A: 255}
	// The squares behind the art are mid grey, so that white and black both show in any theme.
	squareColours = [2]color.Gray{{Y: 150}, {Y: 170}}
)

// Picture draws the file at disk to fit a size, with its grid in blue and the finding's places
// in red. A stray pixel also has a box round it.
func (f Finding) Picture(disk string, fit image.Point) (*image.NRGBA, error) {
	// margin leaves room for a box round a pixel in the very corner.
	const margin, mostZoom, square = 14, 8, 8
	data, err := os.ReadFile(disk)
	if err != nil {
		return nil, err
	}
	read, err := codec.ReadSource(data, false)
	if err != nil {
		return nil, err
	}
	art := read.Frames[min(max(f.Frame, 1), len(read.Frames))-1].Image
	whole := format.SizeOf(art.Rect.Size())
	zoom := min(float64(fit.X-2*margin)/float64(whole.W), float64(fit.Y-2*margin)/float64(whole.H), mostZoom)
	scaler := xdraw.Scaler(xdraw.BiLinear)
	if zoom >= 1 {
		zoom = float64(int(zoom))
		scaler = xdraw.NearestNeighbor
	}
	shown := whole.Scaled(zoom)
	place := func(r format.Rect) image.Rectangle { return r.Stretch(whole, shown).Add(image.Pt(margin, margin)) }
	page := place(format.Rect{W: whole.W, H: whole.H})
	out := image.NewNRGBA(page.Inset(-margin))
	for y := page.Min.Y; y < page.Max.Y; y++ {
		for x := page.Min.X; x < page.Max.X; x++ {
			out.Set(x, y, squareColours[((x-margin)/square+(y-margin)/square)%2])
		}
	}
	scaler.Scale(out, page, art, art.Rect, draw.Over, nil)
	for i := 0; len(read.Frames) == 1 && i < f.grid.Columns*f.grid.Rows; i++ {
		outline(out, place(format.RectOf(f.grid.Cell(i, frameOf(whole, f.grid)))), 1, gridColour)
	}
	for _, at := range f.Places {
		fill(out, place(at).Inset(-1), markColour)
		if f.Kind == problem.StrayPixels {
			outline(out, place(at).Inset(2-margin), 2, markColour)
		}
	}
	return out, nil
}

func fill(img *image.NRGBA, r image.Rectangle, c color.Color) {
	draw.Draw(img, r, image.NewUniform(c), image.Point{}, draw.Src)
}

func outline(img *image.NRGBA, r image.Rectangle, width int, c color.Color) {
	fill(img, image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+width), c)
	fill(img, image.Rect(r.Min.X, r.Max.Y-width, r.Max.X, r.Max.Y), c)
	fill(img, image.Rect(r.Min.X, r.Min.Y, r.Min.X+width, r.Max.Y), c)
	fill(img, image.Rect(r.Max.X-width, r.Min.Y, r.Max.X, r.Max.Y), c)
}
