package move_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/app/workspace"
	"spritekiln/pipeline"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

type (
	art     = teamtest.Art
	options = pipeline.PublishOptions
)

const (
	archer = teamtest.Archer
	druid  = teamtest.Druid
	miner  = teamtest.Miner
	bridge = teamtest.Bridge
	ranger = "units/elves/ranger"
)

func visit(p projecttest.Project) *workspace.Workspace {
	p.T.Helper()
	w, err := workspace.Visit(p.T.Context(), p.Dir)
	p.Must(err)
	p.T.Cleanup(w.Close)
	return w
}

func mv(p projecttest.Project, from, to string) workspace.Moved {
	p.T.Helper()
	moved, err := visit(p).MoveNamed(p.T.Context(), from, to)
	p.Must(err)
	return moved
}

func byHand(p projecttest.Project, from, to string) {
	p.T.Helper()
	p.Must(os.MkdirAll(filepath.Dir(p.Path(to)), 0o777))
	p.Must(os.Rename(p.Path(from), p.Path(to)))
}

func wantRows(t *testing.T, rows []merge.Rename, want string) {
	t.Helper()
	if got := fmt.Sprint(rows); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

var renamed = teamtest.FirstArt().With(art{archer: 0, ranger: 1})

func TestARenameIsOnePublishAndHoldsAgainstUntouchedCopies(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	bob := ann.Teammate()
	mv(ann.Project, archer, "ranger")
	wantRows(t, ann.Publish(options{}).Changes.Moved, "[{units/elves/archer.png units/elves/ranger.png 0}]")
	s.WantLive(renamed)
	bob.Draw(art{druid: 9}).Publish(options{})
	bob.PullLock(ann).Publish(options{})
	s.WantLive(renamed.With(art{druid: 9}))
}

func TestATeammatesChangeToTheOldNameIsAQuestion(t *testing.T) {
	for side, want := range map[merge.Side]art{merge.Mine: renamed, merge.Theirs: renamed.With(art{archer: 9})} {
		s := teamtest.InFolder(t)
		ann := s.Founded()
		ann.Teammate().Draw(art{archer: 9}).Publish(options{})
		mv(ann.Project, archer, ranger)
		ann.Refused(options{}, "You renamed it to units/elves/ranger.png", "[choose-side]")
		ann.Publish(teamtest.Keep(side))
		s.WantLive(want)
	}
}

func TestALockWithoutTheArtDoesNotCarryOutHalfARename(t *testing.T) {
	for _, built := range []bool{false, true} {
		s := teamtest.InFolder(t)
		ann := s.Founded()
		bob := ann.Teammate()
		mv(ann.Project, archer, ranger)
		if built {
			ann.MustBuild()
		}
		bob.PullLock(ann).Publish(options{})
		s.WantLive(teamtest.FirstArt())
		ann.PullLock(bob).Publish(options{})
		s.WantLive(renamed)
	}
}

func TestRenamesInARowAndEditsStayOneRename(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	mv(ann.Project, archer, "bowman")
	ann.MustBuild()
	mv(ann.Project, "units/elves/bowman", "ranger")
	mv(ann.Project, druid, "mage")
	mv(ann.Project, "units/elves/mage", "druid")
	ann.Draw(art{ranger: 9})
	p := ann.Publish(options{})
	wantRows(t, p.Changes.Moved, "[{units/elves/archer.png units/elves/ranger.png 0}]")
	s.WantLive(renamed.With(art{ranger: 9}))
}

func TestARenamedFileThatIsThenRemovedLeavesTheRelease(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	mv(ann.Project, archer, ranger)
	_, err := visit(ann.Project).Delete(t.Context(), "", ranger+".png")
	ann.Must(err)
	ann.Publish(options{})
	s.WantLive(teamtest.FirstArt().With(art{archer: 0}))
}

func TestANameThatATeammateRemovedCanBeTakenAgain(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	bob := ann.Teammate()
	mv(ann.Project, archer, ranger)
	ann.Publish(options{})
	bob.Draw(art{ranger: 1}).Publish(options{})
	bob.Draw(art{archer: 0})
	mv(bob.Project, ranger, archer)
	bob.Publish(options{})
	s.WantLive(teamtest.FirstArt())
}

func TestARenameDoesNotLoseArtThatIsSkippedInItsNewPlace(t *testing.T) {
	ann := teamtest.InFolder(t).Founded()
	ann.Save("artwork/wide.png", teamtest.Picture(80, 7))
	ann.Publish(options{})
	mv(ann.Project, "artwork/wide", "units/elves")
	ann.Refused(options{}, "artwork/wide.png", "[allow-removals]")
}

func TestOnlyCapitalsChange(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	mv(ann.Project, archer, "Archer")
	mv(ann.Project, "units/dwarves", "Dwarves")
	ann.Publish(options{})
	s.WantLive(art{"units/elves/Archer": 1, druid: 2, "units/Dwarves/miner": 3, bridge: 4})
}

func TestAFactionIsUndoneAndRedoneAlsoAfterAPublish(t *testing.T) {
	s := teamtest.InFolder(t)
	first := teamtest.FirstArt().With(art{"portraits/elves/a": 5, "portraits/elves/b": 5})
	ann := s.Artist(first)
	ann.Set(project.SetRule(archer, "anchor", [2]float64{0.5, 1}))
	ann.Publish(options{})
	kept := []string{"units", "portraits", project.SettingsFile, lock.File}
	before := ann.Tree(kept...)
	w := visit(ann.Project)
	moved, err := w.RenameFaction(t.Context(), "elves", "fae")
	ann.Must(err)
	ann.Must(w.Undo(moved.Step))
	if !maps.Equal(ann.Tree(kept...), before) || ann.Publish(teamtest.DryRun()).Changes.Len() > 0 {
		t.Error("the undo left something changed")
	}
	ann.Must(w.Redo(w.State().Redo))
	wantRows(t, ann.Publish(options{}).Changes.Moved, "[{portraits/elves portraits/fae 2} {units/elves units/fae 2}]")
	s.WantLive(art{"units/fae/archer": 1, "units/fae/druid": 2, miner: 3, bridge: 4, "portraits/fae/a": 5, "portraits/fae/b": 5})
	if s.Frame("units/fae/archer").Anchor == nil {
		t.Error("the anchor was lost")
	}
	ann.Must(w.Undo(w.State().Undo))
	ann.Publish(options{})
	s.WantLive(first)
}

func TestArtThatIsOnlyInTheReleaseIsRefused(t *testing.T) {
	bob := teamtest.InFolder(t).Founded().Clone().Draw(art{archer: 0, teamtest.Scout: 8})
	refused(bob.Project, archer, ranger, "not on this computer", "[fetch]")
	refused(bob.Project, archer, teamtest.Scout, "already a units/elves/scout.png")
	refused(bob.Project, "elves", "fae", "this computer lacks: units/elves/archer.png")
	refused(bob.Project, druid, "archer", "from another computer")
}

// offers returns the renames that a dry run finds.
func offers(a teamtest.Artist) (found []string) {
	for _, p := range a.Publish(teamtest.DryRun()).Problems {
		if p.Action == problem.Move {
			found = append(found, p.Path+" "+p.To)
		}
	}
	slices.Sort(found)
	return found
}

func TestARenameByHandIsOfferedUntilItIsCompleted(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Artist(teamtest.FirstArt().With(art{"icons/a/x": 5, "icons/a/y": 5}))
	ann.Set(project.SetRule(archer, "anchor", [2]float64{0.5, 1}), project.SetRule("icons/a", "trim", false))
	ann.Publish(options{})
	byHand(ann.Project, archer+".png", ranger+".png")
	byHand(ann.Project, "icons/a", "icons/b")
	ann.MustBuild()
	teamtest.WantList(t, offers(ann), "icons/a icons/b", archer+".png "+ranger+".png")
	mv(ann.Project, archer+".png", ranger+".png")
	mv(ann.Project, "icons/a", "icons/b")
	teamtest.WantList(t, offers(ann))
	if p := ann.Publish(options{}); p.Problems.Count(problem.Warning) > 0 || s.Frame(ranger).Anchor == nil {
		t.Errorf("the anchor was lost, or it warns: %v", p.Problems)
	}
	s.WantLive(renamed.With(art{"icons/b/x": 5, "icons/b/y": 5}))
	wantRules(ann.Project, ranger, "icons/b")
}

func TestARenameByHandCanBeCompletedOnceBothNamesAreLive(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	byHand(ann.Project, archer+".png", ranger+".png")
	ann.Publish(options{})
	teamtest.WantList(t, offers(ann))
	mv(ann.Project, archer, ranger)
	ann.Publish(options{})
	s.WantLive(renamed)
}

func TestARenameByHandBeforeAnyPublishIsOfferedOnlyIfSomethingStaysBehind(t *testing.T) {
	ann := teamtest.InFolder(t).Artist(teamtest.FirstArt())
	ann.Set(project.SetSidecar(archer+".png", "anchor", [2]float64{0.5, 1}), project.SetRule(miner, "trim", false))
	offers(ann)
	byHand(ann.Project, archer+".png", ranger+".png")
	byHand(ann.Project, miner+".png", "units/dwarves/digger.png")
	byHand(ann.Project, druid+".png", "units/elves/mage.png")
	teamtest.WantList(t, offers(ann), miner+".png units/dwarves/digger.png", archer+".png "+ranger+".png")
	mv(ann.Project, archer, ranger)
	mv(ann.Project, miner, "digger")
	teamtest.WantList(t, offers(ann))
	wantRules(ann.Project, "units/dwarves/digger")
	if ann.Read(ranger+".png.toml") == "" {
		t.Error("the sidecar stayed behind")
	}
}

func TestWhatIsNoRenameIsNotOffered(t *testing.T) {
	ann := teamtest.InFolder(t).Founded()
	// A clone that lacks the art is given the same picture under another name.
	teamtest.WantList(t, offers(ann.Clone().Draw(art{archer: 0, ranger: 1})))
	teamtest.WantList(t, offers(ann.Draw(art{ranger: 1})))
	ann.MustBuild()
	// The copy was made before the original went.
	teamtest.WantList(t, offers(ann.Draw(art{archer: 0})))
	teamtest.WantList(t, offers(ann.Draw(art{druid: 0, "units/elves/a": 2, "units/elves/b": 2})))
}

func TestARenameDoesNotDropATeammatesSidecar(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded()
	bob := ann.Teammate()
	bob.Set(project.SetSidecar(archer+".png", "anchor", [2]float64{0.5, 1}))
	bob.Publish(options{})
	mv(ann.PullLock(bob).Project, archer, ranger)
	ann.Refused(options{}, "You renamed it", "[choose-side]")
	mv(bob.Project, archer, ranger)
	bob.Publish(options{})
	if s.Frame(ranger).Anchor == nil {
		t.Error("the sidecar did not follow")
	}
}

func TestARenameByHandIsFoundAfterEarlierRenames(t *testing.T) {
	for _, published := range []bool{false, true} {
		ann := teamtest.InFolder(t).Artist(teamtest.FirstArt())
		ann.Set(project.SetRule(bridge, "quality", 50))
		settle := func() { ann.Publish(options{Options: pipeline.Options{Preview: !published}}) }
		settle()
		mv(ann.Project, bridge, "span")
		settle()
		byHand(ann.Project, "artwork/span.png", "artwork/arch.png")
		teamtest.WantList(t, offers(ann), "artwork/span.png artwork/arch.png")
	}
}

func TestRenamingAFileThatIsBehindIsAQuestion(t *testing.T) {
	ann := teamtest.InFolder(t).Founded()
	ann.Teammate().Draw(art{archer: 9}).Publish(options{})
	teamtest.WantList(t, ann.Publish(options{}).Plan.Behind, archer+".png")
	mv(ann.Project, archer, ranger)
	ann.Refused(options{}, "You renamed it", "[choose-side]")
}

func TestAFactionThatWasPartlyRenamedByHandIsCompleted(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Artist(teamtest.FirstArt().With(art{"portraits/elves/queen": 5}))
	ann.Publish(options{})
	byHand(ann.Project, "units/elves", "units/fae")
	w := visit(ann.Project)
	moved, err := w.MoveNamed(t.Context(), "elves", "fae")
	ann.Must(err)
	ann.Must(w.Undo(moved.Step))
	teamtest.WantList(t, offers(ann), "units/elves units/fae")
	ann.Must(w.Redo(w.State().Redo))
	ann.Publish(options{})
	s.WantLive(art{"units/fae/archer": 1, "units/fae/druid": 2, miner: 3, bridge: 4, "portraits/fae/queen": 5})
}

func TestARenameByHandThatIsUndonePastAPublishKeepsArtAndSettingsTogether(t *testing.T) {
	for _, c := range []struct{ from, to, sprite string }{
		{archer + ".png", ranger + ".png", ranger},
		{"units/elves", "units/fae", "units/fae/archer"},
	} {
		s := teamtest.InFolder(t)
		ann := s.Artist(teamtest.FirstArt())
		ann.Set(project.SetSidecar(archer+".png", "anchor", [2]float64{0.5, 1}), project.SetRule(archer, "trim", false))
		ann.Publish(options{})
		files := func() map[string]string {
			all := contents(ann.Project)
			maps.DeleteFunc(all, func(name, _ string) bool { return !strings.HasPrefix(name, "units") && name != project.SettingsFile })
			return all
		}
		before := files()
		byHand(ann.Project, c.from, c.to)
		w := visit(ann.Project)
		_, err := w.MoveNamed(t.Context(), c.from, c.to)
		ann.Must(err)
		after := files()
		ann.Must(w.Undo(w.State().Undo))
		ann.Must(w.Redo(w.State().Redo))
		for range 2 {
			ann.Publish(options{})
			if !maps.Equal(files(), after) || s.Frame(c.sprite).Anchor == nil {
				t.Errorf("%s is not renamed with its settings", c.from)
			}
			ann.Must(w.Undo(w.State().Undo))
			ann.Publish(options{})
			s.WantLive(teamtest.FirstArt())
			if !maps.Equal(files(), before) || s.Frame(archer).Anchor == nil {
				t.Errorf("%s is not as it was", c.from)
			}
			ann.Must(w.Redo(w.State().Redo))
		}
	}
}
