package compress

import (
	"fmt"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Renewal returns a note if a release replaces lossy files that were published with no
// score. Players download those again, though no artist has changed them.
func Renewal(live, next asset.Catalog) problem.List {
	var renewed []string
	for key, was := range live.Pictures() {
		now, stays := next[was.Group].Pictures[key]
		lossy := slices.ContainsFunc(was.Tiers, func(t asset.Tier) bool { return t.Best().Damage != nil })
		if was.Encoding == "" && stays && now.Encoding != "" && (lossy || len(now.Tiers) < len(was.Tiers)) {
			renewed = append(renewed, key)
		}
	}
	if len(renewed) == 0 {
		return nil
	}
	return problem.List{{
		Severity: problem.Note,
		Text: fmt.Sprintf("This publish brings %s under the new defaults, which keep pixel art, normal maps and masks exact and give the rest a score of at least %d: %s.",
			size.Plural(len(renewed), "published picture"), project.DefaultMinScore, problem.FirstFew(renewed)),
		Fix: "Nothing needs doing. Players download again only the files that come out different.",
	}}
}
