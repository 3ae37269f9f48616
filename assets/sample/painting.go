package sample

import "math"

const paintingW, paintingH, lakeLevel = 640, 360, 252

// painting is a title screen: a castle over a lake at sunrise.
func painting() canvas {
	c := newCanvas(paintingW, paintingH)
	sun := point{205, 150}
	c.paint(rectangle(0, 0, paintingW, lakeLevel), func(x, y float64) colour {
		sky := rgb(0x35529c).mix(rgb(0xd98aa0), ramp(-20, 130, y)).mix(rgb(0xffcf8a), ramp(80, 200, y))
		away := math.Hypot(x-sun.x, y-sun.y)
		sky = sky.lit(0.8*math.Exp(-away/70)).mix(sunbeam, ramp(24, 21, away))
		cloud := noise(x/120, y/26)
		return sky.mix(rgb(0xffe0c2).mix(rgb(0xa8769e), ramp(0.6, 0.85, cloud)), 0.8*ramp(0.54, 0.66, cloud)*ramp(170, 90, y))
	})
	for i, rock := range []colour{rgb(0xb083a8), rgb(0x7d6aa0), rgb(0x47588a)} {
		mountains(c, float64(i), rock)
	}
	lake(c)

	grass := rgb(0x4f9448)
	hill(c, grass.lit(-0.2), func(x float64) float64 { return 330 - 112*math.Exp(-math.Pow((x-520)/190, 4)) + 10*noise(x/50, 2) })
	forest(c, 1, 9, 400, 650, 236, 0.62)
	elves().style.hall(view{c, point{500, 244}, 1.3, isoYaw, 0.22})
	forest(c, 2, 6, 570, 650, 270, 0.9)
	hill(c, grass, func(x float64) float64 { return 298 + 22*math.Sin(x/130-0.9) + 8*noise(x/40, 7) })
	forest(c, 3, 4, -10, 85, 322, 2.3)
	for i, hero := range []figure{dwarves().units[0], elves().units[0], dwarves().units[3]} {
		step := float64(i)
		hero.stand(view{c, point{300 - 70*step, 346 - 4*step}, 1.05, 0.9, 0.25}, walk(step*0.37))
	}
	return c
}

// below is everything under a skyline.
func below(skyline func(x float64) float64) polygon {
	p := polygon{{paintingW, paintingH}, {0, paintingH}}
	for x := 0.0; x <= paintingW; x += 2 {
		p = append(p, point{x, skyline(x)})
	}
	return p
}

func mountains(c canvas, nearness float64, rock colour) {
	skyline := func(x float64) float64 {
		peaks := 1 - 2.6*math.Abs(noise(x/150+nearness*9, nearness*3)-0.5)
		return 205 + nearness*26 - peaks*(105-nearness*24)*(0.25+0.75*ramp(0, 210, math.Abs(x-205)))
	}
	c.paint(below(skyline), func(x, y float64) colour {
		if y > lakeLevel {
			return rock
		}
		crag := noise((x+y*0.7)/26+nearness*5, y/44)
		face := rock.lit(0.22*ramp(0.48, 0.54, crag)-0.08).mix(rgb(0xffe6e0), 0.8*ramp(122, 114, y+crag*40-20))
		return face.mix(rgb(0xf6bfa0), 0.55*ramp(140+nearness*32, 225+nearness*26, y))
	})
}

// lake mirrors what has been painted above it.
func lake(c canvas) {
	c.paint(rectangle(0, lakeLevel, paintingW, paintingH), func(x, y float64) colour {
		ripple := noise(x/34, y/1.8)
		above := c.RGBAAt(int(min(max(x+14*(ripple-0.5), 0), paintingW-1)), int(max(lakeLevel-1-(y-lakeLevel)*2.2, 0)))
		mirrored := rgb(uint32(above.R)<<16 | uint32(above.G)<<8 | uint32(above.B))
		return mirrored.mix(rgb(0x3a74a8), 0.3).lit(0.35 * ramp(0.62, 0.72, ripple))
	})
}

func hill(c canvas, grass colour, skyline func(x float64) float64) {
	c.paint(below(skyline), func(x, y float64) colour {
		depth := y - skyline(x)
		return grass.mix(rgb(0xd6d870), 0.6*ramp(22, -4, depth)).lit(0.4*(noise(x/26, y/7)-0.5) - depth/190)
	})
}

func forest(c canvas, seed, trees int, left, right, ground, scale float64) {
	for i := range trees {
		at := point{lerp(left, right, (float64(i*5%trees)+scatter(i, seed)*0.6)/float64(trees)), ground + float64(i)*scale*2}
		view{c, at, scale * (0.8 + 0.4*scatter(seed, i)), 0, 0.2}.draw(pine(rgb(0x27705a).lit(-0.25 * scatter(i, 9))))
	}
}
