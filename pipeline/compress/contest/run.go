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

// machine is shared by every Run in the process, because an encode cannot be
// interrupted and so outlives a Run that was cancelled.
var machine = newRoom(runtime.GOMAXPROCS(0), entrant.enter)

// aside is machine for the work that nobody waits for.
var aside = newRoom((runtime.GOMAXPROCS(0)+1)/2, func(e entrant, img *image.NRGBA, job Job, threads int) (Candidate, error) {
	yield()
	return e.enter(img, job, threads)
})

// room admits one encode a core, or fewer of larger pictures.
type room struct {
	cores int
	bytes *semaphore.Weighted
	enter enterFunc
}

type enterFunc func(e entrant, img *image.NRGBA, job Job, threads int) (Candidate, error)

func newRoom(cores int, enter enterFunc) room {
	return room{cores, semaphore.NewWeighted(int64(cores) * coreBytes), enter}
}

// share returns how many cores' room an encode takes, in bytes.
func (r room) share(j Job) int64 {
	return min(max(int64(size.Decoded(j.W, j.H)), coreBytes), int64(r.cores)*coreBytes)
}

// Run holds the contest for each job, largest first, on every core. A job's
// four encodes run side by side, so one picture alone also fills the machine.
//
// done is called once for each job, perhaps concurrently, with its Result or
// with the error from loading or encoding it. An error from done ends the run.
// When ctx ends Run returns at once, and calls nothing afterwards.
func Run(ctx context.Context, jobs []Job, done func(job int, r Result, err error) error) error {
	return machine.run(ctx, jobs, done)
}

// RunAside is Run on half of the cores, and so in half of the memory. On
// Linux it also gives way to other work.
func RunAside(ctx context.Context, jobs []Job, done func(job int, r Result, err error) error) error {
	return aside.run(ctx, jobs, done)
}

func (r room) run(outer context.Context, jobs []Job, done func(int, Result, error) error) error {
	group, ctx := errgroup.WithContext(outer)
	for started, index := range largestFirst(jobs) {
		h := newHeat(jobs[index], r.enter, func(result Result, err error) error { return done(index, result, err) })
		share := r.share(h.job)
		threads := max(r.cores/(len(jobs)-started), int(share/coreBytes))
		for _, e := range slowestFirst {
			if r.bytes.Acquire(ctx, share) != nil {
				return cmp.Or(group.Wait(), outer.Err())
			}
			group.Go(func() error { return h.run(ctx, e, threads, func() { r.bytes.Release(share) }) })
		}
	}
	return group.Wait()
}

// slowestFirst orders the entrants so that a job's last encode is a short one.
var slowestFirst = [len(entrants)]int{0, 3, 1, 2}

func largestFirst(jobs []Job) []int {
	order := make([]int, len(jobs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(jobs[b].W*jobs[b].H, jobs[a].W*jobs[a].H) })
	return order
}

// heat is one job under way.
type heat struct {
	job        Job
	load       func() (*image.NRGBA, error)
	enter      enterFunc
	done       func(Result, error) error
	candidates [len(entrants)]Candidate
	errs       [len(entrants)]error
	finished   atomic.Int32
}

func newHeat(job Job, enter enterFunc, done func(Result, error) error) *heat {
	return &heat{job: job, load: sync.OnceValues(job.Load), enter: enter, done: done}
}

// run makes one candidate and calls leave when its memory is free again. The
// last of the four to finish reports the job.
func (h *heat) run(ctx context.Context, e, threads int, leave func()) error {
	img, err := h.load()
	if ctx.Err() != nil {
		leave()
		return ctx.Err()
	}
	if err != nil {
		h.errs[e] = err
		leave()
	} else {
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			defer leave()
			h.candidates[e], h.errs[e] = h.enter(entrants[e], img, h.job, threads)
		}()
		select {
		case <-ended:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if int(h.finished.Add(1)) < len(entrants) {
		return nil
	}
	if err := cmp.Or(h.errs[:]...); err != nil {
		return h.done(Result{}, err)
	}
	return h.done(Result{Transparent: !img.Opaque(), Candidates: slices.Clone(h.candidates[:])}, nil)
}
