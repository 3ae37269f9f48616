package compare

import (
	"context"
	"fmt"
	"strconv"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

// tuner is the slider that encodes a picture again, and the buttons that keep the result.
type tuner struct {
	host view.Host
	// try makes a trial, and changed is called when there is another to show.
	try     func(preview.Encodes, int) (contest.Trial, error)
	changed func()

	encodes preview.Encodes
	path    string
	scopes  []preview.Scope
	// wanted is the quality that the slider was moved to, or 0.
	wanted int
	// trial is the latest for these encodes, or nil.
	trial    *preview.Trial
	encoding bool

	slider  *kit.Slider
	figure  *kit.Text
	note    *kit.Paragraph
	reset   *kit.PushButton
	keep    *scopeButtons
	content fyne.CanvasObject
}

func newTuner(host view.Host, changed func()) *tuner {
	t := &tuner{
		host: host, changed: changed, slider: kit.NewSlider(1, 99),
		figure: kit.Strong(""), note: kit.NewParagraph("", look.Muted).Small(), keep: newScopeButtons(host, "Keep for"),
	}
	// An encoder cannot be interrupted, so cancelling would only hide that it is still busy.
	t.try = func(e preview.Encodes, quality int) (contest.Trial, error) {
		return e.Try(context.Background(), quality)
	}
	t.slider.OnChanged = func(value float64) {
		t.wanted = int(value)
		t.encode()
		t.paint()
	}
	t.reset = kit.Quiet("Reset", nil, t.discard)
	rows := kit.Column(0,
		kit.Row(look.Gap, kit.Strong("Quality"), kit.Grow(kit.WithTrack(t.slider)), kit.Sized(20, 0, t.figure), t.reset, t.keep.content), t.note)
	t.content = viewer.Frame(kit.Inset(look.Gap+2, 3, rows))
	return t
}

// start takes up another picture's encodes, or none.
func (t *tuner) start(e preview.Encodes) {
	t.encodes = e
	t.discard()
}

// aim sets the file and the group that a trial would be kept for.
func (t *tuner) aim(path string, scopes []preview.Scope) {
	t.path = path
	t.scopes = scopes
	t.paint()
}

func (t *tuner) discard() {
	t.wanted = 0
	t.trial = nil
	if t.encodes.Source != nil {
		t.slider.Value = float64(t.encodes.ShownQuality())
		t.slider.Refresh()
	}
	t.paint()
	t.changed()
}

// behind reports whether the slider is at a quality that is not shown yet.
func (t *tuner) behind() bool {
	return t.wanted != 0 && (t.trial == nil || t.trial.Quality != t.wanted)
}

// encode keeps one encode going at a time, and skips the positions passed meanwhile.
func (t *tuner) encode() {
	if t.encoding || !t.behind() {
		return
	}
	t.encoding = true
	e, quality := t.encodes, t.wanted
	go func() {
		trial, err := t.try(e, quality)
		t.host.Do(func() {
			t.encoding = false
			if e.Source == t.encodes.Source && t.wanted != 0 {
				t.finish(preview.Trial{Trial: trial, Quality: quality}, err)
			}
			t.encode()
		})
	}()
}

func (t *tuner) finish(trial preview.Trial, err error) {
	if err != nil {
		t.discard()
		t.host.Fail(problem.From(err).At(t.path))
		return
	}
	t.trial = &trial
	t.paint()
	t.changed()
}

func (t *tuner) paint() {
	// A rule's quality is for every tier, so it is judged at full size.
	loaded := t.encodes.Source != nil && !t.encodes.Partial && t.encodes.Tier == 0
	kit.EnableIf(loaded, t.slider)
	kit.EnableIf(t.wanted != 0, t.reset)
	t.figure.SetText("")
	if loaded {
		t.figure.SetText(strconv.Itoa(int(t.slider.Value)))
	}
	t.note.Set(t.status())
	if t.trial == nil || t.behind() || t.encodes.Obstacle(*t.trial) != "" {
		t.keep.bind(nil, "", nil)
		return
	}
	outcome := fmt.Sprintf("is kept at quality %d, with a score of at least %d.", t.trial.Quality, int(t.trial.LowestScore))
	t.keep.bind(t.scopes, outcome, func(s preview.Scope) []project.Change {
		if !s.Group && t.encodes.HeldBack(*t.trial, t.path) {
			return nil
		}
		return s.Set(t.encodes.Rule(*t.trial))
	})
}

func (t *tuner) status() (string, look.Tone) {
	switch {
	case t.encodes.Tier > 0:
		return "Quality is chosen at full size, and smaller copies follow it.", look.Muted
	case t.wanted == 0:
		return "Drag to see this picture at another quality. Nothing changes until you keep it.", look.Muted
	case t.trial == nil:
		return "Compressing…", look.Muted
	}
	score, _ := viewer.Score(t.encodes.Damage(t.trial.Candidate, t.path).Score)
	text := fmt.Sprintf("%s · %s · score %s. ", t.trial.Label(), t.trial.Bytes, score)
	obstacle := t.encodes.Obstacle(*t.trial)
	switch {
	case t.behind():
		return text + "Compressing…", look.Muted
	case obstacle != "":
		return text + obstacle, look.Warn
	case len(t.scopes) > 1 && t.encodes.HeldBack(*t.trial, t.path):
		return text + "It shares a sheet, so only its whole group can have this.", look.Ink
	}
	return text + "Unless you keep it, players download " + t.encodes.WinnerBytes().String() + ".", look.Ink
}
