package settings

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/gpu"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

func (v *View) gpuTextures() fyne.CanvasObject {
	const trade = "They stay compressed in memory, at a quarter of the size or less, but downloads grow two to four times. " +
		"The game must draw with WebGL. Compare shows how they look before you switch them on."
	return kit.Card(kit.Heading("GPU textures"), kit.NewParagraph(trade, look.Muted),
		v.gpuFormat(size.ASTC, "For phones and tablets"),
		v.gpuFormat(size.BC7, "For computers"),
		v.astcenc)
}

// lookForAstcenc runs each time that the page opens, so that an installation is noticed.
func (v *View) lookForAstcenc() {
	view.Run(v.host, &v.looking, func(context.Context) (problem.List, error) {
		return problem.From(gpu.Available(size.ASTC)), nil
	}, func(missing problem.List, _ error) {
		if len(missing) > 0 {
			v.astcenc.Set(missing[0].Text+" "+missing[0].Fix, look.Warn)
		} else {
			v.astcenc.Set("ASTC is encoded by astcenc, which was found on this computer.", look.Muted)
		}
		v.content.Refresh()
	})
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
