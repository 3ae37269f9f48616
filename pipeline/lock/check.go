package lock

import (
	"errors"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// A lock comes through git and a record from a bucket, so neither is trusted to be
// whole, or to stay inside the folders that its paths are joined to.
var (
	errOutside    = errors.New("has a path that leads outside the project")
	errFile       = errors.New("names a file that cannot be right")
	errSize       = errors.New("has a name or a size that cannot be right")
	errIncomplete = errors.New("lacks a part that its kind needs")
)

// maxSide is above any picture that can be published, and keeps w × h × 4 small
// enough to add up.
const maxSide = 1 << 15

type pictureLine asset.Picture

func (l *pathLine) check(path string) error {
	if !format.SafePath(path) || l.Group != "" && !format.SafePath(l.Group) {
		return errOutside
	}
	if l.Version == "" && len(l.Assets) == 0 {
		return nil
	}
	if !l.Version.Valid() || len(l.Assets) == 0 {
		return errIncomplete
	}
	for _, a := range l.Assets {
		if err := checkAsset(path, a); err != nil {
			return err
		}
	}
	return nil
}

func checkAsset(path string, a asset.Asset) error {
	_, file := a.File()
	switch {
	case !format.SafePath(a.Name) || !format.SafePath(a.PictureKey(path)):
		return errOutside
	case !whole(path, a):
		return errIncomplete
	case file != nil && !sound(*file):
		return errFile
	case a.Sprite != nil && !(isSize(a.Sprite.Size) && isBox(a.Sprite.Box)):
		return errSize
	case a.Baked != nil && !(isSize(a.Baked.Frame) && isGrid(a.Baked.Grid) && isRect(a.Baked.Extents)):
		return errSize
	}
	if a.Unit != nil {
		for _, grid := range a.Unit.Grids {
			if !isGrid(grid) {
				return errSize
			}
		}
	}
	return nil
}

// whole reports whether an asset has the payload of its kind, and no other.
func whole(path string, a asset.Asset) bool {
	inUnit := strings.Count(a.PictureKey(path), "/") == 3
	anywhere := a.Kind == asset.KindSprite || a.Kind == asset.KindImage || a.Kind == asset.KindMedia
	ofUnit := a.Kind == asset.KindUnit || a.Kind == asset.KindBaked || a.Kind == asset.KindStill
	return (anywhere || ofUnit && inUnit) && (a.Frame == 0 || a.Frame > 0 && a.Baked != nil) &&
		(a.Sprite != nil) == (a.Kind == asset.KindSprite) && (a.Media != nil) == (a.Kind == asset.KindMedia) &&
		(a.Unit != nil) == (a.Kind == asset.KindUnit) && (a.Baked != nil) == (a.Kind == asset.KindBaked)
}

func (l *pictureLine) check(key string) error {
	key = strings.TrimPrefix(key, picturePrefix)
	if !format.SafePath(key) || !format.SafePath(l.Group) {
		return errOutside
	}
	if len(l.Tiers) == 0 || !l.belongsAt(key) {
		return errIncomplete
	}
	for _, tier := range l.Tiers {
		if !sound(tier.Original) || !sound(tier.Best()) {
			return errFile
		}
		if !isTier(tier) || l.Kind == asset.KindBaked && !isSize(tier.Frame) {
			return errSize
		}
		for f, t := range tier.GPU {
			if !isTexture(f, t) {
				return errFile
			}
		}
	}
	if !inRange(0, l.Style.Extrusion, l.Style.Align) {
		return errSize
	}
	for _, at := range l.Sprites {
		if !isBox(at.Rect) {
			return errSize
		}
	}
	return nil
}

func (l *pictureLine) belongsAt(key string) bool {
	switch l.Kind {
	case asset.KindSheet:
		sheet := format.SheetPath(l.Group, format.SheetNumber(key))
		return key == sheet || key == format.TwinPath(sheet)
	case asset.KindImage:
		return l.Sprites == nil
	case asset.KindBaked, asset.KindStill:
		return l.Group == format.GroupOf(key) && l.Sprites == nil
	}
	return false
}

func sound(v asset.Variant) bool {
	plain := v.Format != "" && strings.Trim(v.Format, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
	return plain && v.Hash.Valid() && v.Bytes >= 0
}

// isTexture reports whether an entry is either a file in blocks that its format has, or a reason.
func isTexture(f size.GPUFormat, t asset.Texture) bool {
	v := t.Variant
	if v == nil {
		return slices.Contains(size.GPUFormats, f) && slices.Contains(asset.Reasons, t.Unserved)
	}
	inBlocks := t.Unserved == "" && slices.Contains(format.TextureBlocks[f], t.Block)
	return inBlocks && v.Format == format.TextureExtension && v.Hash.Valid() && v.Bytes >= 0
}

// Readers allocate and index by these lengths.

func isTier(t asset.Tier) bool {
	outOfRange := func(cell format.Cell) bool { return !inRange(0, cell[:]...) }
	return t.Scale > 0 && t.Scale <= 1 && isSize(t.Size) && !slices.ContainsFunc(t.Cells, outOfRange)
}

func isGrid(g format.Grid) bool {
	return inRange(1, g.Columns, g.Rows) && g.Frames >= 1 && g.Frames <= g.Columns*g.Rows
}

func isSize(s format.Size) bool { return inRange(1, s.W, s.H) }
func isRect(r format.Rect) bool { return inRange(0, r.X, r.Y, r.W, r.H) }
func isBox(r format.Rect) bool  { return isRect(r) && inRange(1, r.W, r.H) }

func inRange(least int, lengths ...int) bool {
	return slices.Min(lengths) >= least && slices.Max(lengths) <= maxSide
}
