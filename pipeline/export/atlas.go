package export

import (
	"fmt"
	"math"
	"strings"
	"unicode"
)

var atlasFormat = Format{Name: "atlas", For: "libGDX and Spine", write: eachBundle(writeAtlas), safeName: atlasName}

// atlasName leaves nothing that would be read as a key, end the line or be trimmed
// from it. The format has no escapes.
func atlasName(name string) string {
	forbidden := func(r rune) bool {
		return r == ':' || r == '\ufeff' || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp)
	}
	return strings.TrimSpace(replacing(name, forbidden))
}

// writeAtlas lists a frame under its own name, as Spine asks for it, and again under its
// animation's name with an index, as libGDX's findRegions does.
func writeAtlas(o *output, b *Bundle) error {
	sprites, regions := map[string]bool{}, map[*Page]*strings.Builder{}
	for _, p := range b.Pages {
		regions[p] = &strings.Builder{}
		for _, f := range p.Frames {
			sprites[f.Name] = true
			writeRegion(regions[p], f.Name, -1, f)
		}
	}
	for _, a := range b.Animations {
		name := a.Name
		// libGDX would play a sprite of the same name as one more frame.
		if sprites[name] {
			name += "#animation"
		}
		for i, s := range a.Steps {
			writeRegion(regions[s.Page], name, i, s.Frame)
			fmt.Fprintf(regions[s.Page], "  duration: %d\n", nearest(s.Millis))
			if !a.Loop {
				regions[s.Page].WriteString("  loop: 0\n")
			}
		}
	}
	var pages []string
	for _, p := range b.Pages {
		filter := "Linear"
		if p.PixelArt {
			filter = "Nearest"
		}
		pages = append(pages, fmt.Sprintf("%s\nsize: %d, %d\nformat: RGBA8888\nfilter: %s, %[4]s\nrepeat: none\npma: false\n%s",
			relative(b.Stem, p.Image), p.Size.W, p.Size.H, filter, regions[p]))
	}
	o.add(b.Stem+".atlas", strings.Join(pages, "\n"))
	return nil
}

// writeRegion measures the offset and the origin from the bottom, as y runs upwards there.
func writeRegion(w *strings.Builder, name string, index int, f *Frame) {
	fmt.Fprintf(w, "%s\n  index: %d\n  bounds: %d, %d, %d, %d\n", name, index, f.X, f.Y, f.W, f.H)
	if f.Trimmed {
		fmt.Fprintf(w, "  offsets: %d, %d, %d, %d\n", f.Offset.X, f.Bottom(), f.Source.W, f.Source.H)
	}
	if b := f.Borders; b != nil {
		fmt.Fprintf(w, "  split: %d, %d, %d, %d\n", b.Left, b.Right, b.Top, b.Bottom)
	}
	if pivot := f.PivotPixels(); pivot != nil {
		fmt.Fprintf(w, "  origin: %d, %d\n", nearest(pivot.X), nearest(float64(f.Source.H)-pivot.Y))
	}
}

func nearest(n float64) int { return int(math.Round(n)) }
