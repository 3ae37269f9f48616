package sample

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/vector"
)

type point struct{ x, y float64 }

// A polygon is a closed outline in pixels.
type polygon []point

func ellipse(c point, rx, ry float64) polygon {
	p := make(polygon, 12+4*int(math.Sqrt(max(rx, ry))*2))
	for i := range p {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(p)))
		p[i] = point{c.x + rx*cos, c.y + ry*sin}
	}
	return p
}

func rectangle(x0, y0, x1, y1 float64) polygon {
	return polygon{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}}
}

// turn is positive when a, b, c run clockwise on the screen.
func turn(a, b, c point) float64 { return (b.x-a.x)*(c.y-a.y) - (b.y-a.y)*(c.x-a.x) }

// hull is the smallest convex polygon round the points.
func (p polygon) hull() polygon {
	sorted := slices.SortedFunc(slices.Values(p), func(a, b point) int {
		return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(a.y, b.y))
	})
	var hull polygon
	for range 2 {
		start := len(hull)
		for _, q := range sorted {
			for len(hull) >= start+2 && turn(hull[len(hull)-2], hull[len(hull)-1], q) <= 0 {
				hull = hull[:len(hull)-1]
			}
			hull = append(hull, q)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(sorted)
	}
	return hull
}

// grown is a convex polygon made wider by r on every side.
func (p polygon) grown(r float64) polygon {
	pen := ellipse(point{}, r, r)
	all := make(polygon, 0, len(p)*len(pen))
	for _, q := range p {
		all = append(all, pen.moved(q.x, q.y)...)
	}
	return all.hull()
}

func (p polygon) moved(dx, dy float64) polygon {
	moved := make(polygon, len(p))
	for i, q := range p {
		moved[i] = point{q.x + dx, q.y + dy}
	}
	return moved
}

func (p polygon) box() (low, high point) {
	low, high = p[0], p[0]
	for _, q := range p {
		low, high = point{min(low.x, q.x), min(low.y, q.y)}, point{max(high.x, q.x), max(high.y, q.y)}
	}
	return low, high
}

// mask is how much of each pixel the polygon covers.
func (p polygon) mask() *image.Alpha {
	low, high := p.box()
	r := image.Rect(int(low.x)-1, int(low.y)-1, int(high.x)+2, int(high.y)+2)
	p = p.moved(-float64(r.Min.X), -float64(r.Min.Y))
	z := vector.NewRasterizer(r.Dx(), r.Dy())
	z.DrawOp = draw.Src
	z.MoveTo(float32(p[0].x), float32(p[0].y))
	for _, q := range p[1:] {
		z.LineTo(float32(q.x), float32(q.y))
	}
	z.ClosePath()
	mask := image.NewAlpha(r)
	z.Draw(mask, r, image.Opaque, image.Point{})
	return mask
}

// A paint gives the colour at each pixel.
type paint func(x, y float64) colour

type canvas struct{ *image.RGBA }

func newCanvas(w, h int) canvas { return canvas{image.NewRGBA(image.Rect(0, 0, w, h))} }

func (c canvas) fill(p polygon, with colour) {
	mask := p.mask()
	draw.DrawMask(c.RGBA, mask.Rect, image.NewUniform(with.nrgba()), image.Point{}, mask, mask.Rect.Min, draw.Over)
}

func (c canvas) paint(p polygon, with paint) {
	mask := p.mask()
	r := mask.Rect.Intersect(c.Rect)
	colours := image.NewNRGBA(r)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if mask.AlphaAt(x, y) != (color.Alpha{}) {
				colours.SetNRGBA(x, y, with(float64(x), float64(y)).nrgba())
			}
		}
	}
	draw.DrawMask(c.RGBA, r, colours, r.Min, mask, r.Min, draw.Over)
}

// shape draws a convex polygon in the style of all the sprites: an ink line,
// light from the upper left and a hard shadow opposite.
func (c canvas) shape(p polygon, base colour, line float64) {
	c.fill(p.grown(line), base.mix(ink, 0.78))
	low, high := p.box()
	w, h := high.x-low.x, high.y-low.y
	rim := min(w, h) * 0.17
	lit := p.moved(-rim, -rim*0.8).mask()
	c.paint(p, func(x, y float64) colour {
		slope := 0.5 - ((x-low.x)/w+(y-low.y)/h)/2
		return base.lit(-0.28).mix(base.lit(slope*0.9), float64(lit.AlphaAt(int(x), int(y)).A)/255)
	})
}

// glow is a soft patch of light or shadow.
func (c canvas) glow(at point, rx, ry float64, with colour) {
	c.paint(ellipse(at, rx, ry), func(x, y float64) colour {
		return with.faded(ramp(1, 0.25, math.Hypot((x-at.x)/rx, (y-at.y)/ry)))
	})
}
