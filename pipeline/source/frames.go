package source

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/raster"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// still is one image of a file, and its place among the file's frames.
type still struct {
	codec.Frame
	clip string
	// number is its place in the clip, and inFile its place in the file. Both count from 1.
	number, inFile int
	once           bool
}

// stillsOf returns the images that a file gives as sprites, or as one loose image.
// derived is false if that is just the file's own picture.
func stillsOf(read codec.Source, key MeasureKey) (stills []still, derived bool, err error) {
	first := read.Frames[0]
	switch {
	case key.Kind == asset.KindStill:
		return []still{{Frame: first}}, len(read.Frames) > 1, nil
	case len(read.Frames) > 1:
		return framesOf(read), true, nil
	case key.Grid.Columns*key.Grid.Rows > 1:
		stills, err = cellsOf(first.Image, key.Grid)
		return stills, true, err
	case key.NinePatch:
		first, derived, err = withoutGuides(first)
	}
	return []still{{Frame: first}}, derived, err
}

// framesOf returns each clip's frames in the order of play, and then those of no clip.
func framesOf(read codec.Source) (stills []still) {
	played := make([]bool, len(read.Frames))
	for _, clip := range clipsOf(read) {
		for n, i := range clip.Frames {
			stills = append(stills, still{read.Frames[i], clip.Name, n + 1, i + 1, !clip.Loop})
			played[i] = true
		}
	}
	for i, frame := range read.Frames {
		if !played[i] {
			stills = append(stills, still{Frame: frame, number: i + 1, inFile: i + 1})
		}
	}
	return stills
}

var unsafeInName = regexp.MustCompile(`[/\\:*?"<>|\p{Cc}]+`)

// maxClipName leaves room in a published name for a number and a hash.
const maxClipName = 40

// clipsOf returns a file's clips under names that are distinct, and safe in a path.
func clipsOf(read codec.Source) (clips []codec.Clip) {
	taken := map[string]bool{}
	for _, clip := range read.Clips {
		if clip.Name != "" || len(read.Clips) > 1 {
			safe := unsafeInName.ReplaceAllString(norm.NFC.String(strings.ToValidUTF8(clip.Name, "-")), "-")
			name := cmp.Or(strings.Trim(fmt.Sprintf("%.*s", maxClipName, safe), "_-. "), "tag")
			clip.Name = name
			for n := 2; taken[format.Fold(clip.Name)]; n++ {
				clip.Name = name + "-" + strconv.Itoa(n)
			}
		}
		taken[format.Fold(clip.Name)] = true
		clips = append(clips, clip)
	}
	return clips
}

func cellsOf(img *image.NRGBA, grid format.Grid) (stills []still, err error) {
	frame, err := frameSize(format.SizeOf(img.Rect.Size()), grid)
	for i := 0; err == nil && i < grid.Frames; i++ {
		stills = append(stills, still{Frame: codec.Frame{Image: raster.Crop(img, grid.Cell(i, frame))}, number: i + 1, inFile: i + 1})
	}
	return stills, err
}

// frameSize refuses a grid that does not cut a picture into whole frames.
func frameSize(s format.Size, grid format.Grid) (format.Size, error) {
	if grid.Divides(s) {
		return format.Size{W: s.W / grid.Columns, H: s.H / grid.Rows}, nil
	}
	return format.Size{}, problem.Problem{
		Kind:     problem.Undivided,
		Severity: problem.Warning,
		Text: fmt.Sprintf("Skipped: it is %s × %s px, which a grid of %s and %s does not divide.",
			size.Count(s.W), size.Count(s.H), size.Plural(grid.Columns, "column"), size.Plural(grid.Rows, "row")),
		Fix: "Correct its grid, or export the sheet again.", Action: problem.SetGrid,
	}
}

// addImages measures the sprites of a file, or its one loose image. The frames of an
// animation are sprites wherever the file is. whole gives the file's own original.
func (m *measurer) addImages(read codec.Source, whole func() (asset.Variant, error)) error {
	drawn, derived, err := stillsOf(read, m.MeasureKey)
	if err != nil {
		return err
	}
	stills, scale, note := scaled(drawn, m.MeasureKey)
	m.Reading.Scale = scale
	if scale != 0 {
		m.Drawn = format.SizeOf(drawn[0].Image.Rect.Size())
	}
	m.Derived = derived || scale != 0
	m.Problems = append(m.Problems, note...)
	// A frame that is played again is measured once.
	seen := map[*image.NRGBA]int{}
	for n, s := range stills {
		var part Measurement
		var packed *image.NRGBA
		if i, ok := seen[s.Image]; ok {
			part, packed = m.Parts[i], m.packed[i]
		} else {
			part, packed = m.measure(s)
			part.Original, err = m.originalOf(s.Image, whole)
		}
		if err != nil {
			return err
		}
		seen[s.Image] = len(m.Parts)
		m.Parts = append(m.Parts, drawn[n].describe(part))
		m.packed = append(m.packed, packed)
	}
	return nil
}

func (m *measurer) originalOf(img *image.NRGBA, whole func() (asset.Variant, error)) (asset.Variant, error) {
	if m.Derived {
		return Keep(m.store, img, m.Data)
	}
	return whole()
}

func (m *measurer) measure(s still) (part Measurement, packed *image.NRGBA) {
	img := s.Image
	part = Measurement{Size: format.SizeOf(img.Rect.Size()), Box: img.Rect}
	isSprite := m.Kind == asset.KindSprite || s.number > 0
	// Engines stretch a nine-slice wrongly if it is trimmed.
	if isSprite && m.Trim && s.Borders == nil {
		part.Box = raster.Drawn(img, 1)
	}
	switch {
	case !isSprite:
	case part.Box.Empty():
		part.Box, part.Pixels = image.Rect(0, 0, 1, 1), asset.Blank
	default:
		packed = Cut(img, part.Box, m.Data)
		part.Pixels = PixelsOf(packed, m.Data)
		part.LossySaves = LossySaves(packed)
	}
	part.Colours = Colours(img, m.Data, part.Box)
	part.Normals = m.MeasureKey.Normals && raster.HoldsNormals(img)
	return part, packed
}

// describe adds what the file says of a frame to its measurement.
func (s still) describe(m Measurement) Measurement {
	m.Clip, m.Number = s.clip, s.number
	m.Playback, m.Anchor, m.Borders = asset.Playback{}, anchorOf(s.Frame), format.BordersOf(s.Borders)
	if s.number > 0 {
		m.FileFrames = []int{s.inFile}
	}
	if s.number > 0 && s.Millis > 0 {
		m.Playback = asset.Playback{Millis: []int{s.Millis}, Once: s.once}
	}
	return m
}

// anchorOf returns the pivot that is saved with a frame, as fractions of its size, or nil.
func anchorOf(frame codec.Frame) *[2]float64 {
	if frame.Pivot == nil {
		return nil
	}
	size := frame.Image.Rect.Size()
	return &[2]float64{float64(frame.Pivot.X) / float64(size.X), float64(frame.Pivot.Y) / float64(size.Y)}
}

// DecodeSprites returns the pixels of each sprite or image that a file gives, by its name,
// as they were drawn.
func DecodeSprites(f project.File, data []byte) (map[string]*image.NRGBA, error) {
	return DecodeScaled(f, data, 0)
}

// DecodeScaled is DecodeSprites at the scale that the file's assets have.
func DecodeScaled(f project.File, data []byte, scale float64) (map[string]*image.NRGBA, error) {
	read, err := codec.ReadSource(data, f.Data)
	if err != nil {
		return nil, err
	}
	key := File{File: f}.AtScale(scale).MeasureKey()
	stills, _, err := stillsOf(read, key)
	if err != nil {
		return nil, err
	}
	stills, _, _ = scaled(stills, key)
	images := make(map[string]*image.NRGBA, len(stills))
	for _, s := range stills {
		images[nameOf(f.Path, s.clip, s.number)] = s.Image
	}
	return images, nil
}

// nameOf names a part of the file at path: "archer" alone, "archer_3" for a frame, and
// "archer/walk_3" for a frame of a clip.
func nameOf(path, clip string, number int) string {
	name := format.Stem(path)
	if clip != "" {
		name += "/" + clip
	}
	if number > 0 {
		name += "_" + strconv.Itoa(number)
	}
	return name
}
