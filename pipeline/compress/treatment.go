package compress

import (
	"cmp"
	"image"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/project"
)

// treatment is how one picture goes through the contest.
type treatment struct {
	group string
	// settings are the options before any rule.
	settings, options contest.Options
	rules             contest.Rules
	exact             asset.Exactness
	// sources holds the path of each sprite on a sheet, in the order of their names, or
	// else that of the one source that the picture is made from.
	sources []string
}

func (t treatment) recipe() digest.Recipe { return digest.RecipeOf(t.options, t.rules) }

// addTreatments works out the treatment of each of a group's pictures.
func (w *Winners) addTreatments(g asset.Group, s project.Settings) {
	paths := make(map[string]string, len(g.Sources))
	for path, a := range g.Assets() {
		paths[a.Name] = path
	}
	for name, exact := range s.Exactness(g) {
		w.exact[paths[name]] = exact
	}
	base := contest.Options{AVIFQuality: s.Compress.AVIFQuality, WebPQuality: s.Compress.WebPQuality, Effort: s.Effort}
	for key, p := range g.Pictures {
		t := treatment{group: p.Group, settings: base}
		t.settings.Data = p.Data
		_, ownSource := g.Sources[key]
		switch {
		case p.Kind == asset.KindSheet:
			for _, name := range p.SpriteNames() {
				t.sources = append(t.sources, paths[name])
				t.exact = cmp.Or(t.exact, w.exact[paths[name]].Through(asset.SameSheet))
			}
		case ownSource:
			t.sources = []string{key}
			t.exact = w.exact[key]
		default:
			t.sources = []string{asset.FirstIdle(g.BakedSheets(asset.UnitName(key)))}
			t.exact = w.exact[t.sources[0]].Through(asset.CutFrom)
		}
		t.follow(s, p.Kind == asset.KindSheet)
		w.treatments[key] = t
	}
}

// follow applies the rules of the picture's sources. A sheet starts at the highest
// quality of any sprite on it, and each sprite's floors hold over its own rectangle.
func (t *treatment) follow(s project.Settings, sheet bool) {
	t.options = t.settings
	t.rules = contest.Rules{Data: t.settings.Data, Lossless: t.exact.Kept()}
	if len(t.sources) == 0 {
		return
	}
	quality := 0
	var scores, psnrs []float64
	for _, path := range t.sources {
		own := s.Treatment(path)
		quality = max(quality, cmp.Or(own.Quality, t.settings.AVIFQuality))
		scores = append(scores, own.MinScore)
		psnrs = append(psnrs, own.MinPSNR)
	}
	t.options = t.settings.StartingAt(quality)
	t.rules.MinScore = slices.Min(scores)
	if sheet {
		t.rules.RegionMinScore, t.rules.RegionMinPSNR = scores, psnrs
	} else {
		t.rules.MinPSNR = psnrs[0]
	}
}

// regionsOf returns the sprites or frames of one of a picture's tiers.
func regionsOf(g asset.Group, key string, tier asset.Tier) (regions []image.Rectangle) {
	if baked := g.Sources[key].First().Baked; baked != nil {
		return tier.Frames(baked.Grid)
	}
	p := g.Pictures[key]
	for _, name := range p.SpriteNames() {
		regions = append(regions, p.Sprites[name].Rectangle())
	}
	return regions
}
