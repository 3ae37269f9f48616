package fingerprint

import (
	"cmp"
	"slices"

	"spritekiln/pipeline/export"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
)

// addAtlas adds the coordinates of the sheets at keys, and their exports.
func (g *group) addAtlas(keys []string) {
	slices.SortFunc(keys, func(a, b string) int { return format.SheetNumber(a) - format.SheetNumber(b) })
	members := g.entries.BySheet()
	var sheets []export.Sheet
	var wanted lock.AtlasFacts
	for _, key := range keys {
		e := g.entries[key]
		c := g.coordinates(key, members[key])
		g.index.Atlases = append(g.index.Atlases, format.Atlas{
			Coordinates: g.addJSON(format.Stem(key), c, waveCoordinates), Size: e.Size, Bytes: int64(e.Best().Bytes),
		})
		sheets = append(sheets, export.Sheet{Stem: format.Stem(key), Image: e.Path(key, e.Format), Original: e.Path(key, "png"), Coordinates: c})
		wanted.Pixi, wanted.Phaser = wanted.Pixi || e.Atlas.Pixi, wanted.Phaser || e.Atlas.Phaser
		wanted.FPS = cmp.Or(wanted.FPS, e.Atlas.FPS)
	}
	if wanted.Pixi || wanted.Phaser {
		g.index.Exports = &format.Exports{}
	}
	if wanted.Pixi {
		g.addPixi(sheets)
	}
	if wanted.Phaser {
		atlas, anims := export.Phaser("atlases/"+format.GroupStem(g.index.Group), sheets, g.index.Sequences, wanted.FPS)
		g.index.Exports.Phaser = g.add(atlas.Path, atlas.Data, waveCoordinates)
		g.index.Exports.PhaserAnims = g.add(anims.Path, anims.Data, waveCoordinates)
	}
}

func (g *group) coordinates(key string, sprites []string) format.Coordinates {
	e := g.entries[key]
	c := format.Coordinates{
		Version: e.Files["png"].Hash.Short(), Image: key, Size: e.Size, Data: e.Data,
		Frames: make(map[string]format.Frame, len(sprites)), ImageHashes: map[string]string{},
	}
	for _, sprite := range sprites {
		c.Frames[format.Stem(sprite)] = *g.entries[sprite].Frame
	}
	for ext, f := range e.Files {
		c.ImageHashes[ext] = f.Hash.Short()
	}
	return c
}

func (g *group) addPixi(sheets []export.Sheet) {
	pages := export.Pixi(sheets, g.index.Sequences)
	first, others := pages[len(pages)-1], pages[:len(pages)-1]
	g.index.Exports.Pixi = []string{g.add(first.Path, first.Data, waveFirstPage)}
	for _, page := range others {
		g.index.Exports.Pixi = append(g.index.Exports.Pixi, g.add(page.Path, page.Data, waveCoordinates))
	}
	for _, sequence := range export.Split(sheets, g.index.Sequences) {
		g.problems = append(g.problems, problem.Problem{
			Severity: problem.Warning, Path: sequence,
			Text: "Its frames need more than one sheet, and a PixiJS animation cannot span sheets.",
			Fix:  "Play it with AnimatedSprite.fromFrames(sheet.data.meta.sequences[name]), or raise pack.sheet_size.",
		})
	}
}
