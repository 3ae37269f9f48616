package sample

import (
	"image"
	"math"
)

type biome struct {
	name                        string
	ground, soil, water, leaves colour
}

var biomes = []biome{
	{"meadow", rgb(0x74b84a), rgb(0x93643f), rgb(0x3aa0dc), rgb(0x2f8f4e)},
	{"snow", rgb(0xe4eef8), rgb(0x77809c), rgb(0x86cdea), rgb(0x3d8577)},
}

// tile is a block of ground with props on it. Its top is painted by where each
// pixel lies on the ground, from -1 to 1 each way.
func (b biome) tile(top func(b biome, u, w float64) colour, props model) canvas {
	const half = 26
	c := newCanvas(80, 88)
	v := view{c, point{40, 58}, 1, isoYaw, isoPitch}
	surface := oblong(0, 0, 0, half, half)
	v.shell(sides(oblong(0, -10, 0, half, half), surface), b.soil, 5)
	c.paint(v.outline(surface).grown(0.4), func(x, y float64) colour {
		at := ball{x + 0.5 - v.origin.x, 0, (y + 0.5 - v.origin.y) / math.Sin(isoPitch), 0}.turned(-isoYaw)
		return top(b, at.x/half, at.z/half)
	})
	if props != nil {
		v.shadow(22)
		v.draw(props)
	}
	return c
}

func (b biome) plain(u, w float64) colour {
	return b.ground.lit(0.6*(noise(u*3, w*3)-0.5) + 0.25*ramp(0.85, 1, max(-u, w)))
}

func (b biome) road(u, w float64) colour {
	return b.plain(u, w).mix(b.soil.lit(0.15+0.5*noise(u*6, w*6)), ramp(0.62, 0.52, math.Abs(w)+0.3*noise(u*3, 0)))
}

func (b biome) pond(u, w float64) colour {
	shore := math.Hypot(u, w) + 0.3*noise(u*2, w*2)
	water := b.water.lit(shore - 0.6 + 0.5*ramp(0.6, 0.7, noise((u+w)*2, (u-w)*6)))
	return b.plain(u, w).mix(b.soil.lit(0.4), ramp(1.06, 1, shore)).mix(water, ramp(0.94, 0.9, shore))
}

func pine(c colour) model {
	m := model{solid(wood, ball{0, 1, 0, 2.6}, ball{0, 12, 0, 2})}
	for tier := range 4 {
		t := float64(tier)
		m = append(m, solid(c.lit(t*0.09-0.1), append(ring(10+t*10, 15-t*3), ball{0, 28 + t*8, 0, 0.6})...))
	}
	return m
}

func oak(c colour) model {
	m := model{solid(wood, ball{0, 1, 0, 3.6}, ball{0, 22, 0, 2.2}).lifted(-40)}
	for i, b := range []ball{{-9, 27, -9, 9}, {9, 28, 9, 9.5}, {-5, 40, -5, 10}, {5, 39, 5, 9.5}, {0, 29, 0, 10}} {
		m = append(m, solid(c.lit(float64(i)*0.07-0.06), b))
	}
	return m
}

func rocks() model {
	stone := rgb(0x9a9cab)
	return model{
		solid(stone, ball{-9, 1, -6, 2}, ball{8, 1, 8, 2}, ball{-7, 1, 7, 2}, ball{-4, 17, -3, 3}, ball{4, 14, 3, 3}),
		solid(stone.lit(0.15), ball{-2, 1, 14, 2}, ball{5, 1, 19, 2}, ball{1, 6, 15, 3}),
		solid(stone.lit(-0.1), ball{-16, 1, 3, 3.2}),
	}
}

func flowers() model {
	var m model
	for i := range 12 {
		x, z := scatter(i, 3)*40-20, scatter(i, 8)*40-20
		m = append(m, mark(rgb(0x2f7a3e), ball{x, 0, z, 0.6}, ball{x, 5, z, 0.6}),
			solid([]colour{ruby, gold, sunbeam}[i%3], ball{x, 6, z, 1.9}))
	}
	return m
}

// heightMap is a ground texture whose alpha is height. Its lowest ground has
// alpha 0 and still has a colour, which is what a data image must not lose.
func heightMap() image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, 256, 256))
	height := func(x, y int) float64 { return ramp(0.25, 0.8, noise(float64(x)/64+3, float64(y)/64)) }
	for y := range 256 {
		for x := range 256 {
			h := height(x, y)
			c := rgb(0xd2bb84).mix(rgb(0x5fa544), ramp(0.05, 0.25, h)).mix(rgb(0x8b8178), ramp(0.55, 0.75, h)).mix(sunbeam, ramp(0.88, 0.97, h))
			c = c.lit(min(max(4*(height(x+1, y+1)-h), -0.5), 0.5) + 0.1*(scatter(x, y)-0.5))
			img.SetNRGBA(x, y, c.faded(h).nrgba())
		}
	}
	return img
}
