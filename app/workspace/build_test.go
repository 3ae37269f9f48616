package workspace_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
)

const (
	archer = "units/elves/archer.png"
	scout  = "units/elves/scout.png"
	sheet  = "atlases/units-elves-0.png"
)

func holds(path string, shade int) func(workspace.State) bool {
	return func(s workspace.State) bool {
		return s.Result != nil && preview.ArtAt(s.Result.Catalog, path).Version == digest.Of(picture(shade))
	}
}

func encoded(s workspace.State) bool {
	return preview.ArtAt(s.Result.Catalog, sheet).Picture.Full().Winner != nil
}

func TestTheLibraryIsThereBeforeAnyBuildInCountingOrder(t *testing.T) {
	var paths []string
	for _, item := range open(t, "units/elves/walk_10.png", "units/elves/walk_2.png").State().Library.Zone("units/elves").Items {
		paths = append(paths, item.Path)
	}
	if want := []string{"units/elves/walk_2.png", "units/elves/walk_10.png"}; !slices.Equal(paths, want) {
		t.Errorf("got %v", paths)
	}
}

func TestSavesShowByThemselvesAndWriteOnlyTheCache(t *testing.T) {
	s := open(t, archer)
	s.settle()
	write(t, s.Dir(), archer, picture(5))
	s.until("a save in place", holds(archer, 5))
	if err := os.Rename(write(t, s.Dir(), archer+".tmp", picture(6)), s.Path(archer)); err != nil {
		t.Fatal(err)
	}
	s.until("a save by renaming", holds(archer, 6))
	for shade := range 2 {
		write(t, s.Dir(), "icons/new/deep/key.png", picture(shade))
		s.until("a save in a new folder", holds("icons/new/deep/key.png", shade))
	}
	if state := s.settle(); !encoded(state) || state.Library.Zone("units/elves").Memory == 0 {
		t.Error("the encodes did not follow")
	}
	for _, name := range []string{lock.File, project.DistDir} {
		if _, err := os.Stat(s.Path(name)); err == nil {
			t.Errorf("%s was written without a publish", name)
		}
	}
}

func TestPauseHoldsEncodesAndNotSheets(t *testing.T) {
	s := open(t)
	s.Pause(true)
	write(t, s.Dir(), archer, picture(0))
	s.until("the sheet", holds(archer, 0))
	if encoded(s.settle()) {
		t.Error("it was encoded while paused")
	}
	s.Pause(false)
	if !encoded(s.settle()) {
		t.Error("it was not encoded after the pause")
	}
}

func TestBrokenSettingsStillOpenAndMendByThemselves(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, archer, picture(0))
	write(t, dir, project.SettingsFile, []byte("effort = \n"))
	s := openAt(t, dir)
	if state := s.settle(); !state.Blocked() || state.Problems[0].Path != project.SettingsFile || state.Library.Files != 1 {
		t.Fatalf("got %d files and %v", state.Library.Files, state.Problems)
	}
	write(t, dir, project.SettingsFile, nil)
	s.until("the mend", func(s workspace.State) bool { return !s.Blocked() && s.Result != nil })
}

func TestAPublishProblemGoesWhenTheArtIsMended(t *testing.T) {
	s := open(t, archer)
	write(t, s.Dir(), scout, []byte("not a picture"))
	if p := s.Publish(t.Context(), workspace.Request{}); p.Live() || p.Problems[0].Path != scout {
		t.Fatalf("got %v", p.Problems)
	}
	s.settle()
	write(t, s.Dir(), scout, picture(1))
	if state := s.until("the mend", holds(scout, 1)); state.Problems.Failed() {
		t.Errorf("still listed: %v", state.Problems)
	}
}

func TestAReportedFailureOutlivesBuildsUntilDismissed(t *testing.T) {
	s := open(t)
	s.Report(errors.New("it broke"))
	s.Refresh()
	if state := s.settle(); len(state.Problems) != 1 || state.Blocked() {
		t.Fatalf("got %v", state.Problems)
	}
	s.Dismiss(s.State().Reported...)
	if len(s.State().Problems) != 0 {
		t.Error("it was not dismissed")
	}
}

func TestACancelledPublishLeavesNothingLiveAndTheNextWorks(t *testing.T) {
	s := open(t, archer)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if p := s.Publish(ctx, workspace.Request{}); !p.Cancelled || len(p.Problems) > 0 {
		t.Errorf("got %+v", p)
	}
	if _, err := os.Stat(s.Path("published/manifest.json")); err == nil {
		t.Error("a release is live")
	}
	s.publish()
	if s.settle().Outlook.Len() != 0 {
		t.Errorf("still pending: %v", s.State().Outlook)
	}
}

func TestRemovalIsPendingUntilPublishedAndCanBeUndone(t *testing.T) {
	s := open(t, archer, scout)
	s.publish()
	step := must(s.Remove(t.Context(), []workspace.Item{s.item(scout)}))
	s.wantArt(map[string]int{archer: 0})
	if got := s.settle().Outlook.Removed; !slices.Equal(got, []string{scout}) {
		t.Errorf("removals: %v", got)
	}
	s.undo(step)
	s.wantArt(map[string]int{archer: 0, scout: 1})
	if state := s.settle(); state.Outlook.Len() != 0 || state.Problems.Failed() {
		t.Errorf("after undo: %v, %v", state.Outlook, state.Problems)
	}
	step = must(s.Remove(t.Context(), []workspace.Item{s.item(scout)}))
	asked := s.asked(workspace.Request{})
	if got := s.publishWith(asked.Request.Removing(asked.Outcome.Removals...)).Outcome.Changes.Removed; !slices.Equal(got, []string{scout}) {
		t.Errorf("the publish removed %v", got)
	}
	s.undo(step)
	if got := s.settle().Outlook.Added; !slices.Equal(got, []string{scout}) {
		t.Errorf("an undo after the publish adds %v", got)
	}
}

func TestAFileDeletedByHandStaysInTheLibrary(t *testing.T) {
	s := open(t, "artwork/a.png", "artwork/b.png")
	s.publish()
	if err := os.Remove(s.Path("artwork/b.png")); err != nil {
		t.Fatal(err)
	}
	state := s.until("the deletion", func(s workspace.State) bool { return s.Library.Files == 1 && s.Activity == workspace.Idle })
	if item := s.item("artwork/b.png"); item.Disk != "" || state.Outlook.Len() != 0 {
		t.Errorf("got %+v, pending %v", item, state.Outlook)
	}
}

func TestEverythingIsPendingForANewTarget(t *testing.T) {
	s := open(t, archer)
	s.publish()
	must(s.Edit("Changed.", project.Set("target.to", t.TempDir())))
	if got := s.settle().Outlook.Added; !slices.Equal(got, []string{archer}) {
		t.Errorf("pending: %v", got)
	}
}

func TestPlayServesTheArtAsItIsNowUntilClosed(t *testing.T) {
	s := open(t, archer)
	address := must(s.Play(t.Context()))
	root := strings.Join(strings.Split(address, "/")[:3], "/")
	manifest := func() string {
		response := must(http.Get(root + "/manifest.json")) //nolint:bodyclose // It is closed below.
		defer response.Body.Close()
		return string(must(io.ReadAll(response.Body)))
	}
	if got := manifest(); !strings.Contains(got, "units/elves") {
		t.Errorf("the manifest is %s", got)
	}
	must(s.AddGroup(workspace.Category{Name: "icons"}, "items"))
	s.drop("icons/items", workspace.Skip, write(t, t.TempDir(), "key.png", picture(3)))
	s.settle()
	if !strings.Contains(manifest(), "icons/items") {
		t.Error("new art is not served")
	}
	s.Close()
	if response, err := http.Get(address); err == nil {
		response.Body.Close()
		t.Error("it is still served")
	}
}
