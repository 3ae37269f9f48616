package sample

import (
	"cmp"
	"math"
	"slices"
)

// A ball is a sphere in a model's space: x to the side, y up and z forwards.
type ball struct{ x, y, z, r float64 }

func (b ball) moved(x, y, z float64) ball { return ball{b.x + x, b.y + y, b.z + z, b.r} }

// raised swings a ball about the x axis, so that what hung down points forwards.
func (b ball) raised(angle float64) ball {
	sin, cos := math.Sincos(angle)
	return ball{b.x, b.y*cos + b.z*sin, b.z*cos - b.y*sin, b.r}
}

func (b ball) turned(angle float64) ball {
	sin, cos := math.Sincos(angle)
	return ball{b.x*cos + b.z*sin, b.y, b.z*cos - b.x*sin, b.r}
}

// ring is a level circle of points.
func ring(y, radius float64) []ball {
	points := make([]ball, 24)
	for i := range points {
		points[i] = ball{0, y, radius, 0.3}.turned(float64(i) * math.Pi / 12)
	}
	return points
}

// dome is the part of a sphere that lies above from, a fraction of its radius.
func dome(y, radius, from float64) []ball {
	var points []ball
	for i := range 7 {
		sin, cos := math.Sincos(lerp(math.Asin(from), math.Pi/2, float64(i)/6))
		points = append(points, ring(y+radius*sin, radius*cos)...)
	}
	return points
}

// A part is a skin stretched round some balls, which is enough for a sphere, a
// limb, a cone or a blade, and can be drawn from any side.
type part struct {
	balls  []ball
	colour colour
	lift   float64 // Drawn as if this much nearer.
	plain  bool    // No outline or shading.
	shines bool
}

func solid(c colour, balls ...ball) part { return part{balls: balls, colour: c} }

func mark(c colour, balls ...ball) part { return part{balls: balls, colour: c, plain: true} }

func light(c colour, balls ...ball) part {
	return part{balls: balls, colour: c, plain: true, shines: true}
}

func (p part) lifted(by float64) part {
	p.lift += by
	return p
}

type model []part

func (m model) each(change func(ball) ball) model {
	m = slices.Clone(m)
	for i := range m {
		m[i].balls = slices.Clone(m[i].balls)
		for j, b := range m[i].balls {
			m[i].balls[j] = change(b)
		}
	}
	return m
}

func (m model) moved(x, y, z float64) model {
	return m.each(func(b ball) ball { return b.moved(x, y, z) })
}

func (m model) raised(angle float64) model {
	return m.each(func(b ball) ball { return b.raised(angle) })
}

func (m model) turned(angle float64) model {
	return m.each(func(b ball) ball { return b.turned(angle) })
}

func (m model) mirrored() model {
	return m.each(func(b ball) ball { return ball{-b.x, b.y, b.z, b.r} })
}

func pair(parts ...part) model { return append(model(parts).mirrored(), parts...) }

// A view is a camera without perspective that draws on a canvas.
type view struct {
	canvas
	origin     point
	scale      float64
	yaw, pitch float64 // Radians. At a yaw of zero a model faces the camera.
}

func (v view) project(b ball) point {
	b = b.turned(v.yaw).raised(-v.pitch)
	return point{v.origin.x + b.x*v.scale, v.origin.y - b.y*v.scale}
}

func (v view) outline(balls []ball) polygon {
	var points polygon
	for _, b := range balls {
		if b.r < 0.5 {
			points = append(points, v.project(b))
		} else {
			points = append(points, ellipse(v.project(b), b.r*v.scale, b.r*v.scale)...)
		}
	}
	return points.hull()
}

// line is the width of outlines, which grows more slowly than what they surround.
func (v view) line() float64 { return math.Sqrt(v.scale) }

// depth is rounded so that parts on one axis keep the order they were listed in.
func (v view) depth(p part) float64 {
	sum := 0.0
	for _, b := range p.balls {
		sum += b.turned(v.yaw).z
	}
	return math.Round((sum/float64(len(p.balls)) + p.lift) * 100)
}

// draw paints a model from back to front.
func (v view) draw(m model) {
	for _, p := range slices.SortedStableFunc(slices.Values(m), func(a, b part) int { return cmp.Compare(v.depth(a), v.depth(b)) }) {
		if p.shines {
			r := p.balls[0].r * v.scale * 2.4
			v.glow(v.project(p.balls[0]), r, r, p.colour.faded(0.55))
		}
		if p.plain {
			v.fill(v.outline(p.balls), p.colour)
		} else {
			v.shape(v.outline(p.balls), p.colour, v.line())
		}
	}
}

func (v view) shadow(radius float64) {
	v.glow(v.origin, radius*v.scale, radius*v.scale*math.Sin(v.pitch), ink.faded(0.45))
}
