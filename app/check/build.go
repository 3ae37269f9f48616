package check

import (
	"context"
	"errors"
	"slices"

	"spritekiln/budget/advice"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
)

// Build previews the project in dir, and encodes only if a limit cannot be judged without that.
func Build(ctx context.Context, dir string, show progress.Func) (*pipeline.Result, error) {
	o := pipeline.Options{Through: progress.Pack, Preview: true, Progress: show}
	r, err := pipeline.Build(ctx, dir, o)
	if err != nil {
		return nil, err
	}
	// A wrong path in a workflow would otherwise pass for ever.
	if len(r.Catalog) == 0 && !r.Problems.Failed() {
		return nil, append(r.Problems, problem.Refusal("", "There is no art to check in "+r.Project.Dir+".", "Check that it is the project's folder."))
	}
	standings, _ := advice.Limits(r.Catalog, r.Project.Settings)
	if !slices.ContainsFunc(standings, func(s advice.Standing) bool { return s.Unsure }) {
		return r, nil
	}
	o.Through = progress.Compress
	o.Previous = r
	return pipeline.Build(ctx, dir, o)
}

// ReleaseProblems returns what a build would find as it made the release, such as a lock that
// was merged badly. Originals stand in for the winners that are still to be encoded.
func ReleaseProblems(ctx context.Context, r *pipeline.Result) (problem.List, error) {
	catalog := asset.Catalog{}
	for name, g := range r.Catalog {
		g = g.Clone()
		for key, p := range g.Pictures {
			p.Tiers = slices.Clone(p.Tiers)
			for i, tier := range p.Tiers {
				p.Tiers[i].Winner = new(tier.Best())
			}
			g.Pictures[key] = p
		}
		catalog[name] = g
	}
	settings := r.Project.Settings
	settings.GPU.Formats = nil
	release, err := fingerprint.Run(ctx, r.Store, &compress.Winners{Catalog: catalog}, settings)
	if refusals, ok := errors.AsType[problem.List](err); ok {
		return refusals, nil
	}
	if err != nil {
		return nil, err
	}
	return release.Problems, nil
}
