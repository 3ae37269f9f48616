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
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/reveal"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

// details is the pane that tells of the selected files, and acts on them.
type details struct {
	view  *View
	items []workspace.Item
	thumb *kit.Thumb
	// playable is what the Sheets view knows the file's animation by, or is empty.
	playable string
	// The buttons are made once, since drawing their icons is slow.
	edit, sheet, play, frames, compare, fetch, paste, disk *kit.PushButton

	facts, links, actions, column *fyne.Container
	scroll                        *container.Scroll
	content                       fyne.CanvasObject
}

func newDetails(v *View) *details {
	d := &details{view: v, thumb: kit.NewThumb(v.host, 128), facts: kit.Column(6)}
	link := func(label string, icon fyne.Resource, name view.Name) *kit.PushButton {
		return kit.Button(label, icon, func() { v.host.Show(name, d.items[0].Path) })
	}
	d.sheet = link("Its sheet", look.SheetsIcon, view.Sheets)
	d.play = kit.Button("Play", theme.MediaPlayIcon(), func() { v.host.Show(view.Sheets, d.playable) })
	d.frames = kit.Button("Frames…", theme.GridIcon(), func() { v.AskGrid(d.items[0].Path) })
	d.compare = link("Compare", look.CompareIcon, view.Compare)
	d.paste = kit.Primary("Paste here", theme.ContentPasteIcon(), v.Paste)
	d.fetch = kit.Button("Versions…", theme.HistoryIcon(), func() { v.askVersion(d.items) })
	d.disk = kit.Button(reveal.Label(), theme.FolderOpenIcon(), func() { v.host.ShowOnDisk(v.host.Workspace().Path(v.folder())) })
	d.edit = kit.Primary("Edit…", theme.DocumentCreateIcon(), v.Open)
	more := kit.Button("More", theme.MoreHorizontalIcon(), nil)
	more.OnTapped = func() { v.showMenu(fyne.CurrentApp().Driver().AbsolutePositionForObject(more)) }
	d.links = container.NewGridWithColumns(2, d.edit, kit.Button("Rename…", nil, v.Rename), d.sheet, d.play, d.frames, d.compare, d.fetch,
		kit.Button("Remove", theme.DeleteIcon(), v.RemoveSelected), more)
	d.actions = kit.Column(6, d.links, d.paste, d.disk)
	d.scroll = container.NewVScroll(d.facts)
	picture := kit.OnDoubleClick(kit.NewPanel(look.Well, 7, kit.Pad(look.Gap, container.NewCenter(d.thumb))), v.Open)
	d.column = kit.Column(look.Gap+look.Tight, picture, kit.Grow(d.scroll), d.actions)
	d.content = kit.Sized(272, 0, kit.Card(kit.Grow(d.column)))
	return d
}

func (d *details) set(items []workspace.Item) {
	var only workspace.Item
	var art preview.Art
	d.items = items
	switch len(items) {
	case 0:
		d.thumb.ShowIcon(theme.FileImageIcon())
		kit.Fill(d.facts, kit.NewParagraph("Click a file to see it here, or double-click to edit it. Hold Shift to select several, and drag them to move them.", look.Muted).Centered())
	case 1:
		only = items[0]
		showItem(d.thumb, only)
		s := d.view.host.Workspace().State()
		if s.Result != nil {
			art = preview.ArtAt(s.Result.Catalog, only.Path)
		}
		kit.Fill(d.facts, d.describe(only, art, s)...)
	default:
		d.thumb.ShowIcon(theme.ContentCopyIcon())
		kit.Fill(d.facts, kit.Strong(size.Plural(len(items), "file")+" selected"))
	}
	kit.ShowIf(art.Kind == asset.KindSprite, d.sheet)
	d.playable = playable(art)
	kit.ShowIf(d.playable != "", d.play)
	kit.ShowIf(only.Disk != "" && project.IsImage(only.Path) && takesGrid(art), d.frames)
	kit.ShowIf(art.HasPixels(), d.compare)
	kit.ShowIf(len(items) == 0 && !d.view.cut.empty() && d.view.group != "", d.paste)
	kit.ShowIf(len(items) == 0, d.disk)
	kit.ShowIf(len(items) > 0, d.links)
	kit.Arrange(d.column)
	kit.Arrange(d.actions)
	kit.Arrange(d.links)
	d.scroll.Refresh()
}

func playable(art preview.Art) string {
	switch {
	case art.Kind == asset.KindBaked:
		return art.Path
	case len(art.Assets) > 1:
		return art.Asset.Animation()
	}
	return ""
}

// takesGrid reports whether a picture has no frames but those that a grid may give it.
func takesGrid(art preview.Art) bool {
	return art.Kind != asset.KindMedia && art.Kind != asset.KindStill && art.Asset.Millis == nil
}

func (d *details) describe(item workspace.Item, art preview.Art, s workspace.State) []fyne.CanvasObject {
	rows := []fyne.CanvasObject{kit.Column(0, kit.Strong(path.Base(item.Path)).Elastic(), kit.Caption(path.Dir(item.Path)).Elastic())}
	fact := func(label, value string) {
		rows = append(rows, kit.Row(look.Gap, kit.Body(label).In(look.Muted), kit.Grow(kit.Body(value).Aligned(fyne.TextAlignTrailing).Elastic())))
	}
	download := func(v asset.Variant) { fact("Download", v.Bytes.String()+" as "+strings.ToUpper(v.Format)) }
	switch i := slices.IndexFunc(s.Problems, func(p problem.Problem) bool { return p.Path == item.Path }); {
	case item.Disk == "" && (i < 0 || s.Problems[i].Severity == problem.Note):
		rows = append(rows, kit.NewParagraph("It is in the release, but not on this computer. It stays published until you remove it.", look.Muted))
	case i >= 0:
		p := s.Problems[i]
		rows = append(rows, kit.NewParagraph(p.Text+" "+p.Fix, kit.SeverityTone(p.Severity)), view.ActionButton(d.view.host, p))
	case s.Outlook != nil && slices.Contains(s.Outlook.Behind, item.Path):
		rows = append(rows, kit.NewParagraph("Another version is live. Fetch that before you edit this one.", look.Warn))
	case s.Outlook != nil && slices.Contains(s.Outlook.Behind, project.SidecarPath(item.Path)):
		rows = append(rows, kit.NewParagraph("Other settings are live for it, such as a pivot. Fetch those before you change them.", look.Warn))
	}
	first := art.Asset
	tier := art.Picture.Full()
	if first.Baked != nil && art.Derived {
		fact("Frame", viewer.Dimensions(first.Baked.Frame.W, first.Baked.Frame.H)+" px")
	} else if first.Scale > 0 {
		fact("Size", viewer.Dimensions(first.Drawn.W, first.Drawn.H)+" px")
		fact("Published at", viewer.Dimensions(art.Size().W, art.Size().H)+" px")
	} else if art.HasPixels() {
		fact("Size", fmt.Sprintf("%d × %d px", art.Size().W, art.Size().H))
	}
	switch clips := preview.Clips(art.Source); {
	case first.Frame > 0:
		fact(first.Baked.Animation, fmt.Sprintf("frame %d of %d", first.Frame, first.Baked.Frames))
	case len(clips) == 1:
		fact("Frames", size.Count(clips[0].Frames))
	default:
		for _, clip := range clips {
			fact(clip.Name, size.Plural(clip.Frames, "frame"))
		}
	}
	switch {
	case first.Media != nil:
		download(*first.Media)
	case !art.HasPixels():
	case first.Sprite != nil:
		fact("Sheet", path.Base(art.Key))
	case len(art.Assets) > 1:
		var memory size.DecodedBytes
		for _, key := range art.PictureKeys(item.Path) {
			memory += s.Result.Catalog[art.Group].Pictures[key].Full().Memory()
		}
		fact("Memory", memory.String())
	default:
		fact("Memory", tier.Memory().String())
		if tier.Winner != nil {
			download(*tier.Winner)
		}
	}
	return rows
}
