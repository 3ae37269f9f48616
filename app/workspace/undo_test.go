package workspace_test

import (
	"os"
	"testing"

	"spritekiln/app/workspace"
	"spritekiln/pipeline"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/project"
)

func (s studio) redo() {
	s.t.Helper()
	if err := s.Redo(s.State().Redo); err != nil {
		s.t.Fatal(err)
	}
}

func TestRedoBringsBackWhatWasPaintedSinceTheDrop(t *testing.T) {
	const added = "units/orcs/chief.png"
	s := open(t, archer)
	s.drop("units/orcs", workspace.KeepBoth, write(t, t.TempDir(), "chief.png", picture(5)))
	write(t, s.Dir(), added, picture(6))
	for range 2 {
		s.undo(s.State().Undo)
		if _, err := os.Stat(s.Path("units/orcs")); err == nil {
			t.Error("the undo left the folder")
		}
		s.redo()
		s.wantArt(map[string]int{archer: 0, added: 6})
	}
}

func TestRedoOfAReplacementSwapsTheSameTwoFiles(t *testing.T) {
	s := open(t, poster)
	s.drop("artwork", workspace.Replace, write(t, t.TempDir(), "poster.png", picture(5)))
	s.undo(s.State().Undo)
	s.wantArt(map[string]int{poster: 0})
	s.redo()
	s.wantArt(map[string]int{poster: 5})
}

func TestRedoOfARemovalMarksItAgain(t *testing.T) {
	s := open(t, poster, banner)
	s.publish()
	s.undo(must(s.Remove(t.Context(), []workspace.Item{s.item(banner)})))
	s.redo()
	s.wantArt(map[string]int{poster: 0})
	if _, marked := must(lock.Read(s.Dir())).Removals[banner]; !marked {
		t.Error("it would stay live")
	}
}

func TestRedoOfAFetchFetchesAgain(t *testing.T) {
	s := open(t, poster)
	s.publish()
	s.paint(poster, 1)
	s.publish()
	_, step, err := s.Fetch(t.Context(), 1, poster)
	s.undo(must(step, err))
	s.redo()
	s.publish()
	s.wantLive(poster, 0)
}

func TestStepsAreRedoneInOrderUntilSomethingNewIsDone(t *testing.T) {
	s := open(t)
	effort := func() string { return must(project.Open(s.Dir())).Settings.Effort }
	must(s.Edit("Fast.", project.Set("effort", "fast")))
	must(s.Edit("Best.", project.Set("effort", "best")))
	s.undo(s.State().Undo)
	s.undo(s.State().Undo)
	s.redo()
	if got, next := effort(), s.State().Redo.Name; got != "fast" || next != "“Best”" {
		t.Errorf("the effort is %s, and the next redo %s", got, next)
	}
	must(s.Edit("Tight.", project.Set("animations.tight", true)))
	if s.State().Redo != nil {
		t.Error("a new change left a redo")
	}
}

func TestAStepKnowsOfAPublishFromOutsideTheWindow(t *testing.T) {
	s := open(t, poster)
	step := must(s.Edit("Exact.", project.SetRule(poster, "lossless", true)))
	if s.Published(step) {
		t.Error("nothing has been published")
	}
	must(pipeline.Publish(t.Context(), s.Dir(), pipeline.PublishOptions{}))
	if !s.Published(step) {
		t.Error("the publish went unnoticed")
	}
	s.undo(step)
	if s.Published(s.State().Redo) {
		t.Error("nothing has been published since the undo")
	}
}
