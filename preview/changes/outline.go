package changes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/diff"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// outline is all that a report says. Each format only lays it out.
type outline struct {
	Summary  []phrase
	Sections []section
}

// section is a table or, without a head, a list in which a row's second cell tells more.
type section struct {
	Title string
	Note  string
	Head  []string
	Rows  [][]phrase
	// More counts the rows that are left out.
	More int
}

// MoreText says what is left out, if anything is.
func (s section) MoreText() string {
	if s.More == 0 {
		return ""
	}
	return "… and " + size.Count(s.More) + " more"
}

// outline has the problems only if they are not told in another place.
func (r *Report) outline(withProblems bool) outline {
	sections := []section{r.questions(), r.matches(), r.groups(), r.settings()}
	if withProblems {
		sections = slices.Insert(sections, 0, r.problems())
	}
	for _, change := range inOrder {
		sections = append(sections, r.files(change))
	}
	sections = append(sections, r.behind())
	return outline{r.summary(), slices.DeleteFunc(sections, func(s section) bool { return len(s.Rows) == 0 })}
}

// atMost returns the outline with no more than so many rows in a section.
func (o outline) atMost(rows int) outline {
	o.Sections = slices.Clone(o.Sections)
	for i, s := range o.Sections {
		kept := min(rows, len(s.Rows))
		o.Sections[i].Rows = s.Rows[:kept]
		o.Sections[i].More = len(s.Rows) - kept
	}
	return o
}

func (r *Report) summary() []phrase {
	var counts []string
	for _, change := range inOrder {
		if n := len(r.filesOf(change)); n > 0 {
			counts = append(counts, size.Plural(n, "file")+" "+string(change))
		}
	}
	if slices.Contains(r.Changes.Changed, project.SettingsFile) {
		counts = append(counts, "the settings changed")
	}
	what := cmp.Or(strings.Join(counts, ", "), "no file changed")
	if len(counts) == 0 && len(r.Groups) == 0 && len(r.Conflicts)+len(r.Removals) == 0 {
		what = "nothing changes"
	}
	lines := []phrase{say("Against release %s at %s: %s.", r.Release, name(r.Target), what)}
	switch {
	case r.Target == "":
		lines[0] = say("Against the lock in %s: %s.", name(r.Lock), what)
	case r.Release == 0:
		lines[0] = say("As the first release at %s: %s.", name(r.Target), what)
	}
	if r.found.Problems.Failed() {
		lines = append(lines, say("There are errors, so a publish would fail, and the figures lack some art."))
	}
	if r.Target == "" && !r.SettingsKnown {
		lines = append(lines, say("The settings are not compared, since there is no %s beside that lock.", name(project.SettingsFile)))
	}
	return lines
}

func (r *Report) problems() section {
	s := section{Title: "Problems"}
	for _, p := range r.found.Problems.Sorted() {
		// A reviewer who sees a file deleted must learn that it stays live.
		if p.Severity == problem.Note && p.Action != problem.Remove {
			continue
		}
		place := say("%s", p.Severity)
		if p.Path != "" {
			place = say("%s in %s", p.Severity, name(p.Place()))
		}
		// A problem's words hold names too.
		s.Rows = append(s.Rows, []phrase{place, say("%s", name(p.Text))})
	}
	return s
}

func (r *Report) questions() section {
	s := section{Title: "A publish would stop and ask", Note: "The figures keep the live version of these."}
	for _, q := range r.Conflicts {
		why := say("%s", q.Text())
		if q.To != "" {
			why = say("You renamed it to %s, and someone else has changed it since.", name(q.To))
		}
		s.Rows = append(s.Rows, []phrase{say("%s", name(q.Path)), why})
	}
	for _, path := range r.Removals {
		s.Rows = append(s.Rows, []phrase{say("%s", name(path)), say("It would leave the release, though nobody has removed it.")})
	}
	return s
}

func (r *Report) behind() section {
	s := section{Title: "Behind", Note: "The target has moved on from these files, and stays as it is."}
	for _, path := range r.Behind {
		s.Rows = append(s.Rows, []phrase{say("%s", name(path))})
	}
	return s
}

func (r *Report) matches() section {
	s := section{Title: "Matches", Head: []string{"Match", "On", "Download", "Memory", "Verdict"}}
	for _, row := range rowsOf(r.Matches) {
		before, after := row.sides()
		match := names(row.Match.Match.Factions, " v ", 8)
		if len(match) == 0 {
			match = say("shared art")
		}
		devices := names(row.devices, ", ", 4)
		if row.everywhere {
			devices = say("every device")
		}
		verdict := either(verdictText(before), verdictText(after))
		switch {
		case row.Before == nil:
			before, verdict = after, say("%s; the match is new", verdictText(after))
		case row.After == nil:
			after, verdict = before, say("the match is gone")
		}
		s.Rows = append(s.Rows, []phrase{match, devices, fromTo(before.Download, after.Download), fromTo(before.Memory, after.Memory), verdict})
	}
	return s
}

func verdictText(f Figures) string {
	words := string(f.Outcome)
	if f.Scale != 1 {
		words += " at " + budget.Verdict{Scale: f.Scale}.Size()
	}
	if f.GPU != "" {
		words += " in " + strings.ToUpper(string(f.GPU))
	}
	return words
}

func (r *Report) groups() section {
	s := section{Title: "Groups", Note: "At full size, and without GPU formats.", Head: []string{"Group", "Files", "Download", "Memory"}}
	add := func(what phrase, files int, w Weights) {
		s.Rows = append(s.Rows, []phrase{what, say("%s", size.Count(files)), fromTo(w.Before.Download, w.After.Download), fromTo(w.Before.Memory, w.After.Memory)})
	}
	if len(r.Groups) > 0 {
		add(say("the whole release"), len(r.Files), r.Total)
	}
	for _, g := range r.Groups {
		add(say("%s", name(g.Name)), g.Files, g.Weights)
	}
	return s
}

func (r *Report) settings() section {
	s := section{Title: "Settings"}
	for _, setting := range r.Settings {
		s.Rows = append(s.Rows, []phrase{settingText(setting)})
	}
	return s
}

func (r *Report) filesOf(change Change) []File {
	return slices.DeleteFunc(slices.Clone(r.Files), func(f File) bool { return f.Change != change })
}

func (r *Report) files(change Change) section {
	s := section{Title: strings.ToUpper(string(change[:1])) + string(change[1:])}
	// A folder that moves whole has one row, and a file in it another only if that has changed too.
	alone := map[string]bool{}
	if change == Renamed {
		s.Note = merge.NewNames
		for _, moved := range r.Changes.Moved {
			alone[moved.From] = moved.Files == 0
			if moved.Files > 0 {
				s.Rows = append(s.Rows, []phrase{say("%s → %s", name(moved.From), name(moved.To)), say("%s", size.Plural(moved.Files, "file"))})
			}
		}
	}
	for _, f := range r.filesOf(change) {
		if details := f.details(); change != Renamed || alone[f.From] || len(details) > 0 {
			s.Rows = append(s.Rows, []phrase{f.title(), details})
		}
	}
	return s
}

func (f File) title() phrase {
	if f.From != "" {
		return say("%s → %s", name(f.From), name(f.Path))
	}
	return say("%s", name(f.Path))
}

func (f File) details() phrase {
	var parts []phrase
	onBothSides := f.Change == Changed || f.Change == Renamed
	switch {
	case f.Unweighed:
		parts = append(parts, say("not in the figures, since its sheet cannot be drawn here"))
	case f.Pictures == 0:
	case !onBothSides && f.Pictures > 1:
		parts = append(parts, say("%s", size.Plural(f.Pictures, "picture")))
	case !onBothSides:
		parts = append(parts, say("%s", sizeText(cmp.Or(f.SizeAfter, f.SizeBefore))))
	case f.Differing == 0 && f.Change == Changed:
		parts = append(parts, say("same pixels"))
	case f.Differing == 0:
	case f.Pictures > 1:
		parts = append(parts, say("%s of %s pictures differ", size.Count(f.Differing), size.Count(f.Pictures)))
	case f.SizeBefore == f.SizeAfter:
		parts = append(parts, say("new pixels"))
	}
	if onBothSides && f.SizeBefore != f.SizeAfter {
		parts = append(parts, either(sizeText(f.SizeBefore), sizeText(f.SizeAfter)))
	}
	for _, s := range f.Settings {
		parts = append(parts, settingText(s))
	}
	return join(parts, "; ", 8)
}

func sizeText(s format.Size) string {
	if s.W == 0 {
		return "none"
	}
	return fmt.Sprintf("%d × %d", s.W, s.H)
}

// settingText names a key as the file has it, which is what a reviewer sees beside it.
func settingText(s diff.Setting) phrase {
	value := func(text string) phrase {
		if text == "" {
			return say("not set")
		}
		return say("%s", name(text))
	}
	key := say("%s", name(s.Key))
	if s.Rule != "" {
		key = say("%s of %s", key, name(s.Rule))
	}
	return say("%s: %s → %s", key, value(s.Before), value(s.After))
}

func either(before, after string) phrase {
	if before == after {
		return say("%s", after)
	}
	return say("%s → %s", before, after)
}

// fromTo gives the difference too, which rounding could hide.
func fromTo[N ~int64](before, after N) phrase {
	switch {
	case after > before:
		return say("%s → %s (+%s)", before, after, after-before)
	case after < before:
		return say("%s → %s (−%s)", before, after, before-after)
	}
	return say("%s", after)
}
