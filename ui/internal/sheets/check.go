package sheets

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2/theme"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/problem"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

// check compares every crop with its source, and says how that went.
type check struct {
	view    *View
	running view.Task
	faults  map[string]problem.Problem
	// items lists the faulty crops, and then the damaged ones.
	items []viewer.Item

	text   *kit.Text
	bar    *kit.Bar
	notice *kit.Panel
}

func newCheck(v *View) *check {
	c := &check{view: v, text: kit.Strong("").Elastic(), bar: kit.NewBar(0, look.Accent)}
	end := kit.Quiet("", theme.CancelIcon(), func() {
		c.dismiss()
		v.resume()
	})
	c.notice = kit.NewPanel(look.Accent, look.Radius, kit.Inset(look.Gap+look.Tight, 2, kit.Row(look.Wide, kit.Grow(c.text), kit.Grow(c.bar), end)))
	c.notice.Faint = true
	c.notice.Hide()
	return c
}

func (c *check) start() {
	host, catalog := c.view.host, c.view.catalog
	total := len(catalog.spriteItems)
	c.bar.Set(0, look.Accent)
	view.Run(host, &c.running, func(ctx context.Context) (preview.CropCheck, error) {
		return preview.CheckCrops(ctx, catalog.result, catalog.sheets, catalog.result.Sources, catalog.scores(), func(done int) {
			host.Do(func() {
				if ctx.Err() == nil {
					c.bar.Set(float64(done)/float64(total), look.Accent)
				}
			})
		})
	}, c.finish)
	c.say(fmt.Sprintf("Checking %s…", size.Plural(total, "crop")), look.Accent)
}

func (c *check) finish(outcome preview.CropCheck, err error) {
	if err != nil {
		c.dismiss()
		c.view.host.Fail(err)
		return
	}
	c.faults = map[string]problem.Problem{}
	c.items = nil
	for _, fault := range outcome.Faults {
		c.faults[fault.Path] = fault
		item := spriteItem(fault.Path)
		item.Caption = fault.Text
		c.items = append(c.items, item)
	}
	for _, d := range outcome.Damaged {
		item := spriteItem(d.Path)
		item.Note, item.Tone = viewer.Score(d.Score)
		c.items = append(c.items, item)
	}
	if len(c.items) > 0 {
		c.view.Reveal(c.items[0].Key)
	} else {
		c.view.resume()
	}
	text, tone := findings(outcome)
	if outcome.Absent > 0 {
		text += fmt.Sprintf(" Skipped %s whose art is not on this computer.", size.Count(outcome.Absent))
	}
	c.say(text, tone)
}

func findings(outcome preview.CropCheck) (string, look.Tone) {
	checked := size.Count(outcome.Checked())
	lowest, tone := viewer.Score(outcome.LowestScore)
	switch {
	case outcome.Checked() == 0:
		return "There is no crop to check.", look.Warn
	case len(outcome.Faults) > 0:
		return fmt.Sprintf("Found %s among %s.", size.Plural(len(outcome.Faults), "faulty crop"), checked), look.Bad
	case len(outcome.Damaged) > 0:
		return fmt.Sprintf("Every crop is cut right, but compression shows on %s of %s. Lowest score: %s.", size.Count(len(outcome.Damaged)), checked, lowest), tone
	case outcome.Unscored > 0:
		return fmt.Sprintf("Every crop is cut right, but there is no score here for %s of %s, compressed on another computer.", size.Count(outcome.Unscored), checked), look.Warn
	case outcome.LowestScore < contest.MaxScore:
		return fmt.Sprintf("Every crop matches its source: %s checked. Lowest score: %s.", checked, lowest), tone
	}
	return fmt.Sprintf("Every crop matches its source: %s checked.", checked), look.Good
}

func (c *check) say(text string, tone look.Tone) {
	c.text.Set(text, tone)
	c.notice.Fill = tone
	kit.ShowIf(c.running.Running(), c.bar)
	kit.ShowIf(true, c.notice)
	c.view.page.Content.Refresh()
}

// interrupt keeps an outcome, but drops a check that has none yet.
func (c *check) interrupt() {
	if c.running.Running() {
		c.dismiss()
	}
}

func (c *check) dismiss() {
	c.running.Stop()
	c.faults = nil
	c.items = nil
	c.notice.Hide()
	c.view.page.Content.Refresh()
}
