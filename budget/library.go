// Package budget says whether a match fits in a device's memory, and what to
// load before it starts. It is arithmetic on sizes and does no I/O.
package budget

import (
	"cmp"
	"maps"
	"slices"

	"spritekiln/budget/size"
)

// Kind is what a sheet is for.
type Kind string

// The kinds of sheet.
const (
	Atlas Kind = "atlas" // packed sprites
	Still Kind = "still" // a unit's stand-in
	Baked Kind = "baked" // one direction and angle of an animation
	Loose Kind = "loose" // an image of its own
)

// Sheet is one published image, in all its tiers.
type Sheet struct {
	Path string
	// Group is "category/group" in lower case.
	Group string
	Kind  Kind
	// Unit is "faction/unit" for a still or a baked sheet.
	Unit      string
	Animation string
	// Direction and Angle are those of a baked sheet that has them.
	Direction, Angle string
	// Tiers holds at least one copy, largest first.
	Tiers []Tier
	// Sprites are the units' pictures on an atlas.
	Sprites []Sprite
}

// Tier is a sheet at one scale.
type Tier struct {
	Scale    float64
	W, H     int
	Download size.FileBytes
	// Unencoded means that Download is the original's size, as no winner is known.
	Unencoded bool
	// GPU has an entry for each format that is counted.
	GPU map[size.GPUFormat]Texture
}

// Sprite is a claim on an atlas. Its unit pays for the atlas in proportion to Area.
type Sprite struct {
	Path string
	// Unit is "faction/unit".
	Unit string
	Area int
}

// Cost is what some pictures take to hold and to fetch.
type Cost struct {
	// Decoded is w × h × 4. Held is what the device holds, which GPU textures make less.
	Decoded  size.DecodedBytes `json:"decodedBytes"`
	Held     size.DecodedBytes `json:"heldBytes"`
	Download size.FileBytes    `json:"downloadBytes"`
}

func (c *Cost) add(more Cost) {
	c.Decoded += more.Decoded
	c.Held += more.Held
	c.Download += more.Download
}

// at returns the largest tier that is no larger than scale, or else the smallest. If a larger
// one takes no more memory in format f, that is used instead. The loader does not weigh
// loose images, since they are in no plan.
func (s *Sheet) at(scale float64, f size.GPUFormat) Tier {
	chosen := s.Tiers[0]
	for _, t := range s.Tiers {
		if s.Kind == Loose || t.cost(f).Held < chosen.cost(f).Held {
			chosen = t
		}
		if t.Scale <= scale {
			break
		}
	}
	return chosen
}

// Library is everything that a release would hold. It never changes, so any
// goroutine may use it.
type Library struct {
	groups []*group // by name
}

type group struct {
	name string
	// faction is empty for a shared group.
	faction string
	sheets  []*Sheet
	// onlyLoose keeps artwork and the like out of a match that does not name it.
	onlyLoose bool
	// scales runs from largest to smallest. A plan chooses only from offered, which
	// leaves out those of loose images, as they are never preloaded.
	scales, offered []float64
	// demands has one for each scale, for no format and for each that the sheets have.
	demands map[size.GPUFormat][]demand
}

// NewLibrary keeps the sheets. Within a group they must be in the order of its
// published index, which is how a plan breaks ties.
func NewLibrary(sheets []Sheet) *Library {
	byName := map[string]*group{}
	for i := range sheets {
		s := &sheets[i]
		g := byName[s.Group]
		if g == nil {
			g = &group{name: s.Group, onlyLoose: true}
			byName[s.Group] = g
		}
		g.sheets = append(g.sheets, s)
		g.onlyLoose = g.onlyLoose && s.Kind == Loose
	}
	l := &Library{}
	factions := factionsAmong(maps.Keys(byName))
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		g := byName[name]
		g.faction = factionOf(name, factions)
		g.addUp()
		l.groups = append(l.groups, g)
	}
	return l
}

// addUp works out the scales and demands of a group that has its sheets.
func (g *group) addUp() {
	g.demands = map[size.GPUFormat][]demand{"": nil}
	for _, s := range g.sheets {
		for _, t := range s.Tiers {
			g.scales = withScale(g.scales, t.Scale)
			if s.Kind != Loose {
				g.offered = withScale(g.offered, t.Scale)
			}
			for f := range t.GPU {
				g.demands[f] = nil
			}
		}
	}
	for f := range g.demands {
		for _, scale := range g.scales {
			g.demands[f] = append(g.demands[f], demandOf(g.sheets, scale, f))
		}
	}
}

// withScale adds a scale to a list that runs from largest to smallest.
func withScale(scales []float64, scale float64) []float64 {
	i, found := slices.BinarySearchFunc(scales, scale, func(a, b float64) int { return cmp.Compare(b, a) })
	if found {
		return scales
	}
	return slices.Insert(scales, i, scale)
}

// Factions returns the factions' names in order.
func (l *Library) Factions() []string {
	var names []string
	for _, g := range l.groups {
		if g.faction != "" {
			names = append(names, g.faction)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Shared returns the groups that belong to no faction, in order.
func (l *Library) Shared() []string {
	var names []string
	for _, g := range l.groups {
		if g.faction == "" {
			names = append(names, g.name)
		}
	}
	return names
}
