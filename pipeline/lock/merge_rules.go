package lock

import (
	"maps"
	"slices"
	"strings"
)

// verdict is which side one entry is taken from.
type verdict int

const (
	theirs   verdict = iota // the live entry, or none if there is none
	ours                    // ours is new, or descends from the live one
	imposed                 // ours, by a person's say
	diverged                // both changed it
	stale                   // ours goes back to a version before one that it never had
)

func (v verdict) disputed() bool { return v == diverged || v == stale }

// recipeIn returns the part of a revision that says what it was made from.
func recipeIn(rev string) string {
	_, recipe, _ := strings.Cut(rev, ".")
	return recipe
}

func (m Merge) undone(key string) bool {
	e := m.Ours[key]
	return e.Published() && slices.Contains(m.Undone[key], e.Rev)
}

func (m Merge) judge(key string, here bool) verdict {
	mine, have := m.Ours[key]
	live, isLive := m.Live[key]
	switch {
	case !have, m.undone(key) && (!here || m.Keep == Theirs):
		// A rollback holds against a machine that has only the lock.
		return theirs
	case !isLive:
		return ours
	case mine.descendsFrom(live.Lineage) && !live.descendsFrom(mine.Lineage):
		if m.Overwrite || !m.goesBack(key) {
			return ours
		}
		return stale
	case mine.Rev == live.Rev && !m.Overwrite, mine.Same(live):
		return theirs
	case m.Overwrite && here:
		return imposed
	case live.descendsFrom(mine.Lineage), mine.From == live.From:
		return theirs
	}
	return sinceLastPublish(mine, live)
}

// sinceLastPublish settles two lines that part at the revision which we last
// published, if one of them has since come back to the same source.
func sinceLastPublish(mine, live Entry) verdict {
	switch base := recipeIn(mine.Live); {
	case !slices.Contains(live.After, mine.Live):
		return diverged
	case recipeIn(mine.Rev) == base:
		return theirs
	case recipeIn(live.Rev) == base && mine.Kind != Sheet:
		return ours
	default:
		return diverged
	}
}

// goesBack catches a fresh lock beside stale art, which a build takes for an edit.
func (m Merge) goesBack(key string) bool {
	mine, live := m.Ours[key], m.Live[key]
	return m.isHere(key) && !mine.Published() && !live.Removed && mine.Source != live.Source &&
		slices.ContainsFunc(live.After, func(rev string) bool { return recipeIn(rev) == recipeIn(mine.Rev) }) &&
		!m.Seen(key)
}

// decideAtlas lets two artists change different sheets of one atlas. Where the
// sheets and sprites chosen one by one would not add up, it takes one side whole.
func (m Merge) decideAtlas(b *bundle, verdicts map[string]verdict) (map[string]verdict, []Conflict) {
	var disputed []string
	for _, key := range b.keys {
		if verdicts[key].disputed() {
			disputed = append(disputed, key)
		}
	}
	mixed := m.apply(verdicts).Mixed()
	if len(disputed)+len(mixed) == 0 {
		return verdicts, nil
	}
	whole := func(v verdict) map[string]verdict {
		all := maps.Clone(verdicts)
		for key := range all {
			all[key] = v
		}
		return all
	}
	changes, caughtUp := m.spriteChanges(b, verdicts)
	switch {
	case m.Overwrite && b.here, len(changes.Mine) > 0 && (m.Keep == Mine || len(changes.Theirs) == 0 && caughtUp):
		return whole(imposed), nil
	case m.Keep == Theirs, len(changes.Mine) == 0:
		return whole(theirs), nil
	}
	return whole(theirs), m.atlasConflicts(slices.Concat(disputed, mixed), verdicts, changes)
}

// spriteChanges returns the sprites whose art each side changed. caughtUp says
// that we have also made a change of theirs, as by copying their file.
func (m Merge) spriteChanges(b *bundle, verdicts map[string]verdict) (changes Conflict, caughtUp bool) {
	for _, key := range b.keys {
		mine, live, v := m.Ours[key], m.Live[key], verdicts[key]
		switch {
		case mine.Kind == Sheet || live.Kind == Sheet:
		case mine.From == live.From:
			caughtUp = caughtUp || live.Rev != "" && recipeIn(mine.Live) != recipeIn(live.Rev)
		default:
			if v != theirs {
				changes.Mine = append(changes.Mine, key)
			}
			if v != ours {
				changes.Theirs = append(changes.Theirs, key)
			}
		}
	}
	return changes, caughtUp
}

func (m Merge) atlasConflicts(keys []string, verdicts map[string]verdict, changes Conflict) (conflicts []Conflict) {
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		c := Conflict{Key: key, Stale: verdicts[key] == stale}
		if m.Ours[key].Kind == Sheet || m.Live[key].Kind == Sheet {
			c.Mine, c.Theirs = changes.Mine, changes.Theirs
		}
		conflicts = append(conflicts, c)
	}
	return conflicts
}
