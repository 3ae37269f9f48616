package editor

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/preview/draft"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// markTool adds, names, moves and deletes points and boxes.
type markTool struct {
	view *View
	// keys are those of the frame in sight. chosen may be one that this frame lacks.
	keys   []draft.Key
	chosen draft.Key

	rows          *fyne.Container
	cells         []*kit.Cell
	list          *kit.Keyed
	name          *field
	numbers       [4]*field
	same          *kit.PushButton
	size, details fyne.CanvasObject
	content       fyne.CanvasObject
}

func newMarkTool(v *View) *markTool {
	t := &markTool{view: v, rows: kit.Column(0)}
	t.list = kit.NewKeyed(kit.NewPanel(look.Well, 7, kit.Pad(3, t.rows)), t.listKey)
	t.name = newField(v, "", t.rename)
	for i := range t.numbers {
		t.numbers[i] = newNumber(v, func(n float64) { t.typed(i, n) })
	}
	t.size = kit.Row(look.Gap, t.numbers[2].labelled("Width"), t.numbers[3].labelled("Height"))
	t.same = kit.Button("Give them all this one", nil, t.copyToAll)
	t.details = kit.Column(look.Gap, kit.Field("Name", kit.Row(look.Gap, kit.Grow(t.name.Entry), kit.Button("Delete", nil, t.remove))),
		kit.Row(look.Gap, t.numbers[0].labelled("X"), t.numbers[1].labelled("Y")), t.size, t.same)
	add := func(label string, kind draft.Key) fyne.CanvasObject {
		return kit.Grow(kit.Button(label, theme.ContentAddIcon(), func() { t.add(kind) }))
	}
	t.content = kit.Column(gap, kit.Row(look.Gap, add("Add a point", draft.Points), add("Add a box", draft.Boxes)), t.list, t.details,
		hint("The game asks for each by name, such as a muzzle or a hit box. Drag one to move it, or a box's sides to size it."))
	return t
}

func (t *markTool) place(key draft.Key) ([4]float64, bool) {
	value, _ := draft.Get[any](t.view.draft, t.view.frame(), key)
	return placeOf(value)
}

func (t *markTool) show() {
	v := t.view
	keys := v.draft.Marks(v.frame())
	changed := !slices.Equal(keys, t.keys)
	if changed {
		t.fill(keys)
	}
	// A mark that comes and goes as the animation plays stays chosen.
	if len(keys) > 0 && !slices.Contains(keys, t.chosen) && (v.player.paused || !t.taken(v.player.clip.Frames, t.chosen)) {
		t.chosen = keys[0]
	}
	for i, cell := range t.cells {
		cell.SetSelected(keys[i] == t.chosen)
	}
	kind, name := t.chosen.Mark()
	place, has := t.place(t.chosen)
	t.name.set(name)
	for i, f := range t.numbers {
		f.setNumber(place[i], has)
	}
	changed = showOnly(len(keys) > 0, t.list) || changed
	changed = showOnly(kind == draft.Boxes, t.size) || changed
	changed = showOnly(has && v.draft.Shared(v.inspector.reach.Frames, t.chosen) == nil, t.same) || changed
	if showOnly(has, t.details) || changed {
		v.inspector.arrange()
	}
}

func (t *markTool) fill(keys []draft.Key) {
	t.keys = keys
	t.cells = nil
	var rows []fyne.CanvasObject
	for _, key := range keys {
		_, name := key.Mark()
		cell := kit.NewCell(kit.Inset(look.Gap, 4, kit.Row(look.Gap, kit.Grow(kit.Body(name).Elastic()), kit.Caption(noun(key)))), func() {
			t.choose(key)
			kit.Focus(t.view.player.stage)
		})
		t.cells = append(t.cells, cell)
		rows = append(rows, cell)
	}
	kit.Fill(t.rows, rows...)
}

func noun(key draft.Key) string {
	if kind, _ := key.Mark(); kind == draft.Points {
		return "point"
	}
	return "box"
}

// called names a mark in a sentence.
func called(key draft.Key, r draft.Reach) string {
	_, name := key.Mark()
	return fmt.Sprintf("the %s %s of %s", noun(key), name, r.Name)
}

func (t *markTool) choose(key draft.Key) {
	t.view.saver.finish()
	t.chosen = key
	t.view.show()
}

func (t *markTool) listKey(key fyne.KeyName) bool {
	step := arrows[key].Y
	if step != 0 && len(t.keys) > 0 {
		t.choose(t.keys[max(0, min(len(t.keys)-1, slices.Index(t.keys, t.chosen)+step))])
	}
	return step != 0
}

// Key implements view.Keyed.
func (t *markTool) Key(key fyne.KeyName) {
	if !slices.Contains(t.keys, t.chosen) {
		return
	}
	switch key {
	case fyne.KeyDelete, fyne.KeyBackspace:
		t.remove()
	case fyne.KeyF2:
		kit.Focus(t.name.Entry)
	}
}

// change alters a mark in each frame that has it, so that they keep their differences.
func (t *markTool) change(r draft.Reach, key draft.Key, alter func(*[4]float64)) {
	t.view.draft.Set(r.Frames, key, func(_ draft.Frame, now any) any {
		place, has := placeOf(now)
		if !has {
			return nil
		}
		alter(&place)
		return valueOf(key, place)
	})
}

func (t *markTool) typed(i int, n float64) {
	t.view.edit(func(r draft.Reach) string {
		t.change(r, t.chosen, func(place *[4]float64) { place[i] = n })
		return [2]string{"Moved ", "Resized "}[i/2] + called(t.chosen, r) + "."
	})
}

func (t *markTool) copyToAll() {
	t.view.edit(func(r draft.Reach) string {
		place, _ := t.place(t.chosen)
		t.view.draft.SetAll(r.Frames, t.chosen, valueOf(t.chosen, place))
		return "Made " + called(t.chosen, r) + " the same throughout."
	})
}

// taken reports whether some frame has a mark.
func (t *markTool) taken(frames []draft.Frame, key draft.Key) bool {
	return slices.ContainsFunc(frames, func(f draft.Frame) bool {
		_, has := draft.Get[any](t.view.draft, f, key)
		return has
	})
}

func (t *markTool) add(kind draft.Key) {
	v := t.view
	v.edit(func(r draft.Reach) string {
		key := kind + draft.Key(noun(kind))
		for n := 2; t.taken(r.Frames, key); n++ {
			key = kind + draft.Key(noun(kind)+strconv.Itoa(n))
		}
		v.draft.Set(r.Frames, key, func(f draft.Frame, _ any) any {
			x, y := f.Middle()
			if kind == draft.Points {
				return valueOf(key, [4]float64{x, y})
			}
			return valueOf(key, [4]float64{math.Floor(x / 2), math.Floor(y / 2), x, y})
		})
		t.chosen = key
		return "Added a " + noun(key) + " to " + r.Name + "."
	})
	v.focus(t.name.Entry)
}

func (t *markTool) rename(name string) {
	v := t.view
	from := t.chosen
	kind, old := from.Mark()
	to := kind + draft.Key(name)
	if to == from {
		return
	}
	if err := project.CheckMarkName(name); err != nil {
		fault := problem.From(err)[0]
		v.inspector.refuse(fault.Text + " " + fault.Fix)
		return
	}
	if t.taken(v.inspector.reachOfEdit().Frames, to) {
		v.inspector.refuse(fmt.Sprintf("There is a %s called %s already. Choose another name.", noun(to), name))
		return
	}
	v.edit(func(r draft.Reach) string {
		v.draft.Rename(r.Frames, from, to)
		t.chosen = to
		return fmt.Sprintf("Renamed the %s “%s” of %s to “%s”.", noun(to), old, r.Name, name)
	})
}

func (t *markTool) remove() {
	t.view.edit(func(r draft.Reach) string {
		key := t.chosen
		t.view.draft.SetAll(r.Frames, key, nil)
		return "Deleted " + called(key, r) + "."
	})
}
