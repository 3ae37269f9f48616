package preview

import (
	"cmp"
	"image"
	"path"
	"slices"
	"strconv"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
)

// Animation is a run of numbered sprites, or one baked action of a unit.
type Animation struct {
	// Name is such as "units/elves/walk" or "animations/elves/ranger/walk".
	Name string
	FPS  float64
	// Files are the numbered sprites or, if it is Baked, the sheets.
	Files []string
	Baked bool
	// Takes has one for numbered sprites. A baked animation has one for each
	// angle, direction and tier, in that order.
	Takes []Take
}

// Take is one run of frames.
type Take struct {
	// Path is the artist's baked sheet, or the first numbered sprite.
	Path             string
	Direction, Angle string
	// Scale is the tier.
	Scale float64
	// Frame is the published size of a frame, and Source the artist's.
	Frame, Source image.Point
	// Extents is the drawn box over the whole animation, in the pixels of Frame.
	Extents image.Rectangle
	// Sheet is the published picture that the first frame is cut from.
	Sheet lock.Picture
	// Frames lists Count cuts when asked, since a library has very many.
	Count  int
	Frames func() []Cut
}

// Animations returns all that can be played, by name. Numbered sprites run at fps.
func Animations(entries lock.Entries, fps float64) []Animation {
	var sprites []string
	paths, baked, units := map[string]string{}, map[string][]string{}, map[string]*lock.UnitFacts{}
	for key, e := range entries {
		switch {
		case e.Removed:
		case e.Kind == lock.Sprite:
			sprites, paths[format.Stem(key)] = append(sprites, format.Stem(key)), key
		case e.Kind == lock.Baked:
			name := path.Dir(key) + "/" + e.Animation.Name
			baked[name] = append(baked[name], key)
		case e.Kind == lock.Unit:
			units[path.Dir(key)] = e.Unit
		}
	}
	var all []Animation
	for name, frames := range format.Sequences(sprites) {
		for i, frame := range frames {
			frames[i] = paths[frame]
		}
		all = append(all, Animation{name, fps, frames, false, []Take{numberedTake(entries, frames)}})
	}
	for name, keys := range baked {
		a := Animation{name, fps, keys, true, bakedTakes(entries, keys)}
		if unit := units[path.Dir(name)]; unit != nil {
			a.FPS = cmp.Or(unit.Animations[path.Base(name)].FPS, fps)
		}
		all = append(all, a)
	}
	slices.SortFunc(all, func(a, b Animation) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Takes[0].Path, b.Takes[0].Path))
	})
	return all
}

// numberedTake gives every frame the size of the largest, with their top left
// corners together as a game draws them.
func numberedTake(entries lock.Entries, paths []string) Take {
	t, cuts := Take{Path: paths[0], Scale: 1, Sheet: entries[entries[paths[0]].Sheet].Picture, Count: len(paths)}, make([]Cut, len(paths))
	for i, p := range paths {
		cuts[i] = CutOf(entries, p)
		t.Frame = image.Pt(max(t.Frame.X, cuts[i].Size.X), max(t.Frame.Y, cuts[i].Size.Y))
		// A blank sprite is published as one clear pixel.
		if cuts[i].From.Size() != image.Pt(1, 1) {
			t.Extents = t.Extents.Union(cuts[i].Kept())
		}
	}
	for i := range cuts {
		cuts[i].Size = t.Frame
	}
	t.Source, t.Frames = t.Frame, func() []Cut { return cuts }
	return t
}

func bakedTakes(entries lock.Entries, keys []string) []Take {
	var drawn image.Rectangle
	for _, key := range keys {
		drawn = drawn.Union(rectangle(entries[key].Animation.Extents))
	}
	var takes []Take
	for _, key := range keys {
		facts := entries[key].Animation
		for _, p := range entries[key].Pictures() {
			t := Take{
				Path: key, Direction: facts.Direction, Angle: facts.Angle, Scale: cmp.Or(p.Scale, 1),
				Frame: point(p.FrameSize), Source: point(facts.Source), Sheet: p,
				Count: facts.Frames, Frames: func() []Cut { return bakedCuts(p, facts.Grid) },
			}
			t.Extents = stretched(drawn, t.Source, t.Frame)
			takes = append(takes, t)
		}
	}
	slices.SortFunc(takes, func(a, b Take) int {
		return cmp.Or(byValue(a.Angle, b.Angle), byBearing(a.Direction, b.Direction), cmp.Compare(b.Scale, a.Scale))
	})
	return takes
}

func bakedCuts(p lock.Picture, grid format.Grid) []Cut {
	cuts, frame := make([]Cut, grid.Frames), point(p.FrameSize)
	for i := range cuts {
		corner := image.Pt(i%grid.Columns*frame.X, i/grid.Columns*frame.Y)
		cuts[i] = Cut{File: p.Best(), From: image.Rectangle{Min: corner, Max: corner.Add(frame)}, Size: frame}
		if i < len(p.Cells) {
			c := p.Cells[i]
			cuts[i].From, cuts[i].At = image.Rect(c[0], c[1], c[0]+c[2], c[1]+c[3]), image.Pt(c[4], c[5])
		}
	}
	return cuts
}

// stretched rounds outwards, so that the box still holds all that it did.
func stretched(r image.Rectangle, from, to image.Point) image.Rectangle {
	x, y := max(1, from.X), max(1, from.Y)
	return image.Rect(r.Min.X*to.X/x, r.Min.Y*to.Y/y, (r.Max.X*to.X+x-1)/x, (r.Max.Y*to.Y+y-1)/y)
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
			if score *= 2; same {
				score++
			}
		}
		return score
	}
	return slices.MaxFunc(a.Takes, func(x, y Take) int { return likeness(x) - likeness(y) })
}
