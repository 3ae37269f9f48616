package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
)

// firstFew writes the start of a list of paths.
func firstFew(paths []string) string {
	const most = 8
	if len(paths) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(paths[:most], ", "), size.Count(len(paths)-most))
	}
	return strings.Join(paths, ", ")
}

// needYes refuses to lose some live files, and names every one.
func (p *publication) needYes(keys []string) {
	if len(keys) == 0 {
		return
	}
	p.Removals = append(p.Removals, keys...)
	p.Problems = append(p.Problems, refusal("",
		fmt.Sprintf("Publishing would take %s out of the release: %s.", size.Plural(len(keys), "file"), strings.Join(keys, ", ")),
		"Put that art in this folder or, if it should go, allow removals (--allow-removals)."))
}

func conflictProblems(conflicts []lock.Conflict, joined bool) (problems problem.List) {
	choose := "Look at theirs, then publish with --keep mine or --keep theirs."
	if joined || slices.ContainsFunc(conflicts, lock.Conflict.Joinable) {
		choose = "Look at theirs, then publish with --keep both,mine or --keep both,theirs."
	}
	for _, c := range conflicts {
		p := refusal(c.Key, "You and someone else have both changed it since you last had the same version.", choose)
		switch {
		case c.Stale:
			p.Text = "It is an earlier version of the live file, which was never on this machine."
			p.Fix = "Fetch the newer file or, to go back to this one, publish with --keep mine."
		case len(c.Mine) > 0 && len(c.Theirs) > 0:
			p.Text = fmt.Sprintf("You and someone else have both changed this sheet. Yours: %s. Theirs: %s.", firstFew(c.Mine), firstFew(c.Theirs))
		case len(c.Mine) > 0:
			p.Text = fmt.Sprintf("You changed %s on this sheet, and someone else has packed it anew.", firstFew(c.Mine))
		}
		if c.Joinable() {
			p.Fix = "Publish with --keep both to pack your sprites onto their sheet."
		}
		problems = append(problems, p)
	}
	return problems
}

// remarks tells of what a merge decided by itself.
func remarks(m lock.Merged) (problems problem.List) {
	add := func(severity problem.Severity, keys []string, what, fix string) {
		if len(keys) > 0 {
			problems = append(problems, problem.Problem{Severity: severity, Text: what + ": " + firstFew(keys) + ".", Fix: fix})
		}
	}
	add(problem.Note, m.Behind, "Someone else has changed or removed these since your copy, and their work stays live",
		"Fetch their art and lock before you edit them.")
	add(problem.Warning, m.Returned, "These had been removed or rolled back, and are live again because this folder has them",
		"If that is not meant, undo the change here and publish again.")
	add(problem.Note, m.Withheld, "The lock's changes to these were rolled back, and stay so",
		"To bring them back, publish from a machine that has their art.")
	add(problem.Note, m.Dropped, "Taken out of the release, as you allowed", "")
	return problems
}

// missingProblems names, for each group, the art behind the files that are nowhere.
func missingProblems(missing []string, entries lock.Entries) (problems problem.List) {
	groups := map[string][]string{}
	for _, key := range entries.Keys() {
		for path := range entries[key].Outputs(key) {
			if _, found := slices.BinarySearch(missing, path); found {
				groups[entries[key].Group(key)] = append(groups[entries[key].Group(key)], key)
				break
			}
		}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		problems = append(problems, refusal(group,
			"The release names files that are neither on this machine nor in the target, made from "+firstFew(groups[group])+".",
			"Publish from the machine that has that art, or take it out with `kiln remove`."))
	}
	return problems
}
