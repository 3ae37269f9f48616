package history_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"spritekiln/pipeline/history"
	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

func fetch(a teamtest.Artist, number int, names ...string) *history.Fetched {
	a.T.Helper()
	f, err := history.Fetch(a.T.Context(), a.Dir, history.FetchOptions{Remote: a.Remote(), Names: names, Number: number})
	a.Must(err)
	return f
}

func pathsOf(f *history.Fetched) (paths []string) {
	for _, file := range f.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

// wantInStep expects a publish to find nothing changed and nothing behind.
func wantInStep(a teamtest.Artist) {
	a.T.Helper()
	if p := a.Publish(options{}); len(p.Receipt.Uploaded)+len(p.Plan.Behind) > 0 {
		a.T.Errorf("it uploaded %q, and is behind on %q", p.Receipt.Uploaded, p.Plan.Behind)
	}
}

func TestEveryKindOfSourceCanBeFetchedAndThenEdited(t *testing.T) {
	const unit, idle, still = projecttest.Miner + "unit.json", projecttest.Miner + "idle.png", projecttest.Miner + "still.png"
	const photo, mask, horn = "artwork/photo.jpg", "blend/mask.png", "sounds/horn.ogg"
	for _, singles := range []bool{true, false} {
		s := teamtest.InFolder(t)
		ann := s.Artist(nil)
		ann.Set(project.Set("pack.single_sprites", singles))
		pictures := []string{idle, still, bridge + ".png", mask, archer + ".png"}
		for i, path := range pictures {
			ann.Write(path, projecttest.PNGWithText(t, projecttest.Blot(uint64(i), 12, 10, 2), "private"))
		}
		ann.Write(photo, projecttest.JPEGWithText(t, teamtest.Picture(16, 7), "private"))
		ann.Write(horn, "toot")
		ann.Write(unit, `{"tiles": 2, "shrink": false, "id": 1.50, "animations": {"idle": {"columns": 2, "rows": 1, "fps": 7, "hit": [1]}}}`)
		ann.Publish(options{})

		bob := s.Artist(nil)
		bob.Write(project.SettingsFile, ann.Read(project.SettingsFile))
		f := fetch(bob, 0, "dwarves/miner", "artwork", "blend/mask", horn, archer)
		if len(f.Files) != 8 || len(f.Problems) > 0 || bob.Read(horn) != "toot" {
			t.Fatalf("it fetched %q: %v", pathsOf(f), f.Problems)
		}
		for _, path := range pictures {
			if arttest.Furthest(arttest.FromPNG(t, []byte(bob.Read(path))), arttest.FromPNG(t, []byte(ann.Read(path)))) > 0 {
				t.Errorf("%s has other pixels", path)
			}
		}
		if bob.Read(photo) != projecttest.JPEGWithText(t, teamtest.Picture(16, 7), "") {
			t.Error("the photo is not the artist's, less its text")
		}
		wantInStep(bob)
		teamtest.WantList(t, pathsOf(fetch(bob, 0, "artwork", archer)))

		bob.Draw(art{archer: 20, bridge: 21}).Write(unit, strings.Replace(bob.Read(unit), "7", "9", 1))
		teamtest.WantList(t, bob.Publish(options{}).Changes.Changed, unit, bridge+".png", archer+".png")
		teamtest.WantList(t, ann.Publish(options{}).Plan.Behind, unit, bridge+".png", archer+".png")
	}
}

func TestFetchCatchesUpAndCanBeUndone(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Founded()
		bob := ann.Teammate().Draw(art{druid: 20})
		ann.Draw(art{archer: 10, bridge: 11, tower: 12}).Publish(options{})
		before := bob.Tree("units", "artwork")

		f := fetch(bob, 0)
		teamtest.WantList(t, pathsOf(f), bridge+".png", archer+".png")
		for _, file := range f.Files {
			if bob.Read(file.Path) != ann.Read(file.Path) || bob.Read(file.Trashed) != before[file.Path] {
				t.Errorf("%s is not the live file, or its old copy is not at %q", file.Path, file.Trashed)
			}
		}
		added := fetch(bob, 0, tower)
		teamtest.Must(t, errors.Join(added.Undo(), f.Undo()))
		if !maps.Equal(bob.Tree("units", "artwork"), before) {
			t.Error("undo did not put the art back")
		}
		teamtest.WantList(t, bob.Publish(options{}).Plan.Behind, bridge+".png", archer+".png")

		fetch(bob, 0)
		bob.Draw(art{archer: 21}).Publish(options{})
		s.WantLive(teamtest.FirstArt().With(art{archer: 21, druid: 20, bridge: 11, tower: 12}))
	})
}

func TestAnEarlierVersionThatIsFetchedGoesLiveWithTheNextPublish(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Artist(art{tower: 5, druid: 2})
	ann.Write(bridge+".png", projecttest.PNGWithText(t, teamtest.Picture(12, 4), "private"))
	ann.Publish(options{})
	ann.Draw(art{bridge: 6, tower: 0, druid: 3}).Remove(tower)
	ann.Publish(options{})
	teamtest.WantList(t, pathsOf(fetch(ann, 1, "artwork")), bridge+".png", tower+".png")
	s.WantLive(art{bridge: 6, druid: 3})
	ann.Publish(options{})
	s.WantLive(art{bridge: 4, tower: 5, druid: 3})

	bob := s.Artist(nil)
	fetch(bob, 1, druid)
	bob.Publish(options{})
	s.WantLive(art{bridge: 4, tower: 5, druid: 2})
}

func TestAVersionThatWasRolledBackGoesLiveOnceItIsFetched(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := veteran(s)
	teamtest.Must(t, rollback(ann, 0))
	bob := s.Artist(nil)
	fetch(bob, 3, bridge)
	bob.Publish(options{})
	s.WantLive(teamtest.FirstArt().With(art{bridge: 6}))
}

func TestFetchNamesWhatTheTargetCannotGiveBack(t *testing.T) {
	const idle = projecttest.Miner + "idle.png"
	s := teamtest.InFolder(t)
	ann := s.Artist(teamtest.FirstArt().With(art{projecttest.Miner + "idle": 5}))
	ann.Write(projecttest.Miner+"unit.json", `{"shrink": 8, "animations": {"idle": {"columns": 1, "rows": 1}}}`)
	ann.Publish(options{})
	s.Lose(bridge)
	bob := s.Artist(art{bridge: 9})
	mine := bob.Read(bridge + ".png")
	f := fetch(bob, 0, idle, bridge, archer)
	teamtest.WantList(t, pathsOf(f), archer+".png")
	projecttest.WantProblem(t, f.Problems, problem.Error, idle, "only a smaller or trimmed copy")
	projecttest.WantProblem(t, f.Problems, problem.Error, bridge+".png", "no longer holds it")
	if bob.Read(bridge+".png") != mine {
		t.Error("a file that was not fetched has changed")
	}
	for words, o := range map[string]history.FetchOptions{"no art of that name": {Names: []string{"../outside"}}, "no release 7": {Number: 7}} {
		o.Remote = s.Remote()
		_, err := history.Fetch(t.Context(), bob.Dir, o)
		teamtest.WantWords(t, err, words)
	}
}
