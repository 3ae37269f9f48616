package compress_test

import (
	"testing"

	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

func TestAnEncoderThatFailsIsNamedAndTheOthersCompete(t *testing.T) {
	const tooWideForWebP = "artwork/panorama.png"
	p := projecttest.New(t)
	p.Write(project.SettingsFile, projecttest.SmallSheets)
	p.Save(tooWideForWebP, arttest.Painting(16_384, 8))
	r, _ := p.Build("artwork/common")
	projecttest.WantProblem(t, r.Problems, problem.Warning, tooWideForWebP, "WebP")
	if best := p.Picture(r, tooWideForWebP).Full().Best(); best.Format != "avif" {
		t.Errorf("the winner is %+v", best)
	}
}
