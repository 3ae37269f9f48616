package editor

import (
	"image"
	"math"

	"spritekiln/preview/draft"
)

func (t *markTool) figures() (figures []figure) {
	v := t.view
	for _, key := range v.draft.Marks(v.frame()) {
		was, _ := t.place(key)
		kind, name := key.Mark()
		f := figure{shape: dot, x: was[0], y: was[1], w: was[2], h: was[3], label: name, chosen: key == t.chosen}
		if kind == draft.Boxes {
			f.shape = box
		}
		f.choose = func() { t.choose(key) }
		f.drag = func(held sides, dx, dy float64) {
			v.drag(func(r draft.Reach) string {
				t.change(r, key, func(place *[4]float64) { *place = dragged(*place, held, dx, dy) })
				if held != (sides{}) {
					return "Resized " + called(key, r) + "."
				}
				return "Moved " + called(key, r) + "."
			})
		}
		f.nudge = func(by image.Point) {
			v.try(func(r draft.Reach) string {
				t.change(r, key, func(place *[4]float64) {
					place[0] += float64(by.X)
					place[1] += float64(by.Y)
				})
				return "Moved " + called(key, r) + "."
			})
		}
		figures = append(figures, f)
	}
	return figures
}

// dragged returns a place with the sides that are held, or else all of it, moved to whole pixels.
func dragged(place [4]float64, held sides, dx, dy float64) [4]float64 {
	for axis, by := range [2]float64{dx, dy} {
		start, end := place[axis], place[axis]+place[axis+2]
		switch side := [2]int{held.x, held.y}[axis]; {
		case held == sides{}:
			place[axis] = math.Round(start + by)
		case side < 0:
			place[axis] = min(math.Round(start+by), end-1)
			place[axis+2] = end - place[axis]
		case side > 0:
			place[axis+2] = math.Round(end+by) - start
		}
	}
	return place
}

// placeOf returns a point or a box as x, y, width and height.
func placeOf(value any) (place [4]float64, ok bool) {
	if point, isPoint := value.([2]float64); isPoint {
		return [4]float64{point[0], point[1]}, true
	}
	place, ok = value.([4]float64)
	return place, ok
}

// valueOf is the inverse of placeOf. A box is at least a pixel each way.
func valueOf(key draft.Key, place [4]float64) any {
	if kind, _ := key.Mark(); kind == draft.Points {
		return [2]float64{place[0], place[1]}
	}
	return [4]float64{place[0], place[1], max(1, place[2]), max(1, place[3])}
}
