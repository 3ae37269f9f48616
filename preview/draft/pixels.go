package draft

import (
	"context"
	"image"
	"os"

	"spritekiln/pipeline"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
	"spritekiln/preview"
)

// Pixels is a clip as the artist drew it, whatever it is published as.
type Pixels struct {
	Frames []*image.NRGBA
	// Sheet is the picture that a grid cuts them from, if one does.
	Sheet *image.NRGBA
}

// Look changes whenever a clip's pixels do.
func (d *Draft) Look(c *Clip) digest.Recipe {
	var parts []any
	for _, f := range c.Frames {
		src, _ := d.Result.Catalog.Source(f.Path)
		parts = append(parts, f.Asset.Name, src.Version, f.Size)
	}
	return digest.RecipeOf(parts...)
}

// Load decodes a clip from its files. A frame that a file no longer has is empty.
func Load(ctx context.Context, r *pipeline.Result, c *Clip) (p Pixels, err error) {
	reader := &reader{result: r}
	p.Frames = make([]*image.NRGBA, len(c.Frames))
	for i, f := range c.Frames {
		if err := ctx.Err(); err != nil {
			return Pixels{}, err
		}
		p.Frames[i], err = reader.frame(f)
		if err != nil {
			return Pixels{}, err
		}
	}
	p.Sheet = reader.sheet
	return p, nil
}

// Thumbnails returns a small picture of each frame.
func (p Pixels) Thumbnails(side int) []*image.RGBA {
	thumbnails := make([]*image.RGBA, len(p.Frames))
	for i, frame := range p.Frames {
		thumbnails[i] = preview.Thumbnail(frame, side)
	}
	return thumbnails
}

// reader keeps the last file that it decoded, since a file's frames are asked for in a row.
type reader struct {
	result *pipeline.Result
	path   string
	// view is the name of the baked sheet that clip holds.
	view    string
	sheet   *image.NRGBA
	clip    []*image.NRGBA
	sprites map[string]*image.NRGBA
}

func (r *reader) frame(f Frame) (*image.NRGBA, error) {
	file, _ := r.result.Sources.Find(f.Path)
	if f.Path != r.path || r.clip != nil && f.Asset.Name != r.view {
		if err := r.decode(file, f); err != nil {
			return nil, err
		}
	}
	switch grid := gridOf(file, f); {
	case r.sheet != nil:
		return preview.Part(r.sheet, grid.Cell(max(0, f.number-1), format.SizeOf(f.Size))), nil
	case f.Asset.Frame > 0:
		return r.clip[0], nil
	case f.index < len(r.clip):
		return r.clip[f.index], nil
	case r.sprites[f.Asset.Name] != nil:
		return r.sprites[f.Asset.Name], nil
	}
	return &image.NRGBA{}, nil
}

func (r *reader) decode(file project.File, f Frame) error {
	data, err := os.ReadFile(file.Disk)
	if err != nil {
		return err
	}
	*r = reader{result: r.result, path: f.Path, view: f.Asset.Name}
	switch {
	case gridOf(file, f).Frames > 0:
		r.sheet, err = source.Decode(data, file.Data)
	case f.Asset.Frame > 0:
		r.clip = make([]*image.NRGBA, 1)
		r.clip[0], err = source.Decode(data, file.Data)
	case f.Asset.Baked != nil:
		r.clip, err = source.DecodeClip(file, data, *f.Asset.Baked)
	default:
		r.sprites, err = source.DecodeSprites(file, data)
	}
	return err
}

// TakesGrid reports whether the frame's file has no frames but those that a grid gives it.
func (f Frame) TakesGrid() bool { return f.Asset.Millis == nil && f.Asset.Frame == 0 }

// gridOf returns the grid that cuts a frame from its file, which is zero if none does.
func gridOf(file project.File, f Frame) format.Grid {
	switch {
	case !f.TakesGrid():
	case f.Asset.Baked != nil:
		return f.Asset.Baked.Grid
	case file.Grid.Columns*file.Grid.Rows > 1:
		return file.Grid
	}
	return format.Grid{}
}

// SheetSize returns the size of the whole picture that a grid may cut a frame from.
func (d *Draft) SheetSize(f Frame) format.Size {
	file, _ := d.Result.Sources.Find(f.Path)
	grid := gridOf(file, f)
	return format.Size{W: f.Size.X * max(1, grid.Columns), H: f.Size.Y * max(1, grid.Rows)}
}

// Trimmable reports whether the trim key does anything to a frame.
func (d *Draft) Trimmable(f Frame) bool {
	file, _ := d.Result.Sources.Find(f.Path)
	_, sliced := Get[[4]int](d, f, Borders)
	return f.Asset.Sprite != nil && !file.Data && !sliced
}
