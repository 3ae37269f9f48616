package memory

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

const (
	leaveOut = "Leave out"
	// The most letters of a faction's name, and of a device's label, that are given room.
	nameLetters   = 18
	deviceLetters = 32
)

// picker writes the question as a sentence of controls: these factions, with these
// units, shared art and angles, on this device. The controls outlive each answer, so
// that a build in the background takes neither the focus nor an open menu.
type picker struct {
	view *View
	// factions has a menu for each place that the match has ever had.
	factions                   []*kit.Select
	add, units, shared, angles *kit.PushButton
	device                     *kit.Select
	addDevice                  *kit.PushButton
	sentence                   *fyne.Container
}

func newPicker(v *View) *picker {
	p := &picker{view: v, sentence: kit.Flow(look.Gap)}
	p.add = kit.Quiet("Faction", theme.ContentAddIcon(), p.addFaction)
	p.units = kit.Button("", nil, p.pickUnits)
	p.shared = kit.Button("", nil, p.pickShared)
	p.angles = kit.Button("", nil, p.pickAngles)
	p.device = kit.NewSelect(nil, p.pickDevice)
	p.addDevice = kit.Quiet("Device", theme.ContentAddIcon(), func() { v.host.Show(view.Settings, "") })
	return p
}

func (p *picker) set(a answer) {
	playing := a.report.Match.Factions
	waiting := without(a.factions, playing)
	var row []fyne.CanvasObject
	for i, name := range playing {
		if i == len(p.factions) {
			p.factions = append(p.factions, kit.NewSelect(nil, func(choice string) { p.pickFaction(i, choice) }))
		}
		if i > 0 {
			row = append(row, kit.Body("v").In(look.Muted))
		}
		options := slices.Sorted(slices.Values(append([]string{name}, waiting...)))
		if len(playing) > 1 {
			options = append(options, leaveOut)
		}
		offer(p.factions[i], options, name, nameLetters)
		row = append(row, p.factions[i])
	}
	if len(waiting) > 0 {
		row = append(row, p.add)
	}
	var with []fyne.CanvasObject
	if len(a.units) > 1 {
		p.units.SetText(countOf(a.unitsInUse(), a.units, "unit"))
		with = append(with, p.units)
	}
	if len(a.angles) > 1 || len(a.report.Match.Angles) > 0 {
		p.angles.SetText(anglesLabel(a))
		with = append(with, p.angles)
	}
	if len(a.shared) > 0 {
		p.shared.SetText(countOf(a.sharedInUse(), a.shared, "shared group"))
		with = append(with, p.shared)
	}
	if len(with) > 0 {
		row = append(row, kit.Body("with").In(look.Muted))
	}
	kit.Fill(p.sentence, append(row, with...)...)

	var labels []string
	for _, d := range a.devices {
		labels = append(labels, deviceLabel(d))
	}
	offer(p.device, labels, deviceLabel(a.report.Device), deviceLetters)
}

// offer fills a menu without calling it back.
func offer(menu *kit.Select, options []string, selected string, letters int) {
	// A Select is as wide as its placeholder.
	menu.PlaceHolder = shortened(slices.MaxFunc(options, func(a, b string) int { return len(a) - len(b) }), letters) + "  "
	menu.Options = options
	menu.Selected = selected
	menu.Refresh()
}

// shortened cuts from the middle, since names often differ only at the end.
func shortened(text string, letters int) string {
	if runes := []rune(text); len(runes) > letters {
		return string(runes[:letters/2]) + "…" + string(runes[len(runes)-letters/2+1:])
	}
	return text
}

func deviceLabel(d budget.Device) string { return d.Name + " · " + d.CeilingText() }

func countOf(used, all []string, noun string) string {
	if len(used) == len(all) {
		return size.Plural(len(all), noun) + "…"
	}
	return fmt.Sprintf("%d of %s…", len(used), size.Plural(len(all), noun))
}

func anglesLabel(a answer) string {
	switch chosen := a.report.Match.Angles; len(chosen) {
	case 0:
		return size.Plural(len(a.angles), "angle") + "…"
	case 1:
		return "Angle " + chosen[0] + "…"
	default:
		return size.Plural(len(chosen), "chosen angle") + "…"
	}
}

// change asks the present question with one thing changed.
func (p *picker) change(edit func(*question)) {
	q := p.view.asked
	q.match.Factions = slices.Clone(q.match.Factions)
	edit(&q)
	p.view.ask(q)
}

func (p *picker) pickFaction(place int, choice string) {
	p.change(func(q *question) {
		switch playing := q.match.Factions; {
		case place >= len(playing), slices.Contains(playing, choice):
		case choice == leaveOut:
			q.match.Factions = slices.Delete(playing, place, place+1)
			kit.Focus(p.factions[0])
		default:
			playing[place] = choice
		}
	})
}

func (p *picker) addFaction() {
	p.change(func(q *question) {
		waiting := without(p.view.shown.factions, q.match.Factions)
		q.match.Factions = append(q.match.Factions, waiting[:min(1, len(waiting))]...)
	})
}

func (p *picker) pickDevice(label string) {
	for _, d := range p.view.shown.devices {
		if deviceLabel(d) == label {
			p.change(func(q *question) { q.device = d.Name })
		}
	}
}

func (p *picker) pickShared() {
	a := p.view.shown
	checklist{
		title: "Shared art in the match", text: "This art belongs to no faction. Tick what one match loads.",
		names: a.shared, ticked: a.sharedInUse(), label: func(group string) string { return strings.TrimSuffix(group, "/common") },
	}.ask(p.view.host.Window(), func(ticked []string) {
		p.change(func(q *question) { q.match.Shared = ticked })
	})
}

func (p *picker) pickUnits() {
	a := p.view.shown
	checklist{
		title: "Units in the match", text: "Tick the animated units that one match fields. Packed sprites share sheets, so they always count.",
		names: a.units, ticked: a.unitsInUse(), label: func(unit string) string { return strings.ReplaceAll(unit, "/", " / ") },
	}.ask(p.view.host.Window(), func(ticked []string) {
		p.change(func(q *question) { q.benched = append(without(q.benched, a.units), without(a.units, ticked)...) })
	})
}

func (p *picker) pickAngles() {
	a := p.view.shown
	chosen := a.report.Match.Angles
	// An angle that was chosen for other factions stays on offer.
	all := slices.Concat(a.angles, without(chosen, a.angles))
	if len(chosen) == 0 {
		chosen = all
	}
	checklist{
		title: "Camera angles in the match", text: "Tick the angles that the camera starts with. A unit that lacks one uses its nearest.",
		names: all, ticked: chosen, label: func(angle string) string { return "Angle " + angle }, needsOne: true,
	}.ask(p.view.host.Window(), func(ticked []string) {
		if len(ticked) == len(all) {
			ticked = nil
		}
		p.change(func(q *question) { q.match.Angles = ticked })
	})
}
