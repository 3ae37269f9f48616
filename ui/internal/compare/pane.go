package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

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

// pane is one file of a contest: its name and size, its picture, its errors.
type pane struct {
	viewer              *viewer.Viewer
	name, bytes, saving *kit.Text
	badge               *kit.Badge
	colour, psnr        *kit.Text
	alpha, alphaRMS     *kit.Text
	scoreLabel, score   *kit.Text
	remark              *kit.Text
	reason              *kit.Paragraph
	// barred and flag lie over the picture, so that all four pictures stay one size.
	barred, flag    fyne.CanvasObject
	header, picture *fyne.Container
	content         *kit.Panel
}

func newPane(camera *viewer.SharedCamera, over ...fyne.CanvasObject) *pane {
	p := &pane{
		viewer: camera.NewViewer(), name: kit.Strong(""), bytes: kit.Strong(""), saving: kit.Caption("").Aligned(fyne.TextAlignTrailing).Optional(), badge: kit.NewBadge("", look.Good),
		colour: kit.Caption("").Elastic(), alpha: kit.Caption("").Elastic(), psnr: kit.Caption(""), alphaRMS: kit.Caption(""),
		scoreLabel: kit.Caption("Score"), score: kit.Strong("").Elastic(), reason: kit.NewParagraph("", look.Warn),
	}
	p.barred = kit.NewPanel(look.Surface, 0, kit.Inset(look.Gap+2, look.Tight+2, p.reason))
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
		p.header = kit.Flow(look.Gap, choice, kit.Grow(kit.Sized(200, 0, kit.Row(look.Gap, kit.Grow(p.saving), p.badge, p.bytes))))
	}
	line := func(label *kit.Text, figures ...fyne.CanvasObject) fyne.CanvasObject {
		return kit.Row(0, append([]fyne.CanvasObject{kit.Sized(46, 0, label)}, figures...)...)
	}
	return p.framed(kit.Grow(p.picture), kit.Inset(look.Gap, look.Tight+2, kit.Column(1,
		line(p.scoreLabel, kit.Grow(p.score)),
		line(kit.Caption("Colour"), kit.Grow(p.colour), p.psnr),
		line(kit.Caption("Alpha"), kit.Grow(p.alpha), p.alphaRMS))))
}

// withFooter finishes the original's pane.
func (p *pane) withFooter(footer fyne.CanvasObject) *pane {
	return p.framed(kit.Sized(0, 120, p.picture), kit.Inset(look.Gap+2, look.Tight+2, footer))
}

func (p *pane) framed(picture, footer fyne.CanvasObject) *pane {
	p.content = viewer.Frame(kit.Column(0, kit.Inset(look.Gap, look.Tight+2, kit.Row(0, kit.Sized(0, 20, container.NewWithoutLayout()), kit.Grow(p.header))), picture, footer))
	return p
}

// standing is what a pane's badge says. The zero value is no badge.
type standing struct {
	word         string
	tone, border look.Tone
}

var (
	winner = standing{"Winner", look.Good, look.Good}
	out    = standing{"Out", look.Warn, look.Line}
	trying = standing{"Preview", look.Accent, look.Accent}
)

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

// describe gives the figures of a candidate, for the sprite at path if it is one.
func (p *pane) describe(e preview.Encodes, i int, path string, trial bool) {
	if e.Source == nil {
		p.clearFigures()
		p.barred.Hide()
		p.say("")
		p.head("", "", "", standing{})
		return
	}
	c := e.Candidates[i]
	if c.Failure != "" {
		p.clearFigures()
		p.reason.SetText(c.Failure)
		p.barred.Show()
		p.head(c.Label(), "", "", out)
		return
	}
	d := e.Damage(c, path)
	p.scoreLabel.SetText("Score")
	if len(c.Regions) > 1 && !slices.Contains(e.Sprites, path) {
		p.scoreLabel.SetText("Lowest")
	}
	p.score.Set(viewer.Score(d.Score))
	if c.Exact {
		p.score.SetText("100 · exact")
	}
	p.colour.Set(errorText(d.Colour))
	p.alpha.Set(errorText(d.Alpha))
	p.alphaRMS.SetText("")
	if d.Alpha.Max > 0 {
		p.alphaRMS.SetText(fmt.Sprintf("RMS %.1f", d.Alpha.RMS))
	}
	p.psnr.SetText("")
	if d.PSNR < contest.MaxPSNR {
		p.psnr.SetText(fmt.Sprintf("%.0f dB", d.PSNR))
	}
	reason := e.Out[i]
	if e.Exactness.Kept() && !trial && !c.Exact {
		reason = "Only a lossless file may win." // The original's pane says why.
	}
	p.reason.SetText(reason)
	kit.ShowIf(e.Out[i] != "", p.barred)
	var s standing
	switch {
	case trial:
		s = trying
	case e.Winner == i:
		s = winner
	case e.Out[i] != "":
		s = out
	}
	p.head(c.Label(), c.Bytes.String(), sizeChange(e.SourceBytes, c.Bytes), s)
}

// sizeChange is short enough to stand beside a badge in a small window.
func sizeChange(before, after size.FileBytes) string {
	switch {
	case before == 0:
		return ""
	case after > before:
		return fmt.Sprintf("+%d%%", 100*(after-before)/before)
	}
	return fmt.Sprintf("−%d%%", 100*(before-after)/before)
}

func errorText(e contest.Error) (string, look.Tone) {
	if e.Max == 0 {
		return "none", look.Good
	}
	return fmt.Sprintf("max %.0f · mean %.1f", math.Ceil(e.Max), e.Mean), look.Ink
}

// describeOriginal gives the size of the artist's own files, which savings are measured against.
func (p *pane) describeOriginal(e preview.Encodes, picture asset.Picture) {
	if e.Source == nil {
		p.head("Original", "", "", standing{})
		return
	}
	whose := "your file"
	switch {
	case e.Files() > 1:
		whose = "your " + size.Plural(e.Files(), "file")
	case picture.Kind == asset.KindStill:
		whose = ""
	}
	var s standing
	if e.Winner < 0 {
		s = winner
	}
	p.head("Original", e.SourceBytes.String(), whose, s)
}

func (p *pane) clearFigures() {
	p.score.SetText("")
	p.colour.SetText("")
	p.alpha.SetText("")
	p.alphaRMS.SetText("")
	p.psnr.SetText("")
}
