// Package unpack finds the sprites in a sheet that was made elsewhere: by its
// atlas file, or by guessing its grid. It reads and writes no files.
package unpack

import (
	"bytes"
	"fmt"
	"image"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

// MaxSprites is the most that one atlas may hold.
const MaxSprites = 50_000

const exportAgain = "Export the atlas and its pictures again."

// Atlas is where another packer put its sprites.
type Atlas struct {
	// Images are the pages' files, in or below the atlas file's folder.
	Images []string

	name  string
	pages []page
}

// Sprite is one picture as it was before packing.
type Sprite struct {
	// Name is a safe relative path with no picture extension, unique in its atlas.
	Name  string
	Image *image.NRGBA
	// Anchor is in fractions of the size from the top left, or nil.
	Anchor *[2]float64
	// Borders are a nine-slice's left, top, right and bottom, or nil.
	Borders *[4]int
}

type page struct {
	file string
	// size is zero if the atlas does not state it.
	size          image.Point
	premultiplied bool
	// polygons means that regions may have been packed by outline, so that
	// boxes which overlap hold parts of each other.
	polygons bool
	regions  []region
}

// region is a sprite's place on a page.
type region struct {
	Sprite
	at image.Point
	// degrees is how far the packer turned it anticlockwise.
	degrees int
	// trimmed is the part of the upright sprite that was kept, and whole is its size before.
	trimmed image.Rectangle
	whole   image.Point
	// outline tells apart polygons that share a box.
	outline string
}

// box is what the region covers on its page.
func (r region) box() image.Rectangle {
	s := r.trimmed.Size()
	if r.degrees%180 != 0 {
		s.X, s.Y = s.Y, s.X
	}
	return rectAt(r.at, s)
}

func rectAt(at, size image.Point) image.Rectangle { return image.Rectangle{Min: at, Max: at.Add(size)} }

// Parse reads a TexturePacker JSON file or a libGDX or Spine atlas. It reports
// false for a file that is none of them. Its error is a problem.Problem.
func Parse(name string, data []byte) (*Atlas, bool, error) {
	data, err := text.Decode(name, data)
	hasGDXName := slices.ContainsFunc([]string{".atlas", ".atlas.txt"}, func(ending string) bool {
		return strings.HasSuffix(strings.ToLower(name), ending)
	})
	if err != nil && hasGDXName {
		return nil, true, err
	}
	a := &Atlas{name: name}
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")):
		a.pages, err = parseJSON(data)
	case hasGDXName:
		a.pages, err = parseGDX(string(data))
	}
	switch {
	case a.pages == nil:
		return nil, false, nil
	case err != nil:
		return nil, true, a.refusal(exportAgain, "%v", err)
	}
	if err := a.check(); err != nil {
		return nil, true, err
	}
	for _, p := range a.pages {
		a.Images = append(a.Images, pageFile(p.file, name))
	}
	return a, true, nil
}

func (a *Atlas) refusal(fix, fault string, args ...any) error {
	return problem.Refusal(a.name, "Cannot be cut into sprites: "+fmt.Sprintf(fault, args...)+".", fix)
}

func (a *Atlas) check() error {
	taken := map[string]bool{}
	for _, p := range a.pages {
		pixels := 0
		for _, r := range p.regions {
			if err := a.checkRegion(r); err != nil {
				return err
			}
			folded := strings.ToLower(r.Name)
			if taken[folded] {
				return a.refusal("Rename one of them, and export the atlas again.", "two sprites would both be called %q", r.Name)
			}
			taken[folded] = true
			pixels += r.whole.X * r.whole.Y
		}
		switch {
		case len(taken) > MaxSprites:
			return a.refusal("Split it into several atlases.", "it has more than the limit of %s sprites", size.Count(MaxSprites))
		case pixels > codec.MaxPixels:
			return a.refusal("Export it with smaller pages.", "untrimmed, the sprites of one page pass the limit of %d million pixels", codec.MaxPixels/1_000_000)
		}
		if first, second, ok := p.overlap(); ok {
			return a.refusal("Export it again packed as rectangles.", "%q and %q overlap, as polygon packing leaves them", first, second)
		}
	}
	return nil
}

func (a *Atlas) checkRegion(r region) error {
	switch b := r.Borders; {
	case max(r.whole.X, r.whole.Y) > codec.MaxSide:
		return a.refusal("Scale it down, and export the atlas again.", "%q is larger than the limit of %s px a side", r.Name, size.Count(codec.MaxSide))
	case min(r.whole.X, r.whole.Y) < 1 || min(r.trimmed.Dx(), r.trimmed.Dy()) < 0:
		return a.refusal(exportAgain, "%q has no size", r.Name)
	case !r.trimmed.In(image.Rectangle{Max: r.whole}):
		return a.refusal(exportAgain, "%q does not fit its own untrimmed size", r.Name)
	case r.degrees%90 != 0:
		return a.refusal(exportAgain, "%q is turned by %d degrees, and only right angles can be undone", r.Name, r.degrees)
	case b != nil && (slices.Min(b[:]) < 0 || b[0]+b[2] > r.whole.X || b[1]+b[3] > r.whole.Y):
		return a.refusal(exportAgain, "the nine-slice borders of %q do not fit it", r.Name)
	}
	return nil
}

// overlap names two polygons whose boxes overlap. Copies of one sprite share their place rightly.
func (p page) overlap() (first, second string, found bool) {
	if !p.polygons {
		return "", "", false
	}
	type place struct {
		box     image.Rectangle
		outline string
	}
	names := map[place]string{}
	var places []place
	for _, r := range p.regions {
		at := place{r.box(), r.outline}
		if names[at] == "" {
			names[at] = r.Name
			places = append(places, at)
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return a.box.Min.X - b.box.Min.X })
	for i, a := range places {
		for _, b := range places[i+1:] {
			if b.box.Min.X >= a.box.Max.X {
				break
			}
			if a.box.Overlaps(b.box) {
				return names[a], names[b], true
			}
		}
	}
	return "", "", false
}

// Cut returns the sprites of a page, given the picture in Images[page], which
// it leaves unchanged. Its error is a problem.Problem.
func (a *Atlas) Cut(page int, img *image.NRGBA) ([]Sprite, error) {
	p := a.pages[page]
	actual := img.Rect.Size()
	if p.size != (image.Point{}) && p.size != actual {
		return nil, a.refusal(exportAgain, "it describes a page of %d × %d px, and %s is %d × %d px", p.size.X, p.size.Y, a.Images[page], actual.X, actual.Y)
	}
	var sprites []Sprite
	for _, r := range p.regions {
		if !r.box().In(image.Rectangle{Max: actual}) {
			return nil, a.refusal(exportAgain, "%q runs off the edge of %s", r.Name, a.Images[page])
		}
		r.Image = r.cut(img)
		if p.premultiplied {
			codec.Unpremultiply(r.Image)
		}
		sprites = append(sprites, r.Sprite)
	}
	return sprites, nil
}

func (r region) cut(page *image.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(image.Rectangle{Max: r.whole})
	w, h := r.trimmed.Dx(), r.trimmed.Dy()
	corner := r.at.Add(page.Rect.Min)
	quarters := r.degrees / 90 & 3
	for y := range h {
		for x := range w {
			from := [4]image.Point{{x, y}, {y, w - 1 - x}, {w - 1 - x, h - 1 - y}, {h - 1 - y, x}}[quarters].Add(corner)
			img.SetNRGBA(r.trimmed.Min.X+x, r.trimmed.Min.Y+y, page.NRGBAAt(from.X, from.Y))
		}
	}
	return img
}
