package fingerprint

import (
	"encoding/json"
	"fmt"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
)

// group is one index and all that it names.
type group struct {
	entries lock.Entries
	index   format.Index
	// indexPath is empty when the group has nothing left in it.
	indexPath string
	files     []File
	documents map[digest.Content][]byte
	problems  problem.List
}

func buildGroup(name string, entries lock.Entries) *group {
	g := &group{entries: entries, documents: map[digest.Content][]byte{}, index: format.Index{
		Group: name, Sprites: map[string]format.Single{}, Images: map[string]format.Image{}, Media: map[string]string{},
	}}
	var sheets, sprites []string
	units := map[string][]string{}
	for _, key := range entries.Keys() {
		e := entries[key]
		if e.Removed {
			continue
		}
		for path, f := range e.Outputs(key) {
			g.files = append(g.files, File{Path: path, File: f, Wave: waveMedia})
		}
		switch e.Kind {
		case lock.Sheet:
			sheets = append(sheets, key)
		case lock.Sprite:
			if sprites = append(sprites, format.Stem(key)); len(e.Files) > 0 {
				g.index.Sprites[format.Stem(key)] = format.Single{File: e.Path(key, e.Format), Size: e.Size}
			}
		case lock.Image:
			g.index.Images[format.Stem(key)] = imageOf(key, e.Picture, e.Data)
		case lock.Media:
			g.index.Media[key] = e.Path(key, e.Format)
		case lock.Unit, lock.Baked, lock.Still:
			units[lock.UnitName(key)] = append(units[lock.UnitName(key)], key)
		}
	}
	g.index.Sequences = format.Sequences(sprites)
	g.addAtlas(sheets)
	g.addUnits(units)
	if len(g.files) > 0 {
		g.indexPath = g.addJSON("indexes/"+format.GroupStem(name), g.index, waveIndex)
	}
	return g
}

func imageOf(key string, p lock.Picture, data bool) format.Image {
	image := format.Image{Size: p.Size, Files: map[string]string{}, Bytes: int64(p.Best().Bytes), Data: data}
	for ext := range p.Files {
		image.Files[ext] = p.Path(key, ext)
	}
	return image
}

// addJSON adds a document under its hashed name, which it returns.
func (g *group) addJSON(stem string, content any, wave int) string {
	data := encode(content)
	return g.add(format.Hashed(stem, digest.Of(data), "json"), data, wave)
}

func (g *group) add(path string, data []byte, wave int) string {
	f := digest.FileOf(data)
	g.files, g.documents[f.Hash] = append(g.files, File{Path: path, File: f, Wave: wave}), data
	return path
}

func encode(content any) []byte {
	data, err := json.Marshal(content)
	if err != nil {
		panic(fmt.Sprintf("fingerprint: %T has no JSON form: %v", content, err))
	}
	return append(data, '\n')
}
