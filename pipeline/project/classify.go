package project

import (
	"path"
	"slices"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// Classify says what some settings make of the file at a project path.
func (s Settings) Classify(key, disk string) File {
	return s.Placer().place(s.classify(key, disk, s.Treatment(key)))
}

func (s Settings) classify(key, disk string, t Treatment) File {
	f := File{Path: key, Disk: disk, Group: format.GroupOf(key), Treatment: t}
	category, _, nested := strings.Cut(key, "/")
	inUnit := InAnimations(key) && strings.Count(key, "/") == 3
	switch {
	case inUnit && strings.EqualFold(path.Base(key), UnitFile):
		f.Kind = asset.KindUnit
	case t.Publish || !IsImage(key):
		f.Kind = asset.KindMedia
	case inUnit && strings.EqualFold(format.Stem(path.Base(key)), "still"):
		f.Kind = asset.KindStill
	case InAnimations(key) && f.isBaked():
		f.Kind = asset.KindBaked
	case nested && s.Packed(category):
		f.Kind = asset.KindSprite
	default:
		f.Kind = asset.KindImage
	}
	return f
}

// InAnimations reports whether a project path is below the folder of baked animations.
func InAnimations(key string) bool {
	category, _, nested := strings.Cut(key, "/")
	return nested && strings.EqualFold(category, Animations)
}

// ofPublishedType reports whether the file's type, or a rule, makes it part of a release.
func (f File) ofPublishedType() bool {
	if f.Kind != asset.KindMedia || slices.Contains(mediaTypes, extension(f.Path)) {
		return true
	}
	return f.Publish && !leftover(f.Path)
}
