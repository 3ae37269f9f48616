package preview

import (
	"cmp"
	"image"
	"slices"
	"strconv"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

// Animation is a run of numbered sprites, or one baked action of a unit.
type Animation struct {
	// Name is such as "units/elves/walk" or "animations/elves/ranger/walk".
	Name string
	// Files are its sources, and Keys those of its sprites or, if it is Baked, of its sheets.
	Files, Keys []string
	Baked       bool
	// Takes has one for numbered sprites. A baked animation has one for each
	// angle, direction and tier, in that order.
	Takes []Take
}

// Take is one run of frames.
type Take struct {
	// Path is the key of a baked sheet, or of the first numbered sprite.
	Path             string
	Direction, Angle string
	// Timing always has a rate.
	format.Timing
	// Scale is the tier.
	Scale float64
	// Frame is the published size of a frame, and Source the artist's.
	Frame, Source image.Point
	// Extents is the drawn box over the whole animation, in the pixels of Frame.
	Extents image.Rectangle
	// Sheet is the published picture that the first frame is cut from.
	Sheet asset.Tier
	// Frames lists Count cuts when asked, since a library has very many.
	Count  int
	Frames func() []Cut
}

// MayBeVariants reports whether nothing but its files' names makes it an animation.
func (a Animation) MayBeVariants() bool {
	return !a.Baked && slices.Equal(a.Files, a.Keys) && len(a.Files) > 1
}

// Animations returns all that can be played, by name.
func Animations(c asset.Catalog, s project.Settings) []Animation {
	var all []Animation
	for _, g := range c {
		all = slices.Concat(all, numberedAnimations(g, s), bakedAnimations(g, s))
	}
	slices.SortFunc(all, func(a, b Animation) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Takes[0].Path, b.Takes[0].Path))
	})
	return all
}

func numberedAnimations(g asset.Group, s project.Settings) (all []Animation) {
	sprites := map[string]Sprite{}
	tiers := map[string]asset.Tier{}
	for _, sheet := range sheetsOf(g) {
		for _, sprite := range sheet.Sprites {
			sprites[sprite.Name] = sprite
			tiers[sprite.Name] = sheet.Tier
		}
	}
	for name, sequence := range s.Sequences(g) {
		a := Animation{Name: name}
		var cuts []Cut
		for _, frame := range sequence.Frames {
			if sprite, packed := sprites[frame]; packed {
				a.Files = append(a.Files, sprite.Path)
				a.Keys = append(a.Keys, sprite.Key)
				cuts = append(cuts, sprite.Cut)
			}
		}
		if len(cuts) < len(sequence.Frames) {
			continue
		}
		take := numberedTake(a.Keys[0], tiers[sequence.Frames[0]], cuts)
		take.Timing = sequence.Timing
		take.FPS = cmp.Or(take.FPS, s.Export.FPS)
		a.Files = slices.Compact(a.Files)
		a.Takes = []Take{take}
		all = append(all, a)
	}
	return all
}

func bakedAnimations(g asset.Group, s project.Settings) (all []Animation) {
	units := map[string]*asset.Unit{}
	for path, a := range g.Assets() {
		if a.Unit != nil {
			units[asset.UnitName(path)] = a.Unit
		}
	}
	owners := g.Owners()
	sheets := map[string][]string{}
	for key, owner := range owners {
		if owner.Baked != nil && len(g.Pictures[key].Tiers) > 0 {
			name := asset.UnitFolder(key) + "/" + owner.Baked.Animation
			sheets[name] = append(sheets[name], key)
		}
	}
	for name, keys := range sheets {
		slices.Sort(keys)
		a := Animation{Name: name, Keys: keys, Baked: true, Takes: bakedTakes(g, owners, keys)}
		for _, key := range keys {
			a.Files = append(a.Files, owners[key].Paths...)
		}
		for i, take := range a.Takes {
			owner := owners[take.Path]
			a.Takes[i].Timing = s.BakedTiming(owner.Paths[0], owner.Asset, units[asset.UnitName(take.Path)])
		}
		all = append(all, a)
	}
	return all
}

// numberedTake gives every frame the size of the largest, with their top left
// corners together as a game draws them.
func numberedTake(first string, sheet asset.Tier, cuts []Cut) Take {
	t := Take{Path: first, Scale: 1, Sheet: sheet, Count: len(cuts), Frames: func() []Cut { return cuts }}
	for _, cut := range cuts {
		t.Frame = image.Pt(max(t.Frame.X, cut.Size.X), max(t.Frame.Y, cut.Size.Y))
		// A blank sprite is published as one clear pixel.
		if cut.From.Size() != image.Pt(1, 1) {
			t.Extents = t.Extents.Union(cut.Kept())
		}
	}
	for i := range cuts {
		cuts[i].Size = t.Frame
	}
	t.Source = t.Frame
	return t
}

func bakedTakes(g asset.Group, owners map[string]asset.Owner, keys []string) []Take {
	var drawn image.Rectangle
	for _, key := range keys {
		drawn = drawn.Union(owners[key].Baked.Extents.Rectangle())
	}
	var takes []Take
	for _, key := range keys {
		baked := owners[key].Baked
		for _, tier := range g.Pictures[key].Tiers {
			takes = append(takes, Take{
				Path: key, Direction: baked.Direction, Angle: baked.Angle, Scale: tier.Scale,
				Frame: tier.Frame.Point(), Source: baked.Frame.Point(), Sheet: tier,
				Extents: format.RectOf(drawn).Stretch(baked.Frame, tier.Frame),
				Count:   baked.Frames, Frames: func() []Cut { return BakedCuts(tier, baked.Grid) },
			})
		}
	}
	slices.SortFunc(takes, func(a, b Take) int {
		return cmp.Or(byValue(a.Angle, b.Angle), byBearing(a.Direction, b.Direction), cmp.Compare(b.Scale, a.Scale))
	})
	return takes
}

// BakedCuts returns how each frame is cut from a tier of a baked sheet.
func BakedCuts(tier asset.Tier, grid format.Grid) []Cut {
	cuts := make([]Cut, grid.Frames)
	for i := range cuts {
		cuts[i] = Cut{File: tier.Best().File, From: grid.Cell(i, tier.Frame), Size: tier.Frame.Point()}
		if i < len(tier.Cells) {
			c := tier.Cells[i]
			cuts[i].From = image.Rect(c[0], c[1], c[0]+c[2], c[1]+c[3])
			cuts[i].At = image.Pt(c[4], c[5])
		}
	}
	return cuts
}

// byValue puts "5" before "45".
func byValue(a, b string) int {
	x, _ := strconv.ParseFloat(a, 64)
	y, _ := strconv.ParseFloat(b, 64)
	return cmp.Or(cmp.Compare(x, y), cmp.Compare(a, b))
}

var compass = []string{"n", "ne", "e", "se", "s", "sw", "w", "nw"}

// byBearing runs clockwise, so that stepping through directions turns the unit.
func byBearing(a, b string) int {
	return cmp.Or(slices.Index(compass, format.Lower(a))-slices.Index(compass, format.Lower(b)), byValue(a, b))
}

// Nearest returns the take that is most like one of another animation, or one
// with a field changed. Direction counts most, then angle, then tier.
func (a Animation) Nearest(want Take) Take {
	likeness := func(t Take) (score int) {
		for _, same := range []bool{t.Direction == want.Direction, t.Angle == want.Angle, t.Scale == want.Scale} {
			score *= 2
			if same {
				score++
			}
		}
		return score
	}
	return slices.MaxFunc(a.Takes, func(x, y Take) int { return likeness(x) - likeness(y) })
}
