package merge

import (
	"spritekiln/pipeline/asset"
)

// verdict is what the evidence says of one path.
type verdict int

const (
	same    verdict = iota // there is nothing to do
	publish                // what is here becomes live
	behind                 // what is live stays
	ask                    // only a person can tell
)

// Reason says why the evidence cannot tell.
type Reason string

// The reasons for a question.
const (
	BothChanged  Reason = "both-changed"  // changed here and on the target
	NoBase       Reason = "no-base"       // an old draft and a new edit look alike
	OldBranch    Reason = "old-branch"    // a revert and an old branch look alike
	RolledBack   Reason = "rolled-back"   // this version was rolled back, and has come here since
	RemovedThere Reason = "removed-there" // removed on the target, and changed here
	RemovedHere  Reason = "removed-here"  // removed here, and changed on the target
)

// decide judges a file that is here. seen says that the folder has met the target before.
func (h Here) decide(live Live, seen bool) (verdict, Reason) {
	undone := find(live.Undone, h.Version)
	switch {
	case h.Matches(live.Version):
		return same, ""
	case h.basedOn(live) && h.Base.Chosen == h.Version:
		return publish, ""
	case undone >= 0:
		return h.decideUndone(live.Undone[undone], seen)
	case !live.everHad(), h.descendsFrom(live):
		return publish, ""
	case h.unchanged() && h.cameBack(live):
		return ask, BothChanged
	case h.unchanged():
		return behind, ""
	case h.basedOn(live) && h.mayBeOldBranch(live):
		return ask, OldBranch
	case h.basedOn(live), h.followsLock(live), h.mends(live):
		return publish, ""
	case h.isOldCopy(live, seen):
		return behind, ""
	case live.Version == "":
		return ask, RemovedThere
	case h.Base == nil:
		return ask, NoBase
	}
	return ask, BothChanged
}

// decideUndone holds a rollback against a file that has been here all along. One
// that came after it may be a late pull, or a wish to have it back.
func (h Here) decideUndone(undone asset.Revision, seen bool) (verdict, Reason) {
	firstArrival := !h.shallow() && (h.Git != nil || !h.isRepeat())
	if (h.unchanged() || !seen && firstArrival) && h.again() <= undone.Again() {
		return behind, ""
	}
	return ask, RolledBack
}

// decideRemoval judges a removal that the target has not carried out.
func (h Here) decideRemoval(live Live) (verdict, Reason) {
	switch {
	case live.Version == "":
		return same, ""
	case h.mayBeSpent(live), h.SidecarMovedOn:
		return ask, RemovedHere
	case h.removalNames(live), h.basedOn(live), h.descendsFrom(live), h.followsLock(live):
		return publish, ""
	}
	return ask, RemovedHere
}
