package diff

import (
	"fmt"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// Weight is what a player fetches and holds of something, at full size.
type Weight struct {
	Download size.FileBytes    `json:"downloadBytes"`
	Memory   size.DecodedBytes `json:"memoryBytes"`
	// Unencoded means that Download counts an original, as no winner is known yet.
	Unencoded bool `json:"unencoded,omitzero"`
}

func (w *Weight) add(more Weight) {
	w.Download += more.Download
	w.Memory += more.Memory
	w.Unencoded = w.Unencoded || more.Unencoded
}

// weightOf is for a device that draws a GPU format, or with "" for one that draws none.
func weightOf(p asset.Picture, gpu size.GPUFormat) Weight {
	full := p.Full()
	if texture := full.GPU[gpu].Variant; texture != nil {
		return Weight{Download: texture.Bytes, Memory: full.Held(gpu)}
	}
	return Weight{full.Best().Bytes, full.Memory(), len(p.Tiers) > 0 && full.Winner == nil}
}

// WeightOf returns that of every picture and media file in a catalog.
func WeightOf(c asset.Catalog) Weight { return releaseWeight(c, "") }

func releaseWeight(c asset.Catalog, gpu size.GPUFormat) (w Weight) {
	for _, p := range c.Pictures() {
		w.add(weightOf(p, gpu))
	}
	for _, a := range c.Assets() {
		if a.Media != nil {
			w.Download += a.Media.Bytes
		}
	}
	return w
}

// file is a path in a catalog, which may have nothing there.
type file struct {
	catalog     asset.Catalog
	path, group string
	source      asset.Source
	// pictures holds the source's assets that have pixels.
	pictures []asset.Asset
	// gpu is the format that its own pictures and its Whole are weighed in, if any.
	gpu size.GPUFormat
}

func fileIn(c asset.Catalog, path string) file {
	f := file{catalog: c, path: path, group: c.GroupOf(path)}
	f.source = c[f.group].Sources[path]
	for _, a := range f.source.Assets {
		if a.Sprite != nil || a.Kind.HasPicture() {
			f.pictures = append(f.pictures, a)
		}
	}
	return f
}

func (f file) kind() asset.Kind { return f.source.First().Kind }

// pixelsOf identifies what one of the file's pictures shows. It is empty if there is no such picture.
func (f file) pixelsOf(i int) string {
	if i >= len(f.pictures) {
		return ""
	}
	a := f.pictures[i]
	if a.Sprite != nil {
		return fmt.Sprint(a.Sprite.Size, a.Sprite.Box, a.Sprite.Pixels)
	}
	return string(f.catalog[f.group].Pictures[a.PictureKey(f.path)].Full().Original.Hash)
}

func (f file) picture(i int) asset.Asset { return f.pictures[min(i, len(f.pictures)-1)] }

func (f file) side(shown int) Side {
	s := Side{Kind: f.kind()}
	if len(f.pictures) == 0 {
		return s
	}
	a := f.picture(shown)
	key := a.Name
	if a.Sprite != nil {
		s.Size = a.Sprite.Size
	} else {
		key = a.PictureKey(f.path)
		s.Size = f.catalog[f.group].Pictures[key].Full().Size
	}
	s.Shown = f.path
	if len(f.pictures) > 1 {
		s.Shown = key
	}
	return s
}

func (f file) weight(shown int) (w Weight, shared bool) {
	switch media := f.source.First().Media; {
	case media != nil:
		return Weight{Download: media.Bytes}, false
	case len(f.pictures) == 0:
		return Weight{}, false
	case f.picture(shown).Sprite != nil:
		return f.shareOfSheets(), true
	}
	return f.ownPictures()
}

// shareOfSheets charges the file's sprites for their own pixels in memory, so that the
// figure does not move with a sheet's empty space, and for the download by area.
func (f file) shareOfSheets() (w Weight) {
	for _, sheet := range f.catalog[f.group].Pictures {
		own := map[format.Rect]bool{}
		for _, a := range f.pictures {
			if at, ok := sheet.Sprites[a.Name]; ok {
				own[at.Rect] = true
			}
		}
		if len(own) == 0 {
			continue
		}
		all := map[format.Rect]bool{}
		for _, at := range sheet.Sprites {
			all[at.Rect] = true
		}
		whole, memory := weightOf(sheet, ""), memoryOf(own)
		w.add(Weight{whole.Download * size.FileBytes(memory) / size.FileBytes(max(1, memoryOf(all))), memory, whole.Unencoded})
	}
	return w
}

// memoryOf takes a set, since sprites that are alike share one place.
func memoryOf(places map[format.Rect]bool) (total size.DecodedBytes) {
	for r := range places {
		total += size.Decoded(r.W, r.H)
	}
	return total
}

// ownPictures gives each of a run of numbered frames an equal share of their sheet.
func (f file) ownPictures() (w Weight, shared bool) {
	g := f.catalog[f.group]
	owners := g.Owners()
	for _, a := range f.pictures {
		key := a.PictureKey(f.path)
		part := weightOf(g.Pictures[key], f.gpu)
		if n := len(owners[key].Paths); n > 1 {
			shared = true
			part.Download /= size.FileBytes(n)
			part.Memory /= size.DecodedBytes(n)
		}
		w.add(part)
	}
	return w, shared
}

func (f file) sheetsWeight() (w Weight) {
	for _, p := range f.catalog[f.group].Pictures {
		if p.Kind == asset.KindSheet {
			w.add(weightOf(p, f.gpu))
		}
	}
	return w
}

func (f file) unitWeight() (w Weight) {
	for key, p := range f.catalog[f.group].Pictures {
		if (p.Kind == asset.KindBaked || p.Kind == asset.KindStill) && asset.UnitName(key) == asset.UnitName(f.path) {
			w.add(weightOf(p, f.gpu))
		}
	}
	return w
}
