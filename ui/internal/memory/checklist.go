package memory

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// labelLetters is the most of a name that has room in one of two columns.
const labelLetters = 30

// checklist is a dialog that picks some of many names.
type checklist struct {
	title, text   string
	names, ticked []string
	label         func(name string) string
	needsOne      bool
}

// ask calls done with the ticked names, which are never nil.
func (c checklist) ask(w fyne.Window, done func(ticked []string)) {
	checks := make([]*kit.Check, len(c.names))
	ticked := func() []string {
		names := []string{}
		for i, check := range checks {
			if check.Checked {
				names = append(names, c.names[i])
			}
		}
		return names
	}
	use := kit.Primary("Use these", nil, func() { done(ticked()) })
	tiles := container.NewGridWithColumns(2)
	for i, name := range c.names {
		checks[i] = kit.NewCheck(shortened(c.label(name), labelLetters), func(bool) { kit.EnableIf(!c.needsOne || len(ticked()) > 0, use) })
		checks[i].Checked = slices.Contains(c.ticked, name)
		tiles.Add(checks[i])
	}
	every := func(label string, on bool) fyne.CanvasObject {
		return kit.Quiet(label, nil, func() {
			for _, check := range checks {
				check.SetChecked(on)
			}
		})
	}
	body := kit.Column(look.Gap, kit.NewParagraph(c.text, look.Muted),
		kit.Row(look.Tight, every("All", true), every("None", false)),
		kit.Sized(0, min(340, tiles.MinSize().Height), container.NewScroll(tiles)))
	ask.Dialog(w, c.title, body, ask.Cancel(), use)
}
