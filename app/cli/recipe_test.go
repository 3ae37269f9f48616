package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// studio is a team whose art is in git, and whose only publisher is the workflow.
type studio struct {
	*runner
	clone, staging, production string
	pulls                      int
}

func newStudio(t *testing.T) *studio {
	s := &studio{runner: newRunner(t), clone: t.TempDir(), staging: t.TempDir(), production: t.TempDir()}
	git(t, s.clone, "init", "--initial-branch", "main")
	git(t, s.clone, "remote", "add", "origin", s.origin)
	git(t, s.clone, "commit", "--allow-empty", "--message", "Start")
	git(t, s.clone, "push", "origin", "main")
	return s
}

// propose opens a pull request that writes some files. As on GitHub, the event is of its merge into main.
func (s *studio) propose(files map[string][]byte) event {
	s.pulls++
	git(s.t, s.clone, "checkout", "-B", "work", "main")
	for path, data := range files {
		putFile(s.t, s.clone, path, data)
	}
	git(s.t, s.clone, "add", "--all")
	git(s.t, s.clone, "commit", "--message", "Paint")
	git(s.t, s.clone, "checkout", "--detach", "main")
	git(s.t, s.clone, "merge", "--no-ff", "--message", "Merge", "work")
	e := event{"pull_request", fmt.Sprintf("refs/pull/%d/merge", s.pulls), git(s.t, s.clone, "rev-parse", "HEAD")}
	git(s.t, s.clone, "push", "origin", "HEAD:"+e.ref)
	return e
}

func (s *studio) merge(pull event) event {
	git(s.t, s.clone, "checkout", "-B", "main", pull.sha)
	git(s.t, s.clone, "push", "origin", "main")
	return event{"push", "refs/heads/main", pull.sha}
}

func (s *studio) tag(name string, of event) event {
	git(s.t, s.clone, "tag", "--annotate", "--message", "Ship", name, of.sha)
	git(s.t, s.clone, "push", "origin", name)
	return event{"push", "refs/tags/" + name, of.sha}
}

func (s *studio) passes(e event) jobRun {
	s.t.Helper()
	run := s.run(e)
	if run.failedAt != "" {
		s.t.Fatalf("%s failed at %q:\n%s", e.ref, run.failedAt, run.log)
	}
	return run
}

func (s *studio) fails(e event, at, words string) jobRun {
	s.t.Helper()
	run := s.run(e)
	if !strings.HasPrefix(run.failedAt, at) || !strings.Contains(run.log, words) {
		s.t.Fatalf("%s should fail at %q with %q, and failed at %q:\n%s", e.ref, at, words, run.failedAt, run.log)
	}
	return run
}

// serves fails unless a target has a version of the archer.
func (s *studio) serves(cdn string, archer []byte) {
	s.t.Helper()
	got := served(s.t, cdn, "units/elves/archer.png")[0]
	if !samePixels(s.t, []byte(got), archer) {
		s.t.Fatalf("%s has another archer", cdn)
	}
}

func TestTheRecipeTakesArtFromABranchToProduction(t *testing.T) {
	s := newStudio(t)
	const archer = "art/units/elves/archer.png"
	first, second, third := haze(t, 20, 20), haze(t, 21, 20), haze(t, 22, 20)
	settings := fmt.Sprintf("effort = 'fast'\n[targets.staging]\nto = '%s'\n[targets.production]\nto = '%s'\n", s.staging, s.production)
	pull := s.propose(map[string][]byte{
		"art/spritekiln.toml": []byte(settings + "[[limits]]\nname = 'Small'\nmemory_mb = 0.1\n"), archer: first, "art/units/elves/druid.png": haze(t, 20, 24),
	})
	wantIn(t, s.passes(pull).summary, "2 files added")
	s.passes(s.merge(pull))
	s.serves(s.staging, first)

	// Nobody has committed a lock, and still only the archer has changed.
	pull = s.propose(map[string][]byte{archer: second})
	checked := s.passes(pull)
	wantIn(t, checked.summary, ": 1 file changed.", "`units/elves/archer.png` — 20 × 20 → 21 × 20")
	if pictures := picturesIn(t, contentOf(t, checked.temp, "changes.html")); len(pictures) != 3 {
		t.Errorf("the page has %d pictures", len(pictures))
	}
	s.serves(s.staging, first)
	repainted := s.merge(pull)
	s.passes(repainted)

	// A commit that changes no art makes no release, and can be tagged all the same.
	chosen := s.merge(s.propose(map[string][]byte{"README": []byte("A game.")}))
	s.passes(chosen)
	latest := s.merge(s.propose(map[string][]byte{archer: third}))
	s.fails(s.tag("v0", latest), "Find the release", "not been published to staging")
	s.passes(latest)
	s.fails(chosen, "Stop if main has moved on", "")
	s.serves(s.staging, third)
	if left, _ := os.ReadDir(s.production); len(left) > 0 {
		t.Fatal("production has files before any tag")
	}
	s.passes(s.tag("v1", chosen))
	s.serves(s.production, second)

	// A removal is made as the manual says.
	git(t, s.clone, "checkout", "main")
	art := filepath.Join(s.clone, "art")
	says(t, 0, "", "init", art)
	says(t, 0, "", "build", art)
	remove(t, art, "units/elves/druid.png")
	says(t, 0, "", "remove", art, "units/elves/druid")
	pull = s.propose(nil)
	wantIn(t, s.passes(pull).summary, ": 1 file removed.")
	s.passes(s.merge(pull))
	says(t, 1, "no art of that name", "fetch", t.TempDir(), "--to", s.staging, "units/elves/druid")

	tooLarge := s.fails(s.propose(map[string][]byte{"art/units/elves/giant.png": haze(t, 130, 130)}), "Check the art", "limit")
	wantIn(t, tooLarge.summary, "giant.png")
	broken := s.fails(s.propose(map[string][]byte{archer: first[:60]}), "Show what changes", "error: units/elves/archer.png")
	wantIn(t, broken.summary, "a publish would fail")
	s.serves(s.staging, third)
}

func TestTheRecipeKeepsKeysAndOthersTextOutOfTheWay(t *testing.T) {
	r := newRunner(t)
	for name, job := range r.Jobs {
		for _, s := range job.Steps {
			if strings.Contains(s.Run, "${{") {
				t.Errorf("%s has an expression in a shell line", s.Name)
			}
			needsKeys := strings.Contains(s.Run, "kiln publish") || strings.Contains(s.Run, "kiln promote")
			if hasKeys := strings.Contains(fmt.Sprint(r.Env, s.Env, s.With), "secrets."); hasKeys != needsKeys || hasKeys && name == "check" {
				t.Errorf("%s of %s has keys: %v", s.Name, name, hasKeys)
			}
		}
	}
	wantIn(t, contentOf(t, "../../docs", "ci.md"), "examples/art.yml")
}
