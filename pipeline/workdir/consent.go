package workdir

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
)

// Consent is what a person has agreed to. Each answer holds for the live version
// that it was given for, so what others publish meanwhile is asked about afresh.
type Consent struct {
	// Answers are to the questions and losses of an earlier plan.
	Answers merge.Answers
	// Policy answers for the target as it is first read.
	Policy merge.Policy
	// Only limits the policy to the art of these names.
	Only []string
	// ConfirmRemovals makes even the art that was marked as removed need a yes.
	ConfirmRemovals bool

	// bound means that Answers has taken in the policy.
	bound bool
}

// Loss is a live source that a publish would take out.
type Loss struct {
	Path string
	Live digest.Content
	// Marked means that someone removed it. Otherwise it cannot be kept, or has lost its name.
	Marked bool
}

// bind turns the policy into answers, the first time that it is called.
func (c *Consent) bind(s *Sync) error {
	if c.bound {
		return nil
	}
	if len(c.Only) > 0 {
		paths, err := s.named(c.Only)
		if err != nil {
			return err
		}
		c.Policy.Only = map[string]bool{}
		for _, path := range paths {
			c.Policy.Only[path] = true
		}
	}
	answers := c.Policy.Answers(s.Input)
	maps.Copy(answers, c.Answers)
	c.Answers, c.bound = answers, true
	return nil
}

// unconfirmed returns the marked removals that still need a yes.
func (s *Sync) unconfirmed() []string {
	return slices.DeleteFunc(slices.Clone(s.Plan.Removed), func(path string) bool { return !s.confirmRemovals || s.mayDrop(path) })
}

func (s *Sync) mayDrop(path string) bool { return s.Input.Answers.MayRemove(path, s.Input.Live[path]) }

// Losses returns what needs a yes before it leaves the release, given the sources
// that packing held, with a refusal that names every one.
func (s *Sync) Losses(held []string, o Outcome) (losses []Loss, problems problem.List) {
	// A rename is no leave to lose a file that is skipped under its new name.
	for _, r := range s.Plan.Renamed {
		if o.Versions[r.To] == "" && s.removals[r.From].To != "" && !s.mayDrop(r.From) {
			held = append(slices.Clip(held), r.From)
		}
	}
	paths := slices.Compact(slices.Sorted(slices.Values(slices.Concat(held, s.unconfirmed()))))
	for _, path := range paths {
		losses = append(losses, Loss{path, s.Input.Live[path].Version, !slices.Contains(held, path)})
	}
	if len(paths) == 0 {
		return nil, nil
	}
	fault := fmt.Sprintf("Publishing would take %s out of the release: %s.", size.Plural(len(paths), "file"), strings.Join(paths, ", "))
	return losses, problem.List{problem.Refusal("", fault, "Put that art in this folder, or let it go.").Offering(problem.AllowRemovals)}
}
