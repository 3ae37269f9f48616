package advice

import (
	"maps"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
)

// withFilesOf gives the tiers of a predicted group the files that they have now, if they
// do not change. The others get no textures, and a download in proportion to their pixels.
func withFilesOf(now, predicted asset.Group) asset.Group {
	var download size.FileBytes
	var pixels size.DecodedBytes
	for _, p := range now.Pictures {
		download += p.Full().Best().Bytes
		pixels += p.Full().Memory()
	}
	rate := float64(download) / float64(max(pixels, 1))
	pictures := make(map[string]asset.Picture, len(predicted.Pictures))
	for key, p := range predicted.Pictures {
		old := now.Pictures[key]
		sameLayout := maps.Equal(old.Sprites, p.Sprites) && (p.Kind != asset.KindSheet || old.Full().Size == p.Full().Size)
		p.Tiers = slices.Clone(p.Tiers)
		for i, t := range p.Tiers {
			t.Winner, t.GPU = nil, nil
			t.Original.Bytes = size.FileBytes(rate * float64(t.Memory()))
			same := slices.IndexFunc(old.Tiers, func(was asset.Tier) bool { return samePixels(p.Kind, was, t) })
			if sameLayout && same >= 0 {
				was := old.Tiers[same]
				t.Original, t.Winner, t.GPU = was.Original, was.Winner, was.GPU
			}
			p.Tiers[i] = t
		}
		pictures[key] = p
	}
	return asset.Group{Sources: predicted.Sources, Pictures: pictures}
}

// samePixels lets a baked sheet's tier change its scale, as its frames alone decide its pixels.
func samePixels(kind asset.Kind, a, b asset.Tier) bool {
	return (kind == asset.KindBaked || a.Scale == b.Scale) && a.Size == b.Size && a.Frame == b.Frame && slices.Equal(a.Cells, b.Cells)
}
