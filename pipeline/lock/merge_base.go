package lock

import (
	"maps"
	"slices"
)

// Base is what a build for a publish starts from: the lock, with the live
// entries of each bundle that the local files are new to. So a file put in a
// group that this machine knows nothing of meets the sprites already there.
type Base struct {
	Entries Entries
	// borrowed holds the bundles that came from the live release.
	borrowed map[string]*bundle
	merge    Merge
}

// Base takes Ours to be the lock as it is before the build.
func (m Merge) Base() Base {
	base := Base{Entries: maps.Clone(m.Ours), borrowed: map[string]*bundle{}, merge: m}
	m.Keep, m.Overwrite = "", false
	for name, b := range m.bundles() {
		entries, ok := m.borrow(b)
		if !ok {
			continue
		}
		for _, key := range b.keys {
			delete(base.Entries, key)
		}
		maps.Copy(base.Entries, entries)
		base.borrowed[name] = b
	}
	return base
}

func (m Merge) borrow(b *bundle) (Entries, bool) {
	live := Entries{}
	lockedHere, lockedElsewhere := false, false
	for _, key := range b.keys {
		e, isLive := m.Live[key]
		if isLive {
			live[key] = e
		}
		if mine, have := m.Ours[key]; have && mine.Kind != Sheet {
			lockedHere = lockedHere || m.isHere(key)
			lockedElsewhere = lockedElsewhere || isLive || !m.isHere(key)
		}
	}
	switch {
	case !b.here || len(live) == 0:
		return nil, false
	case !lockedElsewhere:
		return live, true
	case lockedHere:
		return nil, false
	}
	b.here = false
	verdicts, conflicts := m.decide(b)
	merged := m.apply(verdicts)
	for key, v := range verdicts {
		if v == ours {
			merged[key] = m.Ours[key] // It is not live yet.
		}
	}
	return merged, len(conflicts) == 0
}

// Own returns a build's entries without the ancestry that they only borrowed.
// Nothing shows that a local file which differs from the live one was made from
// it, so its bundle must meet the live one as a stranger.
func (base Base) Own(built Entries) Entries {
	strangers := map[string]bool{}
	for name, b := range base.borrowed {
		strangers[name] = slices.ContainsFunc(b.keys, func(key string) bool {
			live, isLive := base.merge.Live[key]
			return isLive && base.merge.isHere(key) && built[key].Source != live.Source
		})
	}
	own := maps.Clone(built)
	for key, e := range built {
		if name, _ := bundleOf(key, e); strangers[name] && e.Rev != base.Entries[key].Rev {
			own[key] = e.succeed()
		}
	}
	return own
}
