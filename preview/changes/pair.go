package changes

import (
	"cmp"
	"html/template"
	"image"
	"slices"
)

// pair is one reel before and after.
type pair struct {
	sides [2]version
	reels [2]reel
	// first is the place in the whole reel of the first frame that is kept.
	first int
}

func (p *pair) frames() int { return max(len(p.reels[0].frames), len(p.reels[1].frames)) }

func (p *pair) onBothSides() bool { return len(p.reels[0].frames) > 0 && len(p.reels[1].frames) > 0 }

func (p *pair) longestSide() int {
	if p.frames() > 1 {
		return frameSide
	}
	return stillSide
}

// trim keeps as many frames as may be shown, from the first that differs.
func (p *pair) trim() {
	before, after := p.reels[0].frames, p.reels[1].frames
	first := 0
	for first < min(len(before), len(after), p.frames()-maxFrames) && before[first].looksLike(after[first]) {
		first++
	}
	p.reels[0].frames = before[first:min(len(before), first+maxFrames)]
	p.reels[1].frames = after[first:min(len(after), first+maxFrames)]
	p.first = first
}

// draw shows a part of every frame. It holds only one frame of each side at full size.
func (p *pair) draw(window image.Rectangle) (row, tally) {
	var t tally
	var strips [3]*strip
	for i := range strips {
		strips[i] = newStrip(window, max(1, p.frames()), p.longestSide())
	}
	for n := range p.frames() {
		pixels := [2]*image.NRGBA{{}, {}}
		for i, r := range p.reels {
			if n < len(r.frames) {
				drawn, _ := r.frames[n].pixels() // Its sheet has been read once already.
				pixels[i] = cmp.Or(drawn, pixels[i])
				strips[i].put(n, pixels[i])
			}
		}
		earlier := t.pixels
		if p.onBothSides() {
			strips[2].putMask(n, t.compare(pixels[0], pixels[1], p.reels[0].data || p.reels[1].data))
		}
		if t.pixels > earlier {
			t.frames = append(t.frames, p.first+n+1)
		}
	}
	cell := strips[0].cell
	r := row{Frames: p.frames(), Cell: cell, Shown: cell.Mul(min(12, max(1, shownSide/max(cell.X, cell.Y))))}
	r.Reach = 9 * float64(cell.X) / float64(r.Shown.X)
	for i, side := range p.sides {
		if len(p.reels[i].frames) > 0 {
			r.Panes = append(r.Panes, p.pane(i, strips[i]))
		} else if side.missing != "" {
			r.Panes = append(r.Panes, pane{Label: side.label, Missing: side.missing})
		}
	}
	if t.pixels > 0 {
		r.Panes = append(r.Panes, p.difference(t, strips[2]))
	}
	return r, t
}

// difference rings the changed part on every frame, since a few pixels are easy to miss.
func (p *pair) difference(t tally, s *strip) pane {
	out := pane{Label: "Difference", Picture: template.URL(s.dataURL()), Frames: p.frames(), Seconds: p.seconds(1, p.frames()), IsDifference: true}
	for n := range p.frames() {
		out.Marks = append(out.Marks, s.place(n, markOf("ring", t.box.Inset(-int(float64(s.margin)/s.zoom/2)-1))))
	}
	return out
}

func markOf(kind string, r image.Rectangle) mark {
	return mark{Kind: kind, X: float64(r.Min.X), Y: float64(r.Min.Y), W: float64(r.Dx()), H: float64(r.Dy())}
}

func (p *pair) seconds(side, frames int) float64 {
	return float64(frames) / cmp.Or(p.reels[side].fps, 10)
}

func (p *pair) pane(side int, s *strip) pane {
	frames := p.reels[side].frames
	out := pane{Label: p.sides[side].label, Picture: template.URL(s.dataURL()), Frames: len(frames), Seconds: p.seconds(side, len(frames))}
	// A mark beyond its cell would show on the next frame.
	placed := func(n int, marks []mark) (all []mark) {
		for _, m := range marks[:min(len(marks), maxMarks)] {
			if m = s.place(n, m); m.X+m.W >= float64(n*s.cell.X) && m.X <= float64((n+1)*s.cell.X) {
				all = append(all, m)
			}
		}
		return all
	}
	for n, f := range frames {
		out.Areas = append(out.Areas, s.place(n, markOf("area", image.Rectangle{Max: f.Size}.Intersect(s.window))))
		marks := f.marks()
		out.Marks = append(out.Marks, placed(n, marks)...)
		if before := p.reels[0].frames; side == 1 && n < len(before) {
			out.Gone = append(out.Gone, placed(n, slices.DeleteFunc(before[n].marks(), func(m mark) bool { return slices.Contains(marks, m) }))...)
		}
	}
	return out
}
