package main

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
)

// point is in frame sides from between a figure's feet: x to its left, y up and z ahead.
type point struct{ x, y, z float64 }

type ball struct {
	point
	radius float64
	colour [3]float64
}

// figure is a soldier with a spear and a shield, made of balls. Its unit decides its build and colours.
func figure(unit int, stride float64) (balls []ball) {
	random := rand.New(rand.NewPCG(uint64(unit), 2))
	// It stands about two thirds of the frame tall, which leaves room for a raised weapon.
	tall, wide := 0.75+0.2*random.Float64(), 0.75+0.3*random.Float64()
	limb := func(from, to point, radius float64) {
		colour := [3]float64{0.25 + 0.7*random.Float64(), 0.25 + 0.6*random.Float64(), 0.2 + 0.6*random.Float64()}
		steps := math.Ceil(math.Hypot(math.Hypot(to.x-from.x, to.y-from.y), to.z-from.z)/radius*1.3) + 1
		for step := 0.0; step <= steps; step++ {
			mix := func(a, b float64) float64 { return a + (b-a)*step/steps }
			at := point{mix(from.x, to.x) * wide, mix(from.y, to.y) * tall, mix(from.z, to.z) * tall}
			balls = append(balls, ball{at, radius * wide, colour})
		}
	}
	for _, side := range []float64{-1, 1} {
		limb(point{side * 0.06, 0.34, 0}, point{side * 0.08, 0.04, side * stride * 0.4}, 0.05)
		limb(point{side * 0.13, 0.57, 0}, point{side * 0.2, 0.38, 0.05 - side*stride*0.2}, 0.04)
	}
	limb(point{0, 0.38, 0}, point{0, 0.54, 0.01}, 0.11)
	limb(point{0, 0.68, 0.02}, point{0, 0.7, 0.02}, 0.06)
	limb(point{0.2, 0.42, 0.1 - stride*0.2}, point{0.2, 0.36, 0.1 - stride*0.2}, 0.08)
	limb(point{-0.2, 0.15, stride*0.2 - 0.12}, point{-0.2, 0.7, stride*0.2 + 0.26}, 0.012)
	return balls
}

// camera is in radians: round the figure, and down from level.
type camera struct{ turn, pitch float64 }

// project returns a point's place in a frame, from its top left, and its nearness.
func (c camera) project(p point) point {
	sin, cos := math.Sincos(c.turn)
	across, ahead := p.x*cos+p.z*sin, p.z*cos-p.x*sin
	sin, cos = math.Sincos(c.pitch)
	return point{0.5 + across, 0.72 - p.y*cos + ahead*sin, p.y*sin + ahead*cos}
}

// render draws the balls from the front, and under them a soft shadow, as a 3D program's bake would look.
func (c camera) render(sheet *image.NRGBA, cell image.Rectangle, balls []ball) {
	slices.SortStableFunc(balls, func(a, b ball) int { return cmp.Compare(c.project(b.point).z, c.project(a.point).z) })
	for _, b := range balls {
		paintDisc(sheet, cell, c.project(b.point), b.radius, b.radius, b.shade)
	}
	paintDisc(sheet, cell, c.project(point{}), 0.2, 0.2*math.Sin(c.pitch), func(u, v, _ float64) ([3]float64, float64) {
		return [3]float64{}, 0.45 * min(2*(1-u*u-v*v), 1)
	})
}

// shade lights the ball from the top left. Its surface has a weave and a grain, since
// smooth colour would flatter every encoder.
func (b ball) shade(u, v, cover float64) (colour [3]float64, alpha float64) {
	facing := math.Sqrt(max(1-u*u-v*v, 0))
	lit := max(0.66*facing-0.45*u-0.6*v, 0)
	weave := math.Sin(u*b.radius*420+b.y*90) * math.Sin(v*b.radius*380)
	_, grain := math.Modf(math.Abs(math.Sin(u*127.1+v*311.7) * 43758.5))
	light := (0.25 + 0.75*lit) * (0.85 + 0.09*weave + 0.06*grain)
	shine := max(3*lit-2.7, 0)
	for i, own := range b.colour {
		colour[i] = min(own*light+shine, 1)
	}
	return colour, cover
}

// paintDisc lays an ellipse under what the cell has. shade gets a pixel's place in it, from -1 to 1,
// and how much of the pixel it covers.
func paintDisc(sheet *image.NRGBA, cell image.Rectangle, centre point, halfW, halfH float64, shade func(u, v, cover float64) ([3]float64, float64)) {
	side := float64(cell.Dx())
	x0, y0 := float64(cell.Min.X)+centre.x*side, float64(cell.Min.Y)+centre.y*side
	halfW, halfH = halfW*side, halfH*side
	box := image.Rect(int(x0-halfW), int(y0-halfH), int(x0+halfW)+1, int(y0+halfH)+1).Intersect(cell)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			above := sheet.NRGBAAt(x, y)
			if above.A == 255 {
				continue
			}
			u, v := (float64(x)+0.5-x0)/halfW, (float64(y)+0.5-y0)/halfH
			cover := min((1-math.Sqrt(u*u+v*v))*halfW, 1)
			if cover > 0 {
				colour, alpha := shade(u, v, cover)
				sheet.SetNRGBA(x, y, under(colour, alpha, above))
			}
		}
	}
}

func under(colour [3]float64, alpha float64, above color.NRGBA) color.NRGBA {
	hidden := float64(above.A) / 255
	showing := alpha * (1 - hidden)
	total := hidden + showing
	mix := func(own float64, top uint8) uint8 { return uint8((255*own*showing + float64(top)*hidden) / total) }
	return color.NRGBA{mix(colour[0], above.R), mix(colour[1], above.G), mix(colour[2], above.B), uint8(255*total + 0.5)}
}
