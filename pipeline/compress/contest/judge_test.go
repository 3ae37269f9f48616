package contest

import (
	"strings"
	"testing"

	"spritekiln/budget/size"
)

// sampleResult is a contest of a transparent picture with two sprites.
func sampleResult() Result {
	entry := func(name string, bytes size.FileBytes, psnr, worstSprite float64) Candidate {
		return Candidate{
			Name: name, Format: name[:4], Bytes: bytes, Measured: true, Exact: psnr == MaxPSNR, LowestScore: 2 * worstSprite,
			Damage: Damage{Score: 2 * psnr, PSNR: psnr}, Regions: []Damage{{Score: 2 * psnr, PSNR: psnr}, {Score: 2 * worstSprite, PSNR: worstSprite}},
		}
	}
	return Result{Transparent: true, Candidates: []Candidate{
		entry("avif-q60", 100, 34.99, 30), entry("avif-lossless", 400, MaxPSNR, MaxPSNR),
		entry("webp-q90", 200, 40, 36), entry("webp-lossless", 300, MaxPSNR, MaxPSNR),
	}}
}

func failing(places ...int) func(*Result) {
	return func(r *Result) {
		for _, i := range places {
			c := r.Candidates[i]
			r.Candidates[i] = Candidate{Name: c.Name, Format: c.Format, Failure: "It broke."}
		}
	}
}

func TestJudge(t *testing.T) {
	const original = -1
	nearLossless := func(r *Result) {
		c := &r.Candidates[exactAVIF]
		c.Exact, c.PSNR, c.Bytes = false, 53, 150
	}
	for name, c := range map[string]struct {
		change   func(*Result)
		original size.FileBytes
		rules    Rules
		winner   int
		// out has an x for each candidate that is barred, and why is part of the last reason.
		out, why string
	}{
		"the smallest wins":          {nil, 1000, Rules{}, lossyAVIF, "....", ""},
		"by one byte":                {nil, 101, Rules{}, lossyAVIF, "....", ""},
		"a tie keeps the original":   {nil, 100, Rules{}, original, "....", ""},
		"a tie goes to the exact":    {func(r *Result) { r.Candidates[exactWebP].Bytes = 100 }, 1000, Rules{}, exactWebP, "....", ""},
		"or to the less damaged":     {func(r *Result) { r.Candidates[lossyWebP].Bytes = 100 }, 1000, Rules{}, lossyWebP, "....", ""},
		"or to the earlier":          {func(r *Result) { r.Candidates[exactAVIF].Bytes = 300 }, 1000, Rules{Lossless: true}, exactAVIF, "x.x.", ""},
		"data bars lossy AVIF":       {nil, 1000, Rules{Data: true}, lossyWebP, "x...", "alpha is data"},
		"even one that came exact":   {func(r *Result) { r.Candidates[lossyAVIF].Exact = true }, 1000, Rules{Data: true}, lossyWebP, "x...", ""},
		"and near-lossless AVIF":     {nearLossless, 1000, Rules{Data: true}, lossyWebP, "xx..", "alpha is data"},
		"but not if opaque":          {func(r *Result) { r.Transparent = false }, 1000, Rules{Data: true}, lossyAVIF, "....", ""},
		"data wiped all over":        {func(r *Result) { r.Candidates[lossyWebP].Hidden = Error{Max: 20, RMS: 20} }, 1000, Rules{Data: true}, exactWebP, "x.x.", "wipes colour"},
		"data wiped in one spot":     {func(r *Result) { r.Candidates[lossyWebP].Hidden = Error{Max: 200, RMS: 1} }, 1000, Rules{Data: true}, exactWebP, "x.x.", "wipes colour"},
		"art may lose hidden colour": {func(r *Result) { r.Candidates[lossyAVIF].Hidden = Error{Max: 255, RMS: 99} }, 1000, Rules{}, lossyAVIF, "....", ""},
		"lossless only":              {nil, 1000, Rules{Lossless: true}, exactWebP, "x.x.", "kept exact"},
		"near-lossless is not":       {nearLossless, 1000, Rules{Lossless: true}, exactWebP, "xxx.", ""},
		"no one allowed is smaller":  {nil, 250, Rules{Lossless: true}, original, "x.x.", ""},
		"a floor just missed":        {nil, 1000, Rules{MinPSNR: 35}, lossyWebP, "x...", "34.9 dB, and a rule asks for at least 35 dB"},
		"a floor just met":           {nil, 1000, Rules{MinPSNR: 40}, lossyWebP, "x...", ""},
		"exact meets any floor":      {nil, 1000, Rules{MinPSNR: 200}, exactWebP, "x.x.", ""},
		"one sprite's floor":         {nil, 1000, Rules{RegionMinPSNR: []float64{0, 33}}, lossyWebP, "x...", "One sprite's quality is 30.0 dB"},
		"the other sprite's floor":   {nil, 1000, Rules{RegionMinPSNR: []float64{33, 0}}, lossyAVIF, "....", ""},
		"a score just missed":        {nil, 1000, Rules{MinScore: 70}, lossyWebP, "x...", "Its score is 69.9, and the floor is 70"},
		"one sprite's score":         {nil, 1000, Rules{RegionMinScore: []float64{0, 70}}, lossyWebP, "x...", "One sprite's score is 60.0"},
		"the unmeasured cannot win":  {func(r *Result) { r.Candidates[lossyAVIF].Measured = false }, 1000, Rules{}, lossyWebP, "....", ""},
		"a failed one is out":        {failing(lossyAVIF), 1000, Rules{}, lossyWebP, "x...", "It broke."},
		"whatever else bars it":      {failing(lossyAVIF), 1000, Rules{Data: true}, lossyWebP, "x...", "It broke."},
		"all failed":                 {failing(0, 1, 2, 3), 1000, Rules{}, original, "xxxx", "It broke."},
		"a sprite not measured":      {nil, 1000, Rules{RegionMinPSNR: []float64{0, 0, 1}}, exactWebP, "x.x.", "not measured"},
	} {
		r := sampleResult()
		if c.change != nil {
			c.change(&r)
		}
		v := Judge(r, c.original, c.rules)
		out := []byte("....")
		why := ""
		for i, reason := range v.Out {
			if reason != "" {
				out[i] = 'x'
				why = reason
			}
		}
		if v.Winner != c.winner || string(out) != c.out || !strings.Contains(why, c.why) {
			t.Errorf("%s: winner %d, out %q", name, v.Winner, v.Out)
		}
	}
}
