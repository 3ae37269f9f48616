// Package memory is the Budget view: whether a match fits on a device, what
// takes the room, and what to do about it.
package memory

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

const (
	unitsTab    = "Units"
	pairingsTab = "All pairings"
	adviceWidth = 292
)

// View is the Budget view.
type View struct {
	host    view.Host
	result  *pipeline.Result
	judging view.Task
	// asked is the user's choice, and shown the answer to it.
	asked question
	shown answer

	page     *viewer.Page
	picker   *picker
	gauge    *gauge
	tabs     *kit.Segments
	search   *kit.Entry
	units    *units
	pairings *pairings
	advice   *adviceList
}

// New returns the view.
func New(host view.Host) view.View {
	v := &View{host: host, gauge: newGauge(), units: newUnits(host)}
	v.picker = newPicker(v)
	v.advice = newAdviceList(host, v.askAbout)
	v.pairings = newPairings(v.askAbout)
	v.tabs = kit.NewSegments([]string{unitsTab, pairingsTab}, v.switchTo)
	v.search = kit.Search("Find by name", func(string) { v.filter() })
	const gap = look.Gap + look.Tight
	tables := viewer.Frame(kit.Column(0,
		kit.Pad(look.Gap, kit.Row(look.Gap, v.tabs, kit.Spring(), kit.Sized(180, 0, v.search))),
		kit.Grow(container.NewStack(v.units.content, v.pairings.content))))
	body := kit.Column(gap, v.picker.sentence, v.gauge.content,
		kit.Grow(kit.Panes(gap, kit.Grow(tables), kit.Sized(adviceWidth, 0, v.advice.content))))
	empty := kit.Empty(look.BudgetIcon, "Nothing to weigh yet",
		"Add a faction's units or animations to see whether a match fits in a phone's memory.", viewer.ToLibrary(host))
	v.page = viewer.NewPage(view.Budget, empty, body, v.picker.device, v.picker.addDevice)
	v.page.Line.SetText(memoryLine(""))
	v.switchTo(unitsTab)
	return v
}

// Content implements view.View.
func (v *View) Content() fyne.CanvasObject { return v.page.Content }

// SearchField implements view.Finder.
func (v *View) SearchField() fyne.Focusable { return v.search }

// Update implements view.View.
func (v *View) Update(r *pipeline.Result) {
	v.result = r
	v.ask(v.asked)
}

// Reveal implements view.View. It brings the file's faction into the match, and
// opens its unit.
func (v *View) Reveal(path string) {
	v.switchTo(unitsTab)
	v.search.SetText("")
	q := v.asked
	q.reveal = path
	v.ask(q)
}

// Leave implements view.View.
func (v *View) Leave() {
	v.judging.Stop()
	v.advice.finding.Stop()
	v.advice.measuring.Stop()
}

func memoryLine(f size.GPUFormat) string {
	if f == "" {
		return "In memory a picture takes width × height × 4 bytes."
	}
	return "Memory is with " + f.Name() + ", out of width × height × 4 bytes."
}

func (v *View) switchTo(tab string) {
	v.tabs.Select(tab)
	kit.ShowIf(tab == unitsTab, v.units.content)
	kit.ShowIf(tab == pairingsTab, v.pairings.content)
}

func (v *View) filter() {
	query := strings.ToLower(v.search.Typed())
	v.units.filter(query)
	v.pairings.filter(query)
}

// askAbout shows the match and the device of a verdict.
func (v *View) askAbout(verdict budget.Verdict) {
	v.ask(question{match: verdict.Match, benched: v.asked.benched, device: verdict.Device.Name})
}

func (v *View) ask(q question) {
	r := v.result
	v.asked = q
	if r == nil {
		return
	}
	view.Run(v.host, &v.judging, func(context.Context) (answer, error) { return q.answer(r), nil }, func(a answer, _ error) {
		v.shown = a
		if len(a.factions) > 0 {
			v.asked = question{match: a.report.Match, benched: q.benched, device: a.report.Device.Name}
		}
		v.picker.set(a)
		v.gauge.set(a.report, a.sizes.Formats)
		v.page.Line.SetText(memoryLine(a.report.GPU))
		v.units.set(r, a.report)
		v.pairings.set(a.grid, a.devices, a.report.Verdict)
		v.advice.set(a)
		v.page.Show(len(a.factions)+len(a.shared) > 0)
		if q.reveal != "" {
			v.units.reveal(q.reveal)
		}
	})
}

// standing returns the word and the colour of an outcome.
func standing(o budget.Outcome) (string, look.Tone) {
	switch o {
	case budget.Fits:
		return "Fits", look.Good
	case budget.Streams:
		return "Streams", look.Warn
	}
	return "Over", look.Bad
}
