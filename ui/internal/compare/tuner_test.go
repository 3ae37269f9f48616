package compare

import (
	"fmt"
	"image"
	"slices"
	"testing"

	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
	"spritekiln/ui/internal/view/viewtest"
	"spritekiln/ui/internal/viewer/viewertest"
)

func slide(t *testing.T, h *viewtest.Host, v *View, quality int) preview.Trial {
	t.Helper()
	tuner := v.grid.tuner
	tuner.slider.SetValue(float64(quality))
	h.Until(t, "the trial", func() bool { return tuner.trial != nil && !tuner.behind() && !v.scoping.Running() })
	return *tuner.trial
}

func TestTheNextBuildShipsWhatTheSliderShowed(t *testing.T) {
	for name, c := range map[string]struct {
		path    string
		quality int
		group   bool
		rule    project.Change
	}{
		"under the floor":      {path: valley, quality: 20},
		"higher":               {path: valley, quality: 85},
		"kept exact":           {path: valley, quality: 40, rule: project.SetRule("artwork", "lossless", true)},
		"under a PSNR floor":   {path: valley, quality: 20, rule: project.SetRule("artwork", "min_psnr", 50)},
		"a sprite's group":     {path: "units/elves/ranger.png", quality: 20, group: true, rule: project.SetRule("units/elves/twin.png", "quality", 90)},
		"one sprite, higher":   {path: "units/elves/ranger.png", quality: 90},
		"a sheet of animation": {path: "animations/elves/scout/walk_e_20.png", quality: 20},
	} {
		t.Run(name, func(t *testing.T) {
			p := viewertest.New(t)
			if c.rule.Key != "" {
				p.Edit(c.rule)
			}
			h, v := open(t, p.Build(progress.Pack), c.path)
			trial := slide(t, h, v, c.quality)
			damage := v.grid.encodes.Damage(trial.Candidate, c.path)
			await(t, h, v, fmt.Sprintf("AVIF q%d\nPreview", c.quality), trial.Bytes.String(), fmt.Sprintf("%d · %s", int(damage.Score), damage.Word()))
			if v.grid.panes[0].viewer.Scene().Picture != trial.Pixels {
				t.Error("the picture is not the trial's")
			}
			button := v.grid.tuner.keep.file
			if c.group {
				button = v.grid.tuner.keep.group
			}
			got := shipped(click(t, h, v, p, button), c.path)
			better := got.Format != trial.Format && got.Bytes < trial.Bytes && int(got.Damage.Score) >= int(trial.LowestScore)
			if got.File != digest.FileOf(trial.Data) && !better {
				t.Errorf("%s of %s was shown, and %+v is published", trial.Name, trial.Bytes, got)
			}
			if v.grid.tuner.trial != nil {
				t.Error("the trial outlived its build")
			}
		})
	}
}

func TestOneSpriteCannotLowerItsSheet(t *testing.T) {
	h, v := open(t, viewertest.New(t).Build(progress.Pack), "units/elves/ranger.png")
	slide(t, h, v, 20)
	await(t, h, v, "only its whole group")
	if keep := v.grid.tuner.keep; !keep.file.Disabled() || keep.group.Disabled() {
		t.Error("the wrong buttons are enabled")
	}
	viewtest.Tap(t, v.Content(), "Reset")
	await(t, h, v, "Winner", "Drag to see")
}

func TestATrialThatCouldNotWinCannotBeKept(t *testing.T) {
	p := viewertest.Empty(t)
	dots := image.NewGray(image.Rect(0, 0, 64, 64))
	for i := 0; i < len(dots.Pix); i += 7 {
		dots.Pix[i] = 255
	}
	p.Draw(valley, dots)
	h, v := open(t, p.Build(progress.Pack), valley)
	slide(t, h, v, 95)
	await(t, h, v, "is smaller than this, and loses nothing")
	if !v.grid.tuner.keep.file.Disabled() {
		t.Error("it can be kept")
	}
}

func TestDraggingNeverPilesUpEncodes(t *testing.T) {
	h, v := open(t, viewertest.New(t).Build(progress.Pack), valley)
	tuner := v.grid.tuner
	var tried []int
	try, proceed := tuner.try, make(chan struct{})
	tuner.try = func(e preview.Encodes, quality int) (contest.Trial, error) {
		<-proceed
		tried = append(tried, quality)
		return try(e, quality)
	}
	for quality := 10; quality <= 40; quality++ {
		tuner.slider.SetValue(float64(quality))
	}
	proceed <- struct{}{}
	await(t, h, v, "AVIF q10\nPreview", "Compressing…")
	if !tuner.keep.file.Disabled() {
		t.Error("a trial that the slider has left can be kept")
	}

	v.Reveal("units/orcs/grunt.png")
	await(t, h, v, "grunt", "Drag to see", "Winner")
	tuner.slider.SetValue(30)
	proceed <- struct{}{}
	close(proceed)
	h.Until(t, "a trial", func() bool { return tuner.trial != nil })
	if !slices.Equal(tried, []int{10, 40, 30}) || tuner.trial.Quality != 30 {
		t.Errorf("%v were encoded, and %d is shown", tried, tuner.trial.Quality)
	}
}
