package merge

import (
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
)

// Past returns what the target remembers once it has a release with these versions.
func (p Plan) Past(versions map[string]digest.Content) map[string]asset.Past {
	next := make(map[string]Live, len(versions))
	for path, version := range versions {
		next[path] = Live{version, p.arrival(path)}
	}
	for _, path := range p.Removed {
		past := p.arrival(path)
		past.Removals = []string{p.in.Here[path].Removal.ID}
		next[path] = Live{Past: past}
	}
	// A second removal of one file is carried out too, or it would undo a rollback of the first.
	for path, here := range p.in.Here {
		if live := p.in.Live[path]; here.Removal != nil && versions[path] == "" && live.Version == "" && live.everHad() {
			next[path] = Live{Past: asset.Past{Removals: []string{here.Removal.ID}}}
		}
	}
	return remember(p.in.Live, next)
}

// arrival says how what is here came about, for other folders to find in their histories.
func (p Plan) arrival(path string) asset.Past {
	here, live := p.in.Here[path], p.in.Live[path]
	if here.Git != nil {
		unseenReturn := here.Git.Returned && here.again() == 0
		followed := here.descendsFrom(live) || here.basedOn(live) && !unseenReturn && here.Base.Chosen == "" && p.in.Answers.about(path, live).Keep == ""
		return asset.Past{Again: here.again(), Uncounted: here.Git.Shallow || live.everHad() && !followed}
	}
	past := asset.Past{Uncounted: live.everHad()}
	// A target's first version may be a revert, which must not pass for the original.
	if earlier := len(here.History) - 2; !live.everHad() && here.Version != "" && earlier >= 0 {
		past.Replaced = here.History[earlier]
		past.Uncounted = here.isRepeat()
	}
	return past
}

// Promoted returns what a target remembers once another's sources have replaced its
// live ones. What was removed or rolled back where they come from stays so here.
func Promoted(live, from map[string]Live) map[string]asset.Past {
	next := make(map[string]Live, len(from))
	for path, source := range from {
		source.Uncounted = source.Uncounted || live[path].everHad() && source.Replaced != live[path].Revision()
		next[path] = source
	}
	return remember(live, next)
}

func remember(live, next map[string]Live) map[string]asset.Past {
	past := map[string]asset.Past{}
	for _, paths := range []map[string]Live{live, next} {
		for path := range paths {
			if remembered := live[path].then(next[path]); !remembered.IsZero() {
				past[path] = remembered
			}
		}
	}
	return past
}

func (l Live) then(next Live) asset.Past {
	past := l.Past
	switch {
	case !l.everHad():
		past = asset.Past{Again: next.Again, Uncounted: next.Uncounted, Replaced: next.Replaced}
		if next.Version == "" {
			past.Undone = l.Undone
		}
	case l.Version != next.Version:
		past = asset.Past{Again: next.Again, Uncounted: next.Uncounted, Replaced: l.Revision(), Turn: l.Turn + 1}
	}
	past.Undone = asset.Union(past.Undone, next.Undone)
	past.Removals = asset.Union(l.Removals, next.Removals)
	return past
}
