package compress_test

import (
	"image"
	"testing"

	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

// AVIF cannot hold a picture of this size.
func TestAnEncoderThatFailsIsNamedAndTheOthersCompete(t *testing.T) {
	const large = "artwork/map.png"
	p := projecttest.New(t)
	p.Write(project.SettingsFile, projecttest.SmallSheets)
	p.Save(large, image.NewGray(image.Rect(0, 0, 6000, 6000)))
	p.Set(project.SetRule(large, "lossless", false))
	r, _ := p.Build("artwork/common")
	// The built-in encoder has only lossy AVIF, which is not tried where it cannot win.
	if contest.CurrentEncoder().Native {
		projecttest.WantProblem(t, r.Problems, problem.Warning, large, "too large for AVIF")
	}
	if best := p.Picture(r, large).Full().Best(); best.Format != "webp" {
		t.Errorf("the winner is %+v", best)
	}
}
