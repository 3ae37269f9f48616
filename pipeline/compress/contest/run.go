package contest

import (
	"cmp"
	"context"
	"image"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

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
	foreground = newScheduler(runtime.GOMAXPROCS(0), encoder.candidate)
	background = newScheduler((runtime.GOMAXPROCS(0)+1)/2, candidateAtLowPriority)
)

func candidateAtLowPriority(e encoder, img *image.NRGBA, job Job, threads int) Candidate {
	lowerPriority()
	return e.candidate(img, job, threads)
}

// Run holds the contest for each job, largest first, on every core. A job's
// four encodes run side by side, so one picture alone also fills the machine.
//
// done is called once for each job, perhaps concurrently, with its Result or
// with the error from loading it. An encoder's failure is no error: it is in
// that encoder's Candidate. An error from done ends the run. When ctx ends Run
// returns at once, and calls nothing afterwards.
func Run(ctx context.Context, jobs []Job, done func(job int, r Result, err error) error) error {
	return foreground.run(ctx, jobs, done)
}

// RunInBackground is Run on half of the cores, and so in half of the memory. On
// Linux it also gives way to other work.
func RunInBackground(ctx context.Context, jobs []Job, done func(job int, r Result, err error) error) error {
	return background.run(ctx, jobs, done)
}

// scheduler allows one encode a core, or fewer of larger pictures.
type scheduler struct {
	cores     int
	bytes     *semaphore.Weighted
	candidate candidateFunc
}

type candidateFunc func(e encoder, img *image.NRGBA, job Job, threads int) Candidate

func newScheduler(cores int, candidate candidateFunc) scheduler {
	return scheduler{cores, semaphore.NewWeighted(int64(cores) * coreBytes), candidate}
}

// share returns how many of the scheduler's bytes one encode of a job takes.
func (s scheduler) share(j Job) int64 {
	return min(max(int64(size.Decoded(j.W, j.H)), coreBytes), int64(s.cores)*coreBytes)
}

func (s scheduler) run(outer context.Context, jobs []Job, done func(int, Result, error) error) error {
	group, ctx := errgroup.WithContext(outer)
	largestFirst := descending(jobs, func(j Job) int { return j.W * j.H })
	// A job's last encode should be a short one.
	slowestFirst := descending(encoders, func(e encoder) int { return e.cost })
	for started, index := range largestFirst {
		job := &runningJob{
			Job:        jobs[index],
			load:       sync.OnceValues(jobs[index].Load),
			candidate:  s.candidate,
			done:       func(r Result, err error) error { return done(index, r, err) },
			candidates: make([]Candidate, len(encoders)),
		}
		share := s.share(job.Job)
		threads := max(s.cores/(len(jobs)-started), int(share/coreBytes))
		release := func() { s.bytes.Release(share) }
		for _, e := range slowestFirst {
			if s.bytes.Acquire(ctx, share) != nil {
				return cmp.Or(group.Wait(), outer.Err())
			}
			group.Go(func() error { return job.encode(ctx, e, threads, release) })
		}
	}
	return group.Wait()
}

// descending returns the indexes of items, from the greatest key to the least.
func descending[T any](items []T, key func(T) int) []int {
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(key(items[b]), key(items[a])) })
	return order
}

// runningJob is what the encodes of one job share.
type runningJob struct {
	Job
	load       func() (*image.NRGBA, error)
	candidate  candidateFunc
	done       func(Result, error) error
	candidates []Candidate
	finished   atomic.Int32
}

// encode makes the candidate of encoders[e], and calls release when its memory
// is free again.
func (j *runningJob) encode(ctx context.Context, e, threads int, release func()) error {
	img, err := j.load()
	if ctx.Err() != nil {
		release()
		return ctx.Err()
	}
	if err != nil {
		release()
		return j.finish()
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer release()
		j.candidates[e] = j.candidate(encoders[e], img, j.Job, threads)
	}()
	select {
	case <-ended:
		return j.finish()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// finish counts one encode as over. The last one reports the job.
func (j *runningJob) finish() error {
	if int(j.finished.Add(1)) < len(j.candidates) {
		return nil
	}
	img, err := j.load()
	if err != nil {
		return j.done(Result{}, err)
	}
	return j.done(Result{Transparent: !img.Opaque(), Candidates: j.candidates}, nil)
}
