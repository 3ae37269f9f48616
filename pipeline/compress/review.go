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
	if s, _ := w.Catalog.Source(path); s.First().Sprite != nil {
		path, _, _ = w.Catalog.SheetOf(s.First().Name)
	}
	return w.treatments[path].exact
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
		total += bytes[path]
	}
	return total
}

// Damage returns what its lossy winner did to each sprite and image, by the path
// of its source. A baked sheet has the score of its worst frame. Where the winner was
// encoded elsewhere there are only the lock's figures, under the picture's key: the
// lowest score, PSNR and the largest alpha error.
func (w *Winners) Damage() map[string]contest.Damage {
	damage := map[string]contest.Damage{}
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
				damage[path] = r.Regions[i]
			}
		default:
			r.Score = r.LowestScore
			damage[key] = r.Damage
		}
	}
	return damage
}
