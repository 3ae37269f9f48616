package gpu

import (
	"context"
	"image"
	"math"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/contest"
)

// likelyTexels is the size of the block at which a search starts.
const likelyTexels = 30

// regionSpread is about how far the worst region's score is under that of a busy one. Allowing
// for it spares encoding the whole picture in blocks that would fail.
const regionSpread = 2.0

// fewRegions is how many sprites or frames it takes for trying one of them to save time.
const fewRegions = 4

// Search returns a job's picture in the largest block that keeps its floors, and false if
// none does. It takes it that a block which fails has no larger one that passes.
func Search(ctx context.Context, job contest.Job, f size.GPUFormat, threads int) (Candidate, bool, error) {
	p, err := load(job, f, threads)
	if err != nil {
		return Candidate{}, false, err
	}
	search := p.searchWhole
	if len(job.Regions) >= fewRegions {
		search = p.searchByRegion
	}
	best, err := search(ctx)
	// With no texture the picture would take four times the memory, which is worth a longer try.
	if err == nil && best == nil && p.Options.Effort != "best" {
		p.Options.Effort, p.blocks = "best", p.blocks[:1]
		best, err = search(ctx)
	}
	if err != nil || best == nil {
		return Candidate{}, false, err
	}
	c, err := best.finish()
	return c, err == nil, err
}

func (p *picture) searchWhole(ctx context.Context) (best *attempt, err error) {
	_, err = largest(p.blocks, likelyTexels, func(b block) (standing, error) {
		a, err := p.attempt(ctx, b)
		if err != nil {
			return standing{}, err
		}
		if a.worst.kept {
			best = a
		}
		return a.worst, nil
	})
	return best, err
}

// searchByRegion narrows the blocks down on one region, and only then encodes the whole
// picture. That shows which region is the worst, and it goes on with that one.
func (p *picture) searchByRegion(ctx context.Context) (best *attempt, err error) {
	region, open := p.busiestRegion(), p.blocks
	start, margin := likelyTexels, regionSpread
	for len(open) > 0 {
		failed := len(open)
		found, err := largest(open, start, func(b block) (standing, error) {
			s, err := p.probe(ctx, b, region)
			if !s.kept {
				failed = min(failed, slices.Index(open, b))
			}
			return s.within(margin), err
		})
		if err != nil || failed == 0 {
			return best, err
		}
		found = max(found, 0)
		a, err := p.attempt(ctx, open[found])
		if err != nil {
			return nil, err
		}
		region, start, margin = a.worstRegion, open[found].texels(), 0
		if a.worst.kept {
			best, open = a, open[found+1:failed]
		} else {
			open = open[:found]
		}
	}
	return best, nil
}

// standing is how a picture or a region stands against its floors.
type standing struct {
	kept         bool
	score, floor float64
}

// within returns the standing against a floor that is higher by some margin.
func (s standing) within(margin float64) standing {
	floor := min(s.floor+margin, contest.MaxScore)
	return standing{s.kept && s.score >= floor, s.score, floor}
}

// largest returns the index of the largest block that is kept, or -1. Each block that is
// kept is larger than the last that was.
func largest(blocks []block, startTexels int, try func(block) (standing, error)) (int, error) {
	passed, failed := -1, len(blocks)
	texels := float64(startTexels)
	for failed-passed > 1 {
		next := passed + 1
		for next+1 < failed && float64(blocks[next+1].texels()) <= texels {
			next++
		}
		s, err := try(blocks[next])
		if err != nil {
			return -1, err
		}
		if s.kept {
			passed = next
		} else {
			failed = next
		}
		texels = float64(blocks[next].texels()) * s.room()
	}
	return passed, nil
}

// room forecasts how many times larger a block could be before the score meets the floor.
func (s standing) room() float64 {
	const texelsPerDamage = 1.2
	return math.Pow((contest.MaxScore-s.floor)/max(contest.MaxScore-s.score, 1), texelsPerDamage)
}

// busiestRegion returns the one whose pixels differ most from their neighbours, for its
// floor. That is the likeliest to fail.
func (p *picture) busiestRegion() int {
	busy := make([]float64, len(p.Regions))
	for i, r := range p.Regions {
		busy[i] = roughness(p.img, r) / max(contest.MaxScore-floorOf(p.Rules.RegionMinScore, i), 1)
	}
	return slices.Index(busy, slices.Max(busy))
}

// roughness is the mean squared step from one pixel to the next, over those that are drawn.
func roughness(img *image.RGBA, r image.Rectangle) float64 {
	r = r.Intersect(img.Rect)
	squares, drawn := 0, 1
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := img.Pix[img.PixOffset(r.Min.X, y):][:4*r.Dx()]
		for i := 4; i < len(row); i += 4 {
			if row[i+3] == 0 {
				continue
			}
			step := int(row[i+1]) - int(row[i-3])
			squares += step * step
			drawn++
		}
	}
	return math.Sqrt(float64(squares) / float64(drawn))
}
