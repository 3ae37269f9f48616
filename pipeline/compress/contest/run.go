package contest

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"spritekiln/budget/size"
)

// coreBytes is one core's share of the pixels that are encoded at once: a full
// sheet. An encoder needs about twenty times as much.
const coreBytes = 2048 * 2048 * 4

// The schedulers are shared by every run in the process, because an encode
// cannot be interrupted and so outlives a run that was cancelled.
var (
	foreground = newScheduler(runtime.GOMAXPROCS(0), hold)
	background = newScheduler((runtime.GOMAXPROCS(0)+1)/2, holdAtLowPriority)
)

func holdAtLowPriority(ctx context.Context, job Job, threads int) (Result, error) {
	lowerPriority()
	return hold(ctx, job, threads)
}

// Run holds the contest for each job, largest first, on every core. The last jobs
// spread over the cores that are free, so one picture alone also fills the machine.
//
// done is called once for each job, perhaps concurrently, with its Result or
// with the error from loading it. An encoder's failure is no error: it is in
// that encoder's Candidate. An error from done ends the run. When ctx ends Run
// returns at once, and calls done no more.
func Run(ctx context.Context, jobs []Job, done func(job int, r Result, err error) error) error {
	return foreground.run(ctx, jobs, done)
}

// RunInBackground is Run on half of the cores, and so in half of the memory. On
// Linux it also gives way to other work.
func RunInBackground(ctx context.Context, jobs []Job, done func(job int, r Result, err error) error) error {
	return background.run(ctx, jobs, done)
}

// scheduler allows one contest a core, or fewer of larger pictures.
type scheduler struct {
	cores int
	bytes *semaphore.Weighted
	hold  holdFunc
}

type holdFunc func(ctx context.Context, job Job, threads int) (Result, error)

func newScheduler(cores int, hold holdFunc) scheduler {
	return scheduler{cores, semaphore.NewWeighted(int64(cores) * coreBytes), hold}
}

// share returns how many of the scheduler's bytes a job takes.
func (s scheduler) share(j Job) int64 {
	return min(max(int64(size.Decoded(j.W, j.H)), coreBytes), int64(s.cores)*coreBytes)
}

func (s scheduler) run(outer context.Context, jobs []Job, done func(int, Result, error) error) error {
	group, ctx := errgroup.WithContext(outer)
	for started, index := range largestFirst(jobs) {
		job := jobs[index]
		threads := max(s.cores/(len(jobs)-started), int(s.share(job)/coreBytes))
		var result Result
		var failure error
		wait, err := s.start(ctx, job, func() { result, failure = s.hold(ctx, job, threads) })
		if err != nil {
			return cmp.Or(group.Wait(), outer.Err())
		}
		group.Go(func() error {
			if err := wait(); err != nil {
				return err
			}
			return done(index, result, failure)
		})
	}
	return group.Wait()
}

// start begins some work on a job once there is room for it. wait returns when the
// work is over or, with an error, as soon as ctx ends.
func (s scheduler) start(ctx context.Context, job Job, work func()) (wait func() error, err error) {
	if err := s.bytes.Acquire(ctx, s.share(job)); err != nil {
		return nil, err
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer s.bytes.Release(s.share(job))
		work()
	}()
	return func() error {
		select {
		case <-ended:
		case <-ctx.Done():
		}
		return ctx.Err()
	}, nil
}

// largestFirst returns the indexes of the jobs in the order that they start.
func largestFirst(jobs []Job) []int {
	order := make([]int, len(jobs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return jobs[b].W*jobs[b].H - jobs[a].W*jobs[a].H })
	return order
}
