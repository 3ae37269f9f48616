package workspace_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
)

const (
	poster = "artwork/poster.png"
	banner = "artwork/banner.png"
)

// pair returns two artists who have the same art, live on one target.
func pair(t *testing.T, names ...string) (me, them studio) {
	settings := []byte("[target]\nto = '" + t.TempDir() + "'\n")
	join := func() studio {
		dir := t.TempDir()
		write(t, dir, project.SettingsFile, settings)
		for i, name := range names {
			write(t, dir, name, picture(i))
		}
		s := openAt(t, dir)
		s.publish()
		return s
	}
	return join(), join()
}

func (s studio) paint(path string, shade int) { write(s.t, s.Dir(), path, picture(shade)) }

func (s studio) asked(r workspace.Request) *workspace.Publication {
	s.t.Helper()
	p := s.Publish(s.t.Context(), r)
	if !p.Asks() || p.Live() {
		s.t.Fatalf("it did not ask: %v", p.Problems)
	}
	return p
}

func (s studio) outlook() *workspace.Outlook {
	s.Refresh()
	return s.settle().Outlook
}

// wantLive checks the chosen target's live version of a file. A shade of -1 means none.
func (s studio) wantLive(path string, shade int) {
	s.t.Helper()
	want := digest.Of(picture(shade))
	if shade < 0 {
		want = ""
	}
	if got := must(s.ReadVersion(s.t.Context(), 0, path)).ID; got != want {
		s.t.Errorf("picture %d of %s is not live", shade, path)
	}
}

func TestTheOutlookListsChangesWhatIsBehindAndQuestions(t *testing.T) {
	me, them := pair(t, archer, scout, poster)
	them.paint(scout, 11)
	them.paint(poster, 12)
	them.publish()
	me.paint(archer, 20)
	me.paint(poster, 22)
	o := me.outlook()
	if !slices.Equal(o.Changed, []string{archer}) || !slices.Equal(o.Behind, []string{scout}) || len(o.Questions) != 1 || o.Questions[0].Path != poster || o.Estimated {
		t.Errorf("got %+v", o)
	}
}

func TestTheOutlookLeavesOutAFileThatIsSkipped(t *testing.T) {
	s := open(t, archer)
	var wide bytes.Buffer
	_ = png.Encode(&wide, image.NewGray(image.Rect(0, 0, 3000, 2)))
	write(t, s.Dir(), scout, wide.Bytes())
	s.publish()
	if o := s.outlook(); o.Pending() != 0 {
		t.Errorf("got %+v", o)
	}
}

func TestABucketIsNotAskedForTheOutlook(t *testing.T) {
	s := open(t, archer)
	must(s.Edit("Changed.", project.SetTarget("", project.Target{To: "s3://art", Endpoint: "http://127.0.0.1:1"})...))
	if state := s.settle(); state.History != nil || !state.Outlook.Estimated || !slices.Equal(state.Outlook.Added, []string{archer}) {
		t.Errorf("got %+v and %+v", state.History, state.Outlook)
	}
}

func TestAnAnswerHoldsOnlyForTheVersionShownAndOnePublish(t *testing.T) {
	me, them := pair(t, poster)
	them.paint(poster, 1)
	them.publish()
	me.paint(poster, 2)
	first := me.asked(workspace.Request{})
	them.paint(poster, 3)
	them.publish()
	second := me.asked(first.Request.Keeping(merge.Mine, first.Outcome.Plan.Questions...))
	me.wantLive(poster, 3)
	me.asked(workspace.Request{})
	me.publishWith(second.Request.Keeping(merge.Mine, second.Outcome.Plan.Questions...))
	me.wantLive(poster, 2)
}

func TestAQuestionLeavesTheProblemsOnceTheirVersionIsFetched(t *testing.T) {
	me, them := pair(t, poster)
	them.paint(poster, 1)
	them.publish()
	me.paint(poster, 2)
	me.asked(workspace.Request{})
	if problems := me.settle().Problems; !problems.Failed() {
		t.Fatalf("the question is not among %v", problems)
	}
	if _, _, err := me.Fetch(t.Context(), 0, poster); err != nil {
		t.Fatal(err)
	}
	if problems := withoutEncoderNote(me.settle().Problems); len(problems) > 0 {
		t.Errorf("still listed: %v", problems)
	}
}

func TestAYesToOneRemovalIsNotAYesToAnother(t *testing.T) {
	me, _ := pair(t, archer, poster, banner)
	must(me.Remove(t.Context(), []workspace.Item{me.item(poster)}))
	first := me.asked(workspace.Request{})
	must(me.Remove(t.Context(), []workspace.Item{me.item(banner)}))
	second := me.asked(first.Request.Removing(first.Outcome.Removals...))
	if losses := second.Outcome.Removals; len(losses) != 1 || losses[0].Path != banner {
		t.Fatalf("it asks about %v", losses)
	}
	me.publishWith(second.Request.Removing(second.Outcome.Removals...))
	me.wantLive(poster, -1)
	me.wantLive(banner, -1)
}

func TestAnOverwriteCoversOnlyWhatWasLiveWhenItBegan(t *testing.T) {
	me, them := pair(t, archer, scout, poster)
	them.paint(archer, 10)
	them.publish()
	must(me.Remove(t.Context(), []workspace.Item{me.item(poster)}))
	asked := me.asked(workspace.Request{Overwrite: true})
	them.paint(scout, 11)
	them.publish()
	me.publishWith(asked.Request.Removing(asked.Outcome.Removals...))
	me.wantLive(archer, 0)
	me.wantLive(scout, 11)
}

func TestOverwritingOneFileLeavesTheOthersBehind(t *testing.T) {
	me, them := pair(t, archer, scout)
	them.paint(archer, 10)
	them.paint(scout, 11)
	them.publish()
	me.publishWith(workspace.Request{Mine: []string{archer}})
	me.wantLive(archer, 0)
	me.wantLive(scout, 11)
}

func TestFetchBringsWhatIsBehindAndCanBeUndone(t *testing.T) {
	me, them := pair(t, archer, poster)
	them.paint(poster, 11)
	them.publish()
	_, step, err := me.Fetch(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	me.wantArt(map[string]int{archer: 0, poster: 11})
	me.settle()
	me.undo(step)
	me.wantArt(map[string]int{archer: 0, poster: 1})
	if o := me.outlook(); !slices.Equal(o.Behind, []string{poster}) || o.Pending() > 0 {
		t.Errorf("after undo: %+v", o)
	}
	// An edit of the file that came back was not made from theirs.
	me.paint(poster, 2)
	me.asked(workspace.Request{})
}

func TestUndoingAFetchThatWasPublishedIsAChange(t *testing.T) {
	s := open(t, poster)
	s.publish()
	s.paint(poster, 1)
	s.publish()
	_, step, err := s.Fetch(t.Context(), 1, poster)
	if err != nil {
		t.Fatal(err)
	}
	s.publish()
	s.wantLive(poster, 0)
	s.undo(step)
	s.publish()
	s.wantLive(poster, 1)
}

func TestUndoOfARemovalLeavesALaterPublishInTheLock(t *testing.T) {
	s := open(t, archer, poster, banner)
	s.publish()
	if err := os.Remove(s.Path(banner)); err != nil {
		t.Fatal(err)
	}
	s.Refresh()
	step := must(s.Remove(t.Context(), []workspace.Item{s.item(banner)}))
	s.paint(poster, 9)
	asked := s.asked(workspace.Request{})
	s.publishWith(asked.Request.Removing(asked.Outcome.Removals...))
	if err := s.Undo(step); err == nil || !strings.Contains(err.Error(), banner) {
		t.Errorf("the undo said %v", err)
	}
	if versions := must(lock.Read(s.Dir())).Catalog.Versions(); versions[poster] != digest.Of(picture(9)) || versions[banner] != "" {
		t.Errorf("the lock has %v", versions)
	}
}

func (s studio) saveTarget(e workspace.TargetEdit) {
	s.t.Helper()
	if _, _, err := s.SaveTarget(e); err != nil {
		s.t.Fatal(err)
	}
}

func TestAPromotionIsOfTheReleaseThatWasShown(t *testing.T) {
	s := open(t, poster)
	s.saveTarget(workspace.TargetEdit{New: true, Name: "staging", Target: project.Target{To: t.TempDir()}})
	s.publish()
	plan := must(s.PlanPromotion(t.Context(), ""))
	s.paint(poster, 1)
	s.publish()
	must(s.Promote(t.Context(), plan))
	if _, err := s.Promote(t.Context(), plan); err == nil {
		t.Error("a plan was carried out on a target that had changed")
	}
	s.ChooseTarget("")
	s.wantLive(poster, 0)
}

func TestAPublishStraightAfterAChangeOfTargetIsStillShown(t *testing.T) {
	s := open(t, poster)
	s.settle()
	if err := project.Edit(s.Dir(), project.Set("target.to", t.TempDir())); err != nil {
		t.Fatal(err)
	}
	p := s.publish()
	if state := s.settle(); state.Publication != p || !state.History.IsLive(1) {
		t.Errorf("got %+v and %+v", state.Publication, state.History)
	}
}

func TestTheDefaultTargetStaysSoWhenItIsNamedOrRenamed(t *testing.T) {
	s := open(t, poster)
	s.publish()
	folder := s.settle().Target()
	s.saveTarget(workspace.TargetEdit{Name: "staging", Target: folder})
	s.saveTarget(workspace.TargetEdit{Was: "staging", Name: "Testing", Target: folder})
	s.ChooseTarget("")
	if state := s.settle(); !slices.Equal(state.TargetNames(), []string{"Testing"}) || state.ChosenName() != "Testing" || state.Outlook.Pending() != 0 {
		t.Errorf("got %v and %+v", state.TargetNames(), state.Outlook)
	}
	for _, name := range []string{"", "testing", "two words"} {
		if _, _, err := s.SaveTarget(workspace.TargetEdit{New: true, Name: name, Target: project.Target{To: "other"}}); err == nil {
			t.Errorf("a new target was called %q", name)
		}
	}
}
