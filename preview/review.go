package preview

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

// Damaged is a sprite or image that its winner does not keep exactly.
type Damaged struct {
	Path string
	contest.Damage
}

// Rank returns the pictures that lost something, lowest score first. Those whose
// score is not known come last.
func Rank(damage map[string]contest.Damage) []Damaged {
	var ranked []Damaged
	for key, d := range damage {
		if d.PSNR < contest.MaxPSNR || d.Alpha.Max > 0 {
			ranked = append(ranked, Damaged{key, d})
		}
	}
	score := func(d Damaged) float64 { return cmp.Or(d.Score, contest.MaxScore) }
	slices.SortFunc(ranked, func(a, b Damaged) int {
		return cmp.Or(cmp.Compare(score(a), score(b)), cmp.Compare(a.PSNR, b.PSNR), cmp.Compare(a.Path, b.Path))
	})
	return ranked
}

// Scope is a file or a group that one rule can cover.
type Scope struct {
	// Name is the file's name or the group's.
	Name  string
	Group bool
	// Keep makes all of it exact, and Release lets all of it be lossy. Each is empty
	// if that is so already.
	Keep, Release []project.Change

	rule project.Change
	// narrower are the rules for single files of a group, which could overrule it.
	narrower []project.Change
}

// Scopes returns the file of the art at key, unless the pipeline made it, and then its group.
func Scopes(c asset.Catalog, s project.Settings, key string) (scopes []Scope) {
	art := ArtAt(c, key)
	g := c[art.Group]
	var own, all []string
	for member, a := range g.Assets() {
		if a.Sprite == nil && !a.Kind.HasPicture() {
			continue
		}
		all = append(all, a.Name)
		if member == art.Path {
			own = append(own, a.Name)
		}
	}
	if art.Version != "" {
		file := Scope{Name: path.Base(art.Path), rule: ruleFor(art.Path), narrower: sidecarOf(s, art.Path)}
		scopes = append(scopes, file.withSwitches(s, g, own))
	}
	if art.Group != format.Common && len(all) > 0 {
		scopes = append(scopes, groupScope(s, art.Group, g).withSwitches(s, g, all))
	}
	return scopes
}

func ruleFor(path string) project.Change { return project.SetRule(path, "", nil) }

// sidecarOf returns a change to a file's sidecar, if it has one, since that would win over a rule.
func sidecarOf(s project.Settings, path string) []project.Change {
	if s.Sidecar(path).Text == "" {
		return nil
	}
	return []project.Change{project.SetSidecar(path, "", nil)}
}

func groupScope(s project.Settings, name string, g asset.Group) Scope {
	scope := Scope{Name: name, Group: true, rule: ruleFor(name)}
	if category, ok := strings.CutSuffix(name, "/"+format.Common); ok {
		// These files have no folder of their own, and the category's holds other groups too.
		scope.rule.Entry = category + "/{*.*,common}"
		scope.Name = category
	}
	for _, member := range slices.Sorted(maps.Keys(g.Sources)) {
		own := ruleFor(member)
		if slices.ContainsFunc(s.Rules, func(r project.Rule) bool { return r.Path == own.Entry }) {
			scope.narrower = append(scope.narrower, own)
		}
		scope.narrower = append(scope.narrower, sidecarOf(s, member)...)
	}
	return scope
}

// Set returns the changes that give a rule's keys to everything in the scope. A nil
// value takes its key away.
func (s Scope) Set(keys map[string]any) (changes []project.Change) {
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		for _, narrower := range s.narrower {
			narrower.Key = key
			changes = append(changes, narrower)
		}
		rule := s.rule
		rule.Key = key
		rule.Value = keys[key]
		changes = append(changes, rule)
	}
	return changes
}

// withSwitches works out Keep and Release for the assets of some names.
func (s Scope) withSwitches(settings project.Settings, g asset.Group, names []string) Scope {
	removal := s.Set(map[string]any{"lossless": nil})
	without, err := settings.With(removal...)
	if err != nil {
		without = settings
	}
	now, unruled := settings.Exactness(g), without.Exactness(g)
	changesFor := func(lossless bool) []project.Change {
		holds := func(exact map[string]asset.Exactness) bool {
			return !slices.ContainsFunc(names, func(name string) bool { return exact[name].Kept() != lossless })
		}
		switch {
		case holds(now):
			return nil
		case holds(unruled):
			return removal
		}
		return s.Set(map[string]any{"lossless": lossless})
	}
	s.Keep = changesFor(true)
	s.Release = changesFor(false)
	return s
}
