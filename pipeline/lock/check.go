package lock

import (
	"errors"
	"slices"
	"strings"

	"spritekiln/pipeline/format"
)

// maxSide is above any picture that can be published, and keeps w × h × 4 small
// enough to add up.
const maxSide = 1 << 15

// check guards everything that reads an entry. A lock comes through git and a
// record from a bucket, so neither is trusted to be whole or to stay inside
// the folders that its paths are joined to.
func (e Entry) check(key string) error {
	if !format.SafePath(key) || e.Sheet != "" && !format.SafePath(e.Sheet) || e.Atlas != nil && !safeGroup(e.Atlas.Group) {
		return errors.New("has a path that leads outside the project")
	}
	for _, p := range e.Pictures() {
		if !p.sound() {
			return errors.New("names a file that cannot be right")
		}
	}
	if key == "version" || !e.measurable() {
		return errors.New("has a name or a size that cannot be right")
	}
	if e.Rev == "" || !e.Removed && !e.whole(key) {
		return errors.New("lacks a part that its kind needs")
	}
	return nil
}

func safeGroup(group string) bool { return format.SafePath(group) && strings.Count(group, "/") == 1 }

func (p Picture) sound() bool {
	for ext, f := range p.Files {
		if !f.Hash.Valid() || f.Bytes < 0 || ext == "" || strings.Trim(ext, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			return false
		}
	}
	_, hasBest := p.Files[p.Format]
	return (hasBest || len(p.Files) == 0) && p.Scale >= 0 && p.Scale <= 1
}

// measurable reports whether every length is one that a picture can have, since
// readers allocate and index by them.
func (e Entry) measurable() bool {
	ok := inRange(e.Drawn.W, e.Drawn.H)
	for _, p := range e.Pictures() {
		ok = ok && inRange(p.Size.W, p.Size.H, p.FrameSize.W, p.FrameSize.H)
		for _, cell := range p.Cells {
			ok = ok && inRange(cell[:]...)
		}
	}
	if f := e.Frame; f != nil {
		ok = ok && inRange(f.X, f.Y, f.W, f.H) &&
			(f.Offset == nil || inRange(f.Offset.X, f.Offset.Y)) && (f.Source == nil || inRange(f.Source.W, f.Source.H))
	}
	if a := e.Animation; a != nil {
		ok = ok && inRange(a.Columns, a.Rows, a.Source.W, a.Source.H, a.Extents.X, a.Extents.Y, a.Extents.W, a.Extents.H) &&
			a.Frames <= a.Columns*a.Rows
	}
	return ok
}

func inRange(lengths ...int) bool { return slices.Min(lengths) >= 0 && slices.Max(lengths) <= maxSide }

func (e Entry) whole(key string) bool {
	inUnit := strings.Count(key, "/") == 3
	for _, p := range e.Pictures() {
		if e.Encoded() && (len(p.Files) == 0 || p.Decoded() == 0) {
			return false
		}
	}
	switch e.Kind {
	case Sprite:
		return e.Frame != nil && e.Sheet != "" && min(e.Frame.W, e.Frame.H) > 0
	case Sheet:
		return e.Atlas != nil && key == format.SheetPath(e.Atlas.Group, format.SheetNumber(key)) && e.Files["png"].Hash != ""
	case Baked:
		a := e.Animation
		return inUnit && a != nil && min(a.Columns, a.Rows, a.Frames, a.Source.W, a.Source.H, e.FrameSize.W, e.FrameSize.H) > 0
	case Unit:
		return inUnit && e.Unit != nil
	case Still:
		return inUnit
	case Media:
		return len(e.Files) == 1
	default:
		return e.Kind == Image
	}
}
