package pipeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/project"
)

// Library returns the sizes of all that would be published, art that lives
// only on the CDN included.
func (r *Result) Library() *budget.Library { return libraryOf(r.Entries) }

// Devices returns the presets and the devices of the settings.
func Devices(s project.Settings) []budget.Device {
	own := make([]budget.Device, len(s.Devices))
	for i, d := range s.Devices {
		own[i] = budget.Device{Name: d.Name, Ceiling: budget.Ceiling(d.MemoryGB)}
		if d.CeilingMB > 0 {
			own[i] = budget.Limited(d.Name, d.CeilingMB)
		}
	}
	return budget.Devices(own...)
}

var budgetKinds = map[lock.Kind]budget.Kind{
	lock.Sheet: budget.Atlas, lock.Still: budget.Still, lock.Baked: budget.Baked, lock.Image: budget.Loose,
}

func libraryOf(entries lock.Entries) *budget.Library {
	sheets := make([]budget.Sheet, 0, len(entries))
	sprites := map[string]claim{}
	for key, e := range entries {
		if e.Encoded() {
			sheets = append(sheets, sheetOf(key, &e))
		} else if e.Kind == lock.Sprite && !e.Removed && showsUnit(key) {
			sprites[key] = claim{e.Sheet, e.Frame.W * e.Frame.H}
		}
	}
	claims, order := claimsOf(sprites), make([]*budget.Sheet, len(sheets))
	for i := range sheets {
		order[i], sheets[i].Sprites = &sheets[i], claims[sheets[i].Path]
	}
	slices.SortFunc(order, asPublished)
	sorted := make([]budget.Sheet, len(order))
	for i, s := range order {
		sorted[i] = *s
	}
	return budget.NewLibrary(sorted)
}

func sheetOf(key string, e *lock.Entry) budget.Sheet {
	s := budget.Sheet{Path: key, Group: e.Group(key), Kind: budgetKinds[e.Kind], Tiers: make([]budget.Tier, 1+len(e.Tiers))}
	if e.Kind == lock.Baked || e.Kind == lock.Still {
		s.Unit = lock.UnitName(key)
	}
	if e.Animation != nil {
		s.Animation = e.Animation.Name
	}
	s.Tiers[0] = tierOf(&e.Picture)
	for i := range e.Tiers {
		s.Tiers[1+i] = tierOf(&e.Tiers[i])
	}
	return s
}

func tierOf(p *lock.Picture) budget.Tier {
	return budget.Tier{Scale: cmp.Or(p.Scale, 1), W: p.Size.W, H: p.Size.H, Download: p.Best().Bytes, Unencoded: p.Winner == ""}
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
		return cmp.Or(strings.Compare(a.Group, b.Group), format.SheetNumber(a.Path)-format.SheetNumber(b.Path))
	}
	return strings.Compare(a.Path, b.Path)
}

func showsUnit(key string) bool {
	category, _, _ := strings.Cut(key, "/")
	return strings.EqualFold(category, "units") || strings.EqualFold(category, "buildings")
}

// claim is the room that a sprite takes on an atlas sheet.
type claim struct {
	sheet string
	area  int
}

// claimsOf returns the units' sprites on each atlas sheet.
func claimsOf(sprites map[string]claim) map[string][]budget.Sprite {
	// A unit is shown by its first sprite, and "fighter" suits that better than "fighter-die-1".
	keys := slices.SortedFunc(maps.Keys(sprites), func(a, b string) int {
		if len(a) != len(b) {
			return len(a) - len(b)
		}
		return strings.Compare(a, b)
	})
	units, claims := packedUnits(keys), map[string][]budget.Sprite{}
	for _, key := range keys {
		c := sprites[key]
		claims[c.sheet] = append(claims[c.sheet], budget.Sprite{Path: key, Unit: units[key], Area: c.area})
	}
	return claims
}

// packedUnits returns the "faction/unit" of each sprite. The unit is the
// sprite's folder within its faction's, or else the sprite itself. Numbered
// sprites are one unit, and "fighter-die-1" belongs to "fighter" if there is one.
func packedUnits(keys []string) map[string]string {
	units, loose := make(map[string]string, len(keys)), map[string]string{}
	for _, key := range keys {
		_, faction, _ := strings.Cut(format.GroupOf(key), "/")
		parts := strings.SplitN(format.Stem(key), "/", 4)
		if units[key] = faction + "/" + parts[min(len(parts)-1, 2)]; len(parts) < 4 {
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
