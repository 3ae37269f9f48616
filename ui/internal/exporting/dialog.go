package exporting

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/export"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

const ownTemplate = "Another engine, by a template of your own"

type form struct {
	*Exporter
	engine           *kit.Select
	template, folder *kit.Entry
	templateRow      fyne.CanvasObject
	onSave           *kit.Check
	export           *kit.PushButton
}

// Ask shows the dialog, filled in as it was last time.
func (e *Exporter) Ask() {
	f := &form{
		Exporter: e, engine: kit.NewSelect(nil, nil),
		template: kit.NewEntry("", "atlas.lua.tmpl"), folder: kit.NewEntry(e.out, "A folder in your game"),
		onSave: kit.NewCheck("Export again after every save", nil),
	}
	for _, format := range export.Formats {
		f.engine.Options = append(f.engine.Options, format.For+"  ("+format.Name+")")
	}
	f.engine.Options = append(f.engine.Options, ownTemplate)
	f.engine.SetSelectedIndex(max(0, slices.Index(export.FormatNames(), e.format)))
	if export.IsTemplate(e.format) {
		f.engine.SetSelected(ownTemplate)
		f.template.SetText(e.format)
	}
	f.onSave.SetChecked(e.onSave)
	f.templateRow = pathField("Template", f.template, func() {
		e.host.PickFiles("Choose a template", func(paths []string) { f.template.SetText(paths[0]) })
	})
	f.export = kit.Primary("Export", nil, func() {
		e.remember(f.chosen())
		e.Again()
	})
	body := kit.Column(look.Wide,
		kit.NewParagraph("This writes the sheets and animations into your game, under names that stay the same. "+
			"It changes only the files that it wrote.", look.Muted),
		kit.Field("For", kit.Outlined(f.engine)), f.templateRow,
		pathField("Into", f.folder, func() { e.host.PickFolder("Choose the folder to export into", f.folder.SetText) }),
		f.onSave)
	f.update()
	f.engine.OnChanged = func(string) {
		f.update()
		ask.Refit(e.host.Window())
	}
	f.template.OnChanged = func(string) { f.update() }
	f.folder.OnChanged = f.template.OnChanged
	// Turning it off must not take one more export.
	f.onSave.OnChanged = func(on bool) {
		if !on && e.onSave {
			e.remember(choice{e.format, e.out, false})
		}
	}
	ask.Dialog(e.host.Window(), "Export to a game", body, ask.Cancel(), f.export)
}

func pathField(label string, entry *kit.Entry, choose func()) fyne.CanvasObject {
	return kit.Field(label, kit.Row(look.Gap, kit.Grow(entry), kit.Button("Choose…", nil, choose)))
}

func (f *form) update() {
	own := f.engine.Selected == ownTemplate
	kit.ShowIf(own, f.templateRow)
	kit.EnableIf(f.folder.Typed() != "" && (!own || export.IsTemplate(f.template.Typed())), f.export)
}

func (f *form) chosen() choice {
	c := choice{out: f.absolute(f.folder.Typed()), onSave: f.onSave.Checked}
	if f.engine.Selected == ownTemplate {
		c.format = f.absolute(f.template.Typed())
	} else {
		c.format = export.Formats[f.engine.SelectedIndex()].Name
	}
	return c
}

// absolute reads a typed path from the project's folder.
func (f *form) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(f.host.Workspace().Dir(), path)
}
