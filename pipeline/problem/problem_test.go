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

func TestGroupedGoesByKindAndNeverByText(t *testing.T) {
	a := Problem{Severity: Warning, Path: "a", Text: "It is 3,000 px wide.", Kind: OverSheet}
	b := Problem{Severity: Warning, Path: "b", Text: "It is 2,500 px tall.", Kind: OverSheet}
	worse := Problem{Severity: Error, Path: "c", Text: a.Text, Kind: OverSheet}
	plain := Problem{Severity: Warning, Path: "d", Text: a.Text}
	offered := b.Offering(LeaveLoose)
	got := List{worse, a, plain, plain, offered, b}.Grouped()
	if want := []List{{worse}, {a, b}, {plain}, {plain}, {offered}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %#v", got)
	}
}
