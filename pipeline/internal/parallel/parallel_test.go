package parallel_test

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"spritekiln/pipeline/internal/parallel"
)

func TestEachVisitsEveryIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		visits := make([]atomic.Int32, n)
		if err := parallel.Each(t.Context(), n, func(i int) error { visits[i].Add(1); return nil }); err != nil {
			t.Fatal(err)
		}
		for i := range visits {
			if got := visits[i].Load(); got != 1 {
				t.Fatalf("index %d of %d was visited %d times", i, n, got)
			}
		}
	}
}

func TestEachReturnsTheFailureOnceAllCallsHaveEnded(t *testing.T) {
	cores, broken := runtime.GOMAXPROCS(0), errors.New("broken")
	var together sync.WaitGroup
	var ended atomic.Int32
	together.Add(cores)
	err := parallel.Each(t.Context(), 10*cores, func(int) error {
		together.Done()
		together.Wait() // It hangs here unless every core has a call.
		ended.Add(1)
		return broken
	})
	if !errors.Is(err, broken) || int(ended.Load()) != cores {
		t.Errorf("got %v after %d calls on %d cores", err, ended.Load(), cores)
	}
}

func TestEachStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var calls atomic.Int32
	err := parallel.Each(ctx, 100_000, func(int) error { cancel(); calls.Add(1); return nil })
	if !errors.Is(err, context.Canceled) || int(calls.Load()) > runtime.GOMAXPROCS(0) {
		t.Errorf("got %v after %d calls", err, calls.Load())
	}
}
