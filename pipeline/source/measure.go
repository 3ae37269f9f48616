package source

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/problem"
)

// MeasureKey is everything that a measurement depends on.
type MeasureKey struct {
	Version    digest.Content
	Kind       asset.Kind
	Data, Trim bool
	// Grid and Threshold are for a baked sheet.
	Grid      format.Grid
	Threshold uint8
}

// Measurement is what one decode of an image tells.
type Measurement struct {
	Size format.Size
	// Original is the image as it is published without loss.
	Original asset.Variant
	// Problems have no Path, since files that are alike share a measurement.
	Problems problem.List
	// These are as in an asset.
	Colours, Block, LossySaves int

	// Box is the part of a sprite that is packed, or a baked sheet's extents.
	Box image.Rectangle
	// Pixels identifies a sprite's part.
	Pixels digest.Content
	// Frames holds the visible box of each frame of a baked sheet.
	Frames []image.Rectangle
}

// Reserve waits until there is memory to work on so many decoded bytes.
type Reserve func(size.DecodedBytes) (release func(), err error)

// MeasureKey returns the key of a file that has no grid.
func (f File) MeasureKey() MeasureKey {
	return MeasureKey{Version: f.Version, Kind: f.Kind, Data: f.Data, Trim: f.Trim}
}

// Measure decodes an image. For a sprite it also returns the part that is packed.
// The original goes in the store, unless it is the file itself.
func (f File) Measure(store *cache.Store, key MeasureKey, reserve Reserve) (m Measurement, part *image.NRGBA, err error) {
	data, err := f.Bytes()
	if err != nil {
		return m, nil, err
	}
	header, err := codec.Inspect(data)
	if err != nil {
		return m, nil, f.unreadable(err)
	}
	release, err := reserve(size.Decoded(header.W, header.H))
	if err != nil {
		return m, nil, err
	}
	defer release()
	read, err := codec.ReadSource(data, f.Data)
	if err != nil {
		return m, nil, f.unreadable(err)
	}
	m = Measurement{Size: format.SizeOf(read.Image.Rect.Size()), Problems: read.Problems}
	original, originalFormat := codec.Original(data, read)
	m.Original = asset.Variant{Format: originalFormat, File: f.Content}
	if !bytes.Equal(original, data) {
		m.Original.File, err = store.Put(original)
	}
	switch key.Kind {
	case asset.KindSprite:
		part = m.trim(read.Image, key)
		m.Colours = Colours(read.Image, key.Data, m.Box)
	case asset.KindBaked:
		m.findFrames(read.Image, key)
	default:
		m.Colours = Colours(read.Image, key.Data, read.Image.Rect)
	}
	return m, part, err
}

func (m *Measurement) trim(img *image.NRGBA, key MeasureKey) *image.NRGBA {
	m.Box = img.Rect
	if key.Trim {
		m.Box = raster.Drawn(img, 1)
	}
	if m.Box.Empty() {
		m.Box, m.Pixels = image.Rect(0, 0, 1, 1), asset.Blank
		return nil
	}
	part := Cut(img, m.Box, key.Data)
	m.Pixels = PixelsOf(part, key.Data)
	m.LossySaves = LossySaves(part)
	return part
}

// LossySaves returns a sprite's forecast, given its packed part. An exact file pays for
// every soft step of shading, and a lossy one for every hard edge.
func LossySaves(part *image.NRGBA) int {
	soft, hard := raster.Steps(part)
	return 2*soft - hard
}

func (m *Measurement) findFrames(img *image.NRGBA, key MeasureKey) {
	if !key.Grid.Divides(m.Size) {
		return
	}
	m.Frames = raster.FrameBoxes(img, raster.Grid(key.Grid), 1)
	for _, box := range raster.FrameBoxes(img, raster.Grid(key.Grid), key.Threshold) {
		m.Box = m.Box.Union(box)
	}
	frame := format.Size{W: m.Size.W / key.Grid.Columns, H: m.Size.H / key.Grid.Rows}
	m.Colours = Colours(img, key.Data, asset.Tier{Frame: frame}.Frames(key.Grid)...)
	if block := raster.Block(img, frame.Point()); block > 1 {
		m.Block = block
	}
}

// Colours returns an asset's count of colours, given where its frames are. It is the
// median of those that are drawn, since even a painted animation may fade to a dot.
func Colours(img *image.NRGBA, alphaIsData bool, frames ...image.Rectangle) int {
	var counts []int
	for _, frame := range frames {
		if n := raster.Colours(img, frame, alphaIsData, asset.ManyColours); n > 0 {
			counts = append(counts, n)
		}
	}
	if len(counts) == 0 {
		return 1
	}
	slices.Sort(counts)
	return counts[(len(counts)-1)/2]
}

// Decode returns the pixels of an image that has been measured.
func (f File) Decode() (*image.NRGBA, error) {
	data, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	img, err := Decode(data, f.Data)
	if err != nil {
		return nil, f.unreadable(err)
	}
	return img, nil
}

// Cut returns a part of an image as it is packed. Sprites that look the same get
// the same bytes.
func Cut(img *image.NRGBA, box image.Rectangle, alphaIsData bool) *image.NRGBA {
	part := raster.Crop(img, box)
	if !alphaIsData {
		raster.ClearHidden(part)
	}
	return part
}

// PixelsOf identifies what Cut returned, and how it is to be placed.
func PixelsOf(part *image.NRGBA, alphaIsData bool) digest.Content {
	head := binary.AppendVarint(nil, int64(part.Rect.Dx()))
	if alphaIsData {
		head = append(head, "data"...)
	}
	return digest.Of(slices.Concat(head, []byte(digest.Of(part.Pix))))
}
