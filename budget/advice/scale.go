package advice

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/project"
)

const (
	// smallestPercent is the least scale that the settings take.
	smallestPercent = 5
	// worthScaling is the share of a match, or of the preload limit, below which art is left alone.
	worthScaling = 20
)

// scalable is a file or folder of sprites or loose images that a rule could scale.
type scalable struct {
	path string
	// now is the largest scale of any of its files.
	now  float64
	held size.DecodedBytes
}

func (s scalable) scale(fraction float64) Advice {
	percent := math.Round(s.now * fraction * 100)
	if percent < smallestPercent {
		return Advice{}
	}
	return Advice{
		Title:   fmt.Sprintf("Scale %s to %g%% size", s.path, percent),
		Detail:  "It is drawn at the same size from fewer pixels, on every device. Pixel art is never blurred.",
		Price:   SofterEverywhere,
		Changes: []project.Change{project.SetRule(s.path, "scale", percent/100)},
	}
}

// scalable returns the costliest atlas groups and loose images, by what their lossy art
// holds. A large loose image stands by itself, and small ones go with their group.
func (a *adviser) scalable() []scalable {
	least := min(a.before.Held, a.before.Device.PreloadLimit()) / worthScaling
	byGroup := map[string][]budget.SheetCost{}
	for _, s := range a.report.Sheets {
		if s.Kind == budget.Atlas || s.Kind == budget.Loose {
			byGroup[s.Group] = append(byGroup[s.Group], s)
		}
	}
	var found []scalable
	for name, sheets := range byGroup {
		held := a.lossyHeld(a.groups[name], sheets)
		large := maps.Clone(held)
		maps.DeleteFunc(large, func(source string, bytes size.DecodedBytes) bool {
			return bytes < least || a.groups[name].Sources[source].First().Sprite != nil
		})
		for source := range large {
			found = append(found, a.scalableOf([]string{source}, held))
		}
		if len(large) == 0 && len(held) > 0 {
			found = append(found, a.scalableOf(slices.Collect(maps.Keys(held)), held))
		}
	}
	found = slices.DeleteFunc(found, func(s scalable) bool { return s.held < least || s.path == "." })
	slices.SortFunc(found, func(a, b scalable) int { return cmp.Or(cmp.Compare(b.held, a.held), cmp.Compare(a.path, b.path)) })
	return found[:min(len(found), advised)]
}

// lossyHeld returns the memory that each source holds of some of a group's pictures. It
// leaves out exact art, data, and what is not on this machine. It returns nothing for a
// group with an animation that is pixel art only in part, as a scale would blur the rest.
func (a *adviser) lossyHeld(g asset.Group, sheets []budget.SheetCost) map[string]size.DecodedBytes {
	exact := a.settings.Exactness(g)
	byName, byPicture := map[string]string{}, map[string]string{}
	for source, one := range g.Assets() {
		why := exact[one.Name]
		if why.Cause == asset.PixelArt && why.Link == asset.SameAnimation {
			return nil
		}
		if _, here := a.result.Sources.Find(source); here && !why.Kept() {
			byName[one.Name] = source
			byPicture[one.PictureKey(source)] = source
		}
	}
	held := map[string]size.DecodedBytes{}
	for _, s := range sheets {
		p := g.Pictures[s.Path]
		if p.Data {
			continue
		}
		held[byPicture[s.Path]] += s.Held
		area := 0
		for _, at := range p.Sprites {
			area += at.W * at.H
		}
		for name, at := range p.Sprites {
			held[byName[name]] += s.Held * size.DecodedBytes(at.W*at.H) / size.DecodedBytes(area)
		}
	}
	delete(held, "")
	return held
}

// scalableOf joins some sources under the nearest folder that they share.
func (a *adviser) scalableOf(sources []string, held map[string]size.DecodedBytes) scalable {
	s := scalable{path: sources[0]}
	for _, source := range sources {
		for s.path != "." && !strings.HasPrefix(source+"/", s.path+"/") {
			s.path = path.Dir(s.path)
		}
		file, _ := a.result.Sources.Find(source)
		s.now = max(s.now, cmp.Or(file.Scale, 1))
		s.held += held[source]
	}
	return s
}
