package compress

import (
	"cmp"
	"image"
	"slices"
	"sync"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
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
	// else those of the sources that the picture is made from.
	sources []string
	// grid is that of a baked sheet.
	grid format.Grid
}

func (t treatment) recipe() digest.Recipe { return digest.RecipeOf(t.options, t.rules) }

// addTreatments works out the treatment of each of a group's pictures.
func (w *Winners) addTreatments(g asset.Group, s project.Settings) {
	exact, owners := s.Exactness(g), g.Owners()
	units := sync.OnceValue(g.ByUnit)
	paths := make(map[string]string, len(g.Sources))
	for path, a := range g.Assets() {
		paths[a.Name] = path
		w.exact[path] = cmp.Or(w.exact[path], exact[a.Name])
	}
	base := contest.Options{AVIFQuality: s.Compress.AVIFQuality, WebPQuality: s.Compress.WebPQuality, Effort: s.Effort}
	for key, p := range g.Pictures {
		t := treatment{group: p.Group, settings: base}
		t.settings.Data = p.Data
		owner, owned := owners[key]
		switch {
		case p.Kind == asset.KindSheet:
			for _, name := range p.SpriteNames() {
				t.sources = append(t.sources, paths[name])
				t.exact = cmp.Or(t.exact, exact[name].Through(asset.SameSheet))
			}
		case owned:
			t.sources, t.exact = owner.Paths, exact[owner.Name]
		default:
			idle := owners[asset.FirstIdle(units()[asset.UnitName(key)].BakedSheets())]
			t.sources, t.exact = idle.Paths, exact[idle.Name].Through(asset.CutFrom)
		}
		if owner.Baked != nil {
			t.grid = owner.Baked.Grid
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
	if sheet {
		t.rules.MinScore = slices.Min(scores)
		t.rules.RegionMinScore, t.rules.RegionMinPSNR = scores, psnrs
	} else {
		t.rules.MinScore = slices.Max(scores)
		t.rules.MinPSNR = slices.Max(psnrs)
	}
}

// regionsOf returns the sprites or frames of one of a picture's tiers.
func (t treatment) regionsOf(p asset.Picture, tier int) (regions []image.Rectangle) {
	if p.Kind == asset.KindBaked {
		return p.Tiers[tier].Frames(t.grid)
	}
	for _, name := range p.SpriteNames() {
		regions = append(regions, p.RectAt(tier, p.Sprites[name].Rect))
	}
	return regions
}
