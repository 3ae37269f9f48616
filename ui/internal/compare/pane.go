package compare

import (
	"fmt"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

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
	colour, alpha, psnr *kit.Text
	remark              *kit.Text
	reason              *kit.Paragraph
	// barred and flag lie over the picture, so that all four pictures stay one size.
	barred, flag    fyne.CanvasObject
	header, picture *fyne.Container
	content         *kit.Panel
}

func newPane(camera *viewer.SharedCamera, over ...fyne.CanvasObject) *pane {
	p := &pane{
		viewer: camera.NewViewer(), name: kit.Strong(""), bytes: kit.Strong(""), saving: kit.Caption(""), badge: kit.NewBadge("", look.Good),
		colour: kit.Caption("").Elastic(), alpha: kit.Caption("").Elastic(), psnr: kit.Caption(""), reason: kit.NewParagraph("", look.Warn),
	}
	p.barred = kit.NewPanel(look.Surface, 0, kit.Inset(look.Gap+2, look.Tight+2, p.reason))
	p.remark = kit.Caption("").In(look.Ink)
	p.flag = tag(p.remark)
	p.flag.Hide()
	p.header = kit.Row(look.Gap, p.name, p.badge, kit.Spring(), p.saving, p.bytes)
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
		// Beside the choice, the badge would seem to belong to its last option.
		p.header.Objects = []fyne.CanvasObject{choice, kit.Spring(), p.badge, p.saving, p.bytes}
	}
	line := func(label string, figures ...fyne.CanvasObject) fyne.CanvasObject {
		return kit.Row(0, append([]fyne.CanvasObject{kit.Sized(78, 0, kit.Caption(label))}, figures...)...)
	}
	return p.framed(kit.Grow(p.picture), kit.Inset(look.Gap+2, look.Tight+2, kit.Column(1,
		line("Colour error", kit.Grow(p.colour), p.psnr), line("Alpha error", kit.Grow(p.alpha)))))
}

// withFooter finishes the original's pane.
func (p *pane) withFooter(footer fyne.CanvasObject) *pane {
	return p.framed(kit.Sized(0, 150, p.picture), kit.Inset(look.Gap+2, look.Tight, footer))
}

func (p *pane) framed(picture, footer fyne.CanvasObject) *pane {
	p.content = viewer.Frame(kit.Column(0, kit.Inset(look.Gap+2, look.Tight+2, kit.Row(0, kit.Sized(0, 20, container.NewWithoutLayout()), kit.Grow(p.header))), picture, footer))
	return p
}

func (p *pane) head(name, bytes, saving string, winner, out bool) {
	p.name.SetText(name)
	p.bytes.SetText(bytes)
	p.saving.SetText(saving)
	kit.ShowIf(winner || out, p.badge)
	p.content.Stroke = look.Line
	if winner {
		p.content.Stroke = look.Good
		p.badge.Set("Winner", look.Good)
	} else if out {
		p.badge.Set("Out", look.Warn)
	}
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
func (p *pane) describe(e preview.Encodes, i int, path string) {
	if e.Source == nil {
		p.clearFigures()
		p.barred.Hide()
		p.say("")
		p.head("", "", "", false, false)
		return
	}
	c, d := e.Candidates[i], e.Damage(i, path)
	if c.Failure != "" {
		p.clearFigures()
		p.reason.SetText(c.Failure)
		p.barred.Show()
		p.head(c.Label(), "", "", false, true)
		return
	}
	p.colour.Set(errorText(d.Colour))
	p.alpha.Set(errorText(d.Alpha))
	p.psnr.SetText("")
	if d.PSNR < contest.MaxPSNR {
		p.psnr.Set(fmt.Sprintf("%.1f dB", d.PSNR), toneOf(d.PSNR))
	}
	p.reason.SetText(e.Out[i])
	kit.ShowIf(e.Out[i] != "", p.barred)
	p.head(c.Label(), c.Bytes.String(), savingText(e.Saving(i)), e.Winner == i, e.Out[i] != "")
}

func errorText(e contest.Error) (string, look.Tone) {
	if e.Max == 0 {
		return "none", look.Good
	}
	return fmt.Sprintf("max %.0f · mean %.2f · RMS %.2f", math.Ceil(e.Max), e.Mean, e.RMS), look.Ink
}

func savingText(saving float64) string {
	if saving < 0 {
		return fmt.Sprintf("%.0f%% larger", -saving*100)
	}
	return fmt.Sprintf("%.0f%% smaller", math.Floor(saving*100))
}

func (p *pane) clearFigures() {
	p.colour.SetText("")
	p.alpha.SetText("")
	p.psnr.SetText("")
}
