package library

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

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
	view  *View
	items []workspace.Item
	thumb *kit.Thumb
	// The buttons are made once, since drawing their icons is slow.
	sheet, play, compare, live, disk, remove *widget.Button

	facts, actions, column *fyne.Container
	scroll                 *container.Scroll
	content                fyne.CanvasObject
}

func newDetails(v *View) *details {
	d := &details{view: v, thumb: kit.NewThumb(v.desk, 192), facts: kit.Column(6)}
	link := func(label string, icon fyne.Resource, name view.Name) *widget.Button {
		return kit.Button(label, icon, func() { v.desk.Show(name, d.items[0].Path) })
	}
	d.sheet, d.play = link("Show on its sheet", look.SheetsIcon, view.Sheets), link("Play", theme.MediaPlayIcon(), view.Sheets)
	d.compare, d.live = link("Compare encodes", look.CompareIcon, view.Compare), link("Is it live?", look.CloudIcon, view.Publish)
	d.disk = kit.Button(reveal.Label(), theme.FolderOpenIcon(), d.showOnDisk)
	d.remove = kit.Button("Remove", theme.DeleteIcon(), func() { v.remove(d.items) })
	d.actions, d.scroll = kit.Column(6, d.sheet, d.play, d.compare, d.live, d.disk, d.remove), container.NewVScroll(d.facts)
	picture := kit.NewPanel(look.Well, 7, kit.Pad(look.Gap, container.NewCenter(d.thumb)))
	d.column = kit.Column(look.Gap+look.Tight, picture, kit.Grow(d.scroll), d.actions)
	d.content = kit.Sized(272, 0, kit.Card(kit.Grow(d.column)))
	return d
}

func (d *details) set(items []workspace.Item) {
	var only workspace.Item
	switch d.items = items; len(items) {
	case 0:
		d.thumb.ShowIcon(theme.FileImageIcon())
		kit.Fill(d.facts, kit.NewParagraph("Click a file to see it here. Hold Shift to select several.", look.Muted).Centered())
	case 1:
		only = items[0]
		showItem(d.thumb, only)
		kit.Fill(d.facts, describe(only, d.view.desk.Workspace().State().Problems)...)
	default:
		d.thumb.ShowIcon(theme.ContentCopyIcon())
		kit.Fill(d.facts, kit.Strong(size.Plural(len(items), "file")+" selected"))
	}
	e := only.Entry
	kit.ShowIf(e.Kind == lock.Sprite, d.sheet)
	kit.ShowIf(e.Kind == lock.Baked, d.play)
	kit.ShowIf(e.Kind == lock.Sprite || e.Encoded(), d.compare)
	kit.ShowIf(e.Kind != "", d.live)
	kit.ShowIf(len(items) == 0 || only.Disk != "", d.disk)
	kit.ShowIf(len(items) > 0, d.remove)
	kit.Arrange(d.column)
	kit.Arrange(d.actions)
	d.scroll.Refresh()
}

func (d *details) showOnDisk() {
	desk := d.view.desk
	if len(d.items) > 0 {
		desk.ShowOnDisk(d.items[0].Disk)
	} else {
		desk.ShowOnDisk(desk.Workspace().Path(d.view.folder()))
	}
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
