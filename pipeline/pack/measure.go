package pack

import (
	"context"
	"errors"
	"image"
	"io/fs"
	"os"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// question is everything that an image's facts depend on.
type question struct {
	Source     digest.Content
	Kind       lock.Kind
	Data, Trim bool
	Grid       format.Grid
	Threshold  uint8
}

// facts is what one decode of an image tells.
type facts struct {
	Size format.Size
	// Original is the file itself if a browser shows it rightly, or else a PNG of it.
	Original digest.File
	Ext      string
	Problems problem.List

	// Box is the part of a sprite that is packed, or a baked sheet's extents.
	Box image.Rectangle
	// Pixels identifies a sprite's part.
	Pixels digest.Content
	// Frames holds the visible box of each frame of a baked sheet.
	Frames []image.Rectangle
}

func (f facts) picture() lock.Picture { return original(f.Size, f.Ext, f.Original) }

func original(s format.Size, ext string, file digest.File) lock.Picture {
	return lock.Picture{Size: s, Format: ext, Files: map[string]digest.File{ext: file}}
}

func (s source) question() question {
	return question{Source: s.content.Hash, Kind: s.Kind, Data: s.Data, Trim: s.Trim}
}

// measure returns an image's facts. When it has to decode the image, it lets
// study add those of its kind.
func (g *group) measure(ctx context.Context, s source, q question, study func(*image.NRGBA, *facts)) (facts, error) {
	defer g.meter.Step(s.Path, 1)
	f, err := g.notes.facts(q, func() (facts, error) {
		data, err := s.read()
		if err != nil {
			return facts{}, err
		}
		header, err := codec.Inspect(data)
		if err != nil {
			return facts{}, unreadable(s.File, err)
		}
		release, err := g.reserve(ctx, size.Decoded(header.W, header.H))
		if err != nil {
			return facts{}, err
		}
		defer release()
		read, err := codec.ReadSource(data, s.Data)
		if err != nil {
			return facts{}, unreadable(s.File, err)
		}
		f := facts{Size: sizeOf(read.Image.Rect.Size()), Original: s.content, Ext: read.Format, Problems: read.Problems}
		if !read.Plain {
			f.Ext = "png"
			f.Original, err = g.store.Put(codec.EncodePNG(read.Image))
		}
		if study != nil {
			study(read.Image, &f)
		}
		return f, err
	})
	g.reportAll(f.Problems.At(s.Path))
	return f, err
}

// read returns the bytes that were identified, and no others.
func (s source) read() ([]byte, error) {
	data, err := os.ReadFile(s.Disk)
	if err != nil {
		return nil, unreadable(s.File, err)
	}
	if digest.Of(data) != s.content.Hash {
		return nil, problem.Problem{
			Severity: problem.Error, Path: s.Path,
			Text: "It changed while it was being read.", Fix: "Build again once it has been saved.",
		}
	}
	return data, nil
}

// decode returns the pixels of an image that has been measured.
func (s source) decode() (*image.NRGBA, error) {
	data, err := s.read()
	if err != nil {
		return nil, err
	}
	read, err := codec.ReadSource(data, s.Data)
	if err != nil {
		return nil, unreadable(s.File, err)
	}
	return read.Image, nil
}

// unreadable lays a failure to read at the file's door.
func unreadable(f project.File, err error) problem.Problem {
	p := problem.From(err)[0]
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		p.Text = "It cannot be read: " + cause.Err.Error() + "."
	}
	p.Path = f.Path
	return p
}

func sizeOf(p image.Point) format.Size  { return format.Size{W: p.X, H: p.Y} }
func pointOf(s format.Size) image.Point { return image.Pt(s.W, s.H) }

func rectOf(r image.Rectangle) format.Rect {
	return format.Rect{X: r.Min.X, Y: r.Min.Y, W: r.Dx(), H: r.Dy()}
}
