package memory

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

const (
	leaveOut  = "Leave out"
	ownDevice = "Add a device in Settings…"
)

// fillPicker writes the question as a sentence of menus: these factions, with
// this shared art, on this device.
func (v *View) fillPicker() {
	a := v.shown
	q := question{match: a.report.Match, device: a.report.Device.Name}
	playing := q.match.Factions
	withFactions := func(factions []string) {
		q.match.Factions = factions
		v.ask(q)
	}
	waiting := slices.DeleteFunc(slices.Clone(a.factions), func(name string) bool { return slices.Contains(playing, name) })
	var row []fyne.CanvasObject
	for i, name := range playing {
		if i > 0 {
			row = append(row, kit.Body("v").In(look.Muted))
		}
		options := slices.Sorted(slices.Values(append([]string{name}, waiting...)))
		if len(playing) > 1 {
			options = append(options, leaveOut)
		}
		row = append(row, menu(options, name, func(choice string) {
			if choice == leaveOut {
				withFactions(slices.Delete(slices.Clone(playing), i, i+1))
			} else {
				withFactions(slices.Replace(slices.Clone(playing), i, i+1, choice))
			}
		}))
	}
	if len(waiting) > 0 {
		row = append(row, kit.Quiet("Faction", theme.ContentAddIcon(), func() { withFactions(append(slices.Clone(playing), waiting[0])) }))
	}
	if len(a.shared) > 0 {
		row = append(row, kit.Body("with").In(look.Muted), kit.Button(sharedLabel(a), nil, func() { v.pickShared(q) }))
	}
	var labels []string
	for _, d := range a.devices {
		labels = append(labels, deviceLabel(d))
	}
	row = append(row, kit.Body("on").In(look.Muted), menu(append(labels, ownDevice), deviceLabel(a.report.Device), func(choice string) {
		if choice == ownDevice {
			v.picked = ""
			v.host.Show(view.Settings, "")
			return
		}
		q.device = a.devices[slices.Index(labels, choice)].Name
		v.ask(q)
	}))
	// A build in the background must not pull a menu from under the pointer.
	if state := fmt.Sprint(q, a.factions, a.shared, a.devices, sharedLabel(a)); state != v.picked {
		v.picked = state
		kit.Fill(v.picker, row...)
	}
}

func menu(options []string, selected string, changed func(string)) *kit.Select {
	s := kit.NewSelect(options, nil)
	// A Select is as wide as its placeholder.
	s.PlaceHolder = slices.MaxFunc(options, func(a, b string) int { return len(a) - len(b) }) + "  "
	s.Selected = selected
	s.OnChanged = changed
	return s
}

func deviceLabel(d budget.Device) string { return fmt.Sprintf("%s · %s", d.Name, d.Ceiling) }

// sharedInUse returns the shared groups that the match has sheets from.
func sharedInUse(a answer) []string {
	return slices.DeleteFunc(slices.Clone(a.shared), func(group string) bool {
		return !slices.ContainsFunc(a.report.Sheets, func(s budget.SheetCost) bool { return s.Group == group })
	})
}

func sharedLabel(a answer) string {
	return fmt.Sprintf("%d of %s…", len(sharedInUse(a)), size.Plural(len(a.shared), "shared group"))
}

// pickShared asks which terrain, portraits and so on are on screen in a match.
func (v *View) pickShared(q question) {
	groups := v.shown.shared
	used := sharedInUse(v.shown)
	checks := make([]*kit.Check, len(groups))
	tiles := container.NewGridWithColumns(2)
	for i, group := range groups {
		checks[i] = kit.NewCheck(strings.TrimSuffix(group, "/common"), nil)
		checks[i].Checked = slices.Contains(used, group)
		tiles.Add(checks[i])
	}
	every := func(label string, on bool) fyne.CanvasObject {
		return kit.Quiet(label, nil, func() {
			for _, check := range checks {
				check.SetChecked(on)
			}
		})
	}
	body := kit.Column(look.Gap, kit.NewParagraph("This art belongs to no faction. Tick what one match loads.", look.Muted),
		kit.Row(look.Tight, every("All", true), every("None", false)),
		kit.Sized(0, min(340, tiles.MinSize().Height), container.NewScroll(tiles)))
	ask.Dialog(v.host.Window(), "Shared art in the match", body, ask.Cancel(), kit.Primary("Use these", nil, func() {
		q.match.Shared = []string{}
		for i, check := range checks {
			if check.Checked {
				q.match.Shared = append(q.match.Shared, groups[i])
			}
		}
		v.ask(q)
	}))
}
