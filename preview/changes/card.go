package changes

import (
	"errors"
	"fmt"
	"html/template"
	"image"
	"io/fs"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/digest"
)

const (
	maxReels  = 6
	maxFrames = 48
	maxMarks  = 32
	// stillSide and frameSide bound a picture and an animation's frame, in pixels.
	stillSide = 480
	frameSide = 256
	// shownSide is the size that a smaller picture grows towards, by a whole factor.
	shownSide = 300
	// detailSide is the least that a close view of a small change shows around it.
	detailSide = 48
)

// card shows one file.
type card struct {
	Word           string
	Title, Details phrase
	Rows           []row
	// More says what the card leaves out.
	More string
}

// row is one reel on both sides, or a part of it.
type row struct {
	Caption phrase
	Panes   []pane
	// ID starts those of its panes' drawings.
	ID string
	// Frames is the most that a pane has, and Cell and Shown the size of one in its pixels and on the page.
	Frames      int
	Cell, Shown image.Point
	// Reach is the length of a mark's arm.
	Reach float64
}

// pane is one side of a row, or their difference.
type pane struct {
	Label        string
	IsDifference bool
	// Missing says why there is no picture.
	Missing string
	Picture template.URL
	Frames  int
	Seconds float64
	// Areas are the frames' own, within their cells.
	Areas, Marks []mark
	// Gone holds the other side's marks that have moved or left.
	Gone []mark
}

// version is a file on one side. Its path is empty if the side lacks it.
type version struct {
	label string
	side  pipeline.Side
	path  string
	id    digest.Content

	reels   []reel
	missing string
}

func (v *version) find(f *finder) {
	if v.path == "" {
		return
	}
	var err error
	v.reels, err = f.reels(v.side, v.path, v.id)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		v.missing = "These pixels are not in the cache, dist, the target or git's history."
	case err != nil:
		v.missing = "These pixels could not be read."
	}
}

func (v *version) reel(name string) reel {
	i := slices.IndexFunc(v.reels, func(r reel) bool { return r.name == name })
	if i < 0 {
		return reel{}
	}
	return v.reels[i]
}

// fill adds a row for each reel that differs, or else for the first.
func (c *card) fill(f *finder, id string, sides [2]version) {
	var all []string
	for i := range sides {
		sides[i].find(f)
		for _, r := range sides[i].reels {
			if !slices.Contains(all, r.name) {
				all = append(all, r.name)
			}
		}
	}
	shown := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		return slices.EqualFunc(sides[0].reel(name).frames, sides[1].reel(name).frames, frame.sameAs)
	})
	if len(shown) == 0 {
		shown = append(all, "")[:1]
	}
	if len(shown) > maxReels {
		c.More = "Left out: " + size.Plural(len(shown)-maxReels, "more animation") + "."
	}
	for _, name := range shown[:min(maxReels, len(shown))] {
		c.addRows(sides, name)
	}
	for i := range c.Rows {
		c.Rows[i].ID = fmt.Sprintf("%s-%d", id, i)
	}
}

// addRows shows a reel whole, and then closely if its change is small in a large picture.
func (c *card) addRows(sides [2]version, reelName string) {
	p := pair{sides: sides, reels: [2]reel{sides[0].reel(reelName), sides[1].reel(reelName)}}
	var caption []phrase
	if reelName != "" {
		caption = append(caption, say("%s", name(reelName)))
	}
	if count := p.frames(); count > maxFrames {
		p.trim()
		caption = append(caption, say("only frames %s to %s of %s", p.first+1, p.first+maxFrames, count))
	}
	var whole image.Rectangle
	for _, f := range slices.Concat(p.reels[0].frames, p.reels[1].frames) {
		whole = whole.Union(image.Rectangle{Max: f.Size})
	}
	r, t := p.draw(whole)
	switch {
	case t.pixels > 0:
		caption = append(caption, say("%s changed, by up to %s of 255", size.Plural(t.pixels, "pixel"), t.level))
	case p.onBothSides():
		caption = append(caption, say("no pixel changed"))
	}
	if 0 < len(t.frames) && len(t.frames) < p.frames() {
		var numbers []phrase
		for _, n := range t.frames {
			numbers = append(numbers, say("%s", n))
		}
		caption = append(caption, say("in frame %s", join(numbers, ", ", 8)))
	}
	longest := max(whole.Dx(), whole.Dy())
	if longest > p.longestSide() {
		caption = append(caption, say("reduced from %s × %s", whole.Dx(), whole.Dy()))
	}
	r.Caption = join(caption, "; ", len(caption))
	c.Rows = append(c.Rows, r)
	if t.pixels > 0 && longest > shownSide/2 && max(t.box.Dx(), t.box.Dy()) < longest/3 {
		window := t.box.Inset(-detailSide / 2).Intersect(whole)
		r, _ = p.draw(window)
		r.Caption = say("Closer, from %s, %s", window.Min.X, window.Min.Y)
		c.Rows = append(c.Rows, r)
	}
}
