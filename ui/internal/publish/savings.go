package publish

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/diff"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// savings is the card of bytes before and after compression.
type savings struct {
	card  fyne.CanvasObject
	total *kit.Text
	rows  *fyne.Container
}

func newSavings() *savings {
	c := &savings{total: kit.Strong(""), rows: kit.Column(look.Tight)}
	c.card = kit.Card(kit.Row(look.Gap, kit.Grow(kit.Heading("Download size")), c.total), c.rows,
		kit.NewParagraph("From your files to what players download, with any smaller copies. The upload is larger: it holds fallbacks and any GPU textures too.", look.Muted))
	return c
}

func (c *savings) set(s workspace.State) {
	var categories, winners []workspace.Saving
	if s.Result != nil {
		categories, winners = workspace.Savings(s.Result.Catalog)
	}
	kit.ShowIf(len(categories) > 0, c.card)
	if len(categories) == 0 {
		return
	}
	var all workspace.Saving
	c.rows.Objects = nil
	for _, saving := range categories {
		all = all.Plus(saving)
		cell := func(width float32, t *kit.Text) fyne.CanvasObject {
			return kit.Sized(width, 0, t.Aligned(fyne.TextAlignTrailing))
		}
		c.rows.Objects = append(c.rows.Objects, kit.Row(look.Gap, kit.Sized(84, 0, kit.Body(kit.Capital(saving.Name)).Elastic()),
			kit.Grow(kit.NewBar(min(1, float64(saving.After)/float64(max(1, saving.Before))), look.Accent)),
			cell(72, kit.Body(saving.Before.String()).In(look.Muted)), kit.Body("to").In(look.Muted), cell(60, kit.Strong(saving.After.String())),
			cell(88, kit.Caption(saving.String()))))
	}
	c.total.SetText(fmt.Sprintf("%s to %s · %s", all.Before, all.After, all))
	won := kit.Flow(look.Margin)
	for _, w := range winners {
		won.Add(kit.Column(0, kit.Strong(formatName.Replace(w.Name)), kit.Caption("won "+size.Count(w.Images)+" · "+w.After.String())))
	}
	c.rows.Objects = append(c.rows.Objects, kit.Inset(0, look.Gap, kit.Rule()), won)
	for _, f := range s.Project.Settings.GPU.Formats {
		c.rows.Add(kit.NewParagraph(onGPU(s.Result.Catalog, f), look.Ink))
	}
	if waiting := s.Result.Summary.Images - all.Images; waiting > 0 {
		c.rows.Add(kit.Caption("Without " + size.Plural(waiting, "image") + " still to be compressed"))
	}
}

// onGPU says what a device that draws a format gets in place of those downloads.
func onGPU(c asset.Catalog, f size.GPUFormat) string {
	if workspace.LacksTextures(c, f) {
		return "The figures with " + f.Name() + " show once all of its textures are made."
	}
	plain := diff.WeightOf(c)
	_, held := diff.OnGPU(f, nil, c, "", project.SettingsFile)
	return fmt.Sprintf("With %s, at full size, a device downloads %s in place of %s, and holds %s in place of %s.",
		f.Name(), held.Download, plain.Download, held.Memory, plain.Memory)
}

var formatName = strings.NewReplacer("avif", "AVIF", "webp", "WebP", "original", "The original", "near-", "near-", "-", " ")
