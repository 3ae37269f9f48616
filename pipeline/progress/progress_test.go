package progress_test

import (
	"slices"
	"sync"
	"testing"

	"spritekiln/pipeline/progress"
)

func recorder(events *[]progress.Event) progress.Func {
	return func(e progress.Event) { *events = append(*events, e) }
}

func TestTheFractionFollowsCostAndEndsAtOne(t *testing.T) {
	var got []progress.Event
	meter := recorder(&got).Start(progress.Compress, 2, 100)
	meter.Step("painting", 80)
	meter.Step("icon", 5)
	want := []progress.Event{
		{Stage: progress.Compress, Total: 2},
		{Stage: progress.Compress, Done: 1, Total: 2, Fraction: 0.8, Detail: "painting"},
		{Stage: progress.Compress, Done: 2, Total: 2, Fraction: 1, Detail: "icon"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAStageWithNothingToDoIsFinished(t *testing.T) {
	var got []progress.Event
	recorder(&got).Start(progress.Upload, 0, 0)
	progress.Func(nil).Start(progress.Upload, 1, 1).Step("unheard", 1)
	if want := []progress.Event{{Stage: progress.Upload, Fraction: 1}}; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestStepsFromManyGoroutinesArriveInOrder(t *testing.T) {
	const n = 200
	var got []progress.Event
	meter := recorder(&got).Start(progress.Pack, n, n/2)
	var workers sync.WaitGroup
	for range n {
		workers.Go(func() { meter.Step("", 1) })
	}
	workers.Wait()
	if len(got) != n+1 {
		t.Fatalf("got %d events", len(got))
	}
	for i, e := range got {
		if e.Done != i || e.Fraction > 1 {
			t.Fatalf("event %d is %+v", i, e)
		}
	}
}
