package merge

import (
	"fmt"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
)

var explanations = map[Reason]string{
	BothChanged:  "You and someone else have both changed it since you last had the same version.",
	NoBase:       "It differs from the live version, which this folder has never had. It may be an old draft, or you may have both changed it.",
	OldBranch:    "It has gone back from the live version. That may be a revert, or only an older branch.",
	RolledBack:   "This version was rolled back, and has come to this folder since.",
	RemovedThere: "Someone has removed it from the release, and it has changed here.",
	RemovedHere:  "You removed it, and someone else has changed it since.",
}

// Text says why the question is asked.
func (q Question) Text() string {
	if q.To != "" {
		return "You renamed it to " + q.To + ", and someone else has changed it since. To keep theirs leaves both names in the release."
	}
	return explanations[q.Reason]
}

// Problems returns an error for each question, and notes on what is behind.
func (p Plan) Problems() (problems problem.List) {
	for _, q := range p.Questions {
		fix := "Look at both, and say whose to keep."
		if git := p.in.Here[q.Path].Git; git != nil && git.Shallow {
			fix = "This clone lacks git's history, which may tell. Fetch that, or say whose to keep."
		}
		problems = append(problems, problem.Refusal(q.Path, q.Text(), fix).Of(problem.Undecided).Offering(problem.ChooseSide))
	}
	behind := map[problem.Problem][]string{}
	for _, path := range p.Behind {
		note := behindNote(p.in.Here[path], p.in.Live[path])
		behind[note] = append(behind[note], path)
	}
	for note, paths := range behind {
		problems = append(problems, noteOn(note, paths)...)
	}
	return problems
}

func behindNote(here Here, live Live) problem.Problem {
	switch {
	case find(live.Undone, here.Version) >= 0:
		return problem.Problem{Kind: problem.HeldOut, Text: "This version was rolled back, and stays so.", Fix: "Mend it, or publish it again as it is.", Action: problem.Overwrite}
	case live.Version == "" || here.Removal != nil:
		return problem.Problem{Kind: problem.HeldOut, Text: "It was removed from the release, and stays out.", Fix: "Delete it, or publish it again.", Action: problem.Overwrite}
	}
	return problem.Problem{Kind: problem.Behind, Text: "It is behind: someone has changed it since your copy, and their work stays live.", Fix: "Take their version before you edit it.", Action: problem.Fetch}
}

// noteOn says something of each of a few files, or once of many.
func noteOn(note problem.Problem, paths []string) (problems problem.List) {
	const most = 5
	note.Severity = problem.Note
	if len(paths) > most {
		note.Text += fmt.Sprintf(" That goes for %s: %s.", size.Plural(len(paths), "file"), problem.FirstFew(paths))
		return problem.List{note}
	}
	for _, path := range paths {
		note.Path = path
		problems = append(problems, note)
	}
	return problems
}
