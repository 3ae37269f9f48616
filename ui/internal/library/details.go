package library

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/reveal"
	"spritekiln/ui/internal/view"
)

// details is the pane that tells of the selected files, and acts on them.
type details struct {
	view           *View
	thumb          *kit.Thumb
	facts, actions *fyne.Container
	content        fyne.CanvasObject
}

func newDetails(v *View) *details {
	d := &details{view: v, thumb: kit.NewThumb(v.desk, 192), facts: kit.Column(6), actions: kit.Column(6)}
	picture := kit.NewPanel(look.Well, 7, kit.Pad(look.Gap, container.NewCenter(d.thumb)))
	d.content = kit.Sized(272, 0, kit.Card(picture, kit.Grow(container.NewVScroll(d.facts)), d.actions))
	return d
}

func (d *details) set(items []workspace.Item) {
	v := d.view
	remove := kit.Button("Remove", theme.DeleteIcon(), func() { v.remove(items) })
	switch len(items) {
	case 0:
		d.thumb.ShowIcon(theme.FileImageIcon())
		kit.Fill(d.facts, kit.NewParagraph("Click a file to see it here. Hold Shift to select several.", look.Muted).Centered())
		kit.Fill(d.actions, kit.Button(reveal.Label(), theme.FolderOpenIcon(), func() { v.desk.ShowOnDisk(v.desk.Workspace().Path(v.folder())) }))
	case 1:
		showItem(d.thumb, items[0])
		kit.Fill(d.facts, describe(items[0], v.desk.Workspace().State().Problems)...)
		kit.Fill(d.actions, append(d.links(items[0]), remove)...)
	default:
		d.thumb.ShowIcon(theme.ContentCopyIcon())
		kit.Fill(d.facts, kit.Strong(size.Plural(len(items), "file")+" selected"))
		kit.Fill(d.actions, remove)
	}
	d.content.Refresh()
}

func (d *details) links(item workspace.Item) []fyne.CanvasObject {
	desk, e := d.view.desk, item.Entry
	var links []fyne.CanvasObject
	open := func(label string, icon fyne.Resource, name view.Name) {
		links = append(links, kit.Button(label, icon, func() { desk.Show(name, item.Path) }))
	}
	switch e.Kind {
	case lock.Sprite:
		open("Show on its sheet", look.SheetsIcon, view.Sheets)
	case lock.Baked:
		open("Play", theme.MediaPlayIcon(), view.Sheets)
	}
	if e.Kind == lock.Sprite || e.Encoded() {
		open("Compare encodes", look.CompareIcon, view.Compare)
	}
	if e.Kind != "" {
		open("Is it live?", look.CloudIcon, view.Publish)
	}
	if item.Disk != "" {
		links = append(links, kit.Button(reveal.Label(), theme.FolderOpenIcon(), func() { desk.ShowOnDisk(item.Disk) }))
	}
	return links
}

func describe(item workspace.Item, problems problem.List) []fyne.CanvasObject {
	rows := []fyne.CanvasObject{kit.Column(0, kit.Strong(path.Base(item.Path)).Elastic(), kit.Caption(path.Dir(item.Path)).Elastic())}
	fact := func(label, value string) {
		rows = append(rows, kit.Row(look.Gap, kit.Body(label).In(look.Muted), kit.Grow(kit.Body(value).Aligned(fyne.TextAlignTrailing).Elastic())))
	}
	if i := slices.IndexFunc(problems, func(p problem.Problem) bool { return p.Path == item.Path }); i >= 0 {
		rows = append(rows, kit.NewParagraph(problems[i].Text+" "+kit.Fix(problems[i]), kit.SeverityTone(problems[i].Severity)))
	} else if item.Disk == "" {
		rows = append(rows, kit.NewParagraph("It is in the release, but not on this computer. It stays published until you remove it.", look.Muted))
	}
	e := item.Entry
	if e.Size.W > 0 {
		fact("Size", fmt.Sprintf("%d × %d px", e.Size.W, e.Size.H))
	}
	if e.Sheet != "" {
		fact("Sheet", path.Base(e.Sheet))
	}
	if e.Animation != nil {
		fact("Frames", size.Count(e.Animation.Frames))
	}
	if e.Encoded() {
		fact("Memory", e.Decoded().String())
	}
	if e.Winner != "" && e.Encoded() || e.Kind == lock.Media {
		fact("Download", e.Best().Bytes.String()+" as "+strings.ToUpper(e.Format))
	}
	return rows
}
