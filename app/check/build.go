package check

import (
	"context"
	"slices"

	"spritekiln/budget/advice"
	"spritekiln/pipeline"
	"spritekiln/pipeline/progress"
)

// Build previews the project in dir, and encodes only if a limit cannot be judged without that.
func Build(ctx context.Context, dir string, show progress.Func) (r *pipeline.Result, encoded bool, err error) {
	o := pipeline.Options{Through: progress.Pack, Preview: true, Progress: show}
	r, err = pipeline.Build(ctx, dir, o)
	if err != nil {
		return nil, false, err
	}
	standings, _ := advice.Limits(r.Catalog, r.Project.Settings, false)
	if !slices.ContainsFunc(standings, func(s advice.Standing) bool { return s.Unsure }) {
		return r, false, nil
	}
	o.Through = progress.Compress
	o.Previous = r
	r, err = pipeline.Build(ctx, dir, o)
	return r, true, err
}
