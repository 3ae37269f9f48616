package preview

import (
	"cmp"
	"fmt"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/contest"
)

// Trial is a picture encoded at a quality that someone chose.
type Trial struct {
	contest.Trial
	Quality int
}

// Place returns the index of the candidate that a trial stands in for, which is the
// lossy one of its format.
func (e Encodes) Place(t Trial) int {
	return slices.IndexFunc(e.Candidates, func(c contest.Candidate) bool { return c.Format == t.Format })
}

// With returns the encodes with a trial in its place.
func (e Encodes) With(t Trial) Encodes {
	i := e.Place(t)
	e.Candidates = slices.Clone(e.Candidates)
	e.Candidates[i] = t.Candidate
	e.Pictures = slices.Clone(e.Pictures)
	e.Pictures[i] = t.Pixels
	e.Out = slices.Clone(e.Out)
	e.Out[i] = e.judge(t.Candidate).Out[0]
	return e
}

// judge leaves out the rules that keeping a trial would replace.
func (e Encodes) judge(candidates ...contest.Candidate) contest.Verdict {
	result := contest.Result{Transparent: e.Transparent, Candidates: candidates}
	return contest.Judge(result, size.FileBytes(len(e.Original)), contest.Rules{Data: e.data})
}

// ShownQuality returns the quality of the lossy AVIF, which the floor may have raised.
func (e Encodes) ShownQuality() int {
	var quality int
	if _, err := fmt.Sscanf(e.Candidates[0].Name, "avif-q%d", &quality); err != nil {
		return e.Quality
	}
	return quality
}

// Obstacle says why no rule could make a build publish a trial, or is empty.
func (e Encodes) Obstacle(t Trial) string {
	rivals := []contest.Candidate{t.Candidate}
	for _, c := range e.Candidates {
		if c.Exact {
			rivals = append(rivals, c)
		}
	}
	switch v := e.judge(rivals...); {
	case v.Out[0] != "":
		return v.Out[0]
	case v.Winner < 0:
		return "The original is smaller than this, and loses nothing."
	case v.Winner > 0:
		return rivals[v.Winner].Label() + " is smaller than this, and loses nothing."
	}
	return ""
}

// HeldBack reports whether the other sprites on its sheet would keep a build from
// publishing a trial that was kept for just the file of the sprite with some key.
func (e Encodes) HeldBack(t Trial, key string) bool {
	path := key
	if i := slices.Index(e.keys, key); i >= 0 {
		path = e.Sprites[i]
	}
	for i, other := range e.Sprites {
		needs, got := e.needs[i], t.Regions[i]
		met := !needs.exact && cmp.Or(needs.Quality, e.defaultQuality) <= t.Quality && got.Score >= needs.MinScore && got.PSNR >= needs.MinPSNR
		if other != path && !met {
			return true
		}
	}
	return false
}

// Rule returns the keys that make a build publish a trial, or a smaller file that
// scores as well.
func (e Encodes) Rule(t Trial) map[string]any {
	keys := e.Keep(t.Quality, t.Trial)
	if slices.ContainsFunc(e.needs, func(n needs) bool { return n.MinPSNR > 0 }) {
		keys["min_psnr"] = 0
	}
	return keys
}
