package export

import (
	"cmp"
	"path"
	"strconv"

	"spritekiln/pipeline/format"
)

type pixiPage struct {
	Frames     map[string]pixiSprite `json:"frames"`
	Animations map[string][]string   `json:"animations,omitempty"`
	Meta       pixiMeta              `json:"meta"`
}

type pixiSprite struct {
	frame
	Borders *pixiBorders `json:"borders,omitempty"`
}

// pixiBorders are in drawn pixels: PixiJS divides a frame by its page's scale, but not these.
type pixiBorders struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
}

type pixiMeta struct {
	Image    string      `json:"image"`
	Original string      `json:"original"`
	Size     format.Size `json:"size"`
	Scale    string      `json:"scale"`
	// Only page 0 may list the others: pages that name each other never load.
	// The others need an empty list, which PixiJS indexes when a game loads them too.
	Related []string `json:"related_multi_packs"`
	// Sequences, on page 0, holds every animation of the group, split or not,
	// for AnimatedSprite.fromFrames.
	Sequences map[string][]string `json:"sequences,omitempty"`
	// Timing, on page 0, holds that of each sequence which has any. A PixiJS sheet has no key for it.
	Timing map[string]format.Timing `json:"timing,omitempty"`
}

// Pixi returns a PixiJS 8 spritesheet for each sheet, in the order to write
// them: page 0, which names the others and is the one to load, comes last.
// The sequences that Split returns are no page's animation.
func Pixi(a Atlas) []File {
	sheets := a.Sheets
	if len(sheets) == 0 {
		return nil
	}
	pages := make([]pixiPage, len(sheets))
	for i, sheet := range sheets {
		pages[i] = pixiPageOf(sheet)
	}
	first := &pages[0]
	first.Meta.Sequences = map[string][]string{}
	first.Meta.Timing = map[string]format.Timing{}
	for name, frames := range a.Sequences {
		on := pagesOf(sheets, frames)
		if len(on) > 0 {
			first.Meta.Sequences[name] = frames
		}
		if _, timed := a.Timing[name]; timed && len(on) > 0 {
			first.Meta.Timing[name] = a.timing(name)
		}
		if len(on) == 1 {
			pages[on[0]].Animations[name] = frames
		}
	}
	var files []File
	for i := 1; i < len(sheets); i++ {
		file := fileOf(sheets[i].Stem+".pixi", pages[i])
		files = append(files, file)
		first.Meta.Related = append(first.Meta.Related, sibling(file.Path))
	}
	return append(files, fileOf(sheets[0].Stem+".pixi", first))
}

func pixiPageOf(sheet Sheet) pixiPage {
	scale, shared := scaleOf(sheet)
	page := pixiPage{
		Frames:     map[string]pixiSprite{},
		Animations: map[string][]string{},
		Meta: pixiMeta{
			Image: sibling(sheet.Image), Original: sibling(sheet.Original),
			Size: sheet.Coordinates.Size, Scale: strconv.FormatFloat(scale, 'f', -1, 64), Related: []string{},
		},
	}
	for name, f := range sheet.Coordinates.Frames {
		sprite := pixiSprite{frame: frameOf(f)}
		if shared {
			sprite.Scale = 0
		}
		if b := f.Borders; b != nil {
			sprite.Borders = &pixiBorders{
				Left: float64(b.Left) / scale, Top: float64(b.Top) / scale,
				Right: float64(b.Right) / scale, Bottom: float64(b.Bottom) / scale,
			}
		}
		page.Frames[name] = sprite
	}
	return page
}

// scaleOf returns the scale that all of a sheet's sprites have, or else 1. PixiJS has one for each page.
func scaleOf(sheet Sheet) (scale float64, shared bool) {
	for _, f := range sheet.Coordinates.Frames {
		own := cmp.Or(f.Scale, 1)
		if scale != 0 && own != scale {
			return 1, false
		}
		scale = own
	}
	return cmp.Or(scale, 1), true
}

func sibling(p string) string { return escape(path.Base(p)) }
