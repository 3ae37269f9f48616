package workspace

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

// placed returns the drop's files with their project paths, given the loose ones' folder.
// An atlas gives its sprites, unless a rule publishes it as it is.
func (d *Drop) placed(folder string) (files []incoming) {
	add := func(f incoming, place func(incoming) string) {
		parts := []incoming{f}
		if f.atlas != nil && f.atlas.faults == nil {
			parts = f.atlas.sprites
			if d.settings.Treatment(place(f)).Publish {
				parts = append([]incoming{f}, f.atlas.pages...)
			}
		}
		for _, part := range parts {
			part.to = place(part)
			files = append(files, part)
		}
	}
	for _, f := range d.loose {
		add(f, func(f incoming) string { return d.inUnit(folder, f) })
	}
	for i := range files {
		files[i].loose = true
	}
	for _, f := range d.laidOut {
		add(f, func(f incoming) string { return f.to })
	}
	return files
}

// under joins a loose file to a zone. A folder that is dropped on the zone of
// its own name is merged, not nested.
func under(folder, name string) string {
	if top, rest, nested := strings.Cut(name, "/"); nested && format.Fold(top) == format.Fold(path.Base(folder)) {
		name = rest
	}
	return path.Join(folder, name)
}

// unknownUnit stands in a path for a unit that the artist has yet to name. No folder can be called that.
const unknownUnit = "?"

// inUnit is under. On a faction's animations it also finds the file's unit by its name.
func (d *Drop) inUnit(folder string, f incoming) string {
	to := under(folder, f.to)
	if !project.InAnimations(folder+"/") || strings.Count(folder, "/") != 1 {
		return to
	}
	rest := strings.TrimPrefix(to, folder+"/")
	top, _, isFolder := strings.Cut(rest, "/")
	name := top
	if !isFolder {
		name = format.Stem(top)
	}
	known := d.units[format.Fold(folder)]
	unit, sure := unitIn(name, known)
	switch {
	case isFolder && (d.described[top] || unit != "" && !sure):
		return to
	case f.cut != nil && !sure:
		unit, _ = unitIn(f.cut.atlas, known)
	case !sure && unit != "" && slices.Contains([]string{".aseprite", ".ase"}, strings.ToLower(path.Ext(top))):
		// Its tags name the animations, so all of its own name is the unit's.
		unit = name
	case !sure && len(wordPattern.FindAllString(unit, 2)) > 1:
		unit = ""
	}
	if isFolder && format.Fold(unit) == format.Fold(top) {
		return to
	}
	return path.Join(folder, cmp.Or(unit, unknownUnit), rest)
}

var wordPattern = regexp.MustCompile(`[^_\- ]+`)

// notUnits are what animations and exports are often called, and units are not.
var notUnits = strings.Fields(`idle walk walking run running attack attacking die dying death dead hit hurt jump
	jumping fall cast shoot move stand spawn still frame frames render renders sheet spritesheet sprite sprites
	atlas texture image untitled export output`)

// unitIn returns the unit in a name such as knight_walk_0001, or "" if it has none. It is
// sure of one of the known units, and of what comes before the name of an animation.
func unitIn(name string, known []string) (unit string, sure bool) {
	words := wordPattern.FindAllStringIndex(name, -1)
	for _, word := range slices.Backward(words) {
		if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name[:word[1]]) }); i >= 0 && !actionFollows(name[word[1]:]) {
			return known[i], true
		}
	}
	for _, word := range words {
		if isNotUnit(name[word[0]:word[1]]) {
			unit = strings.TrimRight(name[:word[0]], "_-. ")
			return unit, unit != ""
		}
	}
	if sequence, digits := format.SequenceOf(name); digits != "" {
		return sequence, false
	}
	return name, false
}

func isNotUnit(word string) bool {
	return slices.Contains(notUnits, strings.TrimRight(format.Lower(word), "0123456789"))
}

// actionFollows reports whether a known animation comes after some other word, which
// is then a part of the unit's name: orc_chief_walk is not the orc's.
func actionFollows(rest string) bool {
	return slices.IndexFunc(wordPattern.FindAllString(rest, -1), isNotUnit) > 0
}

// unitsOf returns the names of the units of each faction's animations, by its folded folder.
func unitsOf(l *Library) map[string][]string {
	units := map[string][]string{}
	for _, c := range l.Categories {
		for _, z := range c.Zones {
			if c.Name == project.Animations {
				units[format.Fold(z.Folder)] = z.Subfolders()
			}
		}
	}
	return units
}
