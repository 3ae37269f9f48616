package slip

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/pack"
	"spritekiln/pipeline/problem"
)

// memory is what some sheets take with their stray pixels, and without.
type memory struct{ With, Without size.DecodedBytes }

func (m memory) cost() size.DecodedBytes { return max(0, m.With-m.Without) }

// strays returns the files whose specks defeat trimming, with what that costs.
func (g *group) strays() (found []Finding, err error) {
	var packed []*picture
	for _, p := range g.pictures {
		switch {
		case len(p.Specks) == 0:
		case p.Kind == asset.KindBaked:
			if g.Project.Settings.Animations.Tight && p.first().Baked != nil {
				found = append(found, g.bakedStray(p))
			}
		case !p.Trim || p.first().Borders != nil:
		case len(p.assets) == 0 || slices.Contains(p.Dismissed, problem.StrayPixels):
			// A skipped sprite is on no sheet, and strays that are meant stay in both layouts.
			found = append(found, p.stray("", 0))
		case len(p.cleanBoxes()) > 0:
			packed = append(packed, p)
		}
	}
	if len(packed) == 0 {
		return found, nil
	}
	sheets, err := g.weighAtlas(packed)
	waste := 0
	for _, p := range packed {
		waste += p.waste()
	}
	whose := "That takes"
	if len(packed) > 1 {
		whose = "With the strays of " + size.Plural(len(packed)-1, "other file") + ", that takes"
	}
	cost := fmt.Sprintf("%s the sheets of %s from %s to %s of memory.", whose, g.name, sheets.Without, sheets.With)
	for _, p := range packed {
		text := cost
		if sheets.cost() == 0 {
			text = fmt.Sprintf("That wastes %s of room on the sheets, which are no larger for it yet.", size.Decoded(p.waste(), 1))
		}
		found = append(found, p.stray(text, size.DecodedBytes(float64(sheets.cost())*float64(p.waste())/float64(waste))))
	}
	return found, err
}

// waste counts the pixels that specks add to the file's trimmed frames.
func (p *picture) waste() (pixels int) {
	for _, s := range p.Specks {
		pixels += s.waste()
	}
	return pixels
}

// cleanBoxes returns, by name, how the file's sprites that have specks would be trimmed without them.
func (p *picture) cleanBoxes() map[string]format.Rect {
	boxes := map[string]format.Rect{}
	for _, a := range p.assets {
		s, has := p.Specks[max(1, a.FileFrame(0))]
		if !has || a.Sprite == nil {
			continue
		}
		// Scaling may have lost the specks already.
		now := a.Sprite.Box.Rectangle()
		if clean := format.RectOf(s.Without).Stretch(p.FrameSize, a.Sprite.Size).Intersect(now); !clean.Empty() && clean != now {
			boxes[a.Name] = format.RectOf(clean)
		}
	}
	return boxes
}

// weighAtlas lays the group out afresh both ways, so that the gaps which earlier edits have
// left on its sheets are not blamed on the strays.
func (g *group) weighAtlas(strays []*picture) (memory, error) {
	boxes := map[string]format.Rect{}
	for _, p := range strays {
		maps.Copy(boxes, p.cleanBoxes())
	}
	made, settings := g.Catalog[g.name], g.Project.Settings
	var sheets []digest.Recipe
	for _, key := range made.Sheets() {
		sheets = append(sheets, made.Pictures[key].Pixels)
	}
	var last struct {
		Of     digest.Recipe
		Memory memory
	}
	key, of := digest.RecipeOf("strays", revision, g.name), digest.RecipeOf(sheets, boxes, settings.Shared().Version())
	if g.Store.Load(key, &last) && last.Of == of {
		return last.Memory, nil
	}
	last.Of = of
	last.Memory = memory{pack.AtlasMemory(made, settings, nil), pack.AtlasMemory(made, settings, boxes)}
	return last.Memory, g.Store.Save(key, last)
}

func (g *group) bakedStray(p *picture) Finding {
	var sheets memory
	for _, a := range p.assets {
		boxes := map[int]image.Rectangle{}
		for i := range a.Baked.Frames {
			s, has := p.Specks[max(1, a.FileFrame(i))]
			if has && (a.Frame == 0 || a.Frame == i+1) {
				boxes[i] = s.Without
			}
		}
		if len(boxes) > 0 {
			sheets.With += g.Sheets.BakedMemory(a.PictureKey(p.Path), nil)
			sheets.Without += g.Sheets.BakedMemory(a.PictureKey(p.Path), boxes)
		}
	}
	if sheets.cost() == 0 {
		return p.stray("Its sheet is no larger for it yet.", 0)
	}
	return p.stray(fmt.Sprintf("That takes its sheet from %s to %s of memory.", sheets.Without, sheets.With), sheets.cost())
}

// stray tells of the frame that loses most.
func (p *picture) stray(cost string, costs size.DecodedBytes) Finding {
	const mostListed, mostPlaces = 3, 100
	frames := slices.Sorted(maps.Keys(p.Specks))
	worst := slices.MaxFunc(frames, func(a, b int) int { return cmp.Compare(p.Specks[a].waste(), p.Specks[b].waste()) })
	s := p.Specks[worst]
	places := p.placesIn(worst)
	var listed []string
	for _, at := range places[:min(len(places), mostListed)] {
		listed = append(listed, fmt.Sprintf("(%d, %d)", at.X, at.Y))
	}
	where := strings.Join(listed, ", ")
	if len(places) > mostListed {
		where += " and " + size.Plural(len(places)-mostListed, "more place")
	}
	subject := "it"
	if p.Animated || p.grid.Frames > 1 {
		subject = fmt.Sprint("frame ", worst)
	}
	text := fmt.Sprintf("It has %s at %s, so %s is trimmed to %d × %d px and not %d × %d.",
		size.Plural(s.Pixels, "faint stray pixel"), where, subject, s.With.Dx(), s.With.Dy(), s.Without.Dx(), s.Without.Dy())
	if len(frames) > 1 {
		text += " There are more in " + size.Plural(len(frames)-1, "other frame") + "."
	}
	f := p.finding(problem.StrayPixels, strings.TrimSpace(text+" "+cost), "Erase the stray pixels, and save the picture again.")
	f.Costs = costs
	for _, frame := range frames {
		if frame != worst && !p.Animated {
			places = append(places, p.placesIn(frame)...)
		}
	}
	f.Places = places[:min(len(places), mostPlaces)]
	if p.Animated {
		f.Frame = worst
	}
	return f
}

// placesIn returns where a frame's specks are in the file's picture.
func (p *picture) placesIn(frame int) (places []format.Rect) {
	var corner image.Point
	if !p.Animated && p.grid.Frames > 0 {
		corner = p.grid.Cell(frame-1, p.FrameSize).Min
	}
	for _, box := range p.Specks[frame].Places {
		places = append(places, format.RectOf(box.Add(corner)))
	}
	return places
}
