package library

import (
	"path"
	"slices"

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
)

const cardThumbs = 4

// card shows one zone, and is reused for another when it scrolls out of sight.
type card struct {
	zone                  *workspace.Zone
	object                fyne.CanvasObject
	name, line            *kit.Text
	badge                 *kit.Badge
	pack                  *kit.Check
	thumbs                [cardThumbs]*kit.Thumb
	outline               *kit.Dashes
	cell                  *kit.Cell
	marks                 *marks
	header, footer, empty *fyne.Container
}

func newCard(v *View) *card {
	c := &card{name: kit.Strong("").Elastic(), line: kit.Caption("").Elastic(), badge: kit.NewBadge("", look.Bad), outline: kit.NewDashes(look.Edge)}
	add := kit.Quiet("Add", theme.ContentAddIcon(), nil)
	add.OnTapped = func() { v.offerAdd(add, c.zone.Folder) }
	strip := kit.Row(6)
	for i := range c.thumbs {
		c.thumbs[i] = kit.NewThumb(v.host, 48)
		strip.Add(c.thumbs[i])
	}
	c.empty = kit.Row(look.Gap, kit.Spring(), kit.Icon(look.DropIcon, look.Muted, 20), kit.Body("Drop art here").In(look.Muted), kit.Spring())
	c.pack = kit.NewCheck("Pack", func(packed bool) { v.setPacking(c.zone, packed) })
	c.header = kit.Row(0, kit.Grow(kit.Inset(look.Gap, 0, c.name)), c.badge, add)
	c.footer = kit.Row(0, kit.Grow(kit.Inset(look.Gap, 0, c.line)), kit.Sized(0, 26, c.pack))
	body := kit.Column(2,
		c.header,
		kit.Grow(kit.Inset(look.Gap, 0, container.NewStack(strip, c.empty))),
		kit.Sized(0, 26, c.footer))
	c.cell = kit.NewCell(newGrip(v, kit.Pad(6, body), func() { v.zones.tapped(c.zone) }, func() { v.zones.held(c.zone) }), nil)
	c.cell.Radius = look.Radius
	c.marks = newMarks(look.Radius)
	c.object = container.NewStack(kit.NewPanel(look.Surface, look.Radius, c.cell), c.outline, c.marks)
	return c
}

func (c *card) set(z *workspace.Zone, faults problem.List, fresh bool) {
	if fresh {
		c.outline.SetTone(look.Accent)
	} else {
		c.outline.SetTone(look.Edge)
	}
	if z == c.zone {
		return
	}
	c.zone = z
	c.name.SetText(z.Name)
	c.line.SetText(summary(z))
	kit.ShowIf(len(z.Items) == 0, c.empty)
	kit.ShowIf(len(faults) > 0, c.badge)
	if len(faults) > 0 {
		c.badge.Set(size.Count(len(faults))+" !", kit.SeverityTone(faults[0].Severity))
	}
	c.showPacking()
	c.header.Refresh()
	c.footer.Refresh()
	shown := slices.DeleteFunc(slices.Clone(z.Items), func(item workspace.Item) bool { return path.Base(item.Path) == project.UnitFile })
	for i, thumb := range c.thumbs {
		if i < len(shown) {
			// Neighbours are often frames of one animation, so the picks are spread out.
			showItem(thumb, shown[i*max(len(shown), cardThumbs)/cardThumbs])
		} else {
			thumb.ShowIcon(nil)
		}
	}
}

func (c *card) showPacking() {
	// SetChecked would take this for the artist's choice.
	c.pack.Checked = c.zone.Packed
	c.pack.Hidden = !c.zone.CanPack()
	c.pack.Refresh()
}

func showItem(thumb *kit.Thumb, item workspace.Item) {
	switch {
	case item.Disk == "":
		thumb.ShowIcon(look.CloudIcon)
	case project.IsImage(item.Path) && item.Source.First().Kind != asset.KindMedia:
		thumb.Load(preview.SubjectOf(item.Disk, item.Source))
	case item.Source.First().Kind == asset.KindUnit:
		thumb.ShowIcon(theme.FileTextIcon())
	default:
		thumb.ShowIcon(theme.FileIcon())
	}
}

// spareTile ends a category's zones, and makes another.
func spareTile(c workspace.Category, tapped func()) fyne.CanvasObject {
	words := kit.Column(look.Tight, kit.Icon(theme.ContentAddIcon(), look.Muted, 22),
		kit.Body("New "+groupNoun(c)).In(look.Muted).Aligned(fyne.TextAlignCenter))
	if len(c.Zones) == 0 {
		words.Add(kit.Caption("or drop art here").Aligned(fyne.TextAlignCenter))
	}
	press := kit.NewPressable(container.NewCenter(words), tapped)
	press.Radius = look.Radius
	return container.NewStack(press, kit.NewDashes(look.Line))
}
