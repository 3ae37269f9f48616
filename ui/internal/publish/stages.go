package publish

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

var order = []progress.Stage{progress.Pack, progress.Compress, progress.Fingerprint, progress.Upload}

var purposes = []string{"Sprites onto sheets", "The smallest of four", "Names from content", "Only what changed"}

// twoLines is kept for each caption, so that the card stays one height as they change.
const twoLines = 32

// stages is the card that follows a publish through to its end.
type stages struct {
	view           *View
	card           fyne.CanvasObject
	headline, line *kit.Text
	cancel         *kit.PushButton
	message        *kit.Entry
	bars           []*kit.Bar
	captions       []*kit.Paragraph
	faults         *fyne.Container
	// ended is the publish whose problems are shown.
	ended *workspace.Publication
}

func newStages(v *View) *stages {
	c := &stages{view: v, headline: kit.Heading("").Elastic(), line: kit.Body("").In(look.Muted).Elastic(), faults: kit.Column(look.Gap)}
	c.cancel = kit.Button("Cancel", nil, v.host.Workspace().CancelPublish)
	steps := kit.Row(look.Wide)
	for i, stage := range order {
		c.bars = append(c.bars, kit.NewBar(0, look.Accent))
		c.captions = append(c.captions, kit.NewParagraph("", look.Muted).Small())
		steps.Add(kit.Grow(kit.Column(look.Tight, kit.Strong(fmt.Sprintf("%d  %s", i+1, kit.Capital(string(stage)))), c.bars[i], kit.Sized(0, twoLines, c.captions[i]))))
	}
	c.faults.Hide()
	c.message = kit.NewEntry("", "Say what this release is about (optional)")
	c.card = kit.Card(kit.Row(look.Gap, kit.Grow(kit.Column(2, c.headline, c.line)), c.cancel), steps, c.message, c.faults)
	return c
}

// set reports whether the card's shape has changed.
func (c *stages) set(s workspace.State) (reshaped bool) {
	p := s.Publication
	// A release is news until there is something new to publish, or it is undone.
	if p.Live() && s.Activity != workspace.Packing && (s.Outlook != nil && s.Outlook.Len() > 0 || !s.History.IsLive(p.Outcome.Receipt.Number)) {
		p = nil
	}
	if p.Asks() && s.Outlook != nil && s.Outlook.Pending() == 0 {
		p = nil
	}
	headline, line, tone := outlook(s)
	switch {
	case s.Publishing():
		now := p.Stages[p.Stage]
		headline, line, tone = "Publishing"+now.Remaining(), now.Detail, look.Ink
	case p != nil:
		headline, line, tone = ending(p)
	}
	c.headline.Set(headline, tone)
	c.line.SetText(line)
	for i := range order {
		c.step(i, p)
	}
	kit.EnableIf(!s.Publishing(), c.message)
	reshaped = c.cancel.Visible() != s.Publishing()
	kit.ShowIf(s.Publishing(), c.cancel)
	if s.Publishing() {
		p = nil
	}
	if p != c.ended {
		c.ended = p
		reshaped = true
		c.showFaults(p)
	}
	return reshaped
}

func (c *stages) step(i int, p *workspace.Publication) {
	fraction, tone, caption := 0.0, look.Accent, purposes[i]
	if p != nil {
		at := p.Stages[order[i]]
		reached := slices.Index(order, p.Stage)
		switch {
		case i < reached || p.Live():
			fraction, tone, caption = 1, look.Good, "Done"
		case i == reached && p.Running && at.Total == 0:
			caption = "Starting…"
		case i == reached && p.Running:
			fraction, caption = at.Fraction, size.Count(at.Done)+" of "+size.Count(at.Total)
		case i == reached:
			fraction, tone, caption = at.Fraction, look.Muted, "Stopped"
		}
	}
	c.bars[i].Set(fraction, tone)
	c.captions[i].SetText(caption)
}

func (c *stages) showFaults(p *workspace.Publication) {
	const most = 3
	var faults problem.List
	if p != nil {
		faults = slices.DeleteFunc(slices.Clone(p.Problems), func(f problem.Problem) bool {
			// The card of changes lists the questions.
			return f.Action == problem.ChooseSide || f.Severity == problem.Note || f.Severity == problem.Warning && !p.Live()
		})
	}
	c.faults.Objects = nil
	c.faults.Hidden = len(faults) == 0
	for _, f := range faults[:min(most, len(faults))] {
		c.faults.Add(kit.Notice(kit.SeverityTone(f.Severity), kit.ProblemRow(f, view.ActionButton(c.view.host, f))))
	}
	if len(faults) > most {
		c.faults.Add(kit.Row(0, kit.Button("See all "+size.Count(len(faults)), nil, func() { c.view.host.Show(view.Problems, "") })))
	}
}

func outlook(s workspace.State) (headline, line string, tone look.Tone) {
	switch {
	case s.Blocked():
		return "Mend the errors first", "Problems lists each with its fix. What is live stays as it is.", look.Bad
	case s.Outlook == nil:
		return "Looking for changes…", "You need not wait: Publish carries on from where this has got to.", look.Ink
	case s.Outlook.Pending() > 0:
		return size.Plural(s.Outlook.Pending(), "change") + " ready", "Press Publish, at the top right, to run all four stages.", look.Ink
	case s.History.RolledBack() > 0:
		return fmt.Sprintf("Rolled back to release %d", s.History.RolledBack()), "That holds until you change the art, or restore a later release.", look.Warn
	case s.Empty():
		return "Nothing to publish yet", "Drop art on a zone in the Library.", look.Ink
	case s.Outlook.Estimated:
		return "Nothing has changed here", "The target has not said yet what is live.", look.Ink
	case len(s.Outlook.Behind) > 0:
		return "Nothing new to publish", "Some of your files are behind the live release.", look.Ink
	}
	return "Everything is published", "Change or add some art, and it shows here.", look.Ink
}

func ending(p *workspace.Publication) (headline, line string, tone look.Tone) {
	switch {
	case p.Cancelled:
		return "Publishing was cancelled", "Nothing half-finished went live. The next publish carries on from here.", look.Ink
	case p.Asks():
		return "Not published: it needs your answer", "What is live stays as it is. Press Publish to be asked again.", look.Warn
	case !p.Live():
		return "Not published", "Nothing half-finished went live. Finished work is kept for the next try.", look.Bad
	case len(p.Outcome.Receipt.Uploaded) == 0:
		return fmt.Sprintf("Release %d is live", p.Outcome.Receipt.Number), "Nothing had changed, so nothing was uploaded.", look.Good
	}
	o := p.Outcome.Receipt
	facts := []string{fmt.Sprintf("%s uploaded (%s) in %.1f s", size.Plural(len(o.Uploaded), "file"), o.Bytes, p.Took.Seconds())}
	if o.Unchanged > 0 {
		facts = append(facts, size.Count(o.Unchanged)+" already there")
	}
	if p.Outcome.Checked > 0 {
		facts = append(facts, size.Count(p.Outcome.Checked)+" checked at the public URL")
	}
	return fmt.Sprintf("Release %d is live", o.Number), strings.Join(facts, " · "), look.Good
}
