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
	// Chosen means that the file was fetched from an earlier release, to replace the live one.
	Chosen bool
	// Locked is the revision that the lock last saw live on the target.
	Locked asset.Revision
	// Git is nil unless git looks after the file.
	Git *Git
}

// Base is what a folder last had in common with a target. Both versions are empty
// if that was the file's absence. They differ for a fetched file, which has the
// live picture in other bytes.
type Base struct{ Here, Live digest.Content }

// Git is what a repository knows of a path.
type Git struct {
	// History holds the file's revisions up to the working copy, oldest first.
	History []asset.Revision
	// Elsewhere holds the versions that only other branches have brought in.
	Elsewhere []digest.Content
	// Committed means that the working copy is as it is in the current commit.
	Committed bool
	// AfterLock means that the file's last commit is not older than the lock's.
	AfterLock bool
	// Shallow means that the start of the history is missing.
	Shallow bool
}

// Live is one path as a target has it. The version is empty if no such source is live.
type Live struct {
	Version digest.Content
	asset.Past
}

// Revision names the live version, or its absence.
func (l Live) Revision() asset.Revision { return asset.RevisionOf(l.Version, l.Again) }

// again counts the earlier arrivals of what is here.
func (h Here) again() int {
	if h.Git == nil {
		return 0
	}
	return h.Git.History[len(h.Git.History)-1].Again()
}

func (h Here) revision() asset.Revision { return asset.RevisionOf(h.Version, h.again()) }

// matches reports whether the file is the live one, or stands for it.
func (h Here) matches(live Live) bool {
	return h.Version == live.Version || h.Base != nil && *h.Base == Base{h.Version, live.Version}
}

func (h Here) unchanged() bool { return h.Base != nil && h.Base.Here == h.Version }

func (h Here) basedOn(live Live) bool { return h.Base != nil && h.Base.Live == live.Version }

// basedOnUndone reports whether the file was made from one that was rolled back.
func (h Here) basedOnUndone(live Live) bool {
	return h.Base != nil && slices.ContainsFunc(live.Undone, func(r asset.Revision) bool { return r.Is(h.Base.Live) })
}

// descendsFrom reports whether git has merged the very change that made live
// what it is. An earlier arrival of the same version does not count.
func (h Here) descendsFrom(live Live) bool {
	if h.Git == nil {
		return false
	}
	since := h.Git.History[slices.Index(h.Git.History, live.Replaced)+1:]
	return slices.ContainsFunc(since, func(r asset.Revision) bool { return r.Is(live.Version) && r.Again() >= live.Again })
}

// followsLock reports whether the lock's line, as git merged it, is the base of a
// committed change. That covers a base which was published and never committed.
func (h Here) followsLock(live Live) bool {
	return h.Git != nil && h.Git.Committed && h.Git.AfterLock && h.Locked == live.Revision()
}

// undoneIn returns the place of the file among the revisions that were rolled back, or -1.
func (h Here) undoneIn(live Live) int {
	return slices.IndexFunc(live.Undone, func(r asset.Revision) bool { return r.Is(h.Version) })
}

// wasLive reports whether this very revision is known to have been live before.
func (h Here) wasLive(live Live) bool {
	return h.revision() == h.Locked || h.revision() == live.Replaced
}

// mayBeOldBranch reports whether a file that differs from its base may have got
// so by a checkout, and not by anyone's wish to change what is live.
func (h Here) mayBeOldBranch(live Live) bool {
	if h.Git == nil {
		return h.Locked.Is(h.Version) // The lock has gone back with it.
	}
	if slices.Contains(h.Git.Elsewhere, live.Version) {
		return true
	}
	return h.Git.Committed && h.wasLive(live) && (len(h.Git.Elsewhere) > 0 || h.Git.Shallow)
}

// isOldCopy reports whether a file is shown to be an earlier live one that nobody
// here has gone back to. seen says that the folder has met the target before.
func (h Here) isOldCopy(live Live, seen bool) bool {
	if h.Git != nil {
		return h.Git.Committed && !h.Git.Shallow && h.wasLive(live)
	}
	removed := live.Version == "" && live.Replaced.Is(h.Version)
	return !seen && (removed || h.Locked.Is(h.Version))
}
