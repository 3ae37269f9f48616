package budget

import (
	"strings"

	"spritekiln/budget/size"
)

// The browser loader makes the same plans. A change here needs one there, and
// a case in testdata/plans.json, which both must pass.

// round is a sheet's place in the order of loading.
type round int

const (
	atlases round = iota
	stills
	idles
	walks
	onFirstSight
)

func (s *Sheet) round() round {
	switch {
	case s.Kind == Atlas:
		return atlases
	case s.Kind == Still:
		return stills
	case strings.EqualFold(s.Animation, "idle"):
		return idles
	case strings.EqualFold(s.Animation, "walk"):
		return walks
	}
	return onFirstSight
}

// Plan is what loads before a match starts.
type Plan struct {
	Bytes    size.DecodedBytes `json:"bytes"`
	Download size.FileBytes    `json:"downloadBytes"`
	// Sheets holds paths in the order of loading.
	Sheets []string `json:"sheets"`
}

// queue is what one faction, or the shared groups together, wants in a round.
type queue struct {
	waiting []candidate
	taken   size.DecodedBytes
}

type candidate struct {
	path  string
	cost  Cost
	place int // in the order of the manifest and its indexes
}

// plan fills the preload limit round by round. A round that leaves a sheet out is the
// last, so that no walk takes the room of an idle.
func plan(groups []*group, v Verdict) Plan {
	limit := v.Device.PreloadLimit()
	p := Plan{Sheets: []string{}}
	complete := true
	for r := atlases; r <= walks && complete; r++ {
		queues := queuesOf(groups, r, v)
		for q := leastServed(queues); q != nil; q = leastServed(queues) {
			next := q.waiting[0]
			q.waiting = q.waiting[1:]
			if p.Bytes+next.cost.Held > limit {
				complete = false
				continue
			}
			q.taken += next.cost.Held
			p.Bytes += next.cost.Held
			p.Download += next.cost.Download
			p.Sheets = append(p.Sheets, next.path)
		}
	}
	return p
}

func queuesOf(groups []*group, r round, v Verdict) []*queue {
	var queues []*queue
	byFaction := map[string]*queue{}
	place := 0
	for _, g := range groups {
		q := byFaction[g.faction]
		if q == nil {
			q = &queue{}
			byFaction[g.faction] = q
			queues = append(queues, q)
		}
		for _, s := range g.sheets {
			place++
			if s.round() == r {
				q.waiting = append(q.waiting, candidate{s.Path, s.at(v.Scale, v.GPU).cost(v.GPU), place})
			}
		}
	}
	return queues
}

// leastServed returns the waiting queue that has taken the fewest bytes, and of
// equals the one whose next sheet is listed first.
func leastServed(queues []*queue) *queue {
	var best *queue
	for _, q := range queues {
		if len(q.waiting) == 0 {
			continue
		}
		if best == nil || q.taken < best.taken || q.taken == best.taken && q.waiting[0].place < best.waiting[0].place {
			best = q
		}
	}
	return best
}
