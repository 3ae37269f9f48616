package export

import (
	"path"

	"spritekiln/pipeline/format"
)

type pixiPage struct {
	Frames     map[string]frame    `json:"frames"`
	Animations map[string][]string `json:"animations,omitempty"`
	Meta       pixiMeta            `json:"meta"`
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
}

// Pixi returns a PixiJS 8 spritesheet for each sheet, in the order to write
// them: page 0, which names the others and is the one to load, comes last.
// The sequences that Split returns are no page's animation.
func Pixi(sheets []Sheet, sequences map[string][]string) []File {
	if len(sheets) == 0 {
		return nil
	}
	pages := make([]pixiPage, len(sheets))
	for i, sheet := range sheets {
		pages[i] = pixiPageOf(sheet)
	}
	first := &pages[0]
	first.Meta.Sequences = map[string][]string{}
	for name, frames := range sequences {
		on := pagesOf(sheets, frames)
		if len(on) > 0 {
			first.Meta.Sequences[name] = frames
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
	page := pixiPage{
		Frames:     map[string]frame{},
		Animations: map[string][]string{},
		Meta: pixiMeta{
			Image: sibling(sheet.Image), Original: sibling(sheet.Original),
			Size: sheet.Coordinates.Size, Scale: "1", Related: []string{},
		},
	}
	for name, f := range sheet.Coordinates.Frames {
		page.Frames[name] = frameOf(f)
	}
	return page
}

func sibling(p string) string { return escape(path.Base(p)) }
