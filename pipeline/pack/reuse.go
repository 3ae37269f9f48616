package pack

import (
	"maps"
	"slices"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/problem"
)

// outcome is what a later run needs to take a group over from this one.
type outcome struct {
	inputs   []input
	keys     []string
	problems problem.List
	units    []*unit
}

type input struct {
	disk    string
	content digest.Content
}

// outcome returns nil for a group that was not simply packed, since what went
// wrong may pass.
func (g *group) outcome() *outcome {
	if len(g.inputs) != len(g.files) || len(g.held) > 0 || g.problems.Failed() {
		return nil
	}
	return &outcome{g.inputs, slices.Collect(maps.Keys(g.made)), g.problems, g.units}
}

// reuse takes the group from the previous run, if its files are the same and
// its pictures are still to be had.
func (g *group) reuse() bool {
	if g.Previous == nil || len(g.inputs) != len(g.files) {
		return false
	}
	was := g.Previous.outcomes[g.name]
	if was == nil || !slices.Equal(was.inputs, g.inputs) || slices.ContainsFunc(was.keys, g.lost) {
		return false
	}
	for _, key := range was.keys {
		g.made[key] = g.Previous.Entries[key]
		if task, ok := g.Previous.Tasks[key]; ok {
			g.tasks[key] = task
		}
	}
	g.problems, g.units = was.problems, was.units
	for _, f := range g.files {
		g.meter.Step(f.Path, 1)
	}
	return true
}

func (g *group) lost(key string) bool {
	if _, drawn := g.Previous.Tasks[key]; !drawn {
		return false
	}
	for _, picture := range g.Previous.Entries[key].Pictures() {
		if original, _ := picture.Original(); !g.store.Has(original) {
			return true
		}
	}
	return false
}
