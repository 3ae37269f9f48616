package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"spritekiln/budget/size"
	"spritekiln/pipeline/progress"
)

const (
	barWidth = 24
	// A bar is redrawn often. A log gets a line now and then, to show life.
	barInterval = 100 * time.Millisecond
	logInterval = 10 * time.Second
)

// meter shows progress: as a bar on a terminal, and elsewhere as plain lines.
type meter struct {
	out          io.Writer
	terminal     bool
	stage        progress.Stage
	began, shown time.Time
	// drawn is the length of the bar on the screen.
	drawn int
}

func newMeter(out io.Writer) *meter {
	f, ok := out.(*os.File)
	return &meter{out: out, terminal: ok && term.IsTerminal(int(f.Fd()))}
}

// show is a progress.Func.
func (m *meter) show(e progress.Event) {
	if e.Detail == progress.Waiting {
		m.clear()
		fmt.Fprintln(m.out, e.Detail+".")
		return
	}
	if e.Total == 0 {
		return
	}
	now, interval := time.Now(), logInterval
	if m.terminal {
		interval = barInterval
	}
	if e.Stage != m.stage {
		m.stage, m.began = e.Stage, now
	} else if now.Sub(m.shown) < interval {
		return
	}
	m.shown = now
	count := fmt.Sprintf("%s of %s", size.Count(e.Done), size.Count(e.Total))
	if spent := now.Sub(m.began); spent > 2*time.Second && e.Fraction > 0.02 {
		count += fmt.Sprintf(", %s left", time.Duration(float64(spent)*(1/e.Fraction-1)).Round(time.Second))
	}
	if !m.terminal {
		fmt.Fprintf(m.out, "%s: %s\n", e.Stage, count)
		return
	}
	filled := int(e.Fraction * barWidth)
	bar := fmt.Sprintf("%-11s [%-*s] %s", e.Stage, barWidth, strings.Repeat("=", filled), count)
	fmt.Fprintf(m.out, "\r%-*s", m.drawn, bar)
	m.drawn = len(bar)
}

// clear takes the bar off the screen. Call it before writing anything else.
func (m *meter) clear() {
	if m.drawn > 0 {
		fmt.Fprintf(m.out, "\r%*s\r", m.drawn, "")
		m.drawn = 0
	}
}
