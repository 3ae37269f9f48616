package ui

import (
	"runtime"
	"strings"

	"fyne.io/fyne/v2"

	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// keyGroup is a part of the list of shortcuts. Each row is some keys and what they do.
type keyGroup struct {
	title string
	rows  [][2]string
}

// plainKeys are those that no menu shows.
var plainKeys = []keyGroup{
	{"Everywhere", [][2]string{
		{"Tab, Shift+Tab", "Go to the next control, or the one before"},
		{"Space, Enter", "Press it"},
		{"Arrows, Home, End", "Choose in a list, a grid or a switch"},
		{"Page Up, Page Down", "Scroll"},
		{"Alt", "Open the menus"},
	}},
	{"In a dialog", [][2]string{
		{"Enter", "Confirm. For a red button, go to it first."},
		{"Escape", "Cancel"},
	}},
	{"In the Library", [][2]string{
		{"Shift+Arrows", "Select several"},
		{"Enter", "Open the zone, or edit the files"},
		{"F2", "Rename what is selected"},
		{"Delete", "Remove it"},
		{"Menu, Shift+F10", "Show all that can be done with it"},
		{"Escape", "Go back to all zones"},
	}},
	{"On a picture, after Tab", [][2]string{
		{"Arrows", "Pan"},
		{"+, -", "Zoom in and out"},
		{"0, 1", "Fit, or show the actual size"},
	}},
	{"In Sheets and Compare", [][2]string{
		{"Up, Down", "Go through the list"},
		{"Space", "Play or pause, or flip to the original"},
		{"Left, Right", "Step through the frames"},
		{"Enter", "Edit what is selected"},
	}},
	{"In the Budget's tables", [][2]string{
		{"Left, Right", "Close or open a unit, or choose a device"},
		{"Space, Enter", "Show a unit's art, or edit it"},
	}},
	{"In the editor", [][2]string{
		{"Arrows", "Move the pivot, guide, point or box by a pixel, or by ten with Shift"},
		{"Enter", "Go to the next guide, point or box"},
		{"F2, Delete", "Rename or delete a point or a box"},
		{"Space, O", "Play or pause, and turn the onion skin on or off"},
		{"Comma, Full stop", "Step through the frames"},
		{"Page Up, Page Down", "Go through the list"},
		{"Escape", "Give up a drag, or go back"},
	}},
}

// menuKeys reads the rest from the menus, so that the list cannot fall behind them.
func menuKeys(bar *fyne.MainMenu) (groups []keyGroup) {
	for _, menu := range bar.Items {
		group := keyGroup{title: "The " + menu.Label + " menu"}
		for _, item := range menu.Items {
			if s, ok := item.Shortcut.(fyne.KeyboardShortcut); ok {
				group.rows = append(group.rows, [2]string{spellShortcut(s), strings.TrimSuffix(item.Label, "…")})
			}
		}
		if len(group.rows) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

func spellShortcut(s fyne.KeyboardShortcut) string {
	modifiers := []fyne.KeyModifier{fyne.KeyModifierControl, fyne.KeyModifierAlt, fyne.KeyModifierShift, fyne.KeyModifierSuper}
	names := []string{"Ctrl+", "Alt+", "Shift+", "Super+"}
	if runtime.GOOS == "darwin" {
		names = []string{"Control+", "Option+", "Shift+", "Command+"}
	}
	var parts []string
	for i, modifier := range modifiers {
		if s.Mod()&modifier != 0 {
			parts = append(parts, names[i])
		}
	}
	return strings.Join(parts, "") + string(s.Key())
}

func (w *window) showShortcuts() {
	body := kit.Column(look.Wide)
	for _, group := range append(plainKeys, menuKeys(w.menus.bar)...) {
		rows := kit.Column(2, kit.Caption(group.title))
		for _, row := range group.rows {
			rows.Add(kit.Row(look.Gap, kit.Sized(170, 0, kit.Strong(row[0]).Elastic()), kit.Grow(kit.NewParagraph(row[1], look.Ink))))
		}
		body.Add(rows)
	}
	ask.Dialog(w, "Keyboard shortcuts", body, kit.Primary("OK", nil, nil))
}
