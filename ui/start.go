package ui

import (
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

func logo(side float32) fyne.CanvasObject {
	picture := canvas.NewImageFromResource(appIcon)
	picture.FillMode = canvas.ImageFillContain
	return container.NewCenter(kit.Sized(side, side, picture))
}

func (w *window) startPage() fyne.CanvasObject {
	centred := func(t *kit.Text) *kit.Text { return t.Aligned(fyne.TextAlignCenter) }
	zone := container.NewStack(kit.NewPanel(look.Surface, look.Radius, kit.Pad(look.Margin+look.Gap, kit.Column(look.Gap,
		kit.Icon(look.DropIcon, look.Accent, 32),
		centred(kit.Heading("Drop a folder of art here")),
		centred(kit.Body("Any folder is a project. Your files are never changed.").In(look.Muted)),
		kit.Inset(0, look.Gap, container.NewCenter(kit.Primary("Open a folder…", theme.FolderOpenIcon(), w.askOpen)))))), kit.NewDashes(look.Edge))
	page := kit.Column(look.Wide,
		kit.Column(look.Tight, logo(84), centred(kit.Title(appName)),
			centred(kit.Body("Drop art on a zone, press Publish. It is packed, compressed and uploaded.").In(look.Muted))),
		zone,
		kit.Row(look.Wide,
			kit.Grow(choice(theme.ContentAddIcon(), "New project", "Start with empty zones", w.askNew)),
			kit.Grow(choice(theme.MediaPlayIcon(), "Try the sample", "A small game, ready to publish", w.openSample))))
	if recent := w.app.Preferences().StringList(prefRecent); len(recent) > 0 {
		rows := kit.Column(0, kit.Inset(look.Gap, look.Tight, kit.Caption("Recent projects")))
		for _, dir := range recent {
			row := kit.Row(look.Wide, kit.Grow(kit.Strong(filepath.Base(dir)).Elastic()),
				kit.Grow(kit.Caption(filepath.Dir(dir)).Aligned(fyne.TextAlignTrailing).Elastic()))
			rows.Add(kit.NewPressable(kit.Inset(look.Gap, 6, row), func() { w.open(dir, nil) }))
		}
		page.Add(rows)
	}
	return kit.Scroll(container.NewCenter(kit.Sized(560, 0, page)))
}

func choice(icon fyne.Resource, title, line string, tapped func()) fyne.CanvasObject {
	words := kit.Column(0, kit.Strong(title), kit.Caption(line))
	press := kit.NewPressable(kit.Pad(look.Wide, kit.Row(look.Gap+look.Tight, kit.Icon(icon, look.Accent, 24), words)), tapped)
	press.Radius = look.Radius
	card := kit.NewPanel(look.Surface, look.Radius, press)
	card.Stroke = look.Line
	return card
}

func (w *window) askOpen() {
	w.chooseFolder("Open a folder of art", func(dir string) { w.open(dir, nil) })
}

func (w *window) openSample() { w.open(filepath.Join(w.projects, "Sample"), workspace.CreateSample) }

func (w *window) askNew() {
	parent := kit.Body(w.projects).Elastic()
	name := kit.NewEntry("", "")
	fault := kit.Caption("").In(look.Bad).Elastic()
	create := kit.Primary("Create", nil, func() { w.open(filepath.Join(parent.Text, name.Typed()), workspace.Create) })
	name.OnChanged = func(string) {
		err := project.CheckName(name.Typed())
		kit.EnableIf(err == nil, create)
		fault.SetText("")
		if err != nil {
			fault.SetText(err.Error())
		}
	}
	name.SetText("My game")
	change := kit.Button("Change…", nil, func() { w.chooseFolder("Keep the project in", parent.SetText) })
	body := kit.Column(look.Gap, kit.Field("Name", name), fault, kit.Field("Keep it in", kit.Row(look.Gap, kit.Grow(parent), change)))
	ask.Dialog(w, "New project", body, ask.Cancel(), create)
}
