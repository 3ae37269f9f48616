package merge

import (
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
)

// Here is one path as a working folder has it, with all that is known of how it
// came to be so.
type Here struct {
	// Version is empty if the folder has no such file.
	Version digest.Content
	// Removal is set if the source is to leave the release. A file beside it is an
	// untouched copy of what was removed.
	Removal *asset.Removal
	// Base is nil if the folder has never had the path in common with the target.
	Base *Base
	// History holds the file's revisions up to this one, oldest first. They are git's, or
	// else those that the folder itself has noted.
	History []asset.Revision
	// Locked is the revision that the lock last saw live on the target, at LockedTurn.
	Locked     asset.Revision
	LockedTurn int
	// Git is nil unless git looks after the file.
	Git *Git
	// Untracked means that git is there and leaves the file alone, so that no checkout
	// can have changed it.
	Untracked bool
	// SidecarMovedOn means that someone else has changed the sidecar of a file that is to be removed.
	SidecarMovedOn bool
}

// Base is what a folder last had in common with a target.
type Base struct {
	// Here and Live are both empty if that was the file's absence. They differ for a
	// fetched file, which has the live picture in other bytes.
	Here digest.Content `json:"here,omitempty"`
	Live digest.Content `json:"live,omitempty"`
	// Turn is that of the live version.
	Turn int `json:"turn,omitzero"`
	// Elsewhere is what other branches held at the time.
	Elsewhere digest.Content `json:"elsewhere,omitempty"`
	// Chosen is a version that was fetched from an earlier release, to replace the live one.
	Chosen digest.Content `json:"chosen,omitempty"`
}

// Git is what a repository knows of a path, beside its history.
type Git struct {
	// Elsewhere identifies the changes that only other branches have. It is empty if there are none.
	Elsewhere digest.Content
	// Committed means that the working copy is as it is in the current commit.
	Committed bool
	// AfterLock means that the file's last commit is not older than the lock's.
	AfterLock bool
	// Shallow means that the start of the history is missing.
	Shallow bool
	// Returned means that the working copy has had its content before, with another between.
	Returned bool
	// MissedRemoval means that the target has removed the file, and that no lock in the history
	// had that removal. A deletion in the history is then someone else's.
	MissedRemoval bool
}

// Live is one path as a target has it. The version is empty if no such source is live.
type Live struct {
	Version digest.Content
	asset.Past
}

// Revision names the live version, or its absence.
func (l Live) Revision() asset.Revision { return asset.RevisionOf(l.Version, l.Again) }

// Base returns the base of a folder that has the live version.
func (l Live) Base() *Base { return &Base{Here: l.Version, Live: l.Version, Turn: l.Turn} }

func (l Live) everHad() bool { return l.Version != "" || l.Replaced != "" }

// again counts the earlier arrivals of what is here. Only git's count means the same
// in every folder.
func (h Here) again() int {
	if h.Git == nil {
		return 0
	}
	return h.History[len(h.History)-1].Again()
}

func (h Here) shallow() bool { return h.Git != nil && h.Git.Shallow }

// Matches reports whether the file is a version, or was fetched and stands for it.
func (h Here) Matches(version digest.Content) bool {
	return h.Version == version || h.unchanged() && h.Base.Live == version
}

func (h Here) unchanged() bool { return h.Base != nil && h.Base.Here == h.Version }

// basedOn reports whether the live version is the base. If the target has left that and
// come back, the file here may be the very one that was taken out again. That can be
// ruled out only when there was one such version.
func (h Here) basedOn(live Live) bool {
	if h.Base == nil || h.Base.Live != live.Version {
		return false
	}
	turns := live.Turn - h.Base.Turn
	committed := h.Git != nil && h.Git.Committed
	return turns == 0 || turns == 2 && !committed && !live.Replaced.Is(h.Version)
}

// mends reports whether the file was made from one that was rolled back, in a folder
// that had the restored one before.
func (h Here) mends(live Live) bool {
	return h.Base != nil && find(live.Undone, h.Base.Live) >= 0 && find(h.History, live.Version) >= 0 && !h.mayBeOldBranch(live)
}

// descendsFrom reports whether the history holds the very change that made live what it
// is. Another arrival of the same version does not count.
func (h Here) descendsFrom(live Live) bool {
	// A gap in the folder's own notes is its own removal, which need not be the target's.
	unproven := h.Git == nil && live.Version == "" && len(live.Removals) > 0
	if unproven || h.Git != nil && h.Git.MissedRemoval {
		return false
	}
	after := slices.Index(h.History, live.Replaced)
	if live.Uncounted || h.Git == nil && live.Replaced != "" || live.Version == "" && after < 0 {
		after = findLast(h.History, live.Replaced)
		if after < 0 {
			return false
		}
	}
	return slices.ContainsFunc(h.History[after+1:], func(r asset.Revision) bool { return r.Is(live.Version) && r.Again() >= live.Again })
}

// cameBack reports whether the file had its version, then the live one, and now its own again.
func (h Here) cameBack(live Live) bool {
	first := find(h.History, h.Version)
	return h.isRepeat() && first >= 0 && find(h.History[first:], live.Version) >= 0
}

// followsLock reports whether the lock's line, as git merged it, is the base of a
// committed change. That covers a base which was published and never committed.
func (h Here) followsLock(live Live) bool {
	return h.Git != nil && h.Git.Committed && h.Git.AfterLock && h.lockSaw(live) && !h.mayBeLatePull(live)
}

// mayBeLatePull reports whether git has brought the very change that the live version
// replaced by other means, such as a promotion. A shallow clone cannot tell that from a revert.
func (h Here) mayBeLatePull(live Live) bool {
	if h.Git == nil || !h.Git.Committed || !live.Uncounted {
		return false
	}
	return asset.RevisionOf(h.Version, h.again()) == live.Replaced || h.Git.Shallow && live.Replaced.Is(h.Version)
}

func (h Here) lockSaw(live Live) bool {
	return h.Locked == live.Revision() && h.LockedTurn == live.Turn
}

// removalNames reports whether a removal is of the live version, and not of an earlier
// arrival that someone has put back since.
func (h Here) removalNames(live Live) bool {
	changedUnseen := h.Locked == "" && live.Replaced != "" && live.Uncounted
	putBack := live.Again > 0 || live.Replaced.Is("") || changedUnseen
	return h.Removal.Of.Is(live.Version) && (!putBack || h.lockSaw(live))
}

// mayBeSpent reports whether a removal has been overtaken, so that what is live is the
// version that it names only because someone has gone back to that.
func (h Here) mayBeSpent(live Live) bool {
	if !h.Removal.Of.Is(live.Version) {
		return false
	}
	named := findLast(h.History, h.Removal.Of)
	repainted := named >= 0 && slices.ContainsFunc(h.History[named+1:], func(r asset.Revision) bool { return !r.Is("") })
	returned := h.Locked.Is(live.Version) && live.Turn > h.LockedTurn
	return repainted || returned && (h.Version != "" || !h.basedOn(live))
}

// mayBeOldBranch reports whether a file that differs from its base may have got
// so by a checkout, and not by anyone's wish to change what is live.
func (h Here) mayBeOldBranch(live Live) bool {
	if h.Git == nil {
		return !h.Untracked && h.Locked.Is(h.Version) // The lock has gone back with it.
	}
	if h.Git.Shallow && h.Git.Committed && h.wasLive(live) || h.mayBeLatePull(live) {
		return true
	}
	return h.Git.Elsewhere != "" && h.Git.Elsewhere != h.Base.Elsewhere
}

// wasLive reports whether this very revision is known to have been live before.
func (h Here) wasLive(live Live) bool {
	revision := asset.RevisionOf(h.Version, h.again())
	return revision == h.Locked || revision == live.Replaced
}

// isOldCopy reports whether a file is shown to be an earlier live one that nobody
// here has gone back to. seen says that the folder has met the target before.
func (h Here) isOldCopy(live Live, seen bool) bool {
	if h.Git != nil {
		return h.Git.Committed && !h.Git.Shallow && !h.Git.Returned && h.wasLive(live) && !h.lockSaw(live)
	}
	removed := live.Version == "" && live.Replaced.Is(h.Version)
	return !seen && !h.isRepeat() && (removed || h.Locked.Is(h.Version))
}

// isRepeat reports whether the file has had its version before.
func (h Here) isRepeat() bool { return len(h.History) > 0 && h.History[len(h.History)-1].Again() > 0 }

// find returns the place of a version's first arrival, or -1.
func find(revisions []asset.Revision, version digest.Content) int {
	return slices.IndexFunc(revisions, func(r asset.Revision) bool { return r.Is(version) })
}

// findLast returns the place of the last arrival of a revision's version, or -1.
func findLast(revisions []asset.Revision, of asset.Revision) int {
	for i, r := range slices.Backward(revisions) {
		if r.Is(of.Version()) {
			return i
		}
	}
	return -1
}
