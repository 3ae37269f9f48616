package settings

import (
	"slices"

	"fyne.io/fyne/v2"

	"spritekiln/budget/size"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

func (v *View) gpuTextures() fyne.CanvasObject {
	const trade = "They stay compressed in memory, at a quarter of the size or less, but downloads grow two to four times. " +
		"The game must draw with WebGL. Compare shows how they look before you switch them on."
	return kit.Card(kit.Heading("GPU textures"), kit.NewParagraph(trade, look.Muted),
		v.gpuFormat(size.ASTC, "For phones and tablets"),
		v.gpuFormat(size.BC7, "For computers"))
}

// gpuFormat is a switch for one name in the list of formats.
func (v *View) gpuFormat(f size.GPUFormat, hint string) fyne.CanvasObject {
	label := "Publish " + f.Name()
	check := kit.NewCheck("", nil)
	v.formats[f] = check
	check.OnChanged = func(on bool) {
		// The other box may be ahead of the settings that were last read.
		names := []string{}
		for _, other := range size.GPUFormats {
			if v.formats[other].Checked {
				names = append(names, string(other))
			}
		}
		v.set(label, "gpu.formats", names, onOrOff(on))
	}
	v.fills = append(v.fills, func(s values) { check.Checked = slices.Contains(s.GPU.Formats, f) })
	return row(label, hint, check)
}

// newFormatMenu is a choice of the format that a device draws, if any.
func newFormatMenu(current size.GPUFormat) *kit.Select {
	labels := []string{"No GPU format"}
	for _, f := range size.GPUFormats {
		labels = append(labels, "Draws "+f.Name())
	}
	menu := kit.NewSelect(labels, nil)
	menu.Selected = labels[1+slices.Index(size.GPUFormats, current)]
	return menu
}

// formatIn returns what a menu has chosen as a setting's value. It is nil for none.
func formatIn(menu *kit.Select) any {
	if menu.SelectedIndex() == 0 {
		return nil
	}
	return string(size.GPUFormats[menu.SelectedIndex()-1])
}

func (v *View) deviceFormat(d project.Device) fyne.CanvasObject {
	menu := newFormatMenu(d.GPU)
	menu.OnChanged = func(label string) { v.save(d.Name+": "+label+".", setDevice(d.Name, "gpu", formatIn(menu))) }
	return kit.Sized(144, 0, kit.Outlined(menu))
}
