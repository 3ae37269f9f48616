package settings

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

func row(label, hint string, control fyne.CanvasObject) fyne.CanvasObject {
	return kit.Row(look.Gap, kit.Grow(kit.Column(0, kit.Body(label).Elastic(), kit.NewParagraph(hint, look.Muted).Small())), control)
}

// save makes the changes or, if the file would refuse them, says why and puts
// the controls back.
func (v *View) save(done string, changes ...project.Change) {
	v.host.Go(func(context.Context) (func(), error) {
		step, err := v.host.Workspace().Edit(done, changes...)
		return func() {
			if err != nil {
				v.refuse(err)
			} else if step != nil {
				v.host.Done(done, step)
			}
		}, nil
	})
}

func (v *View) refuse(err error) {
	v.fill()
	ask.Tell(v.host.Window(), "That was not saved", problem.From(err))
}

func (v *View) set(label, key string, value any, spelled string) {
	v.save(label+": "+spelled+".", project.Set(key, value))
}

func (v *View) toggle(label, hint, key string, get func(values) bool) fyne.CanvasObject {
	check := kit.NewCheck("", func(on bool) { v.set(label, key, on, onOrOff(on)) })
	v.fills = append(v.fills, func(s values) { check.Checked = get(s) })
	return row(label, hint, check)
}

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// labelOf falls back on the value itself, for one that was typed into the file.
func labelOf(value any, labels []string, options []any) string {
	if i := slices.IndexFunc(options, func(option any) bool { return reflect.DeepEqual(option, value) }); i >= 0 {
		return labels[i]
	}
	return strings.Trim(fmt.Sprint(value), "[]")
}

func (v *View) choice(label, hint, key string, labels []string, options []any, get func(values) any) fyne.CanvasObject {
	segments := kit.NewSegments(labels, func(chosen string) { v.set(label, key, options[slices.Index(labels, chosen)], chosen) })
	v.fills = append(v.fills, func(s values) { segments.Select(labelOf(get(s), labels, options)) })
	return row(label, hint, segments)
}

func (v *View) menu(label, hint, key string, labels []string, options []any, get func(values) any) fyne.CanvasObject {
	menu := kit.NewSelect(labels, func(chosen string) { v.set(label, key, options[slices.Index(labels, chosen)], chosen) })
	v.fills = append(v.fills, func(s values) { menu.Selected = labelOf(get(s), labels, options) })
	return row(label, hint, kit.Sized(160, 0, kit.Outlined(menu)))
}

func (v *View) slider(label, hint, key string, most float64, get func(values) int) fyne.CanvasObject {
	slider := kit.NewSlider(1, most)
	figure := kit.Strong("").Aligned(fyne.TextAlignTrailing)
	slider.OnChanged = func(value float64) { figure.SetText(fmt.Sprint(value)) }
	slider.OnChangeEnded = func(value float64) { v.set(label, key, int(value), fmt.Sprint(value)) }
	v.fills = append(v.fills, func(s values) {
		slider.Value = float64(get(s))
		slider.OnChanged(slider.Value)
	})
	return row(label, hint, kit.Row(0, kit.Sized(150, 0, kit.WithTrack(slider)), kit.Sized(28, 0, figure)))
}

func (v *View) number(label, hint, key string, get func(values) float64) fyne.CanvasObject {
	f := v.field(func(s values) string { return strconv.FormatFloat(get(s), 'f', -1, 64) }, func(text string) {
		if value, err := parseNumber(text); err != nil {
			v.refuse(err)
		} else {
			v.set(label, key, value, text)
		}
	})
	return row(label, hint, kit.Sized(88, 0, f))
}

// parseNumber gives a whole number as one, since some settings take no other.
func parseNumber(text string) (any, error) {
	n, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsNaN(n) || math.Abs(n) > 1e12:
		return nil, problem.Problem{Text: strconv.Quote(text) + " is not a plain number.", Fix: "Write it like 2000 or 12.5."}
	case n == math.Trunc(n):
		return int64(n), nil
	}
	return n, nil
}

func (v *View) list(label, key string, get func(values) []string) fyne.CanvasObject {
	f := v.field(func(s values) string { return strings.Join(get(s), ", ") }, func(text string) {
		names := splitNames(text)
		v.set(label, key, names, strings.Join(names, ", "))
	})
	return kit.Column(look.Tight, kit.Body(label), f)
}

func splitNames(text string) []string {
	names := []string{}
	for name := range strings.SplitSeq(text, ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// field is a line of text that is saved at Enter, or when it loses the focus. Escape puts it back.
func (v *View) field(get func(values) string, commit func(string)) *kit.Entry {
	var saved string
	f := kit.NewEntry("", "")
	f.OnLeft = func() {
		if f.Typed() != saved {
			saved = f.Typed()
			commit(saved)
		}
	}
	f.OnSubmitted = func(string) { kit.Unfocus(f) } // Undo is then the project's, and not the field's.
	f.OnEscape = func() { f.SetText(saved) }
	v.fills = append(v.fills, func(s values) {
		if typing := f.Typed() != saved; !typing && saved != get(s) {
			saved = get(s)
			f.SetText(saved)
		}
	})
	return f
}
