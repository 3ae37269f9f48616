package source

import (
	"path"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/text"
)

// Giving returns the file as a source with some assets, given its reading.
func (f File) Giving(r Reading, assets ...asset.Asset) asset.Source {
	return asset.Source{Version: f.Version, Bytes: f.Content.Bytes, Derived: r.Derived, Assets: assets}
}

func (f File) giving(a asset.Asset) asset.Source {
	a.Kind = f.Kind
	return asset.Source{Version: f.Version, Assets: []asset.Asset{a}}
}

// AsUnit returns what a unit.json gives.
func (f File) AsUnit() asset.Source {
	return f.giving(asset.Asset{Name: asset.UnitName(f.Path), Unit: f.Unit})
}

// AsImages returns the sprites that a file gives, or its one loose image or still.
// With single each sprite is also published alone.
func (f File) AsImages(r Reading, single bool) asset.Source {
	assets := make([]asset.Asset, len(r.Parts))
	for i, m := range r.Parts {
		a := &assets[i]
		*a = asset.Asset{
			Name: nameOf(f.Path, m.Clip, m.Number), Kind: f.Kind, Colours: m.Colours, Normals: m.Normals, Scale: r.Scale, Drawn: r.Drawn,
			FileFrames: m.FileFrames, Playback: m.Playback, Anchor: m.Anchor, Borders: m.Borders,
		}
		if m.Pixels == "" {
			continue
		}
		a.Kind = asset.KindSprite
		a.Sprite = &asset.Sprite{Size: m.Size, Box: format.RectOf(m.Box), Pixels: m.Pixels, Data: f.Data, LossySaves: m.LossySaves}
		if single {
			a.Sprite.Single = new(m.Original)
		}
	}
	return f.Giving(r, assets...)
}

// AsMedia returns what a file that is published unchanged gives.
func (f File) AsMedia() (asset.Source, error) {
	const longestPointer = 1024
	if f.Content.Bytes < longestPointer {
		data, err := f.Bytes()
		if err != nil {
			return asset.Source{}, err
		}
		if fault, isPointer := text.LFSPointer(f.Path, data); isPointer {
			return asset.Source{}, fault
		}
	}
	file := &asset.Variant{Format: strings.ToLower(path.Ext(f.Path))[1:], File: f.Content}
	return f.giving(asset.Asset{Name: f.Path, Media: file}), nil
}
