package compress_test

import (
	"image/color"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/project/projecttest"
)

func TestRulesChooseAmongEncodesAlreadyMade(t *testing.T) {
	s := projecttest.Village(t)
	hazy := projecttest.Blot(5, 96, 96, 0)
	for i := 3; i < len(hazy.Pix); i += 4 {
		hazy.Pix[i] = 128 + hazy.Pix[i-3]/2
	}
	hazy.SetNRGBA(0, 0, color.NRGBA{R: 255})
	s.Save("artwork/hazy.png", hazy)
	s.Save("blend/hazy.png", hazy)
	const sheet = "atlases/units-elves-0.png"
	r := s.Run(pipeline.Options{})
	winner := func(key string) asset.Variant { return s.Picture(r, key).Full().Best() }
	if winner(sheet).Damage == nil || winner("artwork/hazy.png").Encode != "avif-q60" || winner("blend/hazy.png").Encode == "avif-q60" {
		t.Fatalf("winners are %v", r.Summary.Winners)
	}
	if damage, ok := r.Winners.Damage()["units/elves/a.png"]; !ok || damage.Colour.Max == 0 {
		t.Errorf("a sprite on a lossy sheet has the damage %+v", damage)
	}
	// A comparison makes the encodes that the build had no need of.
	_, err := r.Winners.Compare(t.Context(), sheet, 0)
	s.Must(err)
	for _, rule := range []string{"lossless = true", "min_psnr = 70"} {
		s.Write("spritekiln.toml", projecttest.SmallSheets+"[[rules]]\npath = \"units/elves\"\n"+rule)
		r = s.Run(pipeline.Options{})
		if q := winner(sheet).Damage; q != nil && q.PSNR < 70 || winner("artwork/hazy.png").Damage == nil || r.Summary.Encoded != 0 {
			t.Errorf("with %s the sheet's quality is %+v, and %d were encoded", rule, q, r.Summary.Encoded)
		}
		c, err := r.Winners.Compare(t.Context(), sheet, 0)
		s.Must(err)
		if c.Out[0] == "" || len(c.Candidates[0].Data) == 0 {
			t.Errorf("with %s lossy AVIF is not shown as out: %q", rule, c.Out)
		}
	}
}
