package check

import (
	"testing"

	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project/projecttest"
)

func TestACropThatHasPassedIsCheckedAgainWhenItMoves(t *testing.T) {
	const archer = "units/elves/archer.png"
	p := projecttest.New(t)
	p.Save(archer, projecttest.Blot(1, 20, 20, 2))
	r := p.Pack()
	report, err := Run(t.Context(), r, nil)
	p.Must(err)
	if report.Crops.Checked != 1 || len(report.Problems) != 0 {
		t.Fatalf("got %+v", report)
	}
	key, at, _ := r.Catalog.SheetOf("units/elves/archer")
	at.X++
	p.Picture(r, key).Sprites["units/elves/archer"] = at
	// A fault is never remembered as a pass.
	for range 2 {
		report, err = Run(t.Context(), r, nil)
		p.Must(err)
		projecttest.WantProblem(t, report.Problems, problem.Error, archer, "The crop")
	}
}
