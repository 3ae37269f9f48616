package preview

import (
	"cmp"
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

// Rank returns the pictures that lost something, worst first: by error in
// colour as it shows on screen, which a wrong alpha adds to.
func Rank(damage map[string]contest.Damage) []Damaged {
	var ranked []Damaged
	for key, d := range damage {
		if d.PSNR < contest.MaxPSNR || d.Alpha.Max > 0 {
			ranked = append(ranked, Damaged{key, d})
		}
	}
	slices.SortFunc(ranked, func(a, b Damaged) int {
		return cmp.Or(cmp.Compare(a.PSNR, b.PSNR), cmp.Compare(b.Alpha.Max, a.Alpha.Max), cmp.Compare(a.Path, b.Path))
	})
	return ranked
}

// Scope is a file or a group that one rule can keep lossless.
type Scope struct {
	// Name is the file's name or the group's.
	Name  string
	Group bool
	// Lossless is how the settings stand. Keep turns it on, and Release off.
	Lossless      bool
	Keep, Release project.Change
}

// Scopes returns the file at key, unless the pipeline made it, and then its group.
func Scopes(c asset.Catalog, s project.Settings, key string) (scopes []Scope) {
	art := ArtAt(c, key)
	if art.Version != "" {
		scopes = append(scopes, scope(s, project.SetRule(key, "lossless", true), path.Base(key), []string{key}))
	}
	group := art.Group
	var members []string
	for member, a := range c[group].Assets() {
		if a.Sprite != nil || a.Kind.HasPicture() {
			members = append(members, member)
		}
	}
	if group == format.Common || len(members) == 0 {
		return scopes
	}
	keep := project.SetRule(group, "lossless", true)
	if category, ok := strings.CutSuffix(group, "/"+format.Common); ok {
		// These files have no folder of their own, and the category's holds other groups too.
		keep.Entry = category + "/{*.*,common}"
		group = category
	}
	whole := scope(s, keep, group, members)
	whole.Group = true
	return append(scopes, whole)
}

func scope(s project.Settings, keep project.Change, name string, members []string) Scope {
	all := func(s project.Settings) bool {
		return !slices.ContainsFunc(members, func(member string) bool { return !s.Treatment(member).Lossless })
	}
	release := keep
	release.Value = nil
	if without, err := s.With(release); err != nil || all(without) {
		release.Value = false // A wider rule keeps it lossless, so it needs an exception.
	}
	return Scope{Name: name, Lossless: all(s), Keep: keep, Release: release}
}
