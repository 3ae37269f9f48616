package fingerprint

import (
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/export"
	"spritekiln/pipeline/format"
)

// addAtlas adds the coordinates of the group's sheets, and their exports. drawn
// holds how each sprite is drawn, wherever it is.
func (g *group) addAtlas(drawn map[string]format.Drawing) {
	atlas := export.Atlas{Group: g.index.Group, Sequences: g.index.Sequences, Timing: g.index.Timing, Settings: g.settings.Export}
	sprites := g.Sprites()
	for _, key := range g.Sheets() {
		p := g.Pictures[key]
		tier := p.Full()
		c := coordinatesOf(key, p)
		for name, at := range p.Sprites {
			frame := sprites[name].Frame(at)
			frame.Drawing = drawn[name]
			c.Frames[name] = frame
		}
		coordinates := g.addJSON(format.Stem(key), c, waveCoordinates)
		if last := len(atlas.Sheets) - 1; last >= 0 && format.TwinPath(atlas.Sheets[last].Coordinates.Image) == key {
			g.index.Atlases[last].Normals = coordinates
			atlas.Sheets[last].Normals = tier.Path(key, tier.Best())
		}
		g.index.Atlases = append(g.index.Atlases, format.Atlas{Coordinates: coordinates, Size: tier.Size, Bytes: int64(tier.Best().Bytes), GPU: c.GPU, Tiers: c.Tiers})
		atlas.Sheets = append(atlas.Sheets, export.Sheet{
			Stem: format.Stem(key), Image: tier.Path(key, tier.Best()), Original: tier.Path(key, tier.Original), Coordinates: c,
		})
	}
	var files []export.File
	g.index.Exports, files, g.problems = export.Run(atlas)
	for _, f := range files {
		wave := waveCoordinates
		if f.NamesOthers {
			wave = waveFirstPage
		}
		g.add(f.Path, f.Data, wave)
	}
}

func coordinatesOf(key string, p asset.Picture) format.Coordinates {
	tier := p.Full()
	c := format.Coordinates{
		Version: tier.Original.Hash.Short(), Image: key, Size: tier.Size, Data: p.Data, GPU: texturesOf(key, tier),
		Frames: make(map[string]format.Frame, len(p.Sprites)), ImageHashes: map[string]string{}, Tiers: smallerOf(key, p),
	}
	for _, v := range tier.Variants() {
		c.ImageHashes[v.Format] = v.Hash.Short()
	}
	return c
}
