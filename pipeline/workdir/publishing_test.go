package workdir_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/workdir"
)

type (
	contents  = map[string]int
	questions = map[string]merge.Reason
)

// release paints some files and publishes them.
func (f *folder) release(to string, files contents) *pipeline.Published {
	f.t.Helper()
	for path, content := range files {
		f.paint(path, content)
	}
	return f.publish(to)
}

// pair gives two folders without git, which have some files in common with staging.
func pair(t *testing.T, files contents) (a, b *folder) {
	t.Parallel()
	a = newStudio(t).folder("A")
	a.release(staging, files)
	return a, a.copy("B")
}

func keep(side merge.Side, only ...string) workdir.Consent {
	return workdir.Consent{Policy: merge.Policy{Keep: side}, Only: only}
}

func TestArtThatNeverWentOutAndIsDeletedOrIgnoredStaysOut(t *testing.T) {
	t.Parallel()
	a := newStudio(t).folder("A")
	a.paint(archer, red)
	a.paint(mage, blue)
	a.paint(title, green)
	a.build()
	a.delete(mage)
	a.write(settings, "[[rules]]\npath = \"artwork/**\"\nignore = true\n")
	a.publish(staging)
	a.wantLive(staging, contents{archer: red, mage: gone, title: gone})
}

func TestAFaultAfterTheSwapIsNoFailure(t *testing.T) {
	t.Parallel()
	a := newStudio(t).folder("A")
	a.write("dist/manifest.json", `{"name": "A web app"}`)
	p := a.release(staging, contents{archer: red})
	if p.Problems.Failed() || !strings.Contains(fmt.Sprint([]problem.Problem(p.Problems)), "The release is live") {
		t.Errorf("want a warning that the release is live, got %v", p.Problems)
	}
	a.wantLive(staging, contents{archer: red})
}

func TestSpritesOfOneSheetMergeWithoutAQuestion(t *testing.T) {
	a, b := pair(t, contents{archer: red, mage: yellow})
	b.release(staging, contents{mage: green})
	a.write(archer, picture(blue, 30))
	p := a.publish(staging)
	a.wantLive(staging, contents{archer: blue, mage: green})
	if !slices.Equal(p.Changes.Changed, []string{archer}) || !slices.Equal(p.Plan.Behind, []string{mage}) {
		t.Errorf("%v changed and %v is behind", p.Changes.Changed, p.Plan.Behind)
	}
}

func TestEitherSideSettlesAConflict(t *testing.T) {
	a, b := pair(t, contents{title: red})
	b.release(staging, contents{title: green})
	a.paint(title, blue)
	a.wantQuestions(staging, questions{title: merge.BothChanged})
	a.publishWith(staging, keep(merge.Theirs))
	a.wantLive(staging, contents{title: green})
	a.publishWith(staging, keep(merge.Mine))
	a.wantLive(staging, contents{title: blue})
}

func TestARevertAfterClearingTheCacheSparesWhatIsBehind(t *testing.T) {
	a, b := pair(t, contents{archer: red, grunt: red})
	a.release(staging, contents{archer: blue})
	b.release(staging, contents{grunt: green})
	a.delete(".spritekiln")
	a.release(staging, contents{archer: red})
	a.wantLive(staging, contents{archer: red, grunt: green})
}

func TestARevertAfterMovingTheFolderWithItsTarget(t *testing.T) {
	t.Parallel()
	a := newStudio(t).folder("A")
	a.release("A/published", contents{archer: red})
	a.release("A/published", contents{archer: blue})
	a.move("B")
	a.release("B/published", contents{archer: red})
	a.wantLive("B/published", contents{archer: red})
}

func TestAPulledLockDoesNotMoveTheBase(t *testing.T) {
	a, b := pair(t, contents{archer: red})
	a.release(staging, contents{archer: blue})
	b.paint(archer, green)
	b.take(a, lockFile)
	b.wantQuestions(staging, questions{archer: merge.BothChanged})
}

func TestARemovalHoldsAgainstAnUntouchedCopy(t *testing.T) {
	a, b := pair(t, contents{archer: red, mage: blue})
	a.remove(archer)
	a.publish(staging)
	b.take(a, lockFile)
	b.release(staging, contents{grunt: green})
	b.wantLive(staging, contents{archer: gone, mage: blue, grunt: green})
}

func TestARollbackHoldsUntilTheArtIsMended(t *testing.T) {
	a, _ := pair(t, contents{archer: red})
	a.release(staging, contents{archer: blue})
	a.rollBack(staging)
	a.release(staging, contents{title: green})
	a.wantLive(staging, contents{archer: red, title: green})
	a.release(staging, contents{archer: yellow})
	a.wantLive(staging, contents{archer: yellow})
}

func TestSettingsReachGroupsWhoseArtIsElsewhere(t *testing.T) {
	a, _ := pair(t, contents{archer: red, grunt: blue})
	b := a.folder("C")
	b.take(a, grunt, lockFile)
	b.write(settings, "[export]\npixi = true\n[[rules]]\npath = \"units\"\nanchor = [0.5, 1]\n")
	b.publish(staging)
	b.wantLive(staging, contents{archer: red, grunt: blue, settings: 5000})
	if got := b.play(staging).withPixi; got != 2 {
		t.Errorf("%d groups have a PixiJS export, want 2", got)
	}
}

func TestStaleSettingsDoNotUndoATeammates(t *testing.T) {
	a, b := pair(t, contents{archer: red, settings: 1})
	a.release(staging, contents{settings: 2})
	b.release(staging, contents{grunt: blue})
	b.wantLive(staging, contents{grunt: blue, settings: 2})
	b.paint(settings, 3)
	b.wantQuestions(staging, questions{settings: merge.BothChanged})
}

func TestStagingArtDoesNotLeakToProduction(t *testing.T) {
	a, b := pair(t, contents{archer: red})
	a.publish(production)
	b.release(staging, contents{grunt: green})
	a.release(staging, contents{archer: blue})
	a.publish(production)
	a.wantLive(production, contents{archer: blue, grunt: gone})
}

func TestOnlyLimitsAnAnswerToTheFilesItNames(t *testing.T) {
	a, b := pair(t, contents{archer: red, horn: red})
	b.release(staging, contents{archer: green, horn: green})
	a.paint(archer, blue)
	a.paint(horn, blue)
	consent := keep(merge.Mine, "units/elves/archer")
	p := a.try(staging, consent)
	if p.Live || len(p.Plan.Questions) != 1 || p.Plan.Questions[0].Path != horn {
		t.Fatalf("live is %t, with the questions %v", p.Live, p.Plan.Questions)
	}
	consent.Answers = merge.Answers{horn: {Live: p.Plan.Questions[0].Live, Keep: merge.Theirs}}
	a.publishWith(staging, consent)
	a.wantLive(staging, contents{archer: blue, horn: green})
}

func TestOnlyLimitsOverwriting(t *testing.T) {
	a, b := pair(t, contents{horn: red, drum: red})
	b.release(staging, contents{horn: green, drum: green})
	a.publishWith(staging, workdir.Consent{Policy: merge.Policy{Overwrite: true}, Only: []string{horn}})
	a.wantLive(staging, contents{horn: red, drum: green})
}

func TestAYesToOneRemovalDoesNotCoverAnother(t *testing.T) {
	a, _ := pair(t, contents{archer: red, horn: red, drum: red})
	a.remove(horn)
	consent := workdir.Consent{ConfirmRemovals: true}
	asked := a.try(staging, consent).Removals
	if len(asked) != 1 {
		t.Fatalf("asked about %v", asked)
	}
	consent.Answers = merge.Answers{horn: {Live: asked[0].Live, Remove: true}}
	a.remove(drum)
	p := a.try(staging, consent)
	if p.Live || len(p.Removals) != 1 || p.Removals[0].Path != drum {
		t.Fatalf("live is %t, asking about %v", p.Live, p.Removals)
	}
	a.wantLive(staging, contents{horn: red, drum: red})
	consent.Answers[drum] = merge.Answer{Live: p.Removals[0].Live, Remove: true}
	a.publishWith(staging, consent)
	a.wantLive(staging, contents{archer: red, horn: gone, drum: gone})
}
