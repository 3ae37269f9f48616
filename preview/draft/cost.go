package draft

import (
	"cmp"
	"context"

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
	// Caveat is a new note or warning that the build gave, such as of pixel art that is not scaled.
	Caveat problem.Problem
}

// Measure builds some files as they would be after some changes. Memory is known once they
// are packed. Download is known only if they are encoded, now or before.
func Measure(ctx context.Context, r *pipeline.Result, paths []string, encode bool, changes ...project.Change) (Cost, error) {
	built, err := r.Try(ctx, paths, encode, changes...)
	if err != nil {
		return Cost{}, err
	}
	cost := Cost{Encoded: true}
	known := map[problem.Problem]bool{}
	for _, p := range r.Problems {
		known[p] = true
	}
	for _, p := range built.Problems.Sorted() {
		_, was := r.Catalog.Source(p.Path)
		_, is := built.Catalog.Source(p.Path)
		switch {
		case known[p]:
		case p.Severity == problem.Error || was && !is:
			// Art that is skipped would look like a saving.
			return Cost{}, p
		case is:
			cost.Caveat = cmp.Or(cost.Caveat, p)
		}
	}
	for _, p := range built.Catalog.Pictures() {
		cost.Memory += p.Full().Memory()
		cost.Download += p.Full().Best().Bytes
		cost.Encoded = cost.Encoded && p.Encoded()
	}
	return cost, nil
}
