package preview

import (
	"image"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

// Art is what a catalog has at one key: a source, a picture, or both. Its Kind is
// empty if there is neither.
type Art struct {
	Kind  asset.Kind
	Group string
	// Path is that of Source. It is empty for a picture that no one file gives.
	Path string
	asset.Source
	// Asset is the one that was asked for or, of a whole source, its first.
	Asset asset.Asset
	// Picture holds the pixels, and Key is its key. For a sprite it is the sheet,
	// and Crop is the sprite's place there.
	Picture asset.Picture
	Key     string
	Crop    image.Rectangle
}

// ArtAt looks up the path of a source, the key of a picture, or the name of a sprite.
func ArtAt(c asset.Catalog, key string) Art {
	if source, ok := c.Source(key); ok {
		return artOf(c, key, source.First())
	}
	if p, ok := c.Picture(key); ok {
		art := Art{Kind: p.Kind, Group: p.Group, Picture: p, Key: key}
		if p.Kind != asset.KindBaked {
			return art
		}
		owner := c[p.Group].Owners()[key]
		if len(owner.Paths) == 1 {
			return artOf(c, owner.Paths[0], owner.Asset)
		}
		art.Asset = owner.Asset
		return art
	}
	if sheet, _, ok := c.SheetOf(key); ok {
		p, _ := c.Picture(sheet)
		for path, a := range c[p.Group].Assets() {
			if a.Name == key {
				return artOf(c, path, a)
			}
		}
	}
	return Art{Key: key}
}

func artOf(c asset.Catalog, path string, a asset.Asset) Art {
	art := Art{Kind: a.Kind, Group: c.GroupOf(path), Path: path, Asset: a, Key: a.PictureKey(path)}
	g := c[art.Group]
	art.Source = g.Sources[path]
	if a.Sprite != nil {
		key, at, _ := g.SheetOf(a.Name)
		art.Key = key
		art.Crop = at.Rectangle()
	}
	art.Picture = g.Pictures[art.Key]
	return art
}

// SpriteKey returns what the views know a sprite by: the path of its source or, if
// that gives several, its own name.
func SpriteKey(g asset.Group, path, name string) string {
	if len(g.Sources[path].Assets) > 1 {
		return name
	}
	return path
}

// NameOf returns the key of some art without a file's extension. A sprite's name may have a dot of its own.
func NameOf(key string) string {
	if project.IsImage(key) {
		return format.Stem(key)
	}
	return key
}

// HasPixels reports whether the art is a picture, or is on one.
func (a Art) HasPixels() bool { return len(a.Picture.Tiers) > 0 }

// Size returns the size of a sprite before it was trimmed, or of a picture as it is published.
func (a Art) Size() format.Size {
	if sprite := a.Asset.Sprite; sprite != nil {
		return sprite.Size
	}
	return a.Picture.Full().Size
}
