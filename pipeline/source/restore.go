package source

import (
	"cmp"
	"context"
	"encoding/json"
	"image"
	"io/fs"
	"path"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/problem"
)

// AskForIt is the fix for a file that a target cannot give back.
const AskForIt = "Get it from whoever published it, or from version control."

// Restore returns a published source as a file that can take the place of the artist's:
// the very bytes, or the same picture in the same format without its metadata. A sidecar
// comes back without its comments.
func Restore(ctx context.Context, c asset.Catalog, key string, fetch cache.Fetch) ([]byte, error) {
	if file, ok := asset.SidecarOf(key); ok {
		s, _ := c.Source(file)
		return []byte(s.SidecarText()), nil
	}
	s, _ := c.Source(key)
	a := s.First()
	refuse := func(why string) ([]byte, error) { return nil, problem.Refusal(key, "Not fetched: "+why+".", AskForIt) }
	picture, _ := c.Picture(a.PictureKey(key))
	switch tier := picture.Full(); {
	case s.Derived:
		return refuse("the target holds only pictures that were made from it")
	case a.Unit != nil && a.Unit.Grids == nil:
		return refuse("an earlier Spritekiln published it, and kept only a part of it")
	case a.Unit != nil:
		return unitFile(a.Unit)
	case a.Baked != nil && (tier.Frame != a.Baked.Frame || tier.Cells != nil), a.Normals && a.Sprite != nil && a.Sprite.Single == nil:
		return refuse("the target holds only a smaller or trimmed copy of it")
	}
	data, format, err := Published(ctx, c, key, fetch)
	ext := strings.Replace(strings.ToLower(path.Ext(key)), ".jpeg", ".jpg", 1)
	if err == nil && ext != "."+format && VersionOf(a.Kind, data) != s.Version {
		return refuse("the target holds only a " + strings.ToUpper(format) + " that was made from it")
	}
	return data, err
}

// Published returns the best copy of an image or media source that a release holds,
// and its format. A sprite that is not published alone is cut from its sheet.
func Published(ctx context.Context, c asset.Catalog, key string, fetch cache.Fetch) (data []byte, format string, err error) {
	s, _ := c.Source(key)
	a := s.First()
	if own, v := a.File(); v != nil {
		data, err = fetch(ctx, own, v.File)
		return data, v.Format, err
	}
	var at asset.Placement
	key = a.PictureKey(key)
	if a.Sprite != nil {
		key, at, _ = c.SheetOf(a.Name)
	}
	picture, ok := c.Picture(key)
	if !ok {
		return nil, "", fs.ErrNotExist
	}
	tier := picture.Full()
	data, err = fetch(ctx, tier.Path(key, tier.Original), tier.Original.File)
	if err != nil || a.Sprite == nil {
		return data, tier.Original.Format, err
	}
	sheet, err := DecodePublished(data)
	if err != nil || !at.Rectangle().In(sheet.Rect) {
		return nil, "", cmp.Or(err, fs.ErrNotExist)
	}
	part := Cut(sheet, at.Rectangle(), a.Sprite.Data)
	whole := raster.Gather(part, []image.Rectangle{part.Rect}, []image.Point{a.Sprite.Box.Rectangle().Min}, a.Sprite.Size.Point())
	return codec.EncodePNG(whole), "png", nil
}

// unitFile writes a unit.json that says what the published one did.
func unitFile(u *asset.Unit) ([]byte, error) {
	with := func(data map[string]json.RawMessage, known map[string]any) map[string]any {
		for key, value := range data {
			known[key] = value
		}
		return known
	}
	animations := map[string]any{}
	for name, a := range u.Animations {
		grid := u.Grids[name]
		animations[name] = with(a.Data, map[string]any{"columns": grid.Columns, "rows": grid.Rows, "frames": grid.Frames, "fps": a.FPS})
	}
	file := with(u.Data, map[string]any{"tiles": u.Tiles, "animations": animations})
	switch {
	case u.ShrinkTo != nil && *u.ShrinkTo == 0:
		file["shrink"] = false
	case u.ShrinkTo != nil:
		file["shrink"] = *u.ShrinkTo
	case u.Shrink:
		file["shrink"] = true
	}
	data, err := json.MarshalIndent(file, "", "  ")
	return append(data, '\n'), err
}
