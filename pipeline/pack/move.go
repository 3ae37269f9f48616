package pack

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/source"
)

// Run packs some files. Bad art is collected in the result's Problems, and all
// the rest is still packed. A carried source goes to the group that the settings now
// give it, and stays as it was if it cannot be packed there.
func Run(ctx context.Context, store *cache.Store, files []source.File, o Options) (*Sheets, error) {
	moves := o.moves()
	var (
		problems problem.List
		held     []string
	)
	for {
		s, err := packGroups(ctx, store, files, o, moves)
		if err != nil {
			return nil, err
		}
		stuck := s.stuck(moves)
		if len(stuck) == 0 {
			s.Problems = slices.Concat(s.Problems, problems, sharedSheetNames(s.Catalog))
			s.Held = asset.Union(s.Held, held)
			if len(problems) > 0 {
				s.outcomes = nil // The next run may be able to move more.
			}
			return s, nil
		}
		problems = append(problems, s.whyStuck(stuck)...)
		held = append(held, slices.DeleteFunc(s.Held, func(path string) bool { return moves[path] != "" })...)
		files = slices.DeleteFunc(slices.Clone(files), func(f source.File) bool { return stuck[f.Path] != "" })
		maps.DeleteFunc(moves, func(path, _ string) bool { return stuck[path] != "" })
		o.Earlier = nil
	}
}

// moves returns the new group of each carried source that belongs in another, by path.
func (o Options) moves() map[string]string {
	if !o.Settings.MovesArt() && !o.Carried.HasMoved() {
		return nil
	}
	placer := o.Settings.Placer()
	moves := map[string]string{}
	for name, g := range o.Carried {
		for path := range g.Sources {
			if group := placer.Of(path).Group; group != name {
				moves[path] = group
			}
		}
	}
	return moves
}

// stuck returns the moves that failed. Sprites that have no pixels hold up their whole
// new group, so the others get another try without them.
func (s *Sheets) stuck(moves map[string]string) map[string]string {
	stuck := map[string]string{}
	for _, path := range s.Held {
		if moves[path] != "" {
			stuck[path] = moves[path]
		}
	}
	if len(stuck) > 0 {
		return stuck
	}
	for path, name := range moves {
		g := s.Catalog[name]
		arrived, ok := g.Sources[path]
		if sprite := arrived.First(); sprite.Sprite != nil {
			_, _, ok = g.SheetOf(sprite.Name)
		}
		if !ok && !slices.Contains(s.replaced, path) {
			stuck[path] = name
		}
	}
	return stuck
}

// whyStuck keeps what a failed try found wrong with the files that it was to move.
func (s *Sheets) whyStuck(stuck map[string]string) (problems problem.List) {
	byGroup := map[string][]string{}
	for path, name := range stuck {
		byGroup[name] = append(byGroup[name], path)
	}
	for name, paths := range byGroup {
		problems = append(problems, problem.Problem{
			Severity: problem.Warning, Path: name,
			Text: fmt.Sprintf("%s cannot be packed into it on this machine, and stayed as published: %s.",
				size.Plural(len(paths), "file"), problem.FirstFew(paths)),
			Fix: "Build where all of the group's art is.",
		})
	}
	for _, p := range s.Problems {
		if stuck[p.Path] != "" {
			problems = append(problems, p)
		}
	}
	return problems
}

// sharedSheetNames refuses a sheet whose key is also that of another group's picture.
func sharedSheetNames(c asset.Catalog) (problems problem.List) {
	owners := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(c)) {
		for _, key := range c[name].Sheets() {
			if other, taken := owners[key]; taken {
				problems = append(problems, problem.Refusal(name, fmt.Sprintf("Its sheets would have the same names as those of %s.", other),
					"Rename one of the folders."))
				break
			}
			owners[key] = name
			if _, taken := c.Source(key); taken {
				problems = append(problems, problem.Refusal(key, fmt.Sprintf("It has the name of a packed sheet of %s.", name), "Rename it, or move it out of atlases."))
			}
		}
	}
	return problems
}
