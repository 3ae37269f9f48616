package slip

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"maps"
	"path"
	"regexp"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
)

// backdrop is what lies behind a picture's art.
type backdrop struct {
	// Blank means that nothing is drawn, and CutOut that more than its corners are clear.
	Blank, CutOut bool
	// Flat is the one colour that surrounds the art of an opaque picture, or zero.
	Flat color.NRGBA
}

func backdropOf(img *image.NRGBA) backdrop {
	if img.Opaque() {
		return backdrop{Flat: flatColour(img)}
	}
	unpainted := 0
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if alphaAt(img, x, y) == 0 {
				unpainted++
			}
		}
	}
	return backdrop{Blank: unpainted == area(img.Rect), CutOut: 10*unpainted >= area(img.Rect)}
}

// flatColour is zero for a texture, a swatch of one colour, and a picture in a thin frame.
func flatColour(img *image.NRGBA) color.NRGBA {
	// noise is what JPEG does to a flat colour, and contrast what sets art off from one.
	const noise, contrast = 6, 64
	// A figure may reach some of the border.
	const leastBorder, leastArea, leastArt = 0.6, 0.2, 0.01
	r := img.Rect
	border := map[color.NRGBA]int{}
	for x := r.Min.X; x < r.Max.X; x++ {
		border[img.NRGBAAt(x, r.Min.Y)]++
		border[img.NRGBAAt(x, r.Max.Y-1)]++
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		border[img.NRGBAAt(r.Min.X, y)]++
		border[img.NRGBAAt(r.Max.X-1, y)]++
	}
	flat := slices.MaxFunc(slices.Collect(maps.Keys(border)), func(a, b color.NRGBA) int {
		return cmp.Or(border[a]-border[b], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	onBorder, inAll, art := 0, 0, 0
	for c, count := range border {
		if distance(c, flat) <= noise {
			onBorder += count
		}
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			switch apart := distance(img.NRGBAAt(x, y), flat); {
			case apart <= noise:
				inAll++
			case apart >= contrast:
				art++
			}
		}
	}
	pixels := float64(area(r))
	if float64(onBorder) < leastBorder*float64(2*(r.Dx()+r.Dy())) || float64(inAll) < leastArea*pixels || float64(art) < leastArt*pixels {
		return color.NRGBA{}
	}
	return flat
}

// distance is the most by which a colour channel differs.
func distance(a, b color.NRGBA) uint8 {
	gap := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
	return max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B))
}

// company says of each drawing in a folder or a group whether it is cut out. The numbered
// frames of an animation are one drawing, which is cut out if any of them is.
type company map[string]bool

func (c company) add(p *picture) {
	sequence, _ := format.SequenceOf(format.Stem(p.Path))
	name := cmp.Or(sequence, p.Path)
	c[name] = c[name] || p.Backdrop.CutOut
}

func (c company) mostlyCutOut() bool {
	cutOut := 0
	for _, is := range c {
		if is {
			cutOut++
		}
	}
	return 3*cutOut >= 2*len(c)
}

// backgrounds returns the pictures with a flat colour behind them, where most of their company has none.
func (g *group) backgrounds() (found []Finding) {
	// A folder with fewer drawings says too little, and its group is asked.
	const leastCompany = 3
	all, folders := company{}, map[string]company{}
	for _, p := range g.pictures {
		folder := path.Dir(p.Path)
		if folders[folder] == nil {
			folders[folder] = company{}
		}
		if len(p.assets) > 0 {
			folders[folder].add(p)
			all.add(p)
		}
	}
	for _, p := range g.pictures {
		flat := p.Backdrop.Flat
		isPanel := p.Borders != nil || p.first().Borders != nil
		if flat.A == 0 || isPanel || len(p.assets) == 0 {
			continue
		}
		peers := folders[path.Dir(p.Path)]
		if len(peers) < leastCompany {
			peers = all
		}
		if peers.mostlyCutOut() {
			found = append(found, p.finding(problem.Background,
				fmt.Sprintf("It has an opaque background (#%02x%02x%02x), and the pictures beside it are cut out.", flat.R, flat.G, flat.B),
				"Hide the background layer, and export it with transparency."))
		}
	}
	return found
}

// namedBlank matches a name which says that nothing is meant to be there.
var namedBlank = regexp.MustCompile(`(?i)(^|[^a-z])(blank|empty|none|nothing|null|transparent|invisible|spacer|dummy|placeholder)([^a-z]|$)`)

// blanks returns the sprites with nothing drawn, apart from the frames of animations.
func (g *group) blanks() (found []Finding) {
	frames := map[string]int{}
	for _, a := range g.Catalog[g.name].Assets() {
		if sequence, _ := format.SequenceOf(a.Name); sequence != "" {
			frames[sequence]++
		}
	}
	for _, p := range g.pictures {
		if !p.Backdrop.Blank || p.Animated || p.Kind != asset.KindSprite || len(p.assets) != 1 || namedBlank.MatchString(path.Base(p.Path)) {
			continue
		}
		if sequence, _ := format.SequenceOf(p.first().Name); frames[sequence] < 2 || p.Variants {
			found = append(found, p.finding(problem.BlankSprite, "Nothing is drawn in it, and it is no frame of an animation.",
				"Export it again with its layers showing, or remove it."))
		}
	}
	return found
}
