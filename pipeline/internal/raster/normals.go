package raster

import "image"

// HoldsNormals reports whether nine in ten of an image's pixels read as directions that
// face the viewer. Clear and black pixels are a background, and do not count.
func HoldsNormals(img *image.NRGBA) bool {
	const shortest, longest = 0.75 * 0.75, 1.25 * 1.25
	var drawn, normals int
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			c := img.NRGBAAt(x, y)
			if c.A == 0 || c.R|c.G|c.B == 0 {
				continue
			}
			drawn++
			across, up, out := axis(c.R), axis(c.G), axis(c.B)
			if squared := across*across + up*up + out*out; out > -0.1 && squared > shortest && squared < longest {
				normals++
			}
		}
	}
	return drawn > 0 && normals*10 >= drawn*9
}

func axis(level uint8) float64 { return float64(level)/127.5 - 1 }
