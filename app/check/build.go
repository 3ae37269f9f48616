package check

import (
	"context"
	"slices"

	"spritekiln/budget/advice"
	"spritekiln/pipeline"
	"spritekiln/pipeline/progress"
)

// Build previews the project in dir, and encodes only if a limit cannot be judged without that.
func Build(ctx context.Context, dir string, show progress.Func) (*pipeline.Result, error) {
	o := pipeline.Options{Through: progress.Pack, Preview: true, Progress: show}
	r, err := pipeline.Build(ctx, dir, o)
	if err != nil {
		return nil, err
	}
	standings, _ := advice.Limits(r.Catalog, r.Project.Settings)
	if !slices.ContainsFunc(standings, func(s advice.Standing) bool { return s.Unsure }) {
		return r, nil
	}
	o.Through = progress.Compress
	o.Previous = r
	return pipeline.Build(ctx, dir, o)
}
