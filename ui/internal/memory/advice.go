package memory

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

// adviceList lists the changes that would help, each with its before and after.
type adviceList struct {
	host view.Host
	// weigh shows another match.
	weigh   func(budget.Verdict)
	finding view.Task
	verdict budget.Verdict
	list    []advice.Advice
	// fewerUnits means that a list of the units that play would help.
	fewerUnits bool
	// applied is the last that was taken, for as long as its match is shown.
	applied *advice.Advice
	measurer

	cards   *fyne.Container
	scroll  *container.Scroll
	stop    *kit.Keyed
	content fyne.CanvasObject
}

func newAdviceList(host view.Host, weigh func(budget.Verdict)) *adviceList {
	a := &adviceList{host: host, weigh: weigh, cards: kit.Column(look.Gap + look.Tight)}
	a.scroll = container.NewVScroll(kit.Pad(look.Gap+look.Tight, a.cards))
	a.stop = kit.NewKeyed(a.scroll, a.key)
	header := kit.Inset(look.Gap+look.Tight, look.Tight, kit.Row(look.Gap, kit.Inset(0, look.Gap-look.Tight, kit.Heading("Advice")), kit.Grow(a.newMeasurer())))
	a.content = viewer.Frame(kit.Column(0, header, kit.Rule(), kit.Grow(a.stop)))
	return a
}

// key scrolls, for the words that lie beyond the last button.
func (a *adviceList) key(key fyne.KeyName) bool {
	const line = 32
	by := map[fyne.KeyName]float32{fyne.KeyUp: line, fyne.KeyDown: -line}[key]
	a.scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, by)})
	return by != 0
}

func (a *adviceList) set(shown answer) {
	v := shown.report.Verdict
	if v.Device != a.verdict.Device || !reflect.DeepEqual(v.Match, a.verdict.Match) {
		a.applied = nil
	}
	// The cards stay through a build that changes nothing, and with them the keyboard's focus.
	if !reflect.DeepEqual(figures(v), figures(a.verdict)) {
		a.list = nil
		a.showMeasuring()
		a.fill(kit.NewParagraph("Looking for savings…", look.Muted))
		a.scroll.ScrollToTop()
	}
	a.verdict = v
	a.fewerUnits = advice.FewerUnitsHelp(shown.report)
	a.measuring.Stop()
	view.Run(a.host, &a.finding, func(ctx context.Context) ([]advice.Advice, error) {
		list, err := shown.sizes.Advise(ctx, v.Match, v.Device)
		if err != nil {
			return nil, err
		}
		// With no effort it takes only what has been measured before.
		list, err = shown.sizes.Settle(ctx, list, advice.Effort{})
		if shown.oneAngle != nil {
			list = advice.InOrder(append(list, *shown.oneAngle))
		}
		return list, err
	}, func(list []advice.Advice, err error) {
		a.sizes = shown.sizes
		a.replace(list, err)
		if !a.stopped {
			a.measure(unaskedPixels)
		}
	})
}

// replace shows a list, unless it reads like the one that is there.
func (a *adviceList) replace(list []advice.Advice, err error) {
	defer a.showMeasuring()
	if err != nil {
		a.list = nil
		a.fill(kit.NewParagraph("The savings could not be worked out: "+err.Error(), look.Bad))
		return
	}
	same := a.list != nil && slices.EqualFunc(a.list, list, func(x, y advice.Advice) bool {
		return x.Title == y.Title && x.Gain() == y.Gain() && x.Download() == y.Download()
	})
	a.list = list
	if !same {
		a.show()
	}
}

// figures leaves out the download, which falls as a build compresses.
func figures(v budget.Verdict) budget.Verdict {
	v.Download = 0
	return v
}

func (a *adviceList) show() {
	var cards []fyne.CanvasObject
	note := func(text string) { cards = append(cards, kit.NewParagraph(text, look.Muted)) }
	if done := a.applied; done != nil && done.Before.Held != a.verdict.Held {
		cards = append(cards, kit.Notice(look.Good, kit.Column(look.Gap,
			kit.NewParagraph("Applied: "+done.Title, look.Good), beforeAndAfter(done.Before, a.verdict, "Now"))))
	}
	if m := a.verdict.Match; len(m.Angles) > 0 || m.Units != nil {
		note("These figures hold if the game preloads only the chosen angles and units.")
	}
	for i, one := range a.list {
		if i > 0 {
			cards = append(cards, kit.Rule())
		}
		cards = append(cards, a.card(one))
	}
	switch {
	case len(a.list) > 0:
	case a.verdict.Outcome == budget.Fits:
		cards = append(cards, kit.Row(look.Gap, kit.Icon(theme.ConfirmIcon(), look.Good, 20), kit.Grow(kit.Strong("Nothing needs to change"))))
		note("This match leaves " + (a.verdict.Device.Ceiling - a.verdict.Held).String() + " to spare on this device.")
	default:
		note("No setting makes this match smaller. It needs less art, or fewer shared groups.")
	}
	if a.fewerUnits {
		note("Every unit is counted. If a match fields only some, choose those above.")
	}
	a.fill(cards...)
}

func (a *adviceList) fill(cards ...fyne.CanvasObject) {
	// The focus must not land on another change's button, where a second Enter would apply it.
	if slices.Contains(kit.Stops(a.cards), a.host.Window().Canvas().Focused()) {
		kit.Focus(a.stop)
	}
	kit.Fill(a.cards, cards...)
	a.scroll.Refresh()
}

func (a *adviceList) card(one advice.Advice) fyne.CanvasObject {
	take := kit.Button("Apply", nil, func() {
		a.applied = &one
		a.host.Edit("Applied: "+one.Title+".", one.Changes...)
	})
	if len(one.Changes) == 0 {
		take = kit.Button("Try it", nil, func() { a.weigh(one.After) })
	}
	if one.Helps() {
		take.Importance = widget.HighImportance
	}
	return kit.Column(look.Tight+2, kit.NewParagraph(one.Title, look.Ink).Strong(), kit.NewParagraph(strings.TrimSpace(one.Detail+" "+one.Download()), look.Muted),
		beforeAndAfter(one.Before, one.After, "After"),
		kit.Row(look.Gap, kit.Grow(kit.NewParagraph(one.Gain(), look.Ink)), take))
}

func beforeAndAfter(before, after budget.Verdict, label string) fyne.CanvasObject {
	line := func(label string, v budget.Verdict) fyne.CanvasObject {
		word, tone := standing(v.Outcome)
		return kit.Row(look.Gap, kit.Sized(38, 0, kit.Caption(label)),
			kit.Grow(kit.NewBar(float64(v.Held)/float64(max(before.Held, after.Held)), tone)),
			kit.Sized(116, 0, kit.Row(look.Tight+2, kit.Spring(), kit.Caption(held(v)).In(look.Ink), kit.Caption(word).In(tone))))
	}
	return kit.Column(2, line("Before", before), line(label, after))
}
