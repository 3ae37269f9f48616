package pack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

const maxMediaBytes = 1000 * size.MB

const sayYes = "allow removals when you publish (--allow-removals)"

// admit identifies the group's files, and returns those that can be laid over
// the lock without losing anyone's work.
func (g *group) admit(ctx context.Context) ([]source, error) {
	absent := g.absent()
	sources := make([]source, 0, len(g.files))
	for _, f := range g.files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		limit := codec.MaxFileBytes
		if f.Kind == lock.Media {
			limit = maxMediaBytes
		}
		content, err := g.store.Identify(f.Disk, limit)
		if s := (source{f, content}); err != nil {
			g.reportAll(problem.List{unreadable(f, err)})
		} else if g.ownsName(s, absent) && g.isCurrent(f, content.Hash) {
			sources = append(sources, s)
			continue
		}
		g.meter.Step(f.Path, 1)
	}
	g.noteAbsent(absent)
	return sources, nil
}

// absent returns the paths of the lock's files that are not here, by identity.
func (g *group) absent() map[string]string {
	absent := map[string]string{}
	for key, e := range g.locked {
		if e.Removed || e.Source == "" {
			continue
		}
		if _, here := (project.Sources{Files: g.files}).Find(key); !here {
			absent[project.Identity(key)] = key
		}
	}
	return absent
}

// ownsName reports whether a file can have its name, which a published file
// may hold under other capitals or another extension.
func (g *group) ownsName(s source, absent map[string]string) bool {
	if len(absent) == 0 {
		return true
	}
	rival, taken := absent[project.Identity(s.Path)]
	delete(absent, project.Identity(s.Path))
	if taken && g.AllowRemovals {
		g.drop(rival)
	} else if taken {
		g.held = append(g.held, rival)
		g.report(problem.Warning, s.Path,
			fmt.Sprintf("Skipped: it has the same name as the published %s, apart from capitals or extension.", rival),
			"Rename it or, to replace that file, "+sayYes+".")
		return false
	}
	return true
}

// isCurrent tells an artist who goes back to an earlier version from one who
// pulled a newer lock and never had the art that goes with it.
func (g *group) isCurrent(f project.File, version digest.Content) bool {
	old := g.locked[f.Path]
	if old.Removed && old.Replaced(version) {
		g.report(problem.Note, f.Path, "It was removed from the release, and is back because it is in this folder.",
			"Delete it and remove it again if it should stay out.")
	}
	if old.Removed || old.Source == "" || old.Source == version || g.AllowRemovals ||
		!old.Replaced(version) || Seen(g.store, f, old.Source) {
		return true
	}
	g.held = append(g.held, f.Path)
	skipped := "Skipped"
	if f.Kind == lock.Unit {
		skipped = "Skipped, with the sheets beside it"
	}
	g.report(problem.Warning, f.Path, skipped+": it is an earlier version of this file. The lock has a newer one that was never on this machine.",
		"Fetch the newer file or delete this one or, to go back to it, "+sayYes+".")
	return false
}

func (g *group) noteAbsent(absent map[string]string) {
	const fix = "If that is not meant, remove it from the release (kiln remove)."
	if len(absent) > 3 {
		g.report(problem.Note, g.name, size.Plural(len(absent), "file")+" of this group are not in this folder, and stay published.", fix)
		return
	}
	for _, key := range absent {
		g.report(problem.Note, key, "It is not in this folder, and stays published.", fix)
	}
}

// listed writes the first few of some paths.
func listed(paths []string) string {
	const most = 8
	paths = slices.Sorted(slices.Values(paths))
	if len(paths) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(paths[:most], ", "), size.Count(len(paths)-most))
	}
	return strings.Join(paths, ", ")
}
