package lock

import (
	"maps"
	"path"
	"slices"
	"strings"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
)

// Named returns the current entries that a name stands for, in order. It may be
// a file, a sprite's name, a folder, an animation of numbered sprites, or a unit
// as "faction/unit". Capitals count only where they tell two things apart.
func (es Entries) Named(name string) []string {
	exact := func(s string) string { return s }
	for _, fold := range []func(string) string{exact, format.Lower} {
		for _, matches := range []func(key string, e Entry, name string) bool{isFile, isWithin, isPartOf} {
			var keys []string
			for key, e := range es {
				if !e.Removed && e.Kind != Sheet && matches(fold(key), e, fold(name)) {
					keys = append(keys, key)
				}
			}
			if len(keys) > 0 {
				slices.Sort(keys)
				return keys
			}
		}
	}
	return nil
}

func isFile(key string, _ Entry, name string) bool { return key == name || format.Stem(key) == name }

func isWithin(key string, _ Entry, name string) bool { return strings.HasPrefix(key, name+"/") }

func isPartOf(key string, e Entry, name string) bool {
	if e.Kind == Sprite {
		sequence, _ := format.SequenceOf(format.Stem(key))
		return sequence != "" && sequence == name
	}
	return (e.Kind == Unit || e.Kind == Baked || e.Kind == Still) && UnitName(key) == name
}

// Without returns the entries with tombstones in place of some. A sheet keeps
// its picture and stops naming a removed sprite, so no art is needed. A sheet
// with no sprite left goes too, as does a still with no sheet to be cut from.
func (es Entries) Without(keys []string) Entries {
	next := maps.Clone(es)
	sheets, units := map[string]bool{}, map[string]bool{}
	for _, key := range keys {
		e := es[key]
		next[key] = e.Tombstone()
		switch e.Kind {
		case Sprite:
			sheets[e.Sheet] = true
		case Baked:
			units[path.Dir(key)] = true
		}
	}
	sprites, mixed := next.BySheet(), es.Mixed()
	for key := range sheets {
		switch sheet, ok := es.Current(key); {
		case ok && len(sprites[key]) == 0:
			next[key] = sheet.Tombstone()
		case ok && !slices.Contains(mixed, key):
			next[key] = sheet.naming(next.Members(sprites[key]))
		}
	}
	for key, e := range next {
		if e.Kind == Baked && !e.Removed {
			delete(units, path.Dir(key))
		}
	}
	for key, e := range next {
		if e.Kind == Still && e.Source == "" && units[path.Dir(key)] {
			next[key] = e.Tombstone()
		}
	}
	return next
}

// naming returns the sheet with other members, and a recipe that no build
// makes, so that it is never taken for a sheet that was drawn from them.
func (e Entry) naming(members digest.Recipe) Entry {
	next, facts := e, *e.Atlas
	facts.Members = members
	next.Atlas, next.From = &facts, digest.RecipeOf(e.From, members)
	return next.Revise(e)
}
