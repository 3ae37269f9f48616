package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

var directions = []string{
	"n", "ne", "e", "se", "s", "sw", "w", "nw",
	"north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest",
	"left", "right", "up", "down", "front", "back",
}

func isDirection(word string) bool { return slices.Contains(directions, format.Lower(word)) }

func isAngle(word string) bool { return word != "" && strings.Trim(word, "-.0123456789") == "" }

// isViewAngle leaves out the numbers 1 to 9, which tell attack_1 from attack_2.
func isViewAngle(word string) bool {
	digits := strings.TrimLeft(word, "0")
	return isAngle(word) && len(digits) != 1
}

// defaultTags are the names that Aseprite gives to tags by itself.
var defaultTags = []string{"tag", "loop"}

// animatedTypes are never taken for one frame of a numbered run.
var animatedTypes = []string{".aseprite", ".ase", ".gif", ".apng"}

// IsFrame reports whether a file in a unit's folder is named as one frame of an animation.
func (f File) IsFrame() bool {
	sequence, _ := format.SequenceOf(format.Stem(f.Path))
	return sequence != "" && !f.Variants && f.Grid.Frames == 0 && !slices.Contains(animatedTypes, extension(f.Path))
}

// isBaked reports whether an image under animations/<faction>/ is a part of a unit.
// Directly in a unit's folder every image is. Elsewhere it must be able to move.
func (f File) isBaked() bool {
	depth := strings.Count(f.Path, "/")
	moves := f.Grid.Frames > 0 || slices.Contains(animatedTypes, extension(f.Path))
	return depth == 3 || depth >= 2 && moves || depth > 3 && f.IsFrame()
}

// ViewOf reads the animation, direction and angle of a sheet from its name, which is a
// path in its unit's folder with no extension and no frame number. Its folders say
// most: walk/ne/render, walk_ne and knight_walk_ne are all one view of the unit knight.
func ViewOf(name, unitFolder string) asset.Baked {
	unit := path.Base(unitFolder)
	folders, base := path.Split(strings.TrimPrefix(strings.TrimPrefix(name, unitFolder), "/"))
	words := wordsOf(base, unit)
	if folders != "" {
		own := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !isDirection(word) && !isAngle(word) })
		words = wordsOf(strings.ReplaceAll(folders, "/", "_"), unit)
		if !slices.ContainsFunc(words, isDirection) {
			words = append(words, own...)
		}
	}
	var view asset.Baked
	take := func(is func(string) bool, into *string) {
		if i := slices.IndexFunc(words, is); i >= 0 && len(words) > 1 && (i > 0 || folders != "") {
			*into = format.Lower(words[i])
			words = slices.Delete(words, i, i+1)
		}
	}
	take(isViewAngle, &view.Angle)
	take(isDirection, &view.Direction)
	view.Animation = cmp.Or(strings.Join(words, "_"), "idle")
	return view
}

// ClipView reads the view of a file's tag. In a unit's folder, the file names the
// animation where the tag does not: walk.aseprite may have the tags left and right.
func ClipView(file, clip, unitFolder string) asset.Baked {
	namesAnimation := func(word string) bool { return !isDirection(word) && !isViewAngle(word) }
	inFolder := strings.HasPrefix(file, unitFolder+"/")
	switch {
	case inFolder && slices.Contains(defaultTags, format.Lower(clip)):
		return ViewOf(format.Stem(file), unitFolder)
	case inFolder && !slices.ContainsFunc(strings.Split(clip, "_"), namesAnimation):
		return ViewOf(format.Stem(file)+"_"+clip, unitFolder)
	}
	return ViewOf(unitFolder+"/"+clip, unitFolder)
}

// wordsOf splits a name at its underscores, less the unit's own name at its start.
func wordsOf(name, unit string) []string {
	return strings.FieldsFunc(withoutUnit(name, unit), func(r rune) bool { return r == '_' })
}

func withoutUnit(name, unit string) string {
	if len(name) < len(unit) || !strings.EqualFold(name[:len(unit)], unit) {
		return name
	}
	if rest := name[len(unit):]; rest == "" || strings.ContainsAny(rest[:1], "_- ") {
		return strings.TrimLeft(rest, "_- ")
	}
	return name
}

// SheetKey returns the key of a view's picture, where no one file is that picture.
func SheetKey(unitFolder string, view asset.Baked) string {
	words := slices.DeleteFunc([]string{view.Animation, view.Direction, view.Angle}, func(word string) bool { return word == "" })
	return unitFolder + "/" + strings.Join(words, "_") + ".png"
}
