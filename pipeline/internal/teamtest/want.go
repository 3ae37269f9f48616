package teamtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/problem"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantWords ends the test unless an error says all of some words. The action that
// a problem offers counts as a word in brackets, such as "[overwrite]".
func WantWords(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(described(err), word) {
			t.Fatalf("got %v, want a message with %q", described(err), word)
		}
	}
}

// WantList fails the test unless a list is just so.
func WantList(t testing.TB, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func described(err error) (text string) {
	for _, p := range problem.From(err) {
		text += fmt.Sprintf("%v [%s]\n", p, p.Action)
	}
	return text
}
