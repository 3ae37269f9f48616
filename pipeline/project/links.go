package project

import (
	"io/fs"
	"os"
	"slices"
	"strings"

	"spritekiln/pipeline/problem"
)

// MayBeLink reports whether an entry of a folder needs Resolve. Windows marks a
// junction as irregular, and also a file that OneDrive keeps.
func MayBeLink(mode fs.FileMode) bool { return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

// IsFile is IsRegular that also accepts a file that OneDrive keeps.
func IsFile(mode fs.FileMode) bool { return (mode &^ fs.ModeIrregular).IsRegular() }

// follow finds where a link leads, and reports whether the scan may go there.
// trail holds the resolved folders that led to the link.
func (s *scanner) follow(link entry, trail []string) (entry, bool) {
	info, err := os.Stat(link.disk)
	if err != nil {
		s.report(problem.BadLink, link, problem.Warning, "Skipped: it is a link that leads nowhere.", "Mend the link, or delete it.")
		return link, false
	}
	link.mode = info.Mode()
	resolved := Resolve(link.disk)
	if samePlace(resolved, link.resolved) {
		return link, true
	}
	link.resolved = resolved
	link.linked = true
	holds := func(folder string) bool {
		_, ok := Within(folder, resolved)
		return ok
	}
	switch {
	case slices.ContainsFunc(trail, holds):
		s.report(problem.BadLink, link, problem.Warning, "Skipped: it is a link to a folder that holds it.", "Delete the link.")
		return link, false
	case s.isOutput(resolved):
		s.report(problem.BadLink, link, problem.Warning, "Skipped: it is a link to Spritekiln's own output.", "Delete the link.")
		return link, false
	}
	// A file is judged once it is known to be of a type that is published.
	return link, !info.IsDir() || s.allowLink(link)
}

func (s *scanner) isOutput(resolved string) bool {
	inside, _ := Within(resolved, s.root)
	top, _, _ := strings.Cut(inside, "/")
	return Reserved(top) || slices.ContainsFunc(s.targets, func(target string) bool {
		_, inTarget := Within(resolved, target)
		return inTarget
	})
}

// allowLink reports whether something that was reached through a link is art,
// and warns if a rule is needed for that.
func (s *scanner) allowLink(e entry) bool {
	if s.rules.treatment(e.rulePath()).FollowLinks {
		return true
	}
	inside, ok := Within(e.resolved, s.root)
	target := entry{rel: inside, mode: e.mode}
	var where string
	switch {
	case !ok:
		where = "out of the project"
	case slices.ContainsFunc(strings.Split(inside, "/"), hidden) || IsFile(e.mode) && (ownFile(inside) || Secret(inside)):
		where = "to " + printable(inside) + ", which is not art"
	case s.rules.treatment(target.rulePath()).Ignore:
		where = "to " + printable(inside) + ", which is ignored"
	default:
		return true
	}
	s.add(e, problem.Problem{
		Kind:     problem.OutsideLink,
		Severity: problem.Warning, Text: "Skipped: a link leads " + where + ".",
		Fix: "Follow it only if all that it leads to is meant for players.", Action: problem.FollowLink,
	})
	return false
}

func hidden(name string) bool { return Junk(name) || ConflictCopy(name) }

// FollowLink adds the rule that lets the link at a project path be followed.
func FollowLink(path string) Change { return SetRule(path, "follow_links", true) }
