package sheets

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"fyne.io/fyne/v2/theme"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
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

	text   *kit.Text
	bar    *kit.Bar
	notice *kit.Panel
}

func newCheck(v *View) *check {
	c := &check{view: v, text: kit.Strong("").Elastic(), bar: kit.NewBar(0, look.Accent)}
	end := kit.Quiet("", theme.CancelIcon(), func() { c.dismiss(); v.resume() })
	c.notice = kit.NewPanel(look.Accent, look.Radius, kit.Inset(look.Gap+look.Tight, 2, kit.Row(look.Wide, kit.Grow(c.text), kit.Grow(c.bar), end)))
	c.notice.Faint, c.notice.Hidden = true, true
	return c
}

func (c *check) start() {
	host, sheets, result := c.view.host, c.view.catalog.sheets, c.view.catalog.result
	total := len(c.view.catalog.spriteItems)
	c.bar.Set(0, look.Accent)
	view.Run(host, &c.running, func(ctx context.Context) (preview.CropCheck, error) {
		return preview.CheckCrops(ctx, result, sheets, result.Sources, func(done int) {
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
	for _, fault := range outcome.Faults {
		c.faults[fault.Path] = fault
	}
	text, tone := fmt.Sprintf("Every crop matches its source: %s checked.", size.Count(outcome.Matched)), look.Good
	if n := len(outcome.Faults); n > 0 {
		text, tone = fmt.Sprintf("Found %s among %s.", size.Plural(n, "faulty crop"), size.Count(n+outcome.Matched)), look.Bad
		c.view.Reveal(outcome.Faults[0].Path)
	} else {
		c.view.resume()
	}
	if outcome.Matched+len(outcome.Faults) == 0 {
		text, tone = "There is no crop to check.", look.Warn
	}
	if outcome.Absent > 0 {
		text += fmt.Sprintf(" Skipped %s whose art is not on this computer.", size.Count(outcome.Absent))
	}
	c.say(text, tone)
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
	c.notice.Hide()
	c.view.page.Content.Refresh()
}

func (c *check) items() (items []viewer.Item) {
	for _, path := range slices.Sorted(maps.Keys(c.faults)) {
		name, _ := nameAndPlace(format.Stem(path))
		items = append(items, viewer.Item{Key: path, Picture: path, Title: name, Caption: c.faults[path].Text})
	}
	return items
}
