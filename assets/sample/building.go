package sample

import "math"

// The angles of an isometric game, in which a tile is twice as wide as it is tall.
const isoYaw, isoPitch = math.Pi / 4, math.Pi / 6

// An architecture is how a faction builds.
type architecture struct {
	wall, roof, window, ground colour
	sides                      int     // Of a tower.
	pitch                      float64 // A roof's height over its half width.
}

// A quad is a flat surface, its corners anticlockwise from the lower left as seen from outside.
type quad [4]ball

func (q quad) at(s, t float64) ball {
	along := func(a, b ball, t float64) ball {
		return ball{lerp(a.x, b.x, t), lerp(a.y, b.y, t), lerp(a.z, b.z, t), 0}
	}
	return along(along(q[0], q[1], s), along(q[3], q[2], s), t)
}

func distance(a, b ball) float64 { return math.Hypot(math.Hypot(a.x-b.x, a.z-b.z), a.y-b.y) }

func (v view) patch(q quad, s0, t0, s1, t1 float64) polygon {
	return polygon{v.project(q.at(s0, t0)), v.project(q.at(s1, t0)), v.project(q.at(s1, t1)), v.project(q.at(s0, t1))}
}

// sunlight is how a surface is lit, by the way its lower edge runs. It is not ok for one that faces away.
func (v view) sunlight(q quad) (amount float64, ok bool) {
	p := v.patch(q, 0, 0, 1, 1)
	edge := q[1].moved(-q[0].x, 0, -q[0].z).turned(v.yaw)
	return 0.3*edge.z/math.Hypot(edge.x, edge.z) - 0.1, turn(p[0], p[1], p[2]) < 0
}

// courses covers a surface with staggered stones or shingles.
func (v view) courses(q quad, c colour, size float64) {
	sun, ok := v.sunlight(q)
	if !ok {
		return
	}
	c = c.lit(sun)
	v.fill(v.patch(q, 0, 0, 1, 1).grown(0.3), c.lit(-0.3))
	rows := max(math.Round(distance(q.at(0.5, 0), q.at(0.5, 1))/size), 1)
	for row := range int(rows) {
		t := float64(row) / rows
		columns := max(math.Round(distance(q.at(0, t), q.at(1, t))/size/1.5), 1)
		for i := range int(columns) + row%2 {
			s := float64(i) - float64(row%2)/2
			stone := v.patch(q, max(s+0.04, 0)/columns, t+0.14/rows, min((s+0.96)/columns, 1), t+1/rows)
			v.fill(stone, c.lit(0.22*(scatter(i, row+int(q[0].x))-0.55)+0.14*t))
		}
	}
}

// shell draws a convex set of surfaces inside one outline.
func (v view) shell(surfaces []quad, c colour, size float64) {
	var corners []ball
	for _, q := range surfaces {
		corners = append(corners, q[:]...)
	}
	v.fill(v.outline(corners).grown(v.line()), c.mix(ink, 0.8))
	for _, q := range surfaces {
		v.courses(q, c, size)
	}
}

// arch puts a door or a window on a wall, with its sill at s, t.
func (v view) arch(q quad, s, t, width, height float64, c colour) {
	if _, ok := v.sunlight(q); !ok {
		return
	}
	w, h := width/2/distance(q[0], q[1]), height/distance(q[0], q[3])
	p := v.patch(q, s-w, t, s+w, t+h*0.6)
	for i := range 9 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 8)
		p = append(p, v.project(q.at(s+w*cos, t+h*(0.6+0.4*sin))))
	}
	v.shape(p.hull(), c, v.line()*1.2)
	v.fill(v.patch(q, s-w*0.1, t, s+w*0.1, t+h), c.lit(-0.6))
}

// sides joins two level outlines.
func sides(low, high []ball) []quad {
	surfaces := make([]quad, len(low))
	for i := range low {
		j := (i + 1) % len(low)
		surfaces[i] = quad{low[i], low[j], high[j], high[i]}
	}
	return surfaces
}

// oblong is a level rectangle about x, z.
func oblong(x, y, z, halfWidth, halfDepth float64) []ball {
	return []ball{{x - halfWidth, y, z + halfDepth, 0}, {x + halfWidth, y, z + halfDepth, 0}, {x + halfWidth, y, z - halfDepth, 0}, {x - halfWidth, y, z - halfDepth, 0}}
}

func (a architecture) level(x, y, z, radius float64) []ball {
	corners := make([]ball, a.sides)
	for i := range corners {
		corners[i] = ball{0, y, radius / math.Cos(math.Pi/float64(a.sides)), 0}.turned((float64(i)-0.5)*2*math.Pi/float64(a.sides)).moved(x, 0, z)
	}
	return corners
}

func (a architecture) lodge(v view, x, z, halfWidth, halfDepth, height float64) {
	walls := sides(oblong(x, 0, z, halfWidth, halfDepth), oblong(x, height, z, halfWidth, halfDepth))
	v.shell(walls, a.wall, 4.5)
	v.arch(walls[0], 0.5, 0, 10, 16, wood)
	for _, s := range []float64{0.18, 0.82} {
		v.arch(walls[0], s, 0.3, 5, 9, a.window)
	}
	v.arch(walls[3], 0.5, 0.3, 7, 10, a.window)
	ridge := height + (halfDepth+4)*a.pitch*1.15
	v.shell(sides(oblong(x, height, z, halfWidth+3, halfDepth+3), oblong(x, ridge, z, halfWidth*0.55, 0.2)), a.roof, 4.5)
	v.draw(model{solid(gold, ball{x - halfWidth*0.55, ridge, z, 1.2}, ball{x + halfWidth*0.55, ridge, z, 1.2})})
}

func (a architecture) turret(v view, x, z, radius, height float64) {
	v.shell(sides(a.level(x, 0, z, radius+1), a.level(x, height-14, z, radius)), a.wall, 4.5)
	loft := sides(a.level(x, height-15, z, radius+2), a.level(x, height, z, radius+2))
	v.shell(loft, a.wall.lit(0.15), 4.5)
	for _, wall := range loft {
		v.arch(wall, 0.5, 0.15, 4, 8, a.window)
	}
	peak := height + (radius+5)*a.pitch*1.5
	v.shell(sides(a.level(x, height, z, radius+4.5), a.level(x, peak, z, 0.3)), a.roof, 4.5)
	v.draw(model{
		solid(a.roof.lit(0.2), ball{0, 10, 0, 0.5}, ball{0, 4.5, 0, 0.5}, ball{9, 6.5, 9, 0.5}).lifted(-20),
		solid(gold, ball{0, -1, 0, 1.1}, ball{0, 11, 0, 0.6}),
	}.moved(x, peak, z))
}

func (a architecture) house(v view) {
	a.lodge(v, 0, 0, 21, 15, 24)
	v.draw(append(barrel().moved(-28, 0, 2), barrel().moved(-28, 0, 12)...))
}

func (a architecture) tower(v view) {
	a.turret(v, 0, 0, 14, 58)
	v.arch(sides(a.level(0, 0, 0, 15), a.level(0, 44, 0, 14))[0], 0.5, 0, 8, 15, wood)
}

func (a architecture) hall(v view) {
	a.turret(v, 14, -22, 12, 60)
	a.lodge(v, 4, 8, 26, 17, 27)
	a.turret(v, -30, -6, 9, 42)
}

func barrel() model {
	return model{
		solid(wood, append(append(ring(0, 3.4), ring(4.5, 4.3)...), ring(9, 3.4)...)...),
		solid(wood.lit(0.3), ring(9, 2.8)...),
	}
}

// sprite draws a building on a patch of the faction's ground.
func (a architecture) sprite(side int, plot float64, building func(view)) canvas {
	c, s := newCanvas(side, side), float64(side)
	v := view{c, point{s / 2, s - plot*0.8 - 6}, 1.35, isoYaw, isoPitch}
	c.paint(ellipse(v.origin, plot*1.6, plot*0.8), func(x, y float64) colour {
		out := math.Hypot((x-v.origin.x)/1.6, (y-v.origin.y)/0.8) / plot
		grain := noise(x/7, y/3.5)
		return a.ground.lit(0.5*(grain-0.5) - 0.5*ramp(0.95, 0.4, out)).faded(ramp(1, 0.9, out+0.18*grain))
	})
	building(v)
	return c
}
