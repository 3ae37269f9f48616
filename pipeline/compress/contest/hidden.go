package contest

import (
	"image"
	"image/color"
	"slices"
)

// flattened returns a picture that looks the same and that lossy AVIF stores in
// fewer bytes. AVIF spends as much on colour under alpha 0 as on any other, so
// that colour is made as flat as it can be. Beside a visible pixel it stays the
// colour of that pixel, so that straight-alpha filtering shows no fringe.
func flattened(img *image.NRGBA) *image.NRGBA {
	if img.Opaque() {
		return img
	}
	const side = 8 // AVIF's usual block
	out := &image.NRGBA{Pix: slices.Clone(img.Pix), Stride: img.Stride, Rect: img.Rect}
	overallMean, _ := meanVisible(img, img.Rect)
	for y := 0; y < img.Rect.Max.Y; y += side {
		for x := 0; x < img.Rect.Max.X; x += side {
			// Within a block, out's alpha marks the pixels whose colour is settled.
			block := image.Rect(x, y, x+side, y+side)
			if _, near := meanVisible(img, block.Inset(-1)); near > 0 {
				eachHidden(img, block, func(p image.Point) {
					c, _ := meanVisible(img, image.Rect(p.X-1, p.Y-1, p.X+2, p.Y+2))
					out.SetNRGBA(p.X, p.Y, c)
				})
			}
			fillQuarters(out, block, overallMean)
			eachHidden(img, block, func(p image.Point) { out.Pix[out.PixOffset(p.X, p.Y)+3] = 0 })
		}
	}
	return out
}

// fillQuarters gives each hidden pixel the mean of the smallest square round it
// that holds a visible one, or else the colour outside.
func fillQuarters(img *image.NRGBA, square image.Rectangle, outside color.NRGBA) {
	mean, visible := meanVisible(img, square)
	if visible == 0 {
		eachHidden(img, square, func(p image.Point) { img.SetNRGBA(p.X, p.Y, outside) })
		return
	}
	if visible == square.Dx()*square.Dy() {
		return
	}
	half := square.Dx() / 2
	for i := range 4 {
		corner := square.Min.Add(image.Pt(i%2*half, i/2*half))
		fillQuarters(img, image.Rectangle{corner, corner.Add(image.Pt(half, half))}, mean)
	}
}

func eachHidden(img *image.NRGBA, area image.Rectangle, do func(image.Point)) {
	area = area.Intersect(img.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if img.Pix[y*img.Stride+4*x+3] == 0 {
				do(image.Pt(x, y))
			}
		}
	}
}

// meanVisible returns the mean colour of the visible pixels in area, weighed by
// alpha and made opaque, and how many they are. With none it is clear black.
func meanVisible(img *image.NRGBA, area image.Rectangle) (mean color.NRGBA, visible int) {
	area = area.Intersect(img.Rect)
	var r, g, b, weight uint64
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for p := img.Pix[img.PixOffset(area.Min.X, y):][:4*area.Dx()]; len(p) >= 4; p = p[4:] {
			if a := uint64(p[3]); a > 0 {
				r += a * uint64(p[0])
				g += a * uint64(p[1])
				b += a * uint64(p[2])
				weight += a
				visible++
			}
		}
	}
	if visible == 0 {
		return mean, 0
	}
	return color.NRGBA{uint8(r / weight), uint8(g / weight), uint8(b / weight), 0xff}, visible
}
