package budget

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"spritekiln/budget/size"
)

// Report is a verdict with its plan and the figures behind it, all at the
// verdict's scale.
type Report struct {
	Verdict
	Preload Plan `json:"preload"`
	// Factions are in order of name. With Shared they add up to the match.
	Factions []Part `json:"factions"`
	Shared   Part   `json:"shared"`
	// Units are largest first.
	Units []Unit `json:"units"`
	// Sheets lists each image of the match once.
	Sheets []SheetCost `json:"sheets"`
	// Unencoded counts the sheets whose download is still that of the original.
	Unencoded int `json:"unencoded"`
}

// Part is the cost of something that has a name.
type Part struct {
	Name string `json:"name"`
	Cost
	// Preloaded is how much of Held is in the plan.
	Preloaded size.DecodedBytes `json:"preloadedBytes"`
}

func (p *Part) count(c Cost, preloaded bool) {
	p.add(c)
	if preloaded {
		p.Preloaded += c.Held
	}
}

// Unit is named "faction/unit". It is the sum of Still, Packed and Animations.
type Unit struct {
	Part
	// Picture is the path of its still or else of a sprite, to show it by.
	Picture string `json:"picture,omitempty"`
	Still   Part   `json:"still,omitzero"`
	// Packed is its sprites' share of their atlases.
	Packed Part `json:"packed,omitzero"`
	// PackedStays says why one of those atlases has no GPU texture.
	PackedStays string      `json:"packedStays,omitempty"`
	Animations  []Animation `json:"animations,omitempty"`
}

// Animation is one action of a unit, in all its directions and angles.
type Animation struct {
	Part
	Sheets []SheetCost `json:"-"`
}

// SheetCost is one image at the tier in use.
type SheetCost struct {
	Path      string `json:"path"`
	Kind      Kind   `json:"kind"`
	Group     string `json:"group"`
	Unit      string `json:"unit,omitempty"`
	Animation string `json:"animation,omitempty"`
	W         int    `json:"w"`
	H         int    `json:"h"`
	Cost
	Preloaded bool `json:"preloaded"`
	// Block is that of its GPU texture, such as "6x6". Stays says why it has none, if it was tried.
	Block string `json:"block,omitempty"`
	Stays string `json:"stays,omitempty"`
	// Estimated means that its texture has not been encoded.
	Estimated bool `json:"estimated,omitempty"`
}

// Part returns the sheet as a row among others.
func (s SheetCost) Part(name string) Part {
	p := Part{Name: name}
	p.count(s.Cost, s.Preloaded)
	return p
}

func (s *Sheet) costAt(t Tier, f size.GPUFormat) SheetCost {
	texture := t.GPU[f]
	row := SheetCost{
		Path: s.Path, Kind: s.Kind, Group: s.Group, Unit: s.Unit, Animation: s.Animation,
		W: t.W, H: t.H, Cost: t.cost(f), Stays: texture.Stays, Estimated: texture.Estimated,
	}
	if texture.BlockW > 0 {
		row.Block = fmt.Sprintf("%dx%d", texture.BlockW, texture.BlockH)
	}
	return row
}

// Report judges a match on a device, plans its preload and accounts for its bytes.
func (l *Library) Report(m Match, d Device) Report {
	groups := l.groupsOf(m)
	r := Report{Verdict: judge(groups, m, d), Shared: Part{Name: "shared"}, Factions: []Part{}}
	sheets := 0
	for _, g := range groups {
		sheets += len(g.sheets)
	}
	r.Sheets = make([]SheetCost, 0, sheets)
	r.Preload = plan(groups, r.Verdict)
	planned := make(map[string]bool, len(r.Preload.Sheets))
	for _, path := range r.Preload.Sheets {
		planned[path] = true
	}
	factions := map[string]*Part{}
	units := unitCosts{}
	for _, g := range groups {
		owner := &r.Shared
		if g.faction != "" {
			owner = cmp.Or(factions[g.faction], &Part{Name: g.faction})
			factions[g.faction] = owner
		}
		for _, s := range g.sheets {
			t := s.at(r.Scale, r.GPU)
			row := s.costAt(t, r.GPU)
			row.Preloaded = planned[s.Path]
			r.Sheets = append(r.Sheets, row)
			owner.count(row.Cost, row.Preloaded)
			units.charge(row, s.Sprites)
			if t.Unencoded && row.Block == "" {
				r.Unencoded++
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(factions)) {
		r.Factions = append(r.Factions, *factions[name])
	}
	r.Units = units.largestFirst()
	return r
}

// unitCosts holds the units by name while their costs are added up.
type unitCosts map[string]*Unit

func (l unitCosts) unit(name string) *Unit {
	if l[name] == nil {
		l[name] = &Unit{Part: Part{Name: name}}
	}
	return l[name]
}

func (l unitCosts) charge(row SheetCost, sprites []Sprite) {
	if row.Unit == "" {
		l.share(row, sprites)
		return
	}
	u := l.unit(row.Unit)
	u.count(row.Cost, row.Preloaded)
	if row.Kind == Still {
		u.Picture = row.Path
		u.Still.Name = "still"
		u.Still.count(row.Cost, row.Preloaded)
		return
	}
	i := slices.IndexFunc(u.Animations, func(a Animation) bool { return a.Name == row.Animation })
	if i < 0 {
		i = len(u.Animations)
		u.Animations = append(u.Animations, Animation{Part: Part{Name: row.Animation}})
	}
	u.Animations[i].count(row.Cost, row.Preloaded)
	u.Animations[i].Sheets = append(u.Animations[i].Sheets, row)
}

// share divides an atlas, empty space included, by area. It rounds the running
// total and not each share, so that the shares add up to the byte.
func (l unitCosts) share(atlas SheetCost, sprites []Sprite) {
	var whole, claimed uint64
	for _, s := range sprites {
		whole += uint64(max(s.Area, 1))
	}
	var paid Cost
	for _, s := range sprites {
		claimed += uint64(max(s.Area, 1))
		due := Cost{fraction(atlas.Decoded, claimed, whole), fraction(atlas.Held, claimed, whole), fraction(atlas.Download, claimed, whole)}
		share := Cost{due.Decoded - paid.Decoded, due.Held - paid.Held, due.Download - paid.Download}
		paid = due
		u := l.unit(s.Unit)
		u.Picture = cmp.Or(u.Picture, s.Path)
		u.Packed.Name = "packed sprites"
		u.PackedStays = cmp.Or(u.PackedStays, atlas.Stays)
		u.count(share, atlas.Preloaded)
		u.Packed.count(share, atlas.Preloaded)
	}
}

// fraction returns n × part / whole without overflow, for part up to whole.
func fraction[N ~int64](n N, part, whole uint64) N {
	high, low := bits.Mul64(uint64(max(n, 0)), part)
	quotient, _ := bits.Div64(high, low, whole)
	return N(quotient)
}

func (l unitCosts) largestFirst() []Unit {
	units := make([]Unit, 0, len(l))
	for _, u := range l {
		units = append(units, *u)
	}
	slices.SortFunc(units, func(a, b Unit) int {
		return cmp.Or(cmp.Compare(b.Held, a.Held), strings.Compare(a.Name, b.Name))
	})
	return units
}
