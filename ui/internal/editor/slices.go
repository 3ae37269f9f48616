package editor

import (
	"fmt"
	"image"
	"math"

	"fyne.io/fyne/v2"

	"spritekiln/preview"
	"spritekiln/preview/draft"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/viewer"
)

var sideNames = [4]string{"left", "top", "right", "bottom"}

// sliceTool sets a nine-slice's four borders, beside a copy that can be stretched.
type sliceTool struct {
	view *View
	// side is the guide that the arrow keys move.
	side int
	// stretched is the size of the copy of a picture whose own size is of.
	stretched, of image.Point

	sides           [4]*field
	width, height   *field
	start, remove   *kit.PushButton
	controls, baked fyne.CanvasObject
	content         fyne.CanvasObject
}

func newSliceTool(v *View) *sliceTool {
	t := &sliceTool{view: v}
	for side := range t.sides {
		t.sides[side] = newNumber(v, func(n float64) {
			v.edit(func(r draft.Reach) string { return t.set(r, side, int(math.Round(n))) })
		})
	}
	t.width = newNumber(v, func(n float64) { t.stretch(image.Pt(int(n), t.stretched.Y)) })
	t.height = newNumber(v, func(n float64) { t.stretch(image.Pt(t.stretched.X, int(n))) })
	t.start = kit.Button("Make it a nine-slice", nil, func() {
		v.edit(func(r draft.Reach) string {
			v.draft.Set(r.Frames, draft.Borders, func(f draft.Frame, now any) any {
				if now != nil {
					return now
				}
				return f.UsualBorders()
			})
			return "Made a nine-slice of " + r.Name + "."
		})
	})
	t.remove = kit.Button("Remove the borders", nil, func() {
		v.edit(func(r draft.Reach) string {
			v.draft.SetAll(r.Frames, draft.Borders, nil)
			return "Removed the borders of " + r.Name + "."
		})
	})
	t.controls = kit.Column(gap,
		kit.Row(look.Gap, t.sides[0].labelled("Left"), t.sides[2].labelled("Right")),
		kit.Row(look.Gap, t.sides[1].labelled("Top"), t.sides[3].labelled("Bottom")),
		t.start, t.remove,
		hint("Drag the four guides. The corners keep their size, and the rest stretches. A nine-slice is never trimmed."),
		kit.Rule(),
		kit.Row(look.Gap, t.width.labelled("Preview width"), t.height.labelled("Preview height")))
	t.baked = hint("A unit's baked animation cannot be a nine-slice.")
	t.content = kit.Column(0, t.controls, t.baked)
	return t
}

func (t *sliceTool) possible() bool { return t.view.player.clip.Unit == "" }

func (t *sliceTool) show() {
	v := t.view
	borders, has := draft.Get[[4]int](v.draft, v.frame(), draft.Borders)
	for side, f := range t.sides {
		f.setNumber(float64(borders[side]), has)
	}
	changed := showOnly(t.possible(), t.controls)
	changed = showOnly(!t.possible(), t.baked) || changed
	changed = showOnly(has, t.remove) || changed
	if showOnly(!has, t.start) || changed {
		v.inspector.arrange()
	}
	if own := v.player.clip.Frames[0].Size; own != t.of {
		t.of = own
		t.stretched = own.Add(t.slack().Mul(2).Div(3))
		t.stretched.Y = own.Y + t.slack().Y/3
	}
	t.width.setNumber(float64(t.stretched.X), true)
	t.height.setNumber(float64(t.stretched.Y), true)
	if t.possible() {
		t.preview(borders)
	} else {
		v.player.hideAside()
	}
}

// slack is how much larger the copy can be made before its canvas has to grow.
func (t *sliceTool) slack() image.Point {
	const most = 1024
	return image.Pt(min(most, 2*t.of.X), min(most, 2*t.of.Y))
}

func (t *sliceTool) preview(borders [4]int) {
	p, was := t.view.player, t.stretched
	aside := p.showAside("Stretched to " + viewer.Dimensions(was.X, was.Y) + ": drag its sides")
	if p.picture() == nil || p.picture().Rect.Empty() {
		return
	}
	room := t.of.Add(t.slack())
	if !aside.dragging {
		room = image.Pt(max(room.X, was.X), max(room.Y, was.Y))
	} else {
		room = aside.Scene().Size().Sub(aside.corner.Mul(2))
	}
	margin := max(2, room.X/24, room.Y/24)
	corner := image.Pt(margin, margin)
	canvas := &preview.Canvas{Size: room.Add(corner.Mul(2)), Place: image.Rectangle{Max: was}.Add(corner), Borders: borders}
	aside.set(p.scene(p.picture(), canvas), corner, []figure{{
		shape: box, w: float64(was.X), h: float64(was.Y), chosen: true,
		drag: func(held sides, dx, dy float64) {
			by := image.Pt(int(math.Round(dx)), int(math.Round(dy)))
			if held != (sides{}) {
				by = image.Pt(by.X*held.x, by.Y*held.y)
			}
			t.stretch(was.Add(by))
		},
		nudge: func(by image.Point) { t.stretch(t.stretched.Add(by)) },
	}})
}

func (t *sliceTool) stretch(to image.Point) {
	const longest = 8192
	t.stretched = image.Pt(min(max(to.X, 1), longest), min(max(to.Y, 1), longest))
	t.show()
}

func (t *sliceTool) figures() (guides []figure) {
	v := t.view
	if !t.possible() {
		return nil
	}
	borders, has := draft.Get[[4]int](v.draft, v.frame(), draft.Borders)
	if !has {
		borders = v.frame().UsualBorders()
	}
	size := v.frame().Size
	for side, width := range borders {
		// The right and bottom borders grow as their guides move back.
		way, length := 1-side/2*2, [2]int{size.X, size.Y}[side%2]
		at := float64(side/2*length + way*width)
		g := figure{shape: upright, x: at, h: float64(size.Y) / 2, chosen: side == t.side, unset: !has}
		if side%2 == 1 {
			g = figure{shape: level, y: at, w: float64(size.X) / 2, chosen: side == t.side, unset: !has}
		}
		g.choose = func() {
			t.side = side
			v.show()
		}
		g.drag = func(_ sides, dx, dy float64) {
			by := int(math.Round([2]float64{dx, dy}[side%2]))
			v.try(func(r draft.Reach) string { return t.set(r, side, width+way*by) })
		}
		g.nudge = func(by image.Point) {
			if [2]int{by.X, by.Y}[side%2] != 0 {
				g.drag(sides{}, float64(by.X), float64(by.Y))
			}
		}
		guides = append(guides, g)
	}
	return guides
}

func (t *sliceTool) set(r draft.Reach, side, width int) string {
	v := t.view
	t.side = side
	v.draft.SetBorder(r.Frames, side, width)
	borders, _ := draft.Get[[4]int](v.draft, v.frame(), draft.Borders)
	return fmt.Sprintf("Set the %s border of %s to %d px.", sideNames[side], r.Name, borders[side])
}
