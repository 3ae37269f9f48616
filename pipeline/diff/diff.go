// Package diff says how a file, a group or the settings differ between two catalogs,
// and what that does to download and memory. It does no I/O.
package diff

import (
	"cmp"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

// Change is one file in two catalogs.
type Change struct {
	Before, After Side
	// Pictures counts the sprites or baked sheets that the file gives on either side,
	// and Differing those of them whose pixels are not the same on both.
	Pictures, Differing int
	// Settings are those that its sidecar gives differently.
	Settings []Setting
	// Whole is nil for a file that stands alone.
	Whole *Whole
}

// Side is a file in one catalog. It is zero if the catalog lacks the file.
type Side struct {
	Kind asset.Kind
	Weight
	// Shared means that the file is on a sheet with others, and Weight is its share.
	Shared bool
	// Shown is the picture to show it by: the first that differs, or else the first. It is the
	// file's path, or a sprite's name or a sheet's key if the file gives several.
	Shown string
	// Size is that picture's, untrimmed.
	Size format.Size
}

// Scope is a kind of Whole.
type Scope string

// The scopes.
const (
	Sheets  Scope = "sheets"  // the sheets of a packed group
	Unit    Scope = "unit"    // a baked unit's sheets and still
	Release Scope = "release" // everything, which is what the settings shape
)

// Whole is what a file is a part of. Its figures are exact, and include whatever else has changed in it.
type Whole struct {
	Scope Scope
	// Name is the group's or the unit's.
	Name          string
	Before, After Weight
}

// File compares the file at from in one catalog with that at to in another. The
// paths differ for a rename, and one is empty for an addition or a removal.
func File(before, after asset.Catalog, from, to string) Change {
	if cmp.Or(from, to) == project.SettingsFile {
		return Change{Whole: &Whole{Scope: Release, Before: WeightOf(before), After: WeightOf(after)}}
	}
	was, is := fileIn(before, from), fileIn(after, to)
	c, shown := compare(was, is)
	c.Whole = wholeOf(was, is)
	c.Before.Weight, c.Before.Shared = was.weight(shown)
	c.After.Weight, c.After.Shared = is.weight(shown)
	return c
}

// Unweighed is File without the weights, which take long for thousands of files.
func Unweighed(before, after asset.Catalog, from, to string) Change {
	c, _ := compare(fileIn(before, from), fileIn(after, to))
	return c
}

// compare also returns the place of the picture that is shown.
func compare(was, is file) (c Change, shown int) {
	c.Pictures = max(len(was.pictures), len(is.pictures))
	c.Settings = Settings(was.source.SidecarText(), is.source.SidecarText())
	if old, latest := was.source.First().Unit, is.source.First().Unit; old != nil && latest != nil {
		c.Settings = append(c.Settings, unitValues(old).changesTo(unitValues(latest))...)
	}
	for i := c.Pictures - 1; i >= 0; i-- {
		if was.pixelsOf(i) != is.pixelsOf(i) && !onlyTrimmedOtherwise(was, is, i) {
			c.Differing++
			shown = i
		}
	}
	c.Before = was.side(shown)
	c.After = is.side(shown)
	return c, shown
}

// onlyTrimmedOtherwise reports whether a sprite is cut from the same file at the same size,
// so that it looks the same whatever part of it is packed.
func onlyTrimmedOtherwise(was, is file, i int) bool {
	if was.source.Version != is.source.Version || len(was.pictures) != len(is.pictures) {
		return false
	}
	old, latest := was.pictures[i].Sprite, is.pictures[i].Sprite
	return old != nil && latest != nil && old.Size == latest.Size
}

// wholeOf weighs what the file is a part of, on both sides. A side that lacks the
// file may still have the rest of that.
func wholeOf(was, is file) *Whole {
	old, latest := was, is
	if was.kind() == "" {
		old.path, old.group = is.path, is.group
	}
	if is.kind() == "" {
		latest.path, latest.group = was.path, was.group
	}
	switch cmp.Or(is.kind(), was.kind()) {
	case asset.KindSprite:
		return &Whole{Sheets, latest.group, old.sheetsWeight(), latest.sheetsWeight()}
	case asset.KindBaked, asset.KindStill, asset.KindUnit:
		return &Whole{Unit, asset.UnitName(latest.path), old.unitWeight(), latest.unitWeight()}
	}
	return nil
}
