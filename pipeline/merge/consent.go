package merge

import "spritekiln/pipeline/digest"

// Side says whose version of a file to keep. The zero value says nothing.
type Side string

// The sides.
const (
	Mine   Side = "mine"
	Theirs Side = "theirs"
)

// Answer is a person's word on one path. It holds only while the live version is
// the one that they were asked about.
type Answer struct {
	Live digest.Content
	// Keep settles a question, and Mine also publishes a file that is behind.
	Keep Side
	// Remove lets the live source leave the release.
	Remove bool
}

// Answers holds what has been said, by path.
type Answers map[string]Answer

// about returns the answer for a path, unless the target has changed it since.
func (a Answers) about(path string, live Live) Answer {
	if answer := a[path]; answer.Live == live.Version {
		return answer
	}
	return Answer{}
}

// MayRemove reports whether someone has agreed to lose a path's live version.
func (a Answers) MayRemove(path string, live Live) bool { return a.about(path, live).Remove }

// Policy answers for many files at once, as flags do.
type Policy struct {
	// Keep settles questions.
	Keep Side
	// Overwrite publishes the files that are here, even those that are behind.
	Overwrite bool
	// AllowRemovals lets go of live art that cannot be kept.
	AllowRemovals bool
	// Only limits the policy to these paths. Nil means all.
	Only map[string]bool
}

// Answers returns what the policy says of one state of the target, so that it
// does not cover what others publish afterwards.
func (p Policy) Answers(in Input) Answers {
	answers := Answers{}
	covers := func(path string) bool { return p.Only == nil || p.Only[path] }
	say := func(path string, keep Side) {
		if covers(path) {
			answers[path] = Answer{Live: in.Live[path].Version, Keep: keep, Remove: p.AllowRemovals}
		}
	}
	if p.AllowRemovals {
		for path := range in.Live {
			say(path, "")
		}
	}
	if p.Keep == "" && !p.Overwrite {
		return answers
	}
	plan := Run(in)
	keep := p.Keep
	if p.Overwrite {
		keep = Mine
	}
	for _, q := range plan.Questions {
		say(q.Path, keep)
	}
	// To keep mine for a file that is named is to publish it, even if it is behind.
	if p.Overwrite || p.Keep == Mine && p.Only != nil {
		for _, path := range plan.Behind {
			say(path, Mine)
		}
	}
	return answers
}
