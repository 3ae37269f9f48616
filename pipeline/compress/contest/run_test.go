package contest

import (
	"context"
	"errors"
	"image"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// These tests run on synctest's clock, where a contest takes one second.

// recorder stands in for the encoders, and notes how they were used.
type recorder struct {
	sync.Mutex
	running, most int
	widths        []int
	// threads is by the width of the job.
	threads map[int]int
}

func (w *recorder) hold(_ context.Context, job Job, threads int) (Result, error) {
	w.Lock()
	w.running++
	w.most = max(w.most, w.running)
	w.widths = append(w.widths, job.W)
	w.threads[job.W] = threads
	w.Unlock()
	time.Sleep(time.Second)
	w.Lock()
	defer w.Unlock()
	w.running--
	return Result{}, nil
}

func squares(sides ...int) (jobs []Job) {
	for _, side := range sides {
		job := jobOf(image.NewNRGBA(image.Rect(0, 0, 1, 1)), false)
		job.W, job.H = side, side
		jobs = append(jobs, job)
	}
	return jobs
}

func passOn(_ int, _ Result, err error) error { return err }

func TestScheduling(t *testing.T) {
	for name, c := range map[string]struct {
		cores               int
		sides               []int
		most, threads, secs int
	}{
		"one picture fills the machine":  {8, []int{512}, 1, 8, 1},
		"many take a core each":          {2, []int{512, 64, 2048, 300}, 2, 1, 2},
		"a large one takes several":      {8, []int{4096, 64, 64, 64, 64, 64, 64, 64, 64}, 5, 4, 2},
		"one past all bounds goes alone": {2, []int{16000, 64}, 1, 2, 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := &recorder{threads: map[int]int{}}
			start := time.Now()
			if err := newScheduler(c.cores, w.hold).run(t.Context(), squares(c.sides...), passOn); err != nil {
				t.Fatal(err)
			}
			if secs := int(time.Since(start).Seconds()); w.most != c.most || w.threads[slices.Max(c.sides)] != c.threads || secs != c.secs {
				t.Errorf("%s: %d at once, threads %v, %d s", name, w.most, w.threads, secs)
			}
			if len(w.widths) != len(c.sides) || !slices.Contains(w.widths[:c.most], slices.Max(c.sides)) {
				t.Errorf("%s: encoded in the order %v", name, w.widths)
			}
		})
	}
}

func TestEachJobIsLoadedAndReportedOnce(t *testing.T) {
	unreadable := errors.New("unreadable")
	jobs := squares(10, 20, 30)
	var loads, reports [3]atomic.Int32
	for i := range jobs {
		load := jobs[i].Load
		jobs[i].Load = func() (*image.NRGBA, error) {
			loads[i].Add(1)
			if i == 1 {
				return nil, unreadable
			}
			return load()
		}
	}
	err := Run(t.Context(), jobs, func(i int, result Result, err error) error {
		reports[i].Add(1)
		if want := []error{nil, unreadable, nil}[i]; !errors.Is(err, want) || err == nil && result.Candidates[lossyWebP].Name != "webp-q90" {
			t.Errorf("job %d: %+v, %v", i, result, err)
		}
		return nil
	})
	for i := range jobs {
		if err != nil || loads[i].Load() != 1 || reports[i].Load() != 1 {
			t.Errorf("job %d: %d loads, %d reports, %v", i, loads[i].Load(), reports[i].Load(), err)
		}
	}
}

func TestACancelledRunReturnsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &recorder{threads: map[int]int{}}
		start := time.Now()
		r := newScheduler(2, w.hold)
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		defer cancel()
		err := r.run(ctx, squares(30, 20), func(int, Result, error) error {
			t.Error("a job was reported")
			return nil
		})
		if !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != 500*time.Millisecond {
			t.Errorf("%v after %v", err, time.Since(start))
		}
		// The next run waits for the encodes that were left, and then has every core.
		if err := r.run(t.Context(), squares(10), passOn); err != nil || w.most != 2 || time.Since(start) != 2*time.Second {
			t.Errorf("%v after %v, with %d at once", err, time.Since(start), w.most)
		}
	})
}

func TestNothingIsEncodedAfterACancelDuringLoading(t *testing.T) {
	job := squares(10)[0]
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	load := job.Load
	job.Load = func() (*image.NRGBA, error) {
		cancel()
		return load()
	}
	if r, err := hold(ctx, job, 1); !errors.Is(err, context.Canceled) || len(r.Fresh) > 0 {
		t.Errorf("%v, with %d encodes", err, len(r.Fresh))
	}
}

func TestAnErrorFromDoneEndsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &recorder{threads: map[int]int{}}
		full := errors.New("disk full")
		err := newScheduler(1, w.hold).run(t.Context(), squares(40, 30, 20, 10), func(int, Result, error) error { return full })
		time.Sleep(time.Minute)
		if !errors.Is(err, full) || slices.Contains(w.widths, 20) {
			t.Errorf("%v, after encoding %v", err, w.widths)
		}
	})
}
