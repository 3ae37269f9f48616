package source

import (
	"bytes"
	"encoding/binary"
	"errors"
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

// MeasureKey is everything that a reading depends on.
type MeasureKey struct {
	Version    digest.Content
	Kind       asset.Kind
	Data, Trim bool
	// NinePatch and Normals mean that the file is named as a nine-patch, or as a normal map.
	NinePatch, Normals bool
	// Part is set where only that part of an image is measured.
	Part format.Rect
	// Grid is zero for a picture that is not cut into frames.
	Grid format.Grid
	// Scale is 0 for images that keep their size, and MayBlur lets pixel art have any.
	Scale   float64
	MayBlur bool
	// Threshold is the least alpha that counts towards a baked sheet's extents.
	Threshold uint8
}

// Reading is what one decode of a file tells.
type Reading struct {
	// Parts has one for each image, sprite or baked sheet that the file gives.
	Parts []Measurement
	// Derived means that no part is a copy of the whole file.
	Derived bool
	// Scale is that of the parts, or 0 if they are as they were drawn.
	Scale float64
	// Drawn is the size that each part had before it was scaled.
	Drawn format.Size
	// Problems have no Path, since files that are alike share a reading.
	Problems problem.List
}

// Measurement describes one image.
type Measurement struct {
	// Clip is the name of its animation in the file, if that has one. Number is its
	// place among a sprite's frames, from 1, or 0 if it is no frame.
	Clip   string
	Number int
	// FileFrames is as in an asset.
	FileFrames []int

	Size format.Size
	// Original is the image as it is published without loss.
	Original asset.Variant
	// These are as in an asset.
	Colours, Block, LossySaves int
	Normals                    bool
	// Box is the part of a sprite that is packed, or a baked sheet's extents.
	Box image.Rectangle
	// Pixels identifies a sprite's part. It is empty for any other image.
	Pixels digest.Content
	// Grid is a baked sheet's, and Frames holds the visible box of each of its frames.
	Grid   format.Grid
	Frames []image.Rectangle

	asset.Playback
	Anchor  *[2]float64
	Borders *format.Borders
}

// Reserve waits until there is memory to work on so many decoded bytes.
type Reserve func(size.DecodedBytes) (release func(), err error)

// MeasureKey returns the key of a file under its own treatment.
func (f File) MeasureKey() MeasureKey {
	key := MeasureKey{
		Version: f.Version, Kind: f.Kind, Data: f.Data, Trim: f.Trim, Grid: f.Grid,
		NinePatch: namedNinePatch(f.Path), Normals: NamedNormals(f.Path),
	}
	if f.Scale > 0 && f.Scale < 1 && (f.Kind == asset.KindSprite || f.Kind == asset.KindImage) {
		key.Scale = f.Scale
		key.MayBlur = f.Lossy
	}
	return key
}

// AtScale returns the file as it is read to get just the scale that an asset has.
func (f File) AtScale(scale float64) File {
	f.Scale = scale
	f.Lossy = true
	return f
}

// NamedNormals reports whether a file is named as a normal map. Only its pixels can tell
// that from a sprite that faces north, or a button's normal state.
func NamedNormals(path string) bool { return format.LitBy(format.Stem(path)) != "" }

// measurer makes one reading.
type measurer struct {
	MeasureKey
	Reading
	store *cache.Store
	// packed holds the part of each sprite that is packed.
	packed []*image.NRGBA
}

// Measure decodes a file. For sprites it also returns the part of each that is packed,
// which is nil for a blank one. Originals go in the store, unless one is the file itself.
func (f File) Measure(store *cache.Store, key MeasureKey, reserve Reserve) (Reading, []*image.NRGBA, error) {
	data, read, release, err := f.read(reserve)
	if err != nil {
		return Reading{}, nil, err
	}
	defer release()
	m := &measurer{MeasureKey: key, store: store}
	m.Problems = read.Problems
	whole := func() (asset.Variant, error) {
		original, originalFormat := codec.Original(data, read)
		if bytes.Equal(original, data) {
			return asset.Variant{Format: originalFormat, File: f.Content}, nil
		}
		file, err := store.Put(original)
		return asset.Variant{Format: originalFormat, File: file}, err
	}
	if key.Kind == asset.KindBaked {
		err = m.addSheets(read, whole)
	} else {
		err = m.addImages(read, whole)
	}
	if fault, ok := errors.AsType[problem.Problem](err); ok {
		fault.Path = f.Path
		err = fault
	}
	return m.Reading, m.packed, err
}

// read decodes the file, once there is memory for it.
func (f File) read(reserve Reserve) (data []byte, read codec.Source, release func(), err error) {
	data, err = f.Bytes()
	if err != nil {
		return nil, read, nil, err
	}
	header, err := codec.Inspect(data)
	if err != nil {
		return nil, read, nil, f.unreadable(err)
	}
	release, err = reserve(size.Decoded(header.W, header.H*header.Frames))
	if err != nil {
		return nil, read, nil, err
	}
	read, err = codec.ReadSource(data, f.Data)
	if err != nil {
		release()
		return nil, read, nil, f.unreadable(err)
	}
	return data, read, release, nil
}

// Keep puts an image that was made from a file in the store, as a PNG.
func Keep(store *cache.Store, img *image.NRGBA, alphaIsData bool) (asset.Variant, error) {
	file, err := store.Put(codec.EncodeOriginal(img, alphaIsData))
	return asset.Variant{Format: "png", File: file}, err
}

// Load returns the pixels of an original that a reading of the file at path named.
func Load(store *cache.Store, path string, original asset.Variant, alphaIsData bool) (*image.NRGBA, error) {
	data, err := store.Get(original.File)
	if err != nil {
		return nil, ChangedWhileRead(path)
	}
	// An original may be the artist's own file, so it is read as one.
	return Decode(data, alphaIsData)
}

// LossySaves returns a sprite's forecast, given its packed part. An exact file pays for
// every soft step of shading, and a lossy one for every hard edge.
func LossySaves(part *image.NRGBA) int {
	soft, hard := raster.Steps(part)
	return 2*soft - hard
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
