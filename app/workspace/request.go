package workspace

import (
	"maps"
	"slices"

	"spritekiln/pipeline"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/workdir"
)

// Request is one publish, with all that has been said in the course of it. A publish
// that stops to ask is run again with the request that its answers give, so no answer
// outlives it.
type Request struct {
	// Message is shown in the history.
	Message          string
	Repack, Reencode bool
	// Mine holds files to publish even where the target has moved on.
	Mine []string
	// Overwrite does that for every file, unless Mine limits it. It also replaces a live
	// release of which the target has no record.
	Overwrite bool

	// answers is nil until the target has been seen.
	answers merge.Answers
}

func (r Request) options() pipeline.PublishOptions {
	o := pipeline.PublishOptions{Message: r.Message}
	o.Repack = r.Repack
	o.Reencode = r.Reencode
	o.Consent = workdir.Consent{Answers: r.answers, ConfirmRemovals: true}
	o.Policy.Overwrite = r.Overwrite
	switch {
	case r.answers != nil:
		o.Policy.Only = map[string]bool{}
	case len(r.Mine) > 0:
		o.Policy.Keep = merge.Mine
		o.Policy.Only = map[string]bool{}
		for _, path := range r.Mine {
			o.Policy.Only[path] = true
		}
	}
	return o
}

// after returns the request for a second run. An overwrite becomes answers, so that it
// does not cover what others publish meanwhile.
func (r Request) after(p *pipeline.Published) Request {
	if r.answers != nil {
		return r
	}
	policy := r.options().Policy
	r.answers = merge.Answers{}
	live := p.Was.Versions()
	for _, path := range slices.Concat(p.Plan.Added, p.Plan.Changed, p.Plan.Removed) {
		for _, path := range []string{path, project.SidecarPath(path)} {
			if policy.Only[path] || policy.Overwrite && policy.Only == nil {
				r.answers[path] = merge.Answer{Live: live[path], Keep: merge.Mine}
			}
		}
	}
	return r
}

// Keeping answers some questions, for the live versions that they were asked about.
func (r Request) Keeping(side merge.Side, questions ...merge.Question) Request {
	r.answers = maps.Clone(r.answers)
	for _, q := range questions {
		r.answers[q.Path] = merge.Answer{Live: q.Live, Keep: side, Remove: side == merge.Mine && q.Here == ""}
	}
	return r
}

// Removing is a yes to losing some live files, and no others.
func (r Request) Removing(losses ...workdir.Loss) Request {
	r.answers = maps.Clone(r.answers)
	for _, loss := range losses {
		answer := merge.Answer{Live: loss.Live, Remove: true}
		if earlier := r.answers[loss.Path]; earlier.Live == loss.Live {
			answer.Keep = earlier.Keep
		}
		r.answers[loss.Path] = answer
	}
	return r
}
