package merge

import (
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
)

// Past returns what the target remembers once it has a release with these versions.
func (p Plan) Past(versions map[string]digest.Content) map[string]asset.Past {
	next := make(map[string]Live, len(versions))
	for path, version := range versions {
		next[path] = Live{Version: version, Past: asset.Past{Again: p.in.Here[path].again()}}
	}
	for _, path := range p.Removed {
		here := p.in.Here[path]
		next[path] = Live{Past: asset.Past{Again: here.again(), Removals: []string{here.Removal.ID}}}
	}
	return Promoted(p.in.Live, next)
}

// Promoted returns what a target remembers once other sources have replaced its live
// ones. What was removed or rolled back where they come from stays so here.
func Promoted(live, next map[string]Live) map[string]asset.Past {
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
	if l.Version != next.Version {
		past = asset.Past{Again: next.Again, Replaced: next.Replaced}
		if l.Version != "" || l.Replaced != "" {
			past.Replaced = l.Revision()
		}
	}
	past.Undone = asset.Union(past.Undone, next.Undone)
	past.Removals = asset.Union(l.Removals, next.Removals)
	return past
}
