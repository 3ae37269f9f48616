// Package merge decides what a publish changes. It sets each source here against
// the one that is live, by their base, and asks where the evidence cannot tell.
// It is pure: the folder, git and the target come in as data.
package merge

import (
	"maps"
	"slices"

	"spritekiln/pipeline/asset"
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

// Plan is what a publish would do. Its lists are in order of path. Apart from those
// of Changes, they name a sidecar by its own path.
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
	// moved holds the paths that a file has been renamed to, while its old name is live.
	moved map[string]bool
}

// Question is a path that neither side may decide alone.
type Question struct {
	Path   string `json:"path"`
	Reason Reason `json:"reason"`
	// Here and Live are the two versions. An empty one is a removal.
	Here digest.Content `json:"here,omitempty"`
	Live digest.Content `json:"live,omitempty"`
	// To is the new path of a file that was renamed here.
	To string `json:"to,omitempty"`
}

// Run merges. It changes none of its input.
func Run(in Input) Plan {
	p := Plan{Current: make(map[string]bool, len(in.Here)), in: in, moved: map[string]bool{}}
	renames := in.renames()
	for _, r := range renames {
		p.moved[r.To] = true
	}
	for _, path := range slices.Sorted(maps.Keys(in.Here)) {
		switch file, isSidecar := asset.SidecarOf(path); {
		case isSidecar:
			p.addSidecar(path, file)
		case in.Here[path].Removal == nil:
			p.addFile(path)
		default:
			p.addRemoval(path)
		}
	}
	p.foldSidecars()
	p.findRenames(renames, func(path string) (was, is digest.Content) { return in.Live[path].Version, in.Here[path].Version })
	p.Moved = ByFolder(p.Renamed, p.staying)
	return p
}

// renames returns those that were made here, and that the target has yet to carry out.
func (in Input) renames() (renames []Rename) {
	for path, here := range in.Here {
		if r := here.Removal; r != nil && r.To != "" && in.Live[path].Version != "" && !slices.Contains(in.Live[path].Removals, r.ID) {
			renames = append(renames, Rename{From: path, To: r.To})
		}
	}
	slices.SortFunc(renames, byFrom)
	return renames
}

// awaits reports whether a removal is half of a rename whose new name neither side has
// known. That is so in a folder that has pulled a lock and not the art.
func (in Input) awaits(r *asset.Removal) bool {
	_, known := in.Here[r.To]
	return r.To != "" && !known && !in.Live[r.To].everHad()
}

// staying yields the paths that the release would have.
func (p Plan) staying(yield func(string) bool) {
	for path, live := range p.in.Live {
		_, removed := slices.BinarySearch(p.Removed, path)
		if live.Version != "" && !removed && !isSidecar(path) && !yield(path) {
			return
		}
	}
	slices.Values(p.Added)(yield)
}

func (p *Plan) addFile(path string) {
	here, live := p.in.Here[path], p.in.Live[path]
	verdict, reason := here.decide(live, p.in.Seen)
	// To give a file a name that was once removed is to want that name back.
	reclaimed := p.moved[path] && live.Version == ""
	switch keep := p.in.Answers.about(path, live).Keep; {
	case verdict == same:
		p.Current[path] = here.Version == live.Version
	case verdict == publish, keep == Mine, reclaimed:
		p.Current[path] = true
		p.note(path, live.Version, here.Version)
	case verdict == behind:
		p.Behind = append(p.Behind, path)
	case keep == Theirs:
		p.Behind = append(p.Behind, path)
		p.Yielded = append(p.Yielded, path)
	default:
		p.Questions = append(p.Questions, Question{Path: path, Reason: reason, Here: here.Version, Live: live.Version})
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
	case carriedOut, declined, copyWanted, p.in.awaits(here.Removal):
		if hasCopy {
			p.addFile(path)
		}
	case verdict == ask && keep != Mine:
		p.Questions = append(p.Questions, Question{Path: path, Reason: reason, Live: live.Version, To: here.Removal.To})
	default:
		p.note(path, live.Version, "")
		if hasCopy {
			p.Behind = append(p.Behind, path)
		}
	}
}
