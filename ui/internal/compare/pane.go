package compare

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/viewer"
)

// textureNotes is how many lines a GPU texture has under its figures.
const textureNotes = 3

// pane is one file: its name and size, its picture, its errors.
type pane struct {
	viewer                       *viewer.Viewer
	name, bytes, saving          *kit.Text
	badge                        *kit.Badge
	score, memory, colour, alpha *kit.Text
	notes                        [textureNotes]*kit.Text
	remark                       *kit.Text
	reason                       *kit.Paragraph
	// barred and flag lie over the picture, so that all pictures stay one size.
	barred, flag           fyne.CanvasObject
	header, picture, extra *fyne.Container
	content                *kit.Panel
}

func newPane(camera *viewer.SharedCamera, over ...fyne.CanvasObject) *pane {
	p := &pane{
		viewer: camera.NewViewer(), name: kit.Strong(""), bytes: kit.Strong(""), badge: kit.NewBadge("", look.Good),
		saving: kit.Caption("").Aligned(fyne.TextAlignTrailing).Optional(), reason: kit.NewParagraph("", look.Warn).Small(),
		score: kit.Strong("").Elastic(), memory: kit.Caption(""), extra: kit.Column(0),
		colour: kit.Caption("").Elastic(), alpha: kit.Caption("").Aligned(fyne.TextAlignTrailing).Elastic(),
	}
	for i := range p.notes {
		p.notes[i] = kit.Caption("").Elastic()
		p.extra.Add(p.notes[i])
	}
	p.barred = kit.NewPanel(look.Surface, 0, kit.Inset(look.Gap, look.Tight, p.reason))
	p.remark = kit.Caption("").In(look.Ink)
	p.flag = tag(p.remark)
	p.flag.Hide()
	p.header = kit.Row(look.Tight, p.name, p.badge, kit.Grow(p.saving), p.bytes)
	p.picture = container.NewStack(append(append([]fyne.CanvasObject{p.viewer}, over...),
		kit.Column(0, kit.Pad(look.Gap, kit.Row(0, p.flag)), kit.Spring(), p.barred))...)
	p.barred.Hide()
	return p
}

// tag is a label that can be read over any picture.
func tag(text *kit.Text) fyne.CanvasObject {
	return kit.NewPanel(look.Surface, 6, kit.Inset(look.Gap, 3, text))
}

// withFigures finishes a candidate's pane. A choice, if any, takes the place of its name.
func (p *pane) withFigures(choice fyne.CanvasObject) *pane {
	if choice != nil {
		p.header = kit.Flow(look.Gap, choice, kit.Grow(kit.Sized(200, 0, kit.Row(look.Gap, p.badge, kit.Grow(p.saving), p.bytes))))
	}
	return p.framed(kit.Grow(p.picture), kit.Inset(look.Gap, look.Tight, kit.Column(0,
		kit.Row(look.Tight, kit.Grow(p.score), p.memory),
		kit.Row(look.Tight, kit.Grow(p.colour), kit.Grow(p.alpha)),
		p.extra)))
}

// withFooter finishes the original's pane.
func (p *pane) withFooter(footer fyne.CanvasObject) *pane {
	return p.framed(kit.Sized(0, 124, p.picture), kit.Inset(look.Gap+2, look.Tight, footer))
}

func (p *pane) framed(picture, footer fyne.CanvasObject) *pane {
	height := kit.Sized(0, p.badge.MinSize().Height, container.NewWithoutLayout())
	p.content = viewer.Frame(kit.Column(0, kit.Inset(look.Gap, 3, kit.Row(0, height, kit.Grow(p.header))), picture, footer))
	return p
}

func (p *pane) head(name, bytes, saving string, s standing) {
	p.name.SetText(name)
	p.bytes.SetText(bytes)
	p.saving.SetText(saving)
	if s.word != "" {
		p.badge.Set(s.word, s.tone)
	}
	kit.ShowIf(s.word != "", p.badge)
	p.content.Stroke = cmp.Or(s.border, look.Line)
	p.content.Refresh()
}

// say puts a remark over the picture, or takes it away.
func (p *pane) say(remark string) {
	if remark != p.remark.Text {
		p.remark.SetText(remark)
		kit.ShowIf(remark != "", p.flag)
		p.picture.Refresh()
	}
}

// describe gives an entry's words and figures. A texture's pane has room for notes, whether or not it has any.
func (p *pane) describe(e entry, texture bool) {
	p.showFigures(e)
	kit.ShowIf(texture, p.extra)
	for i, line := range p.notes {
		text := ""
		if i < len(e.notes) {
			text = e.notes[i]
		}
		line.SetText(text)
	}
	p.reason.SetText(e.reason)
	kit.ShowIf(e.reason != "", p.barred)
	p.head(e.name, e.bytes, e.change, e.standing)
}

func (p *pane) showFigures(e entry) {
	d := e.damage
	if d == nil {
		for _, figure := range []*kit.Text{p.score, p.memory, p.colour, p.alpha} {
			figure.SetText("")
		}
		if e.pending {
			p.score.Set("Compressing…", look.Muted)
		}
		return
	}
	score, tone := viewer.Score(d.Score)
	label := "Score "
	if e.exact {
		score = "100 · exact"
	} else if e.lowest {
		label = "Lowest "
	}
	p.score.Set(label+score, tone, score)
	p.memory.SetText(e.memory.String() + " memory")
	showError(p.colour, "Colour", d.Colour, fmt.Sprintf("%.0f dB", d.PSNR))
	showError(p.alpha, "Alpha", d.Alpha, fmt.Sprintf("RMS %.1f", d.Alpha.RMS))
}

// showError gives as many of an error's figures as there is room for.
func showError(line *kit.Text, label string, e contest.Error, last string) {
	if e.Max == 0 {
		line.Set(label+" exact", look.Good)
		return
	}
	worst := fmt.Sprintf("%s max %.0f", label, math.Ceil(e.Max))
	mean := fmt.Sprintf("mean %.1f", e.Mean)
	join := func(parts ...string) string { return strings.Join(parts, " · ") }
	line.Set(join(worst, mean, last), look.Ink, join(worst, mean), worst)
}

// describeOriginal gives the size of the artist's own files, which savings are measured against.
func (p *pane) describeOriginal(e preview.Encodes, picture asset.Picture) {
	if e.Source == nil {
		p.head("Original", "", "", standing{})
		return
	}
	name, whose := "Original", "your file"
	if e.Tier > 0 {
		name += " at " + viewer.Percent(picture.Tiers[e.Tier].Scale)
	}
	switch {
	case e.Files() > 1:
		whose = "your " + size.Plural(e.Files(), "file")
	case picture.Kind == asset.KindStill:
		whose = ""
	}
	var s standing
	if e.Winner < 0 && !e.Partial {
		s = winner
	}
	p.head(name, e.SourceBytes.String(), whose, s)
}
