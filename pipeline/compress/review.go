package compress

import (
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
)

// Exactness says why the source at a path, or the picture at a key, is kept exact. A
// sprite with no cause of its own has its sheet's.
func (w *Winners) Exactness(path string) asset.Exactness {
	if own := w.exact[path]; own.Kept() {
		return own
	}
	s, _ := w.Catalog.Source(path)
	key := s.First().PictureKey(path)
	if s.First().Sprite != nil {
		key, _, _ = w.Catalog.SheetOf(s.First().Name)
	}
	return w.treatments[key].exact
}

// SourceBytes returns the size of the artist's files that the picture at key is made of.
// A still that was cut from a sheet has no such file, and its PNG stands in.
func (w *Winners) SourceBytes(key string) (total size.FileBytes) {
	t := w.treatments[key]
	g := w.Catalog[t.group]
	if p := g.Pictures[key]; p.Kind == asset.KindStill && !slices.Contains(t.sources, key) {
		return p.Full().Original.Bytes
	}
	bytes := g.SourceBytes()
	for _, path := range t.sources {
		// A file of many frames or animations gives each an equal share.
		total += bytes[path] / size.FileBytes(len(g.Sources[path].Assets))
	}
	return total
}

// Damage returns what its lossy winner did to each sprite and image, by the path
// of its source. A file of many frames has the figures of its worst. Where the winner was
// encoded elsewhere there are only the lock's figures, under the picture's key: the
// lowest score, PSNR and the largest alpha error.
func (w *Winners) Damage() map[string]contest.Damage {
	damage := map[string]contest.Damage{}
	add := func(path string, d contest.Damage) {
		if worst, seen := damage[path]; !seen || d.Score < worst.Score {
			damage[path] = d
		}
	}
	for key, p := range w.Catalog.Pictures() {
		best := p.Full().Best()
		if best.Damage == nil {
			continue
		}
		j := w.job(key, p, 0)
		r, _ := j.record(w.store, best.Encode)
		switch {
		case r.File != best.File || !r.Measured:
			damage[key] = contest.Damage{Score: best.Damage.Score, PSNR: best.Damage.PSNR, Alpha: contest.Error{Max: best.Damage.AlphaMax}}
		case p.Kind == asset.KindSheet:
			for i, path := range j.sources {
				add(path, r.Regions[i])
			}
		default:
			r.Score = r.LowestScore
			damage[key] = r.Damage
		}
	}
	return damage
}
