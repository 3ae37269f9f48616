package workdir_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"spritekiln/pipeline/merge"
)

// committed gives a repository whose one commit has some files that are live on staging.
func committed(t *testing.T, files contents, ignored ...string) *folder {
	t.Parallel()
	a := newStudio(t).repository("A", ignored...)
	a.release(staging, files)
	a.commit()
	return a
}

// save paints a file and commits it.
func (f *folder) save(path string, content int) {
	f.t.Helper()
	f.paint(path, content)
	f.commit()
}

// share publishes a file to staging and commits it.
func (f *folder) share(path string, content int) {
	f.t.Helper()
	f.release(staging, contents{path: content})
	f.commit()
}

func TestGitRevertIsPublished(t *testing.T) {
	a := committed(t, contents{archer: red})
	a.share(archer, blue)
	a.git("revert", "--no-edit", "HEAD")
	a.publish(staging)
	a.wantLive(staging, contents{archer: red})
}

func TestAFreshClonePublishesEachCommittedRevert(t *testing.T) {
	a := committed(t, contents{horn: red})
	a.share(horn, blue)
	for i, content := range []int{red, blue, red} {
		a.save(horn, content)
		a.clone(fmt.Sprint("CI", i)).publish(staging)
		a.wantLive(staging, contents{horn: content})
	}
}

func TestAnOldBranchIsNoRevert(t *testing.T) {
	a := committed(t, contents{horn: red})
	a.git("branch", "old")
	a.share(horn, blue)
	a.git("switch", "old")
	a.wantQuestions(staging, questions{horn: merge.OldBranch})
}

func TestAnotherBranchDoesNotGetInTheWayOfRepeatedEdits(t *testing.T) {
	a := committed(t, contents{horn: red})
	a.git("switch", "--create", "sketch")
	a.save(horn, yellow)
	a.git("switch", "main")
	a.release(staging, contents{horn: blue})
	a.release(staging, contents{horn: green})
	a.wantLive(staging, contents{horn: green})
}

func TestAShallowClone(t *testing.T) {
	a := committed(t, contents{horn: red})
	a.save(horn, blue)
	a.clone("CI1", "--depth=1").publish(staging)
	a.wantLive(staging, contents{horn: blue})

	// The lock of that publish was not committed, so only history can tell.
	a.save(horn, green)
	ci := a.clone("CI2", "--depth=1")
	p := ci.wantQuestions(staging, questions{horn: merge.NoBase})
	if !strings.Contains(fmt.Sprint(p.Problems[0].Fix), "history") {
		t.Errorf("the question does not name the missing history: %v", p.Problems)
	}
	ci.git("fetch", "--unshallow")
	ci.publish(staging)
	a.wantLive(staging, contents{horn: green})
}

func TestLFSPointersInHistoryStandForTheirFiles(t *testing.T) {
	a := committed(t, contents{drum: red})
	for _, content := range []int{red, blue} {
		a.paint(horn, content)
		if content == red {
			a.publish(staging)
			a.git("restore", lockFile) // History is to be the only evidence.
		}
		data, err := os.ReadFile(a.path(horn))
		a.check(err)
		a.write(horn, fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256(data), len(data)))
		a.commit()
	}
	ci := a.clone("CI")
	ci.paint(horn, blue) // As Git LFS would check it out.
	ci.publish(staging)
	a.wantLive(staging, contents{horn: blue})
}

func TestAProjectInASubfolderOfItsRepository(t *testing.T) {
	t.Parallel()
	game := newStudio(t).repository("game")
	art := game.folder("game/client/art é")
	art.release(staging, contents{horn: red})
	game.save(horn, yellow) // A file at the same path from the top is another file.
	art.release(staging, contents{horn: blue})
	game.commit()
	art.paint(horn, red)
	game.commit()
	game.clone("CI").folder("CI/client/art é").publish(staging)
	game.wantLive(staging, contents{horn: red})
}

func TestLineEndingsDoNotChangeAUnit(t *testing.T) {
	const unit = "animations/elves/archer/unit.json"
	says := func(tiles int, ending string) string {
		return strings.ReplaceAll(fmt.Sprintf("{\n\"tiles\": %d,\n\"animations\": {\"idle\": {\"columns\": 1, \"rows\": 1}}\n}\n", tiles), "\n", ending)
	}
	t.Parallel()
	a := newStudio(t).repository("A")
	a.write(unit, says(1, "\n"))
	a.paint("animations/elves/archer/idle.png", red)
	a.publish(staging)
	a.commit()
	b := a.clone("B", "--config=core.autocrlf=true")
	if p := b.publish(staging); p.Changes.Len() > 0 {
		t.Errorf("a checkout with other line endings changed %v", p.Changes)
	}
	a.write(unit, says(2, "\n"))
	a.publish(staging)
	a.commit()
	c := a.clone("C")
	c.write(unit, says(3, "\r\n"))
	if p := c.publish(staging); len(p.Changes.Changed) != 1 {
		t.Errorf("an edit with other line endings changed %v", p.Changes)
	}
}

func TestWithoutGitTheBaseDecidesOrThereIsAQuestion(t *testing.T) {
	a := newStudio(t).repository("A")
	a.share(horn, red)
	a.share(horn, blue)
	a.git("revert", "--no-edit", "HEAD")
	ci := a.clone("CI")
	ci.paint(horn, yellow)
	t.Setenv("PATH", t.TempDir())
	ci.wantQuestions(staging, questions{horn: merge.NoBase})
	a.wantQuestions(staging, questions{horn: merge.OldBranch})
	a.release(staging, contents{horn: green})
	a.wantLive(staging, contents{horn: green})
}

func TestARemovalSurvivesTakingTheirSideOfTheLock(t *testing.T) {
	a := committed(t, contents{horn: red, drum: red}, "*.ogg")
	b := a.clone("B")
	b.take(a, drum)
	b.publish(staging)
	b.share(drum, blue)
	a.remove(horn)
	a.commit()
	if _, err := a.tryGit("pull", "--no-rebase", b.dir, "main"); err == nil {
		t.Fatal("the lock is not in conflict")
	}
	a.git("checkout", "--theirs", lockFile)
	a.commit()
	a.publish(staging)
	a.wantLive(staging, contents{horn: gone, drum: blue})
}
