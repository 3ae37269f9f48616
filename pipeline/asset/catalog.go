package asset

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
)

// Catalog is a project's art, by group. A release is a pure function of a catalog
// and the settings. Its methods that yield do so in no set order.
type Catalog map[string]Group

// Group is the art of one category and faction, which is packed and indexed together.
type Group struct {
	Sources  map[string]Source
	Pictures map[string]Picture
}

// Source returns the source at a project path.
func (c Catalog) Source(path string) (Source, bool) {
	s, ok := c[c.GroupOf(path)].Sources[path]
	return s, ok
}

// Picture returns the picture at a key.
func (c Catalog) Picture(key string) (Picture, bool) {
	if p, ok := c[format.GroupOf(key)].Pictures[key]; ok {
		return p, true
	}
	// A sheet's key is not inside its group's folder, and a rule may have moved a source.
	for _, g := range c {
		if p, ok := g.Pictures[key]; ok {
			return p, true
		}
	}
	return Picture{}, false
}

// SheetOf returns the key of the sheet that holds a sprite, and its place there.
func (c Catalog) SheetOf(name string) (string, Placement, bool) {
	if key, at, ok := c[format.GroupOf(name)].SheetOf(name); ok {
		return key, at, true
	}
	for _, g := range c {
		if key, at, ok := g.SheetOf(name); ok {
			return key, at, true
		}
	}
	return "", Placement{}, false
}

// Sources yields every source by its path.
func (c Catalog) Sources() iter.Seq2[string, Source] {
	return across(c, func(g Group) iter.Seq2[string, Source] { return maps.All(g.Sources) })
}

// Assets yields every asset with the path of its source.
func (c Catalog) Assets() iter.Seq2[string, Asset] { return across(c, Group.Assets) }

// Pictures yields every picture by its key.
func (c Catalog) Pictures() iter.Seq2[string, Picture] {
	return across(c, func(g Group) iter.Seq2[string, Picture] { return maps.All(g.Pictures) })
}

// Files yields every image and media file by its path in a release.
func (c Catalog) Files() iter.Seq2[string, digest.File] { return across(c, Group.Files) }

func across[V any](c Catalog, each func(Group) iter.Seq2[string, V]) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, g := range c {
			for key, value := range each(g) {
				if !yield(key, value) {
					return
				}
			}
		}
	}
}

// Versions returns the version of each source, by path.
func (c Catalog) Versions() map[string]digest.Content {
	versions := map[string]digest.Content{}
	for path, s := range c.Sources() {
		versions[path] = s.Version
	}
	return versions
}

// Edit returns a group to be changed in place, making it if need be. It is for
// whoever is filling a new catalog.
func (c Catalog) Edit(name string) Group {
	if _, ok := c[name]; !ok {
		c[name] = Group{}.Clone()
	}
	return c[name]
}

// Without returns the catalog less some sources, and less the pictures that only
// they gave. A sheet keeps its files and stops naming a sprite, so no art is needed.
func (c Catalog) Without(paths []string) Catalog {
	next := maps.Clone(c)
	cloned := map[string]bool{}
	for _, path := range paths {
		name := c.GroupOf(path)
		if _, ok := c[name].Sources[path]; !ok {
			continue
		}
		if !cloned[name] {
			next[name] = c[name].Clone()
			cloned[name] = true
		}
		delete(next[name].Sources, path)
		delete(next[name].Pictures, path)
	}
	for name := range cloned {
		next[name].DropUnused()
		if len(next[name].Sources) == 0 {
			delete(next, name)
		}
	}
	return next
}

// Clone returns a copy whose two maps may be changed.
func (g Group) Clone() Group {
	clone := Group{make(map[string]Source, len(g.Sources)), make(map[string]Picture, len(g.Pictures))}
	maps.Copy(clone.Sources, g.Sources)
	maps.Copy(clone.Pictures, g.Pictures)
	return clone
}

// Assets yields every asset with the path of its source.
func (g Group) Assets() iter.Seq2[string, Asset] {
	return func(yield func(string, Asset) bool) {
		for path, s := range g.Sources {
			for _, a := range s.Assets {
				if !yield(path, a) {
					return
				}
			}
		}
	}
}

// Files yields every image and media file by its path in a release.
func (g Group) Files() iter.Seq2[string, digest.File] {
	return func(yield func(string, digest.File) bool) {
		for _, a := range g.Assets() {
			path, v := a.File()
			if v != nil && !yield(path, v.File) {
				return
			}
		}
		for key, p := range g.Pictures {
			for path, f := range p.Files(key) {
				if !yield(path, f) {
					return
				}
			}
		}
	}
}

// File returns the file that an asset has apart from any picture, with its path
// in a release: media, or a single sprite. It is nil if there is none.
func (a Asset) File() (string, *Variant) {
	switch {
	case a.Media != nil:
		return a.Media.Path(format.MediaStem(a.Name)), a.Media
	case a.Sprite != nil && a.Sprite.Single != nil:
		return a.Sprite.Single.Path(a.Name), a.Sprite.Single
	}
	return "", nil
}

// Sprites returns the group's sprites by name.
func (g Group) Sprites() map[string]*Sprite {
	sprites := make(map[string]*Sprite, len(g.Sources))
	for _, a := range g.Assets() {
		if a.Sprite != nil {
			sprites[a.Name] = a.Sprite
		}
	}
	return sprites
}

// Sheets returns the keys of the group's sheets, by number.
func (g Group) Sheets() []string {
	var keys []string
	for key, p := range g.Pictures {
		if p.Kind == KindSheet {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, BySheet)
	return keys
}

// BySheet orders a group's sheets by number, each before its twin.
func BySheet(a, b string) int {
	return cmp.Or(format.SheetNumber(a)-format.SheetNumber(b), len(a)-len(b))
}

// Holds reports whether the group's sheets have just these sprites, each once
// and with the pixels that it has now.
func (g Group) Holds(sprites map[string]*Sprite) bool {
	placed := make(map[string]bool, len(sprites))
	for _, p := range g.Pictures {
		for name, at := range p.Sprites {
			s := sprites[name]
			if s == nil || placed[name] || s.Pixels != at.Pixels || s.Box.W != at.W || s.Box.H != at.H {
				return false
			}
			placed[name] = true
		}
	}
	return len(placed) == len(sprites)
}

// DropUnused deletes, in place, the pictures and the places on sheets that no
// asset needs. A still that was cut from a sheet stays while its unit has one.
func (g Group) DropUnused() {
	sprites, owners := g.Sprites(), g.Owners()
	animated := map[string]bool{}
	for key, owner := range owners {
		animated[UnitName(key)] = animated[UnitName(key)] || owner.Baked != nil
	}
	for key, p := range g.Pictures {
		owner, owned := owners[key]
		used := owner.Kind == p.Kind
		switch {
		case p.Kind == KindSheet:
			p.Sprites = maps.Clone(p.Sprites)
			maps.DeleteFunc(p.Sprites, func(name string, _ Placement) bool { return sprites[name] == nil })
			g.Pictures[key] = p
			used = len(p.Sprites) > 0
		case p.Kind == KindStill && !owned:
			used = animated[UnitName(key)]
		}
		if !used {
			delete(g.Pictures, key)
		}
	}
}

// Owner is the asset that a picture shows.
type Owner struct {
	Asset
	// Paths holds its sources in order. There are several for a run of numbered frames.
	Paths []string
}

// Owners returns the owner of each picture, by key. Sheets and cut stills have none.
func (g Group) Owners() map[string]Owner {
	owners := map[string]Owner{}
	for path, a := range g.Assets() {
		if key := a.PictureKey(path); a.Kind.HasPicture() {
			owners[key] = Owner{a, append(owners[key].Paths, path)}
		}
	}
	for _, owner := range owners {
		slices.Sort(owner.Paths)
	}
	return owners
}

// ByUnit parts a group of baked animations by "faction/unit". Work on one unit that
// searched the whole group would grow with the square of their number.
func (g Group) ByUnit() map[string]Group {
	units := map[string]Group{}
	unitOf := func(path string) Group {
		name := UnitName(path)
		if units[name].Sources == nil {
			units[name] = Group{Sources: map[string]Source{}, Pictures: map[string]Picture{}}
		}
		return units[name]
	}
	for path, s := range g.Sources {
		unitOf(path).Sources[path] = s
	}
	for key, p := range g.Pictures {
		unitOf(key).Pictures[key] = p
	}
	return units
}

// BakedSheets returns the baked sheets by their pictures' keys.
func (g Group) BakedSheets() map[string]*Baked {
	sheets := map[string]*Baked{}
	for path, a := range g.Assets() {
		if a.Baked != nil {
			sheets[a.PictureKey(path)] = a.Baked
		}
	}
	return sheets
}

// MarkPublished returns the catalog with every picture marked as published, or not.
func (c Catalog) MarkPublished(published bool) Catalog {
	marked := make(Catalog, len(c))
	for name, g := range c {
		pictures := make(map[string]Picture, len(g.Pictures))
		for key, p := range g.Pictures {
			p.Published = published
			pictures[key] = p.EditTextures(func(_ Tier, t *Texture) bool {
				t.Published = published && t.Variant != nil
				return true
			})
		}
		marked[name] = Group{g.Sources, pictures}
	}
	return marked
}
