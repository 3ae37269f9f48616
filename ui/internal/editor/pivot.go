package editor

import (
	"context"
	"fmt"
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spritekiln/preview/draft"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// presets are the corners, the middles of the sides and the centre, in rows.
var presets = [3][3]string{{"Top left", "Top", "Top right"}, {"Left", "Centre", "Right"}, {"Bottom left", "Bottom", "Bottom right"}}

// pivotTool sets the point that a game places a sprite by.
type pivotTool struct {
	view    *View
	finding view.Task

	x, y                  *field
	state                 *kit.Text
	eachFoot, same, clear *kit.PushButton
	content               fyne.CanvasObject
}

func newPivotTool(v *View) *pivotTool {
	t := &pivotTool{view: v, state: kit.Caption("").Elastic()}
	t.x = newNumber(v, func(x float64) { t.typed(0, x) })
	t.y = newNumber(v, func(y float64) { t.typed(1, y) })
	grid := container.NewGridWithColumns(3)
	for row, names := range presets {
		for column, name := range names {
			label := kit.Caption(name).In(look.Ink).Aligned(fyne.TextAlignCenter)
			press := kit.NewPressable(kit.Inset(0, 7, label), func() { t.preset(name, float64(column)/2, float64(row)/2) })
			grid.Add(kit.NewPanel(look.Well, 7, press))
		}
	}
	t.eachFoot = kit.Button("Feet of each frame", nil, func() { t.feet(true) })
	t.same = kit.Button("Give them all this pivot", nil, t.copyToAll)
	t.clear = kit.Button("Remove the pivot", nil, t.remove)
	t.content = kit.Column(gap,
		kit.Column(look.Tight, kit.Row(look.Gap, t.x.labelled("X"), t.y.labelled("Y")), t.state),
		kit.Column(look.Tight, kit.Row(look.Tight, kit.Grow(kit.Button("Feet", nil, func() { t.feet(false) })), t.eachFoot), grid, t.clear, t.same),
		hint("Drag the cross, or double-click where it goes. The arrow keys move it by a pixel, or by ten with Shift."))
	return t
}

func (t *pivotTool) show() {
	v := t.view
	x, y, has := v.draft.PivotOf(v.frame())
	t.x.setNumber(x, has)
	t.y.setNumber(y, has)
	fraction, _ := draft.Get[[2]float64](v.draft, v.frame(), draft.Pivot)
	if has {
		t.state.SetText(fmt.Sprintf("%.0f%% across, %.0f%% down", fraction[0]*100, fraction[1]*100))
	} else {
		t.state.SetText("No pivot yet")
	}
	kit.EnableIf(has, t.clear)
	changed := showOnly(!v.draft.PivotsAlike(v.inspector.reach.Frames, v.frame()), t.same)
	if showOnly(len(v.player.clip.Frames) > 1, t.eachFoot) || changed {
		v.inspector.arrange()
	}
}

// place returns the pivot of the frame in sight, or where one would start.
func (t *pivotTool) place() (x, y float64, has bool) {
	x, y, has = t.view.draft.PivotOf(t.view.frame())
	if !has {
		x, y = t.view.frame().Middle()
	}
	return x, y, has
}

func (t *pivotTool) figures() []figure {
	v := t.view
	x, y, has := t.place()
	f := figure{shape: cross, x: x, y: y, chosen: true, unset: !has}
	if !has {
		f.label = "Drag to set a pivot"
	}
	f.drag = func(_ sides, dx, dy float64) {
		v.drag(func(r draft.Reach) string {
			v.draft.DragPivot(r.Frames, v.frame(), math.Round(x+dx), math.Round(y+dy))
			return t.moved(r)
		})
	}
	f.nudge = func(by image.Point) {
		v.try(func(r draft.Reach) string {
			v.draft.NudgePivot(r.Frames, by)
			return t.moved(r)
		})
	}
	return []figure{f}
}

func (t *pivotTool) moved(r draft.Reach) string {
	x, y, _ := t.place()
	return fmt.Sprintf("Moved the pivot of %s to %s, %s.", r.Name, number(x), number(y))
}

func (t *pivotTool) typed(axis int, n float64) {
	t.view.edit(func(r draft.Reach) string {
		var at [2]float64
		at[0], at[1], _ = t.place()
		at[axis] = n
		t.view.draft.PlacePivot(r.Frames, t.view.frame(), at[0], at[1])
		return t.moved(r)
	})
}

func (t *pivotTool) copyToAll() {
	t.view.edit(func(r draft.Reach) string {
		x, y, _ := t.place()
		t.view.draft.PlacePivot(r.Frames, t.view.frame(), x, y)
		return "Gave one pivot to all of " + r.Name + "."
	})
}

func (t *pivotTool) preset(name string, x, y float64) {
	t.view.edit(func(r draft.Reach) string {
		t.view.draft.SetAll(r.Frames, draft.Pivot, [2]float64{x, y})
		return fmt.Sprintf("Set the pivot of %s to %s.", r.Name, name)
	})
}

func (t *pivotTool) feet(eachAlone bool) {
	v := t.view
	d, clip, reach := v.draft, v.player.clip, v.inspector.reachOfEdit()
	view.Run(v.host, &t.finding, func(ctx context.Context) (func(draft.Frame) image.Point, error) {
		return d.Feet(ctx, clip, reach.Frames, eachAlone)
	}, func(feet func(draft.Frame) image.Point, err error) {
		if err != nil {
			v.host.Fail(err)
			return
		}
		// The artist may have gone on to other art meanwhile.
		set := func(d *draft.Draft) {
			d.Set(reach.Frames, draft.Pivot, func(f draft.Frame, _ any) any { return f.Fraction(float64(feet(f).X), float64(feet(f).Y)) })
		}
		done := "Set the pivot of " + reach.Name + " to Feet."
		if v.draft == nil || !v.draft.Holds(reach.Frames) {
			set(d)
			v.saver.save(done, d.Changes()...)
			return
		}
		v.edit(func(draft.Reach) string {
			set(v.draft)
			return done
		})
	})
}

func (t *pivotTool) remove() {
	t.view.edit(func(r draft.Reach) string {
		t.view.draft.SetAll(r.Frames, draft.Pivot, nil)
		return "Removed the pivot of " + r.Name + "."
	})
}
