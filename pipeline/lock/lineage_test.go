package lock_test

import (
	"maps"
	"slices"
	"testing"

	"spritekiln/pipeline/lock"
)

// Machines agree on a change by its revision, so the formula cannot move.
func TestTheRevisionsOfVersion1AreStillMadeAlike(t *testing.T) {
	_, es := version1(t)
	for key, e := range es {
		if got := e.Revise(lock.Entry{}).Rev; got != "1"+e.Rev[1:] {
			t.Errorf("%s: got %s for %s", key, got, e.Rev)
		}
	}
}

func TestAnEntryRemembersWhatItReplaced(t *testing.T) {
	first := soundFile("first").Revise(lock.Entry{})
	first.Live = first.Rev
	if again := soundFile("first").Revise(first); again.Rev != first.Rev || !again.Published() {
		t.Errorf("no change gave %+v", again.Lineage)
	}
	second := soundFile("second").Revise(first)
	if second.Published() || second.Live != first.Rev || !second.Replaced(first.Source) || second.Replaced(second.Source) || second.Replaced("") {
		t.Errorf("an edit gave %+v", second.Lineage)
	}
	gone := second.Tombstone()
	if _, current := (lock.Entries{"a.ogg": gone}).Current("a.ogg"); current || len(gone.Files) > 0 || gone.Tombstone().Rev != gone.Rev {
		t.Errorf("a removal gave %+v", gone)
	}
	back := soundFile("first").Revise(gone)
	if back.Rev != "4"+first.Rev[1:] || !slices.Equal(back.After, []string{first.Rev, second.Rev, gone.Rev}) {
		t.Errorf("a return gave %+v", back.Lineage)
	}
}

func TestLinesFromTwoBuildsDoNotAddUp(t *testing.T) {
	const sheet, sprite = "atlases/units-elves-0.png", "units/Elves/walk_1.png"
	_, sound := version1(t)
	moved, redrawn, frame := sound[sprite], sound[sprite], *sound[sprite].Frame
	frame.X++
	moved.Frame, redrawn.Pixels = &frame, redrawn.Source
	for name, lines := range map[string]lock.Entries{
		"moved": {sprite: moved}, "redrawn": {sprite: redrawn}, "added": {"units/Elves/new.png": sound[sprite]},
		"sprite removed": {sprite: sound[sprite].Tombstone()}, "sheet removed": {sheet: sound[sheet].Tombstone()},
	} {
		es := maps.Clone(sound)
		if maps.Copy(es, lines); !slices.Equal(es.Mixed(), []string{sheet}) || es.Equal(sound) {
			t.Errorf("%s: got %q", name, es.Mixed())
		}
	}
}
