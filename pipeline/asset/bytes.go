package asset

import "spritekiln/budget/size"

// SourceBytes returns the size of each of the group's images as its artist saved it,
// by path. Where a lock of version 1 does not say, the published original stands in.
func (g Group) SourceBytes() map[string]size.FileBytes {
	all := make(map[string]size.FileBytes, len(g.Sources))
	for path, s := range g.Sources {
		switch a := s.First(); {
		case s.Bytes > 0:
			all[path] = s.Bytes
		case a.Kind.HasPicture():
			all[path] = g.Pictures[path].Full().Original.Bytes
		case a.Sprite != nil && a.Sprite.Single != nil:
			all[path] = a.Sprite.Single.Bytes
		case a.Sprite != nil:
			all[path] = g.shareOfSheet(a.Name)
		}
	}
	return all
}

// shareOfSheet returns a sprite's part of its sheet's PNG, by area.
func (g Group) shareOfSheet(name string) size.FileBytes {
	for _, key := range g.Sheets() {
		if at, ok := g.Pictures[key].Sprites[name]; ok {
			sheet := g.Pictures[key].Full()
			return sheet.Original.Bytes * size.FileBytes(at.W*at.H) / size.FileBytes(sheet.Size.W*sheet.Size.H)
		}
	}
	return 0
}
