package publish

import (
	"context"
	"slices"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/workdir"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
)

// askRenamedByHand keeps both names of a file from going live unless that is meant.
func (v *View) askRenamedByHand(offers problem.List, r workspace.Request) {
	var lines []string
	for _, p := range offers {
		lines = append(lines, p.Path+" → "+p.To)
	}
	follow := func(ctx context.Context) (func(), error) {
		if _, err := v.host.Workspace().FollowRenames(ctx, offers...); err != nil {
			return nil, err
		}
		return func() { v.run(r) }, nil
	}
	ask.Confirm(v.host.Window(), "Was this art renamed?",
		"It seems to have been renamed outside Spritekiln. As a rename, its settings follow it and the old name leaves the release.", lines,
		kit.Button("Publish as new art", nil, func() { v.run(r) }), kit.Primary("Make it a rename", nil, func() { v.host.Go(follow) }))
}

// renamesAmong returns the losses that are only old names.
func renamesAmong(p *pipeline.Published) []workdir.Loss {
	old := map[string]bool{}
	for _, r := range p.Plan.Renamed {
		old[r.From] = true
	}
	return slices.DeleteFunc(slices.Clone(p.Removals), func(l workdir.Loss) bool { return !l.Marked || !old[l.Path] })
}

// askRenames asks apart from any removals, since players lose no art by a rename.
func (v *View) askRenames(p *pipeline.Published, r workspace.Request) {
	losses := renamesAmong(p)
	var lines []string
	for _, row := range p.Plan.Moved {
		lines = append(lines, row.From+" → "+row.To)
	}
	ask.Confirm(v.host.Window(), "Publish "+size.Plural(len(losses), "file")+" under a new name?", merge.NewNames, lines,
		kit.Primary("Rename and publish", nil, func() { v.run(r.Removing(losses...)) }))
}
