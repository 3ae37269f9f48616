package memory

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/budget/size"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// The colours of factions are of middle lightness, to show in either theme, and
// keep clear of the verdicts' green, yellow and red.
var (
	factionInks = []color.NRGBA{
		{0x3f, 0x8f, 0xe0, 0xff}, {0xb0, 0x6f, 0xd8, 0xff}, {0x25, 0xb0, 0xb0, 0xff},
		{0xe0, 0x78, 0xa8, 0xff}, {0x6a, 0x68, 0xd8, 0xff}, {0xb0, 0x85, 0x5a, 0xff},
	}
	sharedInk = color.NRGBA{0x94, 0x8c, 0x85, 0xff}
)

// gauge is the verdict, over the bars that show it.
type gauge struct {
	badge           *kit.Badge
	sentence        *kit.Paragraph
	meaning         *kit.Text
	reserve         *kit.Text
	format, staying *kit.Text
	bars            *bars
	legend          *fyne.Container
	download        *kit.Text
	content         fyne.CanvasObject
}

func newGauge() *gauge {
	g := &gauge{
		badge: kit.NewBadge("", look.Good), sentence: kit.NewParagraph("", look.Ink).Strong(), bars: newBars(),
		legend: kit.Flow(look.Wide), download: kit.Caption(""), meaning: kit.Caption("").Elastic(), reserve: kit.Caption("").Elastic(),
		format: kit.Caption("").Elastic(), staying: kit.Caption("").Elastic(),
	}
	card := kit.NewPanel(look.Surface, look.Radius, kit.Inset(look.Wide, look.Gap+2, kit.Column(look.Tight+2,
		kit.Row(look.Gap+2, g.badge, kit.Grow(g.sentence)), kit.Column(0, g.meaning, g.reserve, g.format, g.staying), g.bars,
		kit.Row(look.Wide, kit.Grow(g.legend), g.download))))
	card.Stroke = look.Line
	g.content = card
	return g
}

func (g *gauge) set(r budget.Report, formats []size.GPUFormat) {
	g.badge.Set(standing(r.Outcome))
	g.sentence.SetText(r.Text())
	g.meaning.SetText(meaning(r))
	g.reserve.SetText(r.Device.PreloadText())
	for line, text := range map[*kit.Text]string{g.format: advice.FormatText(r.Verdict, formats), g.staying: advice.Staying(r)} {
		line.SetText(text)
		kit.ShowIf(text != "", line)
	}
	download := r.Download.String() + " to download"
	if r.Estimated {
		download = "About " + download
	} else if r.Unencoded > 0 {
		download = "At most " + download + ": " + size.Plural(r.Unencoded, "picture") + " still to compress"
	}
	g.download.SetText(download)
	var shares []share
	for i, part := range r.Factions {
		shares = append(shares, share{part, factionInks[i%len(factionInks)]})
	}
	if r.Shared.Held > 0 {
		shares = append(shares, share{r.Shared, sharedInk})
	}
	g.legend.Objects = nil
	for _, s := range shares {
		swatch := &canvas.Rectangle{FillColor: s.ink, CornerRadius: 3}
		g.legend.Add(kit.Row(look.Tight+2, kit.Sized(10, 10, swatch), kit.Caption(shortened(s.Name, nameLetters)).In(look.Ink), kit.Caption(s.Held.String())))
	}
	g.bars.set(r, shares)
}

// meaning says what a player would see.
func meaning(r budget.Report) string {
	switch r.Outcome {
	case budget.Streams:
		return "This is safe: the loader stays under the ceiling, and a unit shows its still for a moment while an animation loads."
	case budget.Over:
		return "The match would start with some of its art missing. The advice below shows how to make room."
	default:
		return "Nothing has to be unloaded during the match."
	}
}

// share is one colour of the bars.
type share struct {
	budget.Part
	ink color.NRGBA
}

const (
	barsHeight  = 64
	labelWidth  = 150
	matchTop    = 20
	matchHeight = 22
	planTop     = matchTop + matchHeight + 4
	planHeight  = 14
)

// bars draws the whole match and its preload on one scale, with the ceiling and
// the preload limit across both.
type bars struct {
	widget.BaseWidget
	report budget.Report
	shares []share
	blocks *fyne.Container
}

func newBars() *bars {
	b := &bars{blocks: container.NewWithoutLayout()}
	b.ExtendBaseWidget(b)
	return b
}

func (b *bars) set(r budget.Report, shares []share) {
	b.report = r
	b.shares = shares
	b.Refresh()
}

// x returns where an amount falls. The scale holds both the ceiling and the match.
func (b *bars) x(amount size.DecodedBytes) float32 {
	span := max(1, b.report.Device.Ceiling, b.report.Held)
	return labelWidth + (b.Size().Width-labelWidth-2)*float32(float64(amount)/float64(span))
}

func (b *bars) CreateRenderer() fyne.WidgetRenderer {
	return kit.Draw(b, func(room fyne.Size) {
		b.blocks.Objects = nil
		b.blocks.Resize(room)
		r := b.report
		b.stack("Whole match", r.Held, matchTop, matchHeight, func(s share) size.DecodedBytes { return s.Held })
		b.stack("Preloaded", r.Preload.Bytes, planTop, planHeight, func(s share) size.DecodedBytes { return s.Preloaded })
		limit := b.x(r.Device.PreloadLimit())
		ceiling := b.x(r.Device.Ceiling)
		b.block(look.Color(look.Muted), limit-1, 4, 1.5, barsHeight-4)
		b.block(look.Color(look.Bad), ceiling-1, 4, 2, barsHeight-4)
		before := kit.Caption("80% preload line · " + r.Device.PreloadLimit().String())
		after := kit.Caption("Ceiling · " + r.Device.CeilingText()).In(look.Bad)
		// Each label sits left of its line, unless the lines are too close for that.
		at := ceiling - after.MinSize().Width - 6
		if at < limit+4 {
			at = ceiling + 6
		}
		b.put(before, limit-before.MinSize().Width-6, 2)
		b.put(after, at, 2)
	}, func() fyne.Size { return fyne.NewSize(400, barsHeight) }, b.blocks)
}

func (b *bars) stack(label string, total size.DecodedBytes, top, height float32, amount func(share) size.DecodedBytes) {
	name := kit.Caption(label)
	figure := kit.Strong(total.String())
	b.put(name, 0, top+(height-name.MinSize().Height)/2)
	b.put(figure, labelWidth-figure.MinSize().Width-look.Gap-2, top+(height-figure.MinSize().Height)/2)
	b.block(look.Color(look.Well), labelWidth, top, b.x(b.report.Device.Ceiling)-labelWidth, height)
	var sum size.DecodedBytes
	for _, s := range b.shares {
		left := b.x(sum)
		sum += amount(s)
		if amount(s) > 0 {
			b.block(s.ink, left, top, max(1, b.x(sum)-left-1), height)
		}
	}
}

func (b *bars) block(ink color.NRGBA, x, y, w, h float32) {
	rect := &canvas.Rectangle{FillColor: ink}
	kit.Place(rect, x, y, w, h)
	b.blocks.Objects = append(b.blocks.Objects, rect)
}

func (b *bars) put(text *kit.Text, x, y float32) {
	kit.Place(text, x, y, text.MinSize().Width, text.MinSize().Height)
	b.blocks.Objects = append(b.blocks.Objects, text)
}
