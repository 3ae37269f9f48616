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
			return isLive && base.merge.isHere(key) && built[key].Source != live.Source && !base.merge.Seen(key)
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

// Joinable reports whether the conflict is over a sheet on which no sprite was
// changed by both sides.
func (c Conflict) Joinable() bool {
	return len(c.Mine) > 0 && !slices.ContainsFunc(c.Mine, func(key string) bool { return slices.Contains(c.Theirs, key) })
}

// Rebase returns Ours with the live side of each atlas that has a joinable
// conflict, less what we removed from it. A build lays our sprites over that.
func (m Merge) Rebase(conflicts []Conflict) Entries {
	base := maps.Clone(m.Ours)
	var removed []string
	for _, b := range m.bundles() {
		i := slices.IndexFunc(conflicts, func(c Conflict) bool { return c.Joinable() && slices.Contains(b.keys, c.Key) })
		if i < 0 {
			continue
		}
		for _, key := range b.keys {
			live, isLive := m.Live[key]
			if base[key] = live; !isLive {
				delete(base, key)
			} else if m.Ours[key].Removed && slices.Contains(conflicts[i].Mine, key) {
				removed = append(removed, key)
			}
		}
	}
	return base.Without(removed)
}
