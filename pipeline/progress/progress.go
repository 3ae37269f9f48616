// Package progress tells a front end how far a run has got.
package progress

import "sync"

// Stage is one of the four steps of a publish.
type Stage string

// The stages, in the only order that they run.
const (
	Pack        Stage = "pack"
	Compress    Stage = "compress"
	Fingerprint Stage = "fingerprint"
	Upload      Stage = "upload"
)

// The steps of a check, which are no part of a publish.
const (
	Check Stage = "check"
	Crops Stage = "crops"
)

// Waiting is the Detail of an event while another run has the project.
const Waiting = "Waiting for another Spritekiln to finish with this project"

// Event is a stage's state at one moment.
type Event struct {
	Stage Stage
	// Done and Total count items.
	Done, Total int
	// Fraction weighs the items by their cost, so time left can be told from it.
	Fraction float64
	// Detail names the last item finished, or says what is being waited for.
	Detail string
}

// Func receives events one at a time, from any goroutine. It must be quick.
// A nil Func is fine.
type Func func(Event)

// Meter counts one stage's work.
type Meter struct {
	report     Func
	mu         sync.Mutex
	event      Event
	spent, all int64
}

// Start announces a stage with so many items, whose costs add up to cost.
func (f Func) Start(stage Stage, items int, cost int64) *Meter {
	m := &Meter{report: f, event: Event{Stage: stage, Total: items}, all: cost}
	m.add(0, 0, "")
	return m
}

// Step records one finished item.
func (m *Meter) Step(name string, cost int64) { m.add(1, cost, name) }

func (m *Meter) add(items int, cost int64, name string) {
	if m.report == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.spent += cost
	m.event.Done += items
	m.event.Detail = name
	m.event.Fraction = 1
	if m.event.Done < m.event.Total {
		m.event.Fraction = min(1, float64(m.spent)/float64(max(m.all, 1)))
	}
	m.report(m.event)
}
