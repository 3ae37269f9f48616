package editor

import (
	"context"
	"fmt"
	"path"
	"slices"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/preview/draft"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// sizeTool offers each way to trim, scale and compress, beside what a trial build of it came to.
type sizeTool struct {
	view *View
	// of and files are what the figures are of.
	of        *draft.Draft
	files     []string
	measuring view.Task
	now       draft.Cost

	total                   *option
	trim, tight, scale, way *choice
	other                   *field
	note, caveat            *kit.Paragraph
	content                 fyne.CanvasObject
}

func newSizeTool(v *View) *sizeTool {
	t := &sizeTool{view: v, total: newOption("", nil, ""), note: hint(""), caveat: kit.NewParagraph("", look.Warn)}
	t.trim = newChoice(t, draft.Trim, "Empty margins",
		newOption("Trimmed", true, "Set %s to be trimmed."), newOption("Kept", false, "Set %s to keep its margins."))
	t.tight = newChoice(t, draft.Tight, "Empty margins, in every unit",
		newOption("Trimmed", true, "Set %s and every other unit to be trimmed."), newOption("Kept", false, "Set %s and every other unit to keep their margins."))
	t.scale = newChoice(t, draft.Scale, "Scale", scaleOption(1), scaleOption(0.75), scaleOption(0.5), scaleOption(0.25))
	t.way = newChoice(t, draft.Lossless, "Compression",
		newOption("Exact", true, "Set %s to stay exact."), newOption("Lossy", false, "Let %s be lossy."))
	t.other = newNumber(v, func(percent float64) {
		if percent < 1 || percent > 100 {
			v.inspector.refuse("That was not changed. A scale is from 1% to 100%.")
			return
		}
		t.apply(draft.Scale, scaleOption(percent/100))
	})
	t.content = kit.Column(look.Gap,
		kit.Column(0, figures(kit.Spring(), kit.Caption("Memory"), kit.Caption("Download")), figures(t.total.label, t.total.memory, t.total.download)),
		t.trim.content, t.tight.content, t.scale.content, kit.Row(look.Gap, kit.Grow(kit.Inset(look.Gap, 0, kit.Caption("Or any percentage"))), kit.Sized(64, 0, t.other.Entry)),
		t.way.content, t.caveat, t.note,
		kit.Button("See it in Compare", look.CompareIcon, func() { v.host.Show(view.Compare, v.player.clip.Picture) }))
	return t
}

func scaleOption(scale float64) *option {
	percent := number(scale * 100)
	return newOption(percent+"%", scale, "Set the scale of %s to "+percent+"%%.")
}

func (t *sizeTool) figures() []figure { return nil }

func (t *sizeTool) choices() []*choice { return []*choice{t.trim, t.tight, t.scale, t.way} }

func (t *sizeTool) show() {
	v := t.view
	frames := v.inspector.reach.Frames
	for _, c := range t.choices() {
		c.mark(v.draft.Shared(frames, c.key))
	}
	scale, shared := v.draft.Shared(frames, draft.Scale).(float64)
	t.other.setNumber(scale*100, shared)
	changed := showOnly(slices.ContainsFunc(frames, v.draft.Trimmable), t.trim.content)
	if showOnly(v.player.clip.Unit != "", t.tight.content) || changed {
		v.inspector.arrange()
	}
	if files := draft.FilesOf(frames); v.draft != t.of || !slices.Equal(files, t.files) {
		t.of = v.draft
		t.files = files
		t.start()
	}
}

func (t *sizeTool) apply(key draft.Key, o *option) {
	v := t.view
	v.edit(func(r draft.Reach) string {
		v.draft.SetAll(r.Frames, key, o.value)
		return fmt.Sprintf(o.done, r.Name)
	})
	// The figures are against a build that is now past.
	if v.saver.writing > 0 {
		t.blank()
	}
}

func (t *sizeTool) rest() {
	t.measuring.Stop()
	t.of = nil
}

func (t *sizeTool) blank() {
	t.measuring.Stop()
	t.caveat.Hide()
	t.total.say("…", "…")
	for _, c := range t.choices() {
		for _, o := range c.options {
			o.say("", "")
		}
	}
}

// trial is one build that is still to be measured.
type trial struct {
	*option
	changes []project.Change
	encode  bool
}

// start packs each option that is not in force, which gives its memory, and then encodes each.
func (t *sizeTool) start() {
	t.blank()
	t.describe()
	trials := []trial{{option: t.total}}
	for _, c := range t.choices() {
		for _, o := range c.options {
			if c.content.Visible() && o != c.current {
				o.say("…", "…")
				trials = append(trials, trial{option: o, changes: t.changes(c.key, o.value)})
			}
		}
	}
	t.measure(trials)
}

func (t *sizeTool) changes(key draft.Key, value any) (changes []project.Change) {
	for _, file := range t.files {
		changes = append(changes, key.Change(file, value))
	}
	return slices.Compact(changes)
}

func (t *sizeTool) describe() {
	v := t.view
	whole := map[asset.Kind]string{asset.KindSprite: "Its sheets", asset.KindBaked: "Its unit", asset.KindImage: "This picture"}
	label := whole[v.player.clip.Kind]
	if v.inspector.reach.Scope == draft.Selection {
		label = "In all"
	}
	t.total.label.SetText(label)
	t.note.Set("Each figure is from a trial build. A smaller scale is still drawn at the same size.", look.Muted)
}

func (t *sizeTool) measure(trials []trial) {
	if len(trials) == 0 {
		return
	}
	next, result, files := trials[0], t.of.Result, t.files
	if next.encode && t.view.host.Workspace().State().Paused {
		t.note.Set("Downloads are not measured while compressing is paused.", look.Muted)
		return
	}
	view.Run(t.view.host, &t.measuring, func(ctx context.Context) (draft.Cost, error) {
		return draft.Measure(ctx, result, files, next.encode, next.changes...)
	}, func(cost draft.Cost, err error) {
		rest := trials[1:]
		t.warn(next.option, cost.Caveat)
		if err != nil {
			next.say("–", "–")
			t.warn(next.option, problem.From(err)[0])
		} else if known := t.report(next.option, cost); !known && !next.encode {
			next.encode = true
			rest = append(rest, next)
		}
		if err == nil || next.option != t.total {
			t.measure(rest)
		}
	})
}

// warn shows the first problem that any trial has.
func (t *sizeTool) warn(o *option, p problem.Problem) {
	if p.Text == "" || t.caveat.Visible() {
		return
	}
	text := p.Text + " " + p.Fix
	if p.Path != "" {
		text = "for " + path.Base(p.Path) + ": " + text
	}
	t.caveat.SetText(o.label.Text + ", " + text)
	t.caveat.Show()
	t.view.inspector.arrange()
}

// report shows a cost, and reports whether its download is known.
func (t *sizeTool) report(o *option, cost draft.Cost) bool {
	if o == t.total {
		t.now = cost
		o.say(cost.Memory.String(), "…")
		if cost.Encoded {
			o.say(cost.Memory.String(), cost.Download.String())
		}
		return cost.Encoded
	}
	showChange(o.memory, cost.Memory-t.now.Memory)
	if cost.Encoded && t.now.Encoded {
		showChange(o.download, cost.Download-t.now.Download)
	}
	return cost.Encoded && t.now.Encoded
}

type bytes interface {
	~int64
	fmt.Stringer
}

func showChange[B bytes](text *kit.Text, by B) {
	switch {
	case by < 0:
		text.Set("−"+(-by).String(), look.Good)
	case by > 0:
		text.Set("+"+by.String(), look.Warn)
	default:
		text.Set("same", look.Muted)
	}
}
