package workspace

import (
	"fmt"
	"time"

	"spritekiln/pipeline/progress"
)

// Progress is how far a run has got.
type Progress struct {
	progress.Event
	// Left is the time that the stage still needs, or zero while it is too
	// early to tell.
	Left time.Duration
}

// Remaining returns a phrase such as " · about 2 min left", or "". It is coarse,
// because the estimate is.
func (p Progress) Remaining() string {
	switch {
	case p.Left == 0:
		return ""
	case p.Left < 55*time.Second:
		return fmt.Sprintf(" · about %d s left", int(p.Left/(5*time.Second)+1)*5)
	case p.Left < 90*time.Minute:
		return fmt.Sprintf(" · about %.0f min left", p.Left.Minutes())
	}
	return fmt.Sprintf(" · about %.0f hours left", p.Left.Hours())
}

// clock tells time left from the rate of a stage so far.
type clock struct {
	stage progress.Stage
	start time.Time
	from  float64
}

// cacheHits is how long a stage is taken to be counting off finished work,
// which says nothing of the rate of the rest.
const cacheHits = 300 * time.Millisecond

func (c *clock) read(e progress.Event, now time.Time) Progress {
	if e.Stage != c.stage || e.Fraction < c.from {
		*c = clock{stage: e.Stage, start: now}
	}
	spent := now.Sub(c.start)
	if spent < cacheHits {
		c.from = e.Fraction
	}
	if gained := e.Fraction - c.from; spent >= time.Second && gained > 0.005 {
		return Progress{e, time.Duration(float64(spent) * (1 - e.Fraction) / gained)}
	}
	return Progress{Event: e}
}
