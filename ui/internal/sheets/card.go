package sheets

import (
	"context"
	"fmt"
	"image"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

// card shows the chosen sprite as the game cuts it, beside its source.
type card struct {
	view    *View
	sprite  preview.Sprite
	loading view.Task

	camera            *viewer.SharedCamera
	published, source *viewer.Viewer
	name              *kit.Text
	rect, trim, twins *kit.Text
	verdict           *kit.Paragraph
	play              *kit.PushButton
	hint, details     fyne.CanvasObject
	content           fyne.CanvasObject
}

func newCard(v *View) *card {
	c := &card{
		view: v, camera: viewer.NewSharedCamera(v.host, &v.backdrop), name: kit.Strong("").Elastic(), verdict: kit.NewParagraph("", look.Muted),
		rect: kit.Caption("").In(look.Ink).Elastic(), trim: kit.Caption("").In(look.Ink).Elastic(), twins: kit.Caption("").Elastic(),
	}
	c.published = c.camera.NewViewer()
	c.source = c.camera.NewViewer()
	c.published.OnOpened = v.edit
	c.source.OnOpened = v.edit
	c.play = kit.Quiet("Play", theme.MediaPlayIcon(), func() { v.play(c.sprite.Key) })
	file := kit.Quiet("", theme.FolderOpenIcon(), func() { v.host.Show(view.Library, c.sprite.Path) })
	well := func(label string, s *viewer.Viewer) fyne.CanvasObject {
		return kit.Grow(kit.Column(2, kit.Caption(label), kit.Sized(0, 124, s)))
	}
	fact := func(label string, value *kit.Text) fyne.CanvasObject {
		return kit.Row(0, kit.Sized(64, 0, kit.Caption(label)), kit.Grow(value))
	}
	c.details = kit.Column(look.Tight+2, kit.Row(0, kit.Grow(c.name), c.play, file),
		kit.Row(look.Tight+2, well("Published", c.published), well("Source", c.source)),
		kit.Column(1, fact("Rectangle", c.rect), fact("Trim", c.trim), c.twins), c.verdict)
	c.hint = kit.NewParagraph("Click a sprite, or search for one, to see it as the game cuts it out, beside its source.", look.Muted)
	c.details.Hide()
	c.content = viewer.Frame(kit.Pad(look.Gap+2, container.NewStack(c.hint, c.details)))
	return c
}

func (c *card) show(sheet preview.Sheet, sprite preview.Sprite) {
	if sprite.Key != c.sprite.Key {
		c.camera.ZoomToFit()
	}
	c.sprite = sprite
	name, _ := nameAndPlace(sprite.Name)
	c.name.SetText(name)
	c.rect.SetText(fmt.Sprintf("%s at %d, %d", viewer.Dimensions(sprite.From.Dx(), sprite.From.Dy()), sprite.From.Min.X, sprite.From.Min.Y))
	c.trim.SetText(trimText(sprite.Cut))
	twins := len(sheet.At(sprite.From.Min)) - 1
	c.twins.SetText("Shares its crop with " + size.Plural(twins, "identical sprite"))
	kit.ShowIf(twins > 0, c.twins)
	kit.ShowIf(c.view.catalog.animated[sprite.Key] != "", c.play)
	c.reveal(true)

	result, scores, pictures := c.view.catalog.result, c.view.catalog.scores, c.view.pictures
	var score float64
	view.Run(c.view.host, &c.loading, func(ctx context.Context) (preview.Crop, error) {
		if sheet.Best().Damage != nil {
			score = scores().Of(sheet, sprite)
		}
		return pictures.Crop(ctx, result, sprite, result.Sources)
	}, func(crop preview.Crop, err error) {
		c.fill(c.published, crop.Published)
		c.fill(c.source, crop.Source)
		if fault, faulty := c.view.check.faults[sprite.Key]; faulty {
			c.verdict.Set(strings.TrimSpace(fault.Text+" "+fault.Fix), look.Bad)
		} else if err != nil && crop.Published != nil {
			c.verdict.Set("Its source cannot be read. "+problem.From(err)[0].Text, look.Bad)
		} else if err != nil {
			c.verdict.Set(viewer.ExplainUnread(c.view.host, sprite.Path, err), look.Muted)
		} else {
			c.verdict.Set(verdictOf(crop, sheet, score))
		}
		c.reveal(true)
	})
}

func (c *card) fill(s *viewer.Viewer, picture *image.NRGBA) {
	if picture == nil || picture.Rect.Empty() {
		s.Say("Not here")
		return
	}
	s.Set(preview.Scene{Picture: picture, Boxes: []preview.Box{{Rect: c.sprite.Kept(), Colour: cropInk, Width: 1}}})
}

func (c *card) rest() {
	c.loading.Stop()
	c.sprite = preview.Sprite{}
	c.camera.Say("")
	c.verdict.SetText("")
	c.reveal(false)
}

func (c *card) reveal(details bool) {
	kit.ShowIf(details, c.details)
	kit.ShowIf(!details, c.hint)
	kit.Arrange(c.view.side)
}

func trimText(cut preview.Cut) string {
	if cut.From.Size() == cut.Size {
		return "None"
	}
	return fmt.Sprintf("From %s, at offset %d, %d", viewer.Dimensions(cut.Size.X, cut.Size.Y), cut.At.X, cut.At.Y)
}

func verdictOf(crop preview.Crop, sheet preview.Sheet, score float64) (string, look.Tone) {
	switch {
	case crop.Source == nil:
		return "Its source is not on this computer.", look.Muted
	case crop.Stale:
		return "The file has changed since it was packed.", look.Warn
	case crop.Wrong == 0:
		return "Every pixel matches its source.", look.Good
	case sheet.Best().Damage == nil:
		return fmt.Sprintf("It differs from its source in %s.", size.Plural(crop.Wrong, "pixel")), look.Bad
	case score == 0:
		return "It is lossy, and was compressed on another computer. Compare gives its score.", look.Warn
	}
	text, tone := viewer.Score(score)
	return fmt.Sprintf("Score %s, as %s.", text, viewer.Winner(sheet.Tier)), tone
}
