package memory

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/pipeline"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

// adviceList lists the changes that would help, each with its before and after.
type adviceList struct {
	host    view.Host
	finding view.Task
	verdict budget.Verdict
	list    []advice.Advice
	// applied is the last that was taken, for as long as its match is shown.
	applied *advice.Advice

	cards   *fyne.Container
	scroll  *container.Scroll
	content fyne.CanvasObject
}

func newAdviceList(host view.Host) *adviceList {
	a := &adviceList{host: host, cards: kit.Column(look.Gap + look.Tight)}
	a.scroll = container.NewVScroll(kit.Pad(look.Gap+look.Tight, a.cards))
	a.content = viewer.Frame(kit.Column(0, kit.Pad(look.Gap+look.Tight, kit.Heading("Advice")), kit.Rule(), kit.Grow(a.scroll)))
	return a
}

func (a *adviceList) set(r *pipeline.Result, v budget.Verdict) {
	if v.Device != a.verdict.Device || v.Match.String() != a.verdict.Match.String() || !slices.Equal(v.Match.Shared, a.verdict.Match.Shared) {
		a.applied = nil
	}
	if v.Decoded != a.verdict.Decoded || v.Device != a.verdict.Device {
		a.fill(kit.NewParagraph("Looking for savings…", look.Muted))
		a.scroll.ScrollToTop()
	}
	a.verdict = v
	view.Run(a.host, &a.finding, func(context.Context) ([]advice.Advice, error) {
		return advice.For(r, v.Match, v.Device), nil
	}, func(list []advice.Advice, _ error) {
		a.list = list
		a.show()
	})
}

func (a *adviceList) show() {
	var cards []fyne.CanvasObject
	if done := a.applied; done != nil && done.Before.Decoded != a.verdict.Decoded {
		cards = append(cards, kit.Notice(look.Good, kit.Column(look.Gap,
			kit.NewParagraph("Applied: "+done.Title, look.Good), beforeAndAfter(done.Before, a.verdict, "Now"))))
	}
	for i, one := range a.list {
		if i > 0 {
			cards = append(cards, kit.Rule())
		}
		cards = append(cards, a.card(one))
	}
	switch {
	case a.verdict.Outcome == budget.Fits:
		cards = append(cards, kit.Row(look.Gap, kit.Icon(theme.ConfirmIcon(), look.Good, 20), kit.Grow(kit.Strong("Nothing needs to change"))),
			kit.NewParagraph("This match leaves "+(a.verdict.Device.Ceiling-a.verdict.Decoded).String()+" to spare on this device.", look.Muted))
	case len(a.list) == 0:
		cards = append(cards, kit.NewParagraph("No setting makes this match smaller. It needs less art, or fewer shared groups.", look.Muted))
	}
	a.fill(cards...)
}

func (a *adviceList) fill(cards ...fyne.CanvasObject) {
	kit.Fill(a.cards, cards...)
	a.scroll.Refresh()
}

func (a *adviceList) card(one advice.Advice) fyne.CanvasObject {
	apply := kit.Button("Apply", nil, func() {
		a.applied = &one
		a.host.Edit("Applied: "+one.Title+".", one.Changes...)
	})
	if one.Enough {
		apply.Importance = widget.HighImportance
	}
	return kit.Column(look.Tight+2, kit.NewParagraph(one.Title, look.Ink).Strong(), kit.NewParagraph(one.Detail, look.Muted),
		beforeAndAfter(one.Before, one.After, "After"),
		kit.Row(look.Gap, kit.Grow(kit.Body("Saves "+one.Saves.String())), apply))
}

func beforeAndAfter(before, after budget.Verdict, label string) fyne.CanvasObject {
	line := func(label string, v budget.Verdict) fyne.CanvasObject {
		word, tone := standing(v.Outcome)
		return kit.Row(look.Gap, kit.Sized(38, 0, kit.Caption(label)),
			kit.Grow(kit.NewBar(float64(v.Decoded)/float64(max(before.Decoded, after.Decoded)), tone)),
			kit.Sized(108, 0, kit.Row(look.Tight+2, kit.Spring(), kit.Caption(v.Decoded.String()).In(look.Ink), kit.Caption(word).In(tone))))
	}
	return kit.Column(2, line("Before", before), line(label, after))
}
