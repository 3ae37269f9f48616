package sample

import "image/color"

// panel is a gilt frame with a jewel in each corner, inside the guide pixels of a .9.png.
func panel() canvas {
	const side, border = 48, 16
	c := newCanvas(side+2, side+2)
	for i, layer := range []colour{ink, gold.lit(0.4), gold, gold.lit(-0.35), wood, wood, leather, ink, rgb(0x3a3050)} {
		inset := float64(3 + i)
		c.fill(rectangle(inset, inset, side+2-inset, side+2-inset), layer)
	}
	for _, x := range []float64{9, side - 7} {
		for _, y := range []float64{9, side - 7} {
			c.shape(ellipse(point{x, y}, 6, 6), gold, 1)
			c.shape(ellipse(point{x, y}, 3, 3), ruby, 0.7)
		}
	}
	for i := 1 + border; i <= side-border; i++ {
		c.Set(i, 0, color.Black)
		c.Set(0, i, color.Black)
	}
	return c
}
