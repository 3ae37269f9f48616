package workdir_test

import (
	"testing"

	"spritekiln/pipeline/history"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/workdir"
)

// In these tests a file or a lock's line has the right version for the wrong reason.

func TestARemovalDoesNotTakeARepaintThatOnlyTheLockNames(t *testing.T) {
	a, b := pair(t, contents{horn: red, drum: red})
	b.release(staging, contents{horn: blue})
	a.publish(staging)
	a.remove(horn)
	a.wantQuestions(staging, questions{horn: merge.RemovedHere})
}

func TestArtThatWasNeverHereIsRemovedByName(t *testing.T) {
	a, _ := pair(t, contents{horn: red, drum: red})
	c := a.folder("C")
	c.take(a, lockFile)
	c.remove(horn)
	c.publish(staging)
	c.wantLive(staging, contents{horn: gone, drum: red})
}

func TestAnOldRemovalDoesNotTakeWhatWasPutBack(t *testing.T) {
	a, _ := pair(t, contents{horn: red, drum: red})
	a.remove(horn)
	ci := a.folder("CI")
	ci.take(a, lockFile)
	a.release(production, contents{horn: red})
	ci.wantQuestions(production, questions{horn: merge.RemovedHere})
}

func TestAFileThatGitDeletedAndSomeonePutBackIsNoUntouchedCopy(t *testing.T) {
	a := committed(t, contents{horn: red, drum: red})
	a.remove(horn)
	a.publish(staging)
	a.commit()
	b := a.clone("B")
	b.release(staging, contents{horn: red})
	b.wantLive(staging, contents{horn: red})
}

func TestASecondRemovalDoesNotUndoARollbackOfTheFirst(t *testing.T) {
	a, b := pair(t, contents{horn: red, drum: red})
	for _, f := range []*folder{a, b} {
		f.remove(horn)
		f.publish(staging)
	}
	a.rollBackTo(staging, 1)
	b.publish(staging)
	b.wantLive(staging, contents{horn: red})
}

func TestADeletionInGitIsNotATeammatesRemoval(t *testing.T) {
	a := committed(t, contents{horn: red, drum: red})
	b := a.clone("B")
	b.delete(horn)
	b.commit()
	a.release(staging, contents{horn: blue})
	a.remove(horn)
	a.publish(staging)
	b.paint(horn, red)
	b.wantQuestions(staging, questions{horn: merge.RemovedThere})
}

func (f *folder) fetch(path string, number int) {
	f.t.Helper()
	_, err := history.Fetch(f.t.Context(), f.dir, history.FetchOptions{Remote: f.remote(staging), Names: []string{path}, Number: number})
	f.check(err)
}

func TestAFetchCancelsARemoval(t *testing.T) {
	a, b := pair(t, contents{horn: red, drum: red})
	a.remove(horn)
	a.fetch(horn, 0)
	b.take(a, lockFile)
	b.publish(staging)
	b.wantLive(staging, contents{horn: red})
}

func TestHistoryDoesNotUndoAFetchedEarlierVersion(t *testing.T) {
	a := committed(t, contents{horn: red})
	b := a.clone("B")
	b.release(staging, contents{horn: green})
	a.save(horn, blue)
	a.publishWith(staging, keep(merge.Mine))
	c := a.clone("C")
	c.save(horn, green)
	c.save(horn, blue)
	a.fetch(horn, 2)
	a.publish(staging)
	c.wantQuestions(staging, questions{horn: merge.NoBase})
}

func TestAPromotedRemovalHoldsOnATargetThatNeverHadTheFile(t *testing.T) {
	a, b := pair(t, contents{horn: red, drum: red})
	a.remove(horn)
	a.publish(staging)
	a.promote(staging, production)
	b.publish(production)
	b.wantLive(production, contents{horn: gone, drum: red})
}

func TestAPulledFileDoesNotUndoAPromotion(t *testing.T) {
	a := committed(t, contents{horn: red})
	a.publish(production)
	a.commit()
	b := a.clone("B")
	b.publish(production)
	a.save(horn, blue)
	a.publish(production)
	a.promote(staging, production)
	b.pull(a)
	b.try(production, keep(""))
	b.wantLive(production, contents{horn: red})
}

func TestAPulledFileDoesNotUndoItsRevert(t *testing.T) {
	a := committed(t, contents{horn: red})
	b := a.clone("B")
	b.publish(staging)
	a.share(horn, blue)
	b.pull(a)
	a.release(staging, contents{horn: red})
	b.publish(staging)
	b.wantLive(staging, contents{horn: red})
}

func TestAnEditGoesOutOverAVersionThatLeftAndCameBack(t *testing.T) {
	a, b := pair(t, contents{horn: red})
	a.release(staging, contents{horn: blue})
	a.release(staging, contents{horn: red})
	b.release(staging, contents{horn: green})
	b.wantLive(staging, contents{horn: green})
}

func TestHistoryDoesNotUndoAnAnswer(t *testing.T) {
	a := committed(t, contents{horn: red})
	b := a.clone("B")
	a.share(horn, blue)
	a.share(horn, green)
	b.publishWith(staging, keep(merge.Mine, horn))
	a.publish(staging)
	a.wantLive(staging, contents{horn: red})
	ci := a.clone("CI")
	ci.git("checkout", "HEAD~")
	ci.try(staging, keep(""))
	a.wantLive(staging, contents{horn: red})
}

func TestAnEditOfWhatWasRolledBackDoesNotReplaceAnotherArtists(t *testing.T) {
	a, b := pair(t, contents{horn: red})
	b.release(staging, contents{horn: green})
	a.rollBack(staging)
	a.release(staging, contents{horn: blue})
	a.rollBackTo(staging, 2)
	a.paint(horn, yellow)
	a.wantQuestions(staging, questions{horn: merge.BothChanged})
}

func TestAnEditOfWhatWasPromotedNeedsNoQuestion(t *testing.T) {
	a, _ := pair(t, contents{horn: red})
	a.release(staging, contents{horn: blue})
	a.promote(staging, production)
	a.delete(".spritekiln")
	a.release(production, contents{horn: green})
	a.wantLive(production, contents{horn: green})
}

func TestADeletionInGitIsNotATeammatesRemovalOfTheSameVersion(t *testing.T) {
	a := committed(t, contents{horn: red, drum: red})
	b := a.clone("B")
	b.delete(horn)
	b.commit()
	b.paint(horn, red)
	b.commit()
	a.remove(horn)
	a.publish(staging)
	b.clone("CI").try(staging, workdir.Consent{})
	a.wantLive(staging, contents{horn: gone})
}

func TestARemovalThatWasRepaintedDoesNotTakeARollback(t *testing.T) {
	a := committed(t, contents{horn: red, drum: red})
	b := a.clone("B")
	a.release(staging, contents{horn: blue})
	a.commit()
	b.remove(horn)
	b.git("checkout", "--", ".")
	b.pull(a)
	a.rollBackTo(staging, 1)
	b.delete(horn)
	b.wantQuestions(staging, questions{horn: merge.RemovedHere})
}

func TestAStaleRemovalDoesNotTakeARevert(t *testing.T) {
	a, b := pair(t, contents{horn: red, drum: red})
	a.remove(horn)
	b.release(staging, contents{horn: blue})
	b.release(staging, contents{horn: red})
	b.take(a, lockFile)
	b.wantQuestions(staging, questions{horn: merge.RemovedHere})
}

func TestOnesOwnRemovalIsNotATeammates(t *testing.T) {
	a, b := pair(t, contents{horn: red, drum: red})
	a.remove(horn)
	a.paint(horn, blue)
	b.remove(horn)
	b.publish(staging)
	a.wantQuestions(staging, questions{horn: merge.RemovedThere})
}

func TestARemovalDoesNotTakeWhatWasPutBackOnATargetThatItsLockNeverMet(t *testing.T) {
	a, b := pair(t, contents{horn: red, drum: red})
	a.remove(horn)
	b.release(production, contents{horn: blue})
	b.release(production, contents{horn: red})
	a.wantQuestions(production, questions{horn: merge.RemovedHere})
}

func TestAShallowCloneDoesNotBringBackWhatAPromotionReplaced(t *testing.T) {
	a := committed(t, contents{horn: red, drum: red})
	b := a.clone("B")
	b.save(horn, blue)
	b.publish(production)
	a.promote(staging, production)
	a.publish(production)
	a.commit()
	a.take(b, horn)
	a.commit()
	a.clone("CI", "--depth=1").wantQuestions(production, questions{horn: merge.NoBase})
}

func TestALatePullDoesNotBringBackWhatAPromotionReplaced(t *testing.T) {
	a := committed(t, contents{horn: red, drum: red})
	b := a.clone("B")
	b.save(horn, blue)
	b.publish(production)
	a.promote(staging, production)
	a.publish(production)
	a.git("checkout", "--", ".")
	a.pull(b)
	a.wantQuestions(production, questions{horn: merge.OldBranch})
}

func TestAStaleRemovalDoesNotTakeARevertThatIsATargetsFirstVersion(t *testing.T) {
	a, b := pair(t, contents{horn: red, drum: red})
	a.remove(horn)
	b.release(staging, contents{horn: blue})
	b.release(production, contents{horn: red})
	a.wantQuestions(production, questions{horn: merge.RemovedHere})
}

func TestAnUncommittedRevertIsNotTheCommitThatATeammateEdited(t *testing.T) {
	a := committed(t, contents{horn: red, drum: red})
	b, c := a.clone("B"), a.clone("C")
	c.release(staging, contents{horn: blue})
	c.release(staging, contents{horn: red})
	b.paint(horn, green)
	b.wantQuestions(staging, questions{horn: merge.NoBase})
}

func TestWhatAMergeDroppedAndWasSavedAgainIsANewChange(t *testing.T) {
	a := committed(t, contents{horn: red, drum: red})
	b := a.clone("B")
	a.save(horn, green)
	a.git("switch", "-c", "tried", "HEAD~")
	a.save(horn, blue)
	a.git("switch", "main")
	a.git("merge", "--strategy=ours", "--no-edit", "tried")
	b.pull(a)
	a.save(horn, blue)
	a.publish(staging)
	b.save(horn, yellow)
	b.wantQuestions(staging, questions{horn: merge.NoBase})
}

func TestAFileThatWasPutBackAsCommittedIsNoOldCopy(t *testing.T) {
	a := committed(t, contents{horn: red, drum: red})
	b := a.clone("B")
	a.remove(horn)
	a.publish(staging)
	b.paint(horn, blue)
	b.publishWith(staging, keep(merge.Mine))
	a.paint(horn, red)
	a.wantQuestions(staging, questions{horn: merge.BothChanged})
}
