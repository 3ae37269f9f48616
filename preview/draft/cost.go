package draft

import (
	"context"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Cost is that of some files' pictures at their largest tier: the sheets of their
// groups, their whole units, or loose images.
type Cost struct {
	Memory   size.DecodedBytes
	Download size.FileBytes
	// Encoded is false while Download is still to be found.
	Encoded bool
}

// Measure builds some files as they would be after some changes. Memory is known once they
// are packed. Download is known only if they are encoded, now or before.
func Measure(ctx context.Context, r *pipeline.Result, paths []string, encode bool, changes ...project.Change) (Cost, error) {
	built, err := r.Try(ctx, paths, encode, changes...)
	if err != nil {
		return Cost{}, err
	}
	// Art that is skipped would look like a saving.
	for _, p := range built.Problems {
		_, was := r.Catalog.Source(p.Path)
		_, is := built.Catalog.Source(p.Path)
		if (p.Severity == problem.Error || was && !is) && !slices.Contains(r.Problems, p) {
			return Cost{}, p
		}
	}
	cost := Cost{Encoded: true}
	for _, p := range built.Catalog.Pictures() {
		cost.Memory += p.Full().Memory()
		cost.Download += p.Full().Best().Bytes
		cost.Encoded = cost.Encoded && p.Encoded()
	}
	return cost, nil
}
