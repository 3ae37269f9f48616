package pipeline

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Remove marks art in the lock as removed, so that the next publish takes it out
// of the release, and returns its paths. A name is a file, a sprite, a folder, an
// animation of numbered sprites, or a unit as "faction/unit". It refuses art that
// is still in the project, which the next build would put back.
func Remove(ctx context.Context, dir string, names []string) ([]string, error) {
	p, err := project.Open(dir)
	if err != nil {
		return nil, err
	}
	release, err := hold(ctx, p.Dir, nil)
	if err != nil {
		return nil, err
	}
	defer release()
	locked, err := lock.Read(p.Dir)
	if err != nil {
		return nil, err
	}
	keys, err := named(p, locked, names)
	if err != nil {
		return nil, err
	}
	sources, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	here := slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		_, found := sources.Find(key)
		return !found
	})
	if len(here) > 0 {
		return nil, refusal("", "Nothing was removed, because the next build would put back what is still in this folder: "+firstFew(here)+".",
			"Delete that art, move it out or ignore it with a rule, and then remove it.")
	}
	return keys, lock.Write(p.Dir, locked.Without(keys))
}

// named returns the entries that some names stand for, as people type them.
func named(p *project.Project, entries lock.Entries, names []string) (keys []string, err error) {
	var unknown problem.List
	for _, typed := range names {
		name := typed
		if rel, err := filepath.Rel(p.Dir, name); err == nil {
			name = rel
		}
		found := entries.Named(path.Clean(norm.NFC.String(strings.ReplaceAll(name, `\`, "/"))))
		if keys = append(keys, found...); len(found) == 0 {
			unknown = append(unknown, refusal(typed, "The project has no art of that name.",
				"Give its path from the project's folder. If someone else published it, pull their lock or publish first."))
		}
	}
	if len(unknown) > 0 {
		return nil, unknown
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}
