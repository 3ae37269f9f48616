package pipeline_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

func pack(folder string, packed bool) project.Change { return project.SetRule(folder, "pack", packed) }

func wantGroups(t *testing.T, s *teamtest.Team, want ...string) {
	t.Helper()
	teamtest.WantList(t, slices.Sorted(maps.Keys(s.Manifest().Groups)), want...)
}

func TestAnyFolderIsPackedAndMadeLooseAgain(t *testing.T) {
	s := teamtest.InFolder(t)
	all := art{"hero": 1, "assets/gfx/ui/ok": 2, "assets/gfx/ui/hd/no": 3, "assets/gfx/chars/imp": 4, "assets/gfx/sky": 5, "assets/gfx-ui/x": 6}
	ann := s.Artist(all)
	ann.Publish(options{})
	before := ann.Built()
	if strings.Contains(before["dist/"+format.ManifestPath], "places") {
		t.Error("a project without such rules has places in its manifest")
	}

	ann.Set(pack("hero", true), pack("assets/gfx/ui", true), pack("assets/gfx/chars", true), pack("assets/gfx-ui", true),
		project.Set("export.pixi", true), project.Set("export.phaser", true))
	ann.Publish(options{})
	s.WantLive(all)
	wantGroups(t, s, "assets/gfx", "assets/gfx-ui", "assets/gfx/chars", "assets/gfx/ui", "common")
	for name := range all {
		if name != "assets/gfx/sky" {
			s.Frame(name)
		}
	}
	packed := ann.Read(lock.File)
	ann.MustBuild()
	if ann.Read(lock.File) != packed {
		t.Error("an unchanged build changed the lock")
	}

	ann.Write(project.SettingsFile, "effort = \"fast\"\n[pack]\nsheet_size = 64\n")
	ann.Publish(options{})
	if ann.Read("dist/"+format.ManifestPath) != before["dist/"+format.ManifestPath] {
		t.Error("without the rules, the release is not what it was")
	}
}

func TestARuleMovesArtThatIsElsewhere(t *testing.T) {
	const moved, stays, loose = "units/wood/archer", "units/wood/big", "artwork/wood/glade"
	s := teamtest.InFolder(t)
	all := art{moved: 1, stays: 2, loose: 3, druid: 4}
	ann := s.Artist(all)
	ann.Set(project.Set("pack.single_sprites", false))
	ann.Publish(options{})
	bob := ann.Teammate().Draw(art{moved: 0, stays: 0, loose: 0, druid: 0})
	bob.Set(project.SetRule(moved, "faction", "elves"), project.SetRule("artwork/wood", "faction", "elves"))
	bob.Delete(project.DistDir, project.CacheDir)

	// Without the target there are no pixels, so the sprite waits and nothing is lost.
	r := bob.Run(pipeline.Options{AllowRemovals: true})
	projecttest.WantProblem(t, r.Problems, problem.Warning, "units/elves", moved)
	if r.Release == nil || len(r.Catalog.Versions()) != len(all) || r.Catalog.GroupOf(moved+".png") != "units/wood" {
		t.Fatalf("the build holds %v: %v", r.Catalog.Versions(), r.Problems)
	}

	bob.Publish(options{})
	s.WantLive(all)
	wantGroups(t, s, "artwork/elves", "units/elves", "units/wood")
	if got := s.Manifest().GroupOf(moved); got != "units/elves" {
		t.Errorf("the sprite is in %s", got)
	}
	s.Frame(moved)

	// A teammate who lacks the rule edits and removes the art where it now is.
	ann.Draw(art{moved: 9, loose: 0}).Remove(loose)
	ann.Publish(options{})
	s.WantLive(all.With(art{moved: 9, loose: 0}))
	wantGroups(t, s, "units/elves", "units/wood")
}

func TestAMoveIntoAGroupThatCannotBeDrawnLosesNothing(t *testing.T) {
	const moved = "units/wood/archer"
	ann := teamtest.InFolder(t).Artist(art{moved: 1, druid: 2})
	ann.MustBuild()
	bob := ann.Clone().Draw(art{druid: 0})
	bob.Set(project.SetRule(moved, "faction", "elves"))
	r := bob.Run(pipeline.Options{})
	if r.Release == nil || len(r.Catalog.Versions()) != 2 {
		t.Fatalf("the build holds %v: %v", r.Catalog.Versions(), r.Problems)
	}
}

func TestTwoGroupsNeverShareASheet(t *testing.T) {
	ann := teamtest.InFolder(t).Artist(art{"ui/hd-x/a": 1, "ui-hd/x/a": 2, "atlases/common-0": 3, "hero": 4})
	ann.Set(pack("ui/hd-x", true), pack("ui-hd/x", true), pack("hero", true))
	problems := ann.Pack().Problems
	projecttest.WantProblem(t, problems, problem.Error, "ui/hd-x", "same names as those of ui-hd/x")
	projecttest.WantProblem(t, problems, problem.Error, "atlases/common-0.png", "name of a packed sheet")
}
