package workspace

import (
	"testing"
	"time"

	"spritekiln/pipeline/progress"
)

func TestTimeLeftIgnoresCacheHits(t *testing.T) {
	var c clock
	start := time.Now()
	at := func(after time.Duration, fraction float64) Progress {
		return c.read(progress.Event{Stage: progress.Pack, Fraction: fraction}, start.Add(after))
	}
	at(0, 0)
	if got := at(100*time.Millisecond, 0.5).Remaining(); got != "" {
		t.Errorf("too early: %q", got)
	}
	if got := at(30*time.Second, 0.6).Remaining(); got != " · about 2 min left" {
		t.Errorf("got %q", got)
	}
}
