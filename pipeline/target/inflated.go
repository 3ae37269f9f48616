package target

import (
	"bytes"
	"context"
	"slices"

	"github.com/klauspost/compress/gzip"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
)

// atEdge is the edge's check, which a texture also passes inflated. Some hosts send a .gz
// file that way, and the loader takes either.
func (v verifier) atEdge(ctx context.Context, path string, f digest.File) (*bucket.Headers, []Finding, error) {
	served, findings := v.edge.check(ctx, path, f)
	differs := slices.ContainsFunc(findings, func(found Finding) bool { return found.Fault == EdgeDiffers })
	if !differs || !format.IsTexture(path) {
		return served, findings, nil
	}
	data, _, err := v.Target.Bucket.Get(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, nil, err
	}
	inflated, err := digest.Read(r)
	if err != nil {
		return nil, nil, err
	}
	served, findings = v.edge.check(ctx, path, inflated)
	return served, findings, nil
}
