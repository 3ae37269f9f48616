package sample

import "math"

func potion(c colour) model {
	glass := rgb(0xcfe6f2)
	return model{
		solid(wood, append(ring(13, 3), ring(18, 3.6)...)...),
		solid(glass, append(ring(4, 4), ring(13, 4.2)...)...),
		solid(glass, ball{0, -5, 0, 12}),
		solid(c, ball{0, -5.4, 0, 10}),
		mark(sunbeam, ball{-5.5, -2, 1, 1.6}, ball{-3, 0.8, 1, 1.1}),
	}
}

func coins() model {
	var m model
	for _, stack := range []ball{{2, 0, -8, 6}, {-9, 0, 4, 4}, {9, 0, 9, 2}} {
		for i := range int(stack.r) {
			y := float64(i)*3.6 - 10
			coin := model{solid(gold.lit(-0.15), append(ring(y, 8), ring(y+2.6, 8)...)...), mark(gold.lit(0.4), ring(y+2.6, 7.4)...)}
			m = append(m, coin.moved(stack.x+scatter(i, 1)*2-1, 0, stack.z)...)
		}
	}
	return m
}

func gem(c colour) model {
	girdle, tip := []ball{{-17, 4, 0, 0}, {-7, 4, 0, 0}, {7, 4, 0, 0}, {17, 4, 0, 0}}, ball{0, -17, 0, 0}
	table := []ball{{-10, 14, 0, 0}, {-4, 14, 0, 0}, {4, 14, 0, 0}, {10, 14, 0, 0}}
	m := model{solid(c, girdle[0], table[0], table[3], girdle[3], tip)}
	for i := range 3 {
		sun := 0.25 - 0.28*float64(i)
		m = append(m, mark(c.lit(sun+0.4), girdle[i], girdle[i+1], table[i+1], table[i]), mark(c.lit(sun), girdle[i], girdle[i+1], tip))
	}
	return m
}

// displayed lays a weapon across an icon, flat side out, about the point that is middle along it.
func displayed(weapon model, middle float64) model {
	return weapon.moved(0, -middle, 0).raised(-math.Pi / 4).turned(math.Pi / 2)
}

func icon(item model, scale float64, backdrop colour) canvas {
	c := newCanvas(64, 64)
	plate := rectangle(12, 12, 52, 52)
	c.shape(plate.grown(9), backdrop.lit(0.15), 1.5)
	c.paint(plate.grown(6.5), func(x, y float64) colour { return backdrop.lit(-0.15 - math.Hypot(x-32, y-32)/60) })
	view{c, point{32, 32}, scale, 0, 0.3}.draw(item)
	return c
}
