package compress

import (
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/project"
)

// treatment is how one picture goes through the contest.
type treatment struct {
	group   string
	options contest.Options
	rules   contest.Rules
}

func (t treatment) recipe() digest.Recipe { return digest.RecipeOf(t.options, t.rules) }

// treatmentsOf returns the treatment of each of a group's pictures, by key.
func treatmentsOf(g asset.Group, s project.Settings) map[string]treatment {
	paths := make(map[string]string, len(g.Sources))
	for path, a := range g.Assets() {
		paths[a.Name] = path
	}
	all := make(map[string]treatment, len(g.Pictures))
	for key, p := range g.Pictures {
		t := treatment{group: p.Group, options: contest.Options{
			AVIFQuality: s.Compress.AVIFQuality, WebPQuality: s.Compress.WebPQuality, Effort: s.Effort, Data: p.Data,
		}}
		if p.Kind == asset.KindSheet {
			t.rules = sheetRules(p, paths, s)
		} else {
			own := s.Treatment(sourceOf(g, key))
			t.rules = contest.Rules{Lossless: own.Lossless, MinPSNR: own.MinPSNR}
		}
		t.rules.Data = p.Data
		all[key] = t
	}
	return all
}

// sourceOf returns the path of the source that a picture is made from. For a still
// that was cut from a sheet, it is that sheet's.
func sourceOf(g asset.Group, key string) string {
	if _, ok := g.Sources[key]; ok {
		return key
	}
	return asset.FirstIdle(g.BakedSheets(asset.UnitName(key)))
}

// sheetRules gives a sheet the strictest rules of any sprite on it. A quality
// floor is held over that sprite's own rectangle.
func sheetRules(p asset.Picture, paths map[string]string, s project.Settings) (rules contest.Rules) {
	floors := make([]float64, len(p.Sprites))
	for i, name := range p.SpriteNames() {
		own := s.Treatment(paths[name])
		rules.Lossless = rules.Lossless || own.Lossless
		floors[i] = own.MinPSNR
	}
	if slices.ContainsFunc(floors, func(floor float64) bool { return floor > 0 }) {
		rules.RegionMinPSNR = floors
	}
	return rules
}
