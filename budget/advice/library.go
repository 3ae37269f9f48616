package advice

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

// Devices returns the presets and the devices of the settings.
func Devices(s project.Settings) []budget.Device {
	own := make([]budget.Device, len(s.Devices))
	for i, d := range s.Devices {
		own[i] = budget.Device{Name: d.Name, Ceiling: budget.Ceiling(d.MemoryGB), GPU: d.GPU}
		if d.CeilingMB > 0 {
			own[i].Ceiling = budget.Limited(d.Name, d.CeilingMB).Ceiling
		}
	}
	return budget.Devices(own...)
}

var budgetKinds = map[asset.Kind]budget.Kind{
	asset.KindSheet: budget.Atlas, asset.KindStill: budget.Still, asset.KindBaked: budget.Baked, asset.KindImage: budget.Loose,
}

// Library returns the sizes of all that a catalog would publish, art that lives only on
// the CDN included. It never guesses: a tier with no texture yet counts as w × h × 4.
func Library(c asset.Catalog) *budget.Library { return libraryOf(c, knownTextures) }

// texturing says what each tier of the picture at a key is in the GPU formats that count.
type texturing func(key string, p asset.Picture, t asset.Tier) map[size.GPUFormat]budget.Texture

func libraryOf(c asset.Catalog, textures texturing) *budget.Library {
	var all []budget.Sheet
	for name, g := range c {
		sheets := sheetsOf(g, textures)
		if budget.HoldsFactions(name) {
			claims := claimsOf(name, g)
			for i, s := range sheets {
				sheets[i].Sprites = claims[s.Path]
			}
		}
		all = append(all, sheets...)
	}
	return budget.NewLibrary(all)
}

// sheetsOf returns a group's pictures in the order of its index.
func sheetsOf(g asset.Group, textures texturing) []budget.Sheet {
	views := map[string]*asset.Baked{}
	for path, a := range g.Assets() {
		if a.Baked != nil {
			views[a.PictureKey(path)] = a.Baked
		}
	}
	order := make([]*budget.Sheet, 0, len(g.Pictures))
	for key, p := range g.Pictures {
		order = append(order, sheetOf(key, p, views[key], textures))
	}
	slices.SortFunc(order, asPublished)
	sheets := make([]budget.Sheet, len(order))
	for i, s := range order {
		sheets[i] = *s
	}
	return sheets
}

func sheetOf(key string, p asset.Picture, view *asset.Baked, textures texturing) *budget.Sheet {
	s := &budget.Sheet{Path: key, Group: p.Group, Kind: budgetKinds[p.Kind], Tiers: make([]budget.Tier, len(p.Tiers))}
	if p.Kind == asset.KindBaked || p.Kind == asset.KindStill {
		s.Unit = asset.UnitName(key)
	}
	if view != nil {
		s.Animation = view.Animation
		s.Direction = view.Direction
		s.Angle = view.Angle
	}
	for i, t := range p.Tiers {
		s.Tiers[i] = budget.Tier{Scale: t.Scale, W: t.Size.W, H: t.Size.H, Download: t.Best().Bytes, Unencoded: t.Winner == nil, GPU: textures(key, p, t)}
	}
	return s
}

func knownTextures(_ string, _ asset.Picture, t asset.Tier) map[size.GPUFormat]budget.Texture {
	if len(t.GPU) == 0 {
		return nil
	}
	textures := map[size.GPUFormat]budget.Texture{}
	for f, texture := range t.GPU {
		textures[f] = textureOf(texture)
	}
	return textures
}

func textureOf(t asset.Texture) budget.Texture {
	if t.Variant == nil {
		return budget.Texture{Stays: string(t.Unserved)}
	}
	return budget.Texture{BlockW: t.Block.W, BlockH: t.Block.H, Download: t.Variant.Bytes}
}

// asPublished is the order of an index, which the loader plans by.
func asPublished(a, b *budget.Sheet) int {
	if order := strings.Compare(a.Unit, b.Unit); order != 0 {
		return order
	}
	if order := cmp.Or(strings.Compare(a.Animation, b.Animation), cmp.Compare(a.Kind, b.Kind)); order != 0 {
		return order
	}
	if a.Kind == budget.Atlas {
		return cmp.Or(strings.Compare(a.Group, b.Group), asset.BySheet(a.Path, b.Path))
	}
	return strings.Compare(a.Path, b.Path)
}

// claimsOf returns the room that the units' sprites take on each of a group's sheets.
func claimsOf(group string, g asset.Group) map[string][]budget.Sprite {
	names := map[string][]string{}
	for path, a := range g.Assets() {
		if a.Sprite != nil {
			names[path] = append(names[path], a.Name)
		}
	}
	// A unit is shown by its first sprite, and "fighter" suits that better than "fighter-die-1".
	paths := slices.SortedFunc(maps.Keys(names), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	units := packedUnits(group, paths)
	claims := map[string][]budget.Sprite{}
	for _, key := range g.Sheets() {
		placed := g.Pictures[key].Sprites
		for _, path := range paths {
			area := 0
			for _, name := range names[path] {
				area += placed[name].W * placed[name].H
			}
			if area > 0 {
				claims[key] = append(claims[key], budget.Sprite{Path: path, Unit: units[path], Area: area})
			}
		}
	}
	return claims
}

// packedUnits returns the "faction/unit" of each sprite. The unit is the
// sprite's folder within its faction's, or else the sprite itself. Numbered
// sprites are one unit, and "fighter-die-1" belongs to "fighter" if there is one.
func packedUnits(group string, keys []string) map[string]string {
	depth := folderDepth(group, keys)
	units := make(map[string]string, len(keys))
	loose := map[string]string{}
	for _, key := range keys {
		parts := strings.Split(format.Stem(key), "/")
		at := min(len(parts)-1, depth(key))
		units[key] = budget.FactionName(group) + "/" + parts[at]
		if at == len(parts)-1 {
			loose[units[key]] = units[key]
		}
	}
	for sequence, frames := range format.Sequences(slices.Collect(maps.Keys(loose))) {
		for _, frame := range frames {
			if strings.Contains(sequence, "/") {
				loose[frame] = animated(sequence, loose)
			}
		}
	}
	for key, unit := range units {
		units[key] = cmp.Or(loose[unit], unit)
	}
	return units
}

// folderDepth returns a count of the folders above a sprite's unit: down to those that are
// named as its category and faction. Where a rule has mapped a folder of another name,
// it is all that the group's sprites share.
func folderDepth(group string, keys []string) func(key string) int {
	category, _, _ := strings.Cut(group, "/")
	var shared []string
	for i, key := range keys {
		folders := strings.Split(path.Dir(key), "/")
		if i == 0 {
			shared = folders
		}
		for len(shared) > len(folders) || !slices.Equal(shared, folders[:len(shared)]) {
			shared = shared[:len(shared)-1]
		}
	}
	return func(key string) int {
		if format.GroupOf(key) == group {
			return 2
		}
		folders := strings.Split(format.Lower(path.Dir(key)), "/")
		named := max(slices.Index(folders, category), slices.Index(folders, budget.FactionName(group))) + 1
		if slices.Contains(folders, category) {
			return named
		}
		return max(named, len(shared))
	}
}

// animated returns the longest sprite name that a sequence starts with, word
// for word, or else the sequence.
func animated(sequence string, sprites map[string]string) string {
	for end := len(sequence); end > 0; end = strings.LastIndexAny(sequence[:end], "-_ ") {
		if _, ok := sprites[sequence[:end]]; ok {
			return sequence[:end]
		}
	}
	return sequence
}
