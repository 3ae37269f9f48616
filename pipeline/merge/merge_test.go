package merge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/merge"
)

func base(version digest.Content) *merge.Base { return &merge.Base{Here: version, Live: version} }

func history(revisions string) (all []asset.Revision) {
	for r := range strings.FieldsSeq(revisions) {
		all = append(all, asset.Revision(r))
	}
	return all
}

// inGit is a committed file with a history, which ends in its own revision.
func inGit(revisions string, common *merge.Base) merge.Here {
	all := history(revisions)
	return merge.Here{Version: all[len(all)-1].Version(), History: all, Base: common, Git: &merge.Git{Committed: true}}
}

func lockedAtBlue() merge.Here {
	here := inGit("red green", nil)
	here.Locked = "blue"
	here.LockedTurn = 1
	return here
}

func with(here merge.Here, change func(*merge.Here)) merge.Here {
	change(&here)
	return here
}

func live(version digest.Content, past asset.Past) merge.Live {
	return merge.Live{Version: version, Past: past}
}

func outcome(p merge.Plan) string {
	switch {
	case len(p.Questions) > 0:
		return string(p.Questions[0].Reason)
	case len(p.Removed) > 0:
		return "removed"
	case p.Len() > 0:
		return "published"
	case len(p.Behind) > 0:
		return "behind"
	}
	return "nothing"
}

func TestRun(t *testing.T) {
	type (
		here = merge.Here
		past = asset.Past
	)
	var (
		red        = live("red", past{})
		blue       = live("blue", past{Replaced: "red", Turn: 1})
		redAgain   = live("red", past{Replaced: "blue", Again: 1, Turn: 2})
		redByForce = live("red", past{Replaced: "green", Uncounted: true, Turn: 3})
		rolledBack = live("red", past{Undone: history("blue")})
		removed    = live("", past{Replaced: "red", Turn: 1, Removals: []string{"id"}})
		removal    = &asset.Removal{ID: "id", Of: "red"}
	)
	tests := []struct {
		name   string
		here   merge.Here
		live   merge.Live
		answer merge.Answer
		want   string
	}{
		{name: "new", here: here{Version: "red"}, want: "published"},
		{name: "same as live", here: here{Version: "red"}, live: red, want: "nothing"},
		{name: "same as base", here: here{Version: "red", Base: base("red")}, live: blue, want: "behind"},
		{name: "changed here", here: here{Version: "blue", Base: base("red")}, live: red, want: "published"},
		{name: "changed back", here: here{Version: "red", Base: blue.Base()}, live: blue, want: "published"},
		{name: "both changed", here: here{Version: "green", Base: base("red")}, live: blue, want: "both-changed"},
		{name: "no base", here: here{Version: "green"}, live: blue, want: "no-base"},
		{name: "a lock without git is no base", here: here{Version: "green", Locked: "blue"}, live: blue, want: "no-base"},
		{name: "an old copy with its old lock", here: here{Version: "red", Locked: "red"}, live: blue, want: "behind"},
		{name: "fetched in other bytes", here: here{Version: "pink", Base: &merge.Base{Here: "pink", Live: "red"}}, live: red, want: "nothing"},
		{name: "fetched after its rollback", here: here{Version: "blue", Base: &merge.Base{Here: "red", Live: "red", Chosen: "blue"}}, live: rolledBack, want: "published"},
		{name: "the folder had the live one", here: here{Version: "green", History: history("red blue green")}, live: blue, want: "published"},
		{name: "the folder had it before its revert", here: here{Version: "blue", History: history("red blue")}, live: redAgain, want: "no-base"},

		{name: "a pulled edit", here: inGit("red blue green", base("red")), live: blue, want: "published"},
		{name: "a pulled revert", here: inGit("red blue red+1", base("red")), live: blue, want: "published"},
		{name: "an old clone", here: inGit("red", nil), live: blue, want: "behind"},
		{name: "an old shallow clone", here: with(inGit("red", nil), func(h *here) { h.Git.Shallow = true }), live: blue, want: "no-base"},
		{name: "an old branch", here: with(inGit("red", blue.Base()), func(h *here) { h.Git.Elsewhere = "some" }), live: blue, want: "old-branch"},
		{name: "a base that only the lock has", here: with(lockedAtBlue(), func(h *here) { h.Git.AfterLock = true }), live: blue, want: "published"},
		{name: "a lock later than the file", here: lockedAtBlue(), live: blue, want: "no-base"},
		{name: "pulled, and reverted since", here: inGit("red blue", base("red")), live: redAgain, want: "behind"},
		{name: "pulled, and overruled since", here: inGit("red blue", base("red")), live: redByForce, want: "both-changed"},
		{name: "an overruling that git merged", here: inGit("red green red+1 blue", nil), live: redByForce, want: "published"},

		{name: "rolled back", here: here{Version: "blue", Base: base("blue")}, live: rolledBack, want: "behind"},
		{name: "rolled back, in a fresh clone", here: inGit("red blue", nil), live: rolledBack, want: "behind"},
		{name: "rolled back, and committed again", here: inGit("red blue red+1 blue+1", nil), live: rolledBack, want: "rolled-back"},
		{name: "rolled back, and mended", here: here{Version: "green", Base: base("blue"), History: history("red blue green")}, live: rolledBack, want: "published"},

		{name: "a removal", here: here{Removal: removal}, live: red, want: "removed"},
		{name: "a removal of what has changed", here: here{Removal: removal, Base: base("red")}, live: blue, want: "removed-here"},
		{name: "a removal that was rolled back", here: here{Removal: removal}, live: live("red", past{Removals: []string{"id"}}), want: "nothing"},
		{name: "a copy of what was removed", here: here{Version: "red", Base: base("red")}, live: removed, want: "behind"},
		{name: "an edit of what was removed", here: here{Version: "blue", Base: base("red")}, live: removed, want: "removed-there"},
		{name: "put back by its remover", here: here{Version: "red", Base: removed.Base()}, live: removed, want: "published"},

		{name: "keep mine", here: here{Version: "green"}, live: blue, answer: merge.Answer{Live: "blue", Keep: merge.Mine}, want: "published"},
		{name: "keep theirs", here: here{Version: "green"}, live: blue, answer: merge.Answer{Live: "blue", Keep: merge.Theirs}, want: "behind"},
		{name: "an answer about another version", here: here{Version: "green"}, live: blue, answer: merge.Answer{Live: "red", Keep: merge.Mine}, want: "no-base"},
	}
	for _, tt := range tests {
		plan := merge.Run(merge.Input{
			Here: map[string]merge.Here{"a": tt.here}, Live: map[string]merge.Live{"a": tt.live, "b": red}, Answers: merge.Answers{"a": tt.answer},
		})
		if got := outcome(plan); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.name, got, tt.want)
		}
	}
}

func TestARemovalAndAnAdditionOfOneVersionAreARename(t *testing.T) {
	plan := merge.Run(merge.Input{
		Here: map[string]merge.Here{"old": {Removal: &asset.Removal{ID: "id", Of: "red"}}, "new": {Version: "red"}},
		Live: map[string]merge.Live{"old": {Version: "red"}},
	})
	if want := []merge.Rename{{From: "old", To: "new"}}; !slices.Equal(plan.Renamed, want) {
		t.Errorf("got %v, want %v", plan.Renamed, want)
	}
}

func TestWhatATargetRemembersDoesNotGrowWithEdits(t *testing.T) {
	var now merge.Live
	for i := range 500 {
		version := digest.Of([]byte(fmt.Sprint(i)))
		plan := merge.Run(merge.Input{Here: map[string]merge.Here{"a": {Version: version, Base: now.Base()}}, Live: map[string]merge.Live{"a": now}})
		now = live(version, plan.Past(map[string]digest.Content{"a": version})["a"])
	}
	if now.Turn != 499 || len(fmt.Sprint(now.Past)) > 40 {
		t.Errorf("after 500 edits it remembers %+v", now.Past)
	}
}
