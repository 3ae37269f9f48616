// Package ask shows the window's dialogs. Closing one without an answer, as
// Escape does, always means no.
package ask

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// Dialog shows a title, a body and buttons over the window. Each button closes
// it before it acts. Enter presses the last, if that is a kit.Primary. It never presses
// a Danger unless the artist has moved the focus there.
func Dialog(w fyne.Window, title string, body fyne.CanvasObject, buttons ...*kit.PushButton) {
	row := kit.Row(look.Gap, kit.Spring())
	content := newSheet(w.Canvas(), title, body, row, buttons)
	pop := widget.NewModalPopUp(content, w.Canvas())
	for _, b := range buttons {
		act := b.OnTapped
		b.OnTapped = func() {
			pop.Hide()
			if act != nil {
				act()
			}
		}
		row.Add(kit.Sized(max(84, b.MinSize().Width+look.Gap), 0, b))
	}
	content.Resize(content.MinSize()) // Wrapped text has no height until it has a width.
	pop.Show()
	focusFirst(w.Canvas(), body, buttons)
}

// Refit sizes the topmost dialog to a body that has changed.
func Refit(w fyne.Window) {
	if pop, ok := w.Canvas().Overlays().Top().(*widget.PopUp); ok {
		pop.Content.Refresh()
		pop.Resize(pop.MinSize())
	}
}

// Cancel is the button that does nothing.
func Cancel() *kit.PushButton { return kit.Button("Cancel", nil, nil) }

// Danger is a button for what takes something away.
func Danger(label string, tapped func()) *kit.PushButton {
	b := kit.Button(label, nil, tapped)
	b.Importance = widget.DangerImportance
	return b
}

// Confirm asks for a yes to something that touches the listed files.
func Confirm(w fyne.Window, title, text string, files []string, answers ...*kit.PushButton) {
	body := kit.Column(look.Wide, kit.NewParagraph(text, look.Ink))
	if len(files) > 0 {
		body.Add(kit.Lines(files, 9))
	}
	Dialog(w, title, body, append([]*kit.PushButton{Cancel()}, answers...)...)
}

// Tell shows problems that need no answer.
func Tell(w fyne.Window, title string, problems problem.List) {
	TellOffering(w, title, problems, func(problem.List) *kit.PushButton { return kit.Button("", nil, nil) })
}

// TellOffering is Tell with a button for each problem or kind of problem, unless that has
// no label. A button closes the dialog before it acts.
func TellOffering(w fyne.Window, title string, problems problem.List, offer func(problem.List) *kit.PushButton) {
	ok := kit.Primary("OK", nil, nil)
	list := kit.ProblemList{Resized: func() { Refit(w) }, Buttons: func(some problem.List) []*kit.PushButton {
		button := offer(some)
		act := button.OnTapped
		button.OnTapped = func() {
			ok.OnTapped()
			act()
		}
		return []*kit.PushButton{button}
	}}
	Dialog(w, title, list.Rows(problems), ok)
}

// Name asks for one name, and accepts only one that check finds no fault with.
func Name(w fyne.Window, title, text, verb string, check func(string) error, done func(string)) {
	entry := kit.NewEntry("", "")
	fault := kit.Caption("").In(look.Bad).Elastic()
	ok := kit.Primary(verb, nil, func() { done(entry.Typed()) })
	ok.Disable()
	entry.OnChanged = func(string) {
		err := check(entry.Typed())
		kit.EnableIf(err == nil, ok)
		fault.SetText("")
		if err != nil {
			fault.SetText(err.Error())
		}
	}
	Dialog(w, title, kit.Column(look.Gap, kit.NewParagraph(text, look.Muted), entry, fault), Cancel(), ok)
}
