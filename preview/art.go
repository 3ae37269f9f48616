package preview

import (
	"image"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// Art is what a catalog has at one path: a source, a picture, or both. Its Kind is
// empty if there is neither.
type Art struct {
	Kind  asset.Kind
	Group string
	asset.Source
	// Picture holds the pixels, and Key is its key. For a sprite it is the sheet,
	// and Crop is the sprite's place there.
	Picture asset.Picture
	Key     string
	Crop    image.Rectangle
}

// ArtAt looks up the path of a source, or the key of a picture.
func ArtAt(c asset.Catalog, path string) Art {
	source, isSource := c.Source(path)
	first := source.First()
	art := Art{Kind: first.Kind, Group: c.GroupOf(path), Source: source, Key: first.PictureKey(path)}
	if !isSource {
		p, _ := c.Picture(path)
		return Art{Kind: p.Kind, Group: p.Group, Picture: p, Key: path}
	}
	if first.Sprite != nil {
		key, at, _ := c[art.Group].SheetOf(first.Name)
		art.Key = key
		art.Crop = at.Rectangle()
	}
	art.Picture = c[art.Group].Pictures[art.Key]
	return art
}

// HasPixels reports whether the art is a picture, or is on one.
func (a Art) HasPixels() bool { return len(a.Picture.Tiers) > 0 }

// Size returns the size of a sprite before it was trimmed, or of a picture as it is published.
func (a Art) Size() format.Size {
	if sprite := a.First().Sprite; sprite != nil {
		return sprite.Size
	}
	return a.Picture.Full().Size
}
