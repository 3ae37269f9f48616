package contest

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
)

// Each does other work on some jobs' pictures, in the cores and the memory that contests
// share. Unlike Run it waits for the work that has begun, which must heed ctx.
func Each(outer context.Context, jobs []Job, inBackground bool, work func(ctx context.Context, job, threads int) error) error {
	s := foreground
	if inBackground {
		s = background
	}
	group, ctx := errgroup.WithContext(outer)
	for started, index := range largestFirst(jobs) {
		share := s.share(jobs[index])
		threads := max(s.cores/(len(jobs)-started), int(share/coreBytes))
		if s.bytes.Acquire(ctx, share) != nil {
			break
		}
		group.Go(func() error {
			defer s.bytes.Release(share)
			if inBackground {
				lowerPriority()
			}
			return work(ctx, index, threads)
		})
	}
	return cmp.Or(group.Wait(), outer.Err())
}
