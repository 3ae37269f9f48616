package workdir_test

import (
	"slices"
	"testing"

	"spritekiln/pipeline/history"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/workdir"
)

const (
	archerSidecar = archer + ".toml"
	mageSidecar   = mage + ".toml"
	// bare is the content of a sidecar that is not there.
	bare = 9999
)

// barePair gives two folders that have the same live sprites, with no sidecars.
func barePair(t *testing.T) (a, b *folder) { return pair(t, contents{archer: red, mage: red}) }

func (f *folder) fetchNamed(number int, names ...string) *history.Fetched {
	f.t.Helper()
	fetched, err := history.Fetch(f.t.Context(), f.dir, history.FetchOptions{Remote: f.remote(staging), Names: names, Number: number})
	f.check(err)
	return fetched
}

func (f *folder) wantHere(want contents) {
	f.t.Helper()
	for path, content := range want {
		if got := f.content(path); got != content {
			f.t.Errorf("%s is %d here, want %d", path, got, content)
		}
	}
}

func TestSidecarsMergeWithEachOtherAndWithRepaints(t *testing.T) {
	a, b := barePair(t)
	a.paint(archerSidecar, blue)
	p := a.publish(staging)
	if c := p.Changes; c.Len() != 1 || !slices.Equal(c.Changed, []string{archer}) || !c.OnlySettings(archer) || !p.Plan.OnlySettings(archer) || p.Summary.Encoded > 0 {
		t.Errorf("the changes are %+v, with %d encodes", c, p.Summary.Encoded)
	}
	b.paint(mageSidecar, green)
	b.paint(archer, yellow)
	if p := b.publish(staging); !slices.Equal(p.Plan.Behind, []string{archerSidecar}) || !slices.Equal(p.Changes.SettingsOnly, []string{mage}) {
		t.Errorf("behind are %v, and the changes %+v", p.Plan.Behind, p.Changes)
	}
	for _, stale := range []*folder{a, b, a, b} {
		stale.publish(staging)
		a.wantLive(staging, contents{archer: yellow, archerSidecar: blue, mageSidecar: green})
	}
}

func TestTwoChangesOfOneSidecarAreAQuestion(t *testing.T) {
	a, b := barePair(t)
	a.release(staging, contents{archerSidecar: blue})
	b.paint(archerSidecar, green)
	b.wantQuestions(staging, questions{archerSidecar: merge.NoBase})
	b.publishWith(staging, workdir.Consent{Policy: merge.Policy{Keep: merge.Mine}, Only: []string{"units/elves/archer"}})
	a.wantLive(staging, contents{archerSidecar: green})
	a.delete(archerSidecar)
	a.wantQuestions(staging, questions{archerSidecar: merge.BothChanged})
}

func TestToKeepARepaintIsNotToUndoASidecar(t *testing.T) {
	a, b := barePair(t)
	a.release(staging, contents{archer: blue, archerSidecar: blue})
	b.paint(archer, green)
	b.publishWith(staging, workdir.Consent{Policy: merge.Policy{Keep: merge.Mine}, Only: []string{archer}})
	a.wantLive(staging, contents{archer: green, archerSidecar: blue})
}

func TestADeletedSidecarIsPublishedOnlyFromBesideItsArt(t *testing.T) {
	a, _ := barePair(t)
	a.release(staging, contents{archerSidecar: blue, mageSidecar: blue})
	stale := a.copy("stale")
	a.delete(archerSidecar)
	a.delete(mageSidecar)
	a.delete(mage)
	for _, f := range []*folder{a, stale, a} {
		f.publish(staging)
		a.wantLive(staging, contents{archerSidecar: bare, mageSidecar: blue})
	}
	a.rollBack(staging)
	a.publish(staging)
	a.wantLive(staging, contents{archerSidecar: blue})
}

func TestArtThatCameWithoutItsSidecarUndoesNothing(t *testing.T) {
	a, _ := barePair(t)
	a.release(staging, contents{archerSidecar: blue})
	c := a.folder("C")
	c.take(a, archer, lockFile)
	c.publish(staging)
	a.wantLive(staging, contents{archerSidecar: blue})
}

func TestADeletedSidecarIsAskedAboutOnATargetThatItReachedByPromotion(t *testing.T) {
	a, _ := barePair(t)
	a.release(staging, contents{archerSidecar: blue})
	a.promote(staging, production)
	a.delete(archerSidecar)
	a.wantQuestions(production, questions{archerSidecar: merge.NoBase})
}

func TestASidecarThatIsNotReadIsNoDeletion(t *testing.T) {
	a, _ := barePair(t)
	a.release(staging, contents{archerSidecar: blue, mageSidecar: blue})
	a.check(project.Edit(a.dir, project.SetRule(archerSidecar, "ignore", true)))
	a.write(mageSidecar, "mipmaps = true")
	a.publish(staging)
	a.wantLive(staging, contents{archerSidecar: blue, mageSidecar: blue})
}

func TestASidecarHoldsAndChangesWithoutItsArt(t *testing.T) {
	a, _ := barePair(t)
	a.release(staging, contents{archerSidecar: blue})
	c := a.folder("C")
	c.release(staging, contents{grunt: red, "units/elves/scout.png": red, mageSidecar: green})
	c.promote(staging, production)
	for _, on := range targetNames {
		a.wantLive(on, contents{archerSidecar: blue, mageSidecar: green})
	}
	c.rollBack(staging)
	c.publish(staging)
	a.wantLive(staging, contents{archerSidecar: blue, mageSidecar: bare})
	if p := c.publish(staging); !slices.Contains(p.Plan.Behind, mageSidecar) {
		t.Errorf("behind are %v", p.Plan.Behind)
	}
}

func TestASidecarThatIsBehindDoesNotShapeItsPicture(t *testing.T) {
	a, b := barePair(t)
	a.check(project.Edit(a.dir, project.SetSidecar(archer, "pack", false)))
	a.publish(staging)
	b.paint(archer, blue)
	if s, _ := b.publish(staging).Catalog.Source(archer); s.First().Sprite != nil {
		t.Error("it was packed again")
	}
}

func TestCommittedSidecarsArePublishedByAFreshClone(t *testing.T) {
	a := committed(t, contents{archer: red, mage: red})
	old := a.clone("old")
	for i, content := range []int{blue, green, bare, blue, bare} {
		a.save(archerSidecar, content)
		a.clone("CI" + string(rune('0'+i))).publish(staging)
		old.git("fetch")
		old.publish(staging)
		a.wantLive(staging, contents{archerSidecar: content})
	}
}

func TestABranchFromBeforeASidecarIsNoDeletion(t *testing.T) {
	a := committed(t, contents{archer: red})
	a.git("branch", "old")
	a.share(archerSidecar, blue)
	a.git("switch", "old")
	a.wantQuestions(staging, questions{archerSidecar: merge.OldBranch})
}

func TestAShallowCloneAsksAboutAMissingSidecar(t *testing.T) {
	a := committed(t, contents{archer: red, archerSidecar: blue})
	a.save(archerSidecar, bare)
	a.clone("CI", "--depth=1").wantQuestions(staging, questions{archerSidecar: merge.NoBase})
}

func TestASidecarLeavesAndReturnsWithItsFile(t *testing.T) {
	a, b := barePair(t)
	a.release(staging, contents{archerSidecar: blue})
	b.remove(archer)
	b.wantQuestions(staging, questions{archer: merge.RemovedHere})
	if p := b.publishWith(staging, workdir.Consent{Policy: merge.Policy{Keep: merge.Mine}}); p.Changes.Len() != 1 {
		t.Errorf("the changes are %+v", p.Changes)
	}
	a.paint(archer, green)
	a.publishWith(staging, workdir.Consent{Policy: merge.Policy{Keep: merge.Mine}})
	a.wantLive(staging, contents{archer: green, archerSidecar: blue})
}

func TestSidecarsAreFetched(t *testing.T) {
	a, b := barePair(t)
	a.release(staging, contents{archerSidecar: blue})
	undo := b.fetchNamed(0).Undo
	b.wantHere(contents{archerSidecar: blue})
	b.check(undo())
	b.wantHere(contents{archerSidecar: bare})
	b.publish(staging)

	c := a.folder("C")
	c.fetchNamed(0, "units/elves")
	c.wantHere(contents{archer: red, archerSidecar: blue, mageSidecar: bare})
	c.release(staging, contents{archerSidecar: bare})
	a.fetchNamed(0)
	a.wantHere(contents{archerSidecar: bare})

	a.fetchNamed(2, archer)
	a.publish(staging)
	a.wantLive(staging, contents{archerSidecar: blue})
	a.fetchNamed(1, archer)
	a.publish(staging)
	a.wantLive(staging, contents{archerSidecar: bare})
}

func TestFetchingARepaintKeepsASidecarThatWaits(t *testing.T) {
	a, b := barePair(t)
	a.release(staging, contents{archer: blue})
	b.paint(archerSidecar, green)
	b.fetchNamed(0, archer)
	b.wantHere(contents{archer: blue, archerSidecar: green})
}
