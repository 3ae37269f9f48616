package fingerprint

import (
	"encoding/json"
	"fmt"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// group is one index and all that it names.
type group struct {
	asset.Group
	settings project.Settings
	index    format.Index
	// indexPath is empty when the group has nothing for a player.
	indexPath string
	files     []File
	documents map[digest.Content][]byte
	problems  problem.List
}

func buildGroup(name string, art asset.Group, settings project.Settings) *group {
	g := &group{Group: art, settings: settings, documents: map[digest.Content][]byte{}, index: format.Index{
		Group: name, Sprites: map[string]format.Single{}, Images: map[string]format.LooseImage{}, Media: map[string]string{},
	}}
	for path, f := range art.Files() {
		g.files = append(g.files, File{Path: path, File: f, Wave: waveMedia})
	}
	drawn := map[string]format.Drawing{}
	for path, a := range art.Assets() {
		published, file := a.File()
		switch a.Kind {
		case asset.KindSprite:
			drawing := settings.Treatment(path).Drawing(path, a)
			drawn[a.Name] = drawing
			if file != nil {
				g.index.Sprites[a.Name] = format.Single{File: published, Size: a.Sprite.Size, Data: a.Sprite.Data, Drawing: drawing}
			}
		case asset.KindImage:
			p := art.Pictures[path]
			drawing := settings.Treatment(path).Drawing(path, a)
			g.index.Images[a.Name] = format.LooseImage{Image: imageOf(path, p.Full(), p.Data), Drawing: drawing, Tiers: smallerOf(path, p)}
		case asset.KindMedia:
			g.index.Media[a.Name] = published
		}
	}
	g.addSequences()
	g.addAtlas(drawn)
	g.addUnits()
	if len(g.files) > 0 {
		g.indexPath = g.addJSON("indexes/"+format.GroupStem(name), g.index, waveIndex)
	}
	return g
}

func (g *group) addSequences() {
	g.index.Sequences, g.index.Timing = map[string][]string{}, map[string]format.Timing{}
	for name, sequence := range g.settings.Sequences(g.Group) {
		g.index.Sequences[name] = sequence.Frames
		if sequence.FPS > 0 || sequence.Loop != nil {
			g.index.Timing[name] = sequence.Timing
		}
	}
}

func imageOf(key string, tier asset.Tier, data bool) format.Image {
	image := format.Image{Size: tier.Size, Files: map[string]string{}, Bytes: int64(tier.Best().Bytes), Data: data, GPU: texturesOf(key, tier)}
	for _, v := range tier.Variants() {
		image.Files[v.Format] = tier.Path(key, v)
	}
	return image
}

// smallerOf returns the smaller copies of a sheet or a loose image.
func smallerOf(key string, p asset.Picture) (tiers []format.Smaller) {
	for _, tier := range p.Tiers[1:] {
		tiers = append(tiers, format.Smaller{Scale: tier.Scale, Image: imageOf(key, tier, p.Data)})
	}
	return tiers
}

// addJSON adds a document under its hashed name, which it returns.
func (g *group) addJSON(stem string, content any, wave int) string {
	data := encode(content)
	path := format.Hashed(stem, digest.Of(data), "json")
	g.add(path, data, wave)
	return path
}

func (g *group) add(path string, data []byte, wave int) {
	f := digest.FileOf(data)
	g.files = append(g.files, File{Path: path, File: f, Wave: wave})
	g.documents[f.Hash] = data
}

func encode(content any) []byte {
	data, err := json.Marshal(content)
	if err != nil {
		panic(fmt.Sprintf("fingerprint: %T has no JSON form: %v", content, err))
	}
	return append(data, '\n')
}
