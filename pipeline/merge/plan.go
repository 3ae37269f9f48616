// Package merge decides what a publish changes. It sets each source here against
// the one that is live, by their base, and asks where the evidence cannot tell.
// It is pure: the folder, git and the target come in as data.
package merge

import (
	"maps"
	"slices"

	"spritekiln/pipeline/digest"
)

// Input is a working folder beside a target. Its maps are by path. A path that is
// not in Here stays as it is on the target.
type Input struct {
	Here map[string]Here
	Live map[string]Live
	// Seen means that the folder has published to the target before.
	Seen    bool
	Answers Answers
}

// Plan is what a publish would do. Its lists are in order of path.
type Plan struct {
	// Changes is what it does to the live sources, if all of the art can be built.
	Changes
	// Behind holds the files here that stay out, because the target has moved on.
	Behind []string
	// Yielded holds those of them that are changes of ours, set aside by an answer.
	// Each is asked about again until the file is fetched, or published after all.
	Yielded []string
	// Questions must all be answered before anything is published.
	Questions []Question
	// Current holds the files here that the release is made from. Every other
	// source is taken from the target as it is.
	Current map[string]bool

	in Input
}

// Question is a path that neither side may decide alone.
type Question struct {
	Path   string `json:"path"`
	Reason Reason `json:"reason"`
	// Here and Live are the two versions. An empty one is a removal.
	Here digest.Content `json:"here,omitempty"`
	Live digest.Content `json:"live,omitempty"`
}

// Run merges. It changes none of its input.
func Run(in Input) Plan {
	p := Plan{Current: make(map[string]bool, len(in.Here)), in: in}
	for _, path := range slices.Sorted(maps.Keys(in.Here)) {
		if in.Here[path].Removal == nil {
			p.addFile(path)
		} else {
			p.addRemoval(path)
		}
	}
	p.findRenames(func(path string) digest.Content { return in.Live[path].Version },
		func(path string) digest.Content { return in.Here[path].Version })
	return p
}

func (p *Plan) addFile(path string) {
	here, live := p.in.Here[path], p.in.Live[path]
	verdict, reason := here.decide(live, p.in.Seen)
	switch keep := p.in.Answers.about(path, live).Keep; {
	case verdict == same:
		p.Current[path] = here.Version == live.Version
	case verdict == publish, keep == Mine:
		p.Current[path] = true
		p.note(path, live.Version, here.Version)
	case verdict == behind:
		p.Behind = append(p.Behind, path)
	case keep == Theirs:
		p.Behind = append(p.Behind, path)
		p.Yielded = append(p.Yielded, path)
	default:
		p.Questions = append(p.Questions, Question{path, reason, here.Version, live.Version})
	}
}

func (p *Plan) addRemoval(path string) {
	here, live := p.in.Here[path], p.in.Live[path]
	keep := p.in.Answers.about(path, live).Keep
	verdict, reason := here.decideRemoval(live)
	hasCopy := here.Version != ""
	carriedOut := slices.Contains(live.Removals, here.Removal.ID)
	declined := verdict == ask && keep == Theirs
	copyWanted := verdict != ask && keep == Mine && hasCopy
	switch {
	case carriedOut, declined, copyWanted:
		if hasCopy {
			p.addFile(path)
		}
	case verdict == ask && keep != Mine:
		p.Questions = append(p.Questions, Question{path, reason, "", live.Version})
	default:
		p.note(path, live.Version, "")
		if hasCopy {
			p.Behind = append(p.Behind, path)
		}
	}
}
