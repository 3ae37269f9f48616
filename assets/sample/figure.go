package sample

import (
	"math"
	"slices"
)

// A figure is a character about 60 units tall. Its head is modelled about its
// own centre, and what it holds about the grip, upright.
type figure struct {
	name                string
	skin, cloth, trim   colour
	girth               float64
	head, weapon, guard model
	robed               bool
}

// A pose is a moment of an animation.
type pose struct {
	stride float64 // The legs' angle.
	bob    float64 // How far the body has risen.
	swing  float64 // The weapon arm's angle, from its rest.
	lean   float64
}

func idle(t float64) pose {
	breath := math.Sin(2 * math.Pi * t)
	return pose{bob: breath * 0.9, swing: 0.07 * math.Cos(2*math.Pi*t)}
}

func walk(t float64) pose {
	sin, cos := math.Sincos(2*math.Pi*t + 0.4)
	return pose{stride: 0.75 * sin, bob: 1.6 * math.Abs(cos), swing: -0.25 * sin, lean: 0.06}
}

func attack(t float64) pose {
	keys := []pose{
		{swing: 0.5, lean: -0.05},
		{swing: 1.2, lean: -0.16, bob: 1.5, stride: 0.2},
		{swing: -0.2, lean: 0.1, stride: 0.5},
		{swing: -0.9, lean: 0.18, bob: -1.5, stride: 0.6},
		{swing: -0.4, lean: 0.06, stride: 0.3},
	}
	return keys[int(t*float64(len(keys))+0.5)]
}

func (f figure) posed(p pose) model {
	const rest = 1.15
	upper := slices.Concat(
		f.torso(),
		f.head.raised(0.22).moved(0, 41, 0.5),
		f.arm(1, rest+p.swing, f.weapon),
		f.arm(-1, 0.55-p.stride*0.5, f.guard),
	).moved(0, -14, 0).raised(-p.lean).moved(0, 14+p.bob, 0)
	return slices.Concat(f.leg(-1, p.stride), f.leg(1, -p.stride), upper)
}

func (f figure) torso() model {
	hem, waist := 12.0, f.girth*0.88
	if f.robed {
		hem = 5
	}
	return model{
		solid(f.cloth, append(ring(hem, f.girth+1), ring(20, waist)...)...).lifted(-1),
		solid(f.trim, append(ring(17.5, waist+0.6), ring(20.5, waist+0.6)...)...).lifted(-1),
		solid(f.cloth, append(ring(21, waist), ball{-f.girth + 5, 27, 0, 6}, ball{f.girth - 5, 27, 0, 6})...).lifted(-1),
		solid(gold, ball{0, 19, waist, 1.9}).lifted(-4),
	}
}

func (f figure) leg(side, angle float64) model {
	m := model{
		solid(f.cloth.lit(-0.4), ball{0, 0, 0, f.girth * 0.36}, ball{0, -9, 0, f.girth * 0.3}),
		solid(f.trim, ball{0, -9, 0, f.girth * 0.37}, ball{0, -11, -0.5, 3}, ball{0, -11.4, 3.5, 2.7}),
	}
	m[0].lift, m[1].lift = -30, -20
	return m.raised(angle).moved(side*f.girth*0.5, 14, 0)
}

func (f figure) arm(side, angle float64, held model) model {
	hand := ball{side * 3, -11, 0, f.girth * 0.34}.raised(angle)
	shoulder := ball{0, 0, 0, f.girth * 0.4}
	return slices.Concat(
		model{solid(f.cloth, shoulder, ball{hand.x, hand.y, hand.z, hand.r * 0.85}).lifted(-2)},
		held.raised(angle-1.4).moved(hand.x, hand.y, hand.z),
		model{solid(f.skin, hand).lifted(1.5)},
	).turned(side*0.5).moved(side*(f.girth+0.5), 28, 0)
}

// stand draws the figure on its shadow, with the weapon in the hand that keeps it clear of the face.
func (f figure) stand(v view, p pose) {
	v.shadow(f.girth + 12)
	m := f.posed(p)
	if v.yaw < 0 {
		m = m.mirrored()
	}
	v.draw(m)
}

// frame draws the figure in a square with room for its every pose.
func (f figure) frame(side int, p pose, yaw, pitch float64) canvas {
	c, s := newCanvas(side, side), float64(side)
	f.stand(view{c, point{s * (0.5 - 0.17*math.Sin(yaw)), s * 0.85}, s / 84, yaw, pitch}, p)
	return c
}

// portrait is the figure's head and shoulders in a gilt frame.
func (f figure) portrait(backdrop colour) canvas {
	const side = 128
	c := newCanvas(side, side)
	c.paint(rectangle(0, 0, side, side), func(x, y float64) colour {
		return backdrop.lit(0.45 - math.Hypot(x-52, y-48)/90 + 0.25*(noise(x/22, y/22)-0.5))
	})
	view{c, point{58, 178}, 2.75, 0.35, 0.12}.draw(f.posed(pose{swing: -0.1}))
	for inset, edge := range []colour{ink, gold.lit(0.4), gold, gold.lit(-0.35), ink} {
		a, b := float64(inset), float64(side-inset)
		for _, bar := range []polygon{rectangle(a, a, b, a+1), rectangle(a, b-1, b, b), rectangle(a, a, a+1, b), rectangle(b-1, a, b, b)} {
			c.fill(bar, edge)
		}
	}
	return c
}
