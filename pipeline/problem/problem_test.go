package problem

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestSortedPutsTheWorstFirstAndDropsRepeats(t *testing.T) {
	note, warning, failure := Problem{Severity: Note, Path: "a"}, Problem{Severity: Warning, Path: "b"}, Problem{Severity: Error, Path: "c"}
	if got := (List{note, warning, failure, warning}).Sorted(); !slices.Equal(got, List{failure, warning, note}) {
		t.Errorf("got %#v", got)
	}
}

func TestFromKeepsTheFixOfAWrappedProblem(t *testing.T) {
	got := From(fmt.Errorf("publishing: %w", Problem{Path: "a.png", Text: "Bad.", Fix: "Mend it."}))
	if want := (List{{Severity: Error, Path: "a.png", Text: "Bad.", Fix: "Mend it."}}); !slices.Equal(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestAFullDiskGetsItsFix(t *testing.T) {
	got := From(&fs.PathError{Op: "write", Path: "sheet.png", Err: syscall.ENOSPC})
	if !got.Failed() || !strings.Contains(got[0].Fix, "disk is full") {
		t.Errorf("got %#v", got)
	}
}
