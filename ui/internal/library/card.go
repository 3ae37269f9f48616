package library

import (
	"path"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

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

var ticks = map[bool]fyne.Resource{
	true:  theme.NewColoredResource(theme.CheckButtonCheckedIcon(), look.Accent),
	false: theme.NewColoredResource(theme.CheckButtonIcon(), look.Muted),
}

// card shows one zone, and is reused for another when it scrolls out of sight. So it holds
// no stop for Tab: the keys reach its Add and its Pack through its menu.
type card struct {
	zone                  *workspace.Zone
	object                fyne.CanvasObject
	name, line            *kit.Text
	badge                 *kit.Badge
	pack                  *kit.Cell
	tick                  *widget.Icon
	thumbs                [cardThumbs]*kit.Thumb
	outline               *kit.Dashes
	cell                  *kit.Cell
	marks                 *marks
	header, footer, empty *fyne.Container
}

func newCard(v *View) *card {
	c := &card{name: kit.Strong("").Elastic(), line: kit.Caption("").Elastic(), badge: kit.NewBadge("", look.Bad), outline: kit.NewDashes(look.Edge)}
	add := kit.NewCell(kit.Inset(look.Gap, look.Gap, kit.Row(look.Tight, kit.Icon(theme.ContentAddIcon(), look.Ink, 18), kit.Strong("Add"))), nil)
	add.OnTapped = func() { v.offerAdd(add, c.zone.Folder) }
	strip := kit.Row(6)
	for i := range c.thumbs {
		c.thumbs[i] = kit.NewThumb(v.host, 48)
		strip.Add(c.thumbs[i])
	}
	c.empty = kit.Row(look.Gap, kit.Spring(), kit.Icon(look.DropIcon, look.Muted, 20), kit.Body("Drop art here").In(look.Muted), kit.Spring())
	c.tick = widget.NewIcon(nil)
	c.pack = kit.NewCell(kit.Inset(look.Gap, 0, kit.Row(6, kit.Sized(18, 18, c.tick), kit.Body("Pack"))), func() { v.setPacking(c.zone, !c.zone.Packed) })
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
	c.pack.Hidden = !z.CanPack()
	c.tick.SetResource(ticks[z.Packed])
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
	press := kit.NewCell(container.NewCenter(words), tapped)
	press.Radius = look.Radius
	return container.NewStack(press, kit.NewDashes(look.Line))
}
