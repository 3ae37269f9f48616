package pack

import (
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/source"
)

// outcome is what a later run needs to take a group over from this one.
type outcome struct {
	files    []*source.File
	made     asset.Group
	problems problem.List
	units    []*unit
}

// outcome returns nil for a group that was not simply packed, since what went
// wrong may pass.
func (g *group) outcome() *outcome {
	if len(g.held) > 0 || g.problems.Failed() {
		return nil
	}
	return &outcome{g.files, g.made, g.problems, g.units}
}

// reuse takes the group from the earlier run, if its files and sidecars are the same
// and the pictures that were drawn are still to be had.
func (g *group) reuse() bool {
	if g.Earlier == nil {
		return false
	}
	was := g.Earlier.outcomes[g.name]
	sameFile := func(a, b *source.File) bool {
		return a.Disk == b.Disk && a.Content == b.Content && g.sameSidecar(a.Path)
	}
	if was == nil || !slices.EqualFunc(was.files, g.files, sameFile) || !g.sameCarriedSidecars() || g.lostPicture(was.made) {
		return false
	}
	g.made, g.problems, g.units = was.made, was.problems, was.units
	for _, f := range g.files {
		g.meter.Step(f.Path, 1)
	}
	return true
}

func (g *group) sameSidecar(path string) bool {
	return g.Settings.Sidecar(path).Text == g.Earlier.settings.Sidecar(path).Text
}

func (g *group) sameCarriedSidecars() bool {
	for path := range g.carried.Sources {
		if !g.sameSidecar(path) {
			return false
		}
	}
	return true
}

func (g *group) lostPicture(made asset.Group) bool {
	for _, p := range made.Pictures {
		for _, tier := range p.Tiers {
			if tier.Winner == nil && !g.store.Has(tier.Original.File) {
				return true
			}
		}
	}
	return false
}
