package slip

import (
	"context"
	"image"
	"maps"

	"golang.org/x/sync/semaphore"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/progress"
)

// revision changes whenever the same file would give other measurements.
const revision = 3

// maxInFlight bounds the pictures being looked at. A larger one goes alone.
const maxInFlight = 80 * size.MB

// measurement is what one decode of a file tells. It is zero for one that cannot be read.
type measurement struct {
	// FrameSize is the size of each frame, or of the one picture.
	FrameSize format.Size
	// Animated means that the file has frames of its own, which no grid cuts.
	Animated bool
	// Specks has an entry for each frame that faint pixels make larger, by its number from 1.
	Specks   map[int]specks
	Cut      cut
	Backdrop backdrop
}

// measureKey is everything that a measurement depends on.
type measureKey struct {
	Version digest.Content
	Grid    format.Grid
}

func (p *picture) key() measureKey { return measureKey{p.Version, p.grid} }

// measure gives each picture its measurement, and says how many it had to decode. One record
// holds a whole group's, since a file for each sprite would be slower than the rest of a check.
func (g *group) measure(ctx context.Context, meter *progress.Meter) (decoded int, err error) {
	recipe := digest.RecipeOf("slips", revision, codec.Revision, g.name)
	var known map[measureKey]measurement
	if !g.Store.Load(recipe, &known) {
		known = nil
	}
	inFlight := semaphore.NewWeighted(maxInFlight)
	fresh := make([]bool, len(g.pictures))
	err = parallel.Each(ctx, len(g.pictures), func(i int) (err error) {
		p := g.pictures[i]
		defer meter.Step(p.Path, 1)
		m, cached := known[p.key()]
		if !cached {
			m, fresh[i], err = p.decode(ctx, inFlight)
		}
		p.measurement = m
		return err
	})
	next := make(map[measureKey]measurement, len(g.pictures))
	for i, p := range g.pictures {
		if _, cached := known[p.key()]; cached || fresh[i] {
			next[p.key()] = p.measurement
		}
		if fresh[i] {
			decoded++
		}
	}
	if decoded == 0 {
		return 0, err
	}
	// A run that was stopped keeps what it has done, and forgets nothing.
	if err != nil {
		maps.Copy(next, known)
		_ = g.Store.Save(recipe, next) // The first failure is the one to report.
		return 0, err
	}
	return decoded, g.Store.Save(recipe, next)
}

// decode reports false for a file that cannot be read.
func (p *picture) decode(ctx context.Context, inFlight *semaphore.Weighted) (m measurement, ok bool, err error) {
	data, unread := p.Bytes()
	if unread != nil {
		return m, false, nil //nolint:nilerr // The build reports it.
	}
	header, _ := codec.Inspect(data) // Reading it finds the same fault.
	weight := min(int64(size.Decoded(header.W, header.H*header.Frames)), maxInFlight)
	if err := inFlight.Acquire(ctx, weight); err != nil {
		return m, false, err
	}
	defer inFlight.Release(weight)
	read, unread := codec.ReadSource(data, false)
	if unread != nil {
		return m, false, nil //nolint:nilerr // The build reports it.
	}
	return measure(read, p.grid), true, nil
}

func measure(read codec.Source, grid format.Grid) measurement {
	m := measurement{Animated: len(read.Frames) > 1, Specks: map[int]specks{}}
	var frames []*image.NRGBA
	if m.Animated || grid.Columns*grid.Rows < 2 {
		for _, frame := range read.Frames {
			frames = append(frames, frame.Image)
		}
	} else {
		m.Cut = cutOf(read.Image, grid)
		frames = cellsOf(read.Image, grid)
	}
	for i, frame := range frames {
		m.FrameSize = format.SizeOf(frame.Rect.Size())
		if found, ok := specksOf(frame); ok {
			m.Specks[i+1] = found
		}
	}
	m.Backdrop = backdropOf(read.Image)
	return m
}

// cellsOf returns a grid's frames, which share the sheet's pixels. There are none if the grid
// does not divide it.
func cellsOf(sheet *image.NRGBA, grid format.Grid) (cells []*image.NRGBA) {
	whole := format.SizeOf(sheet.Rect.Size())
	for i := 0; grid.Divides(whole) && i < grid.Frames; i++ {
		cell := grid.Cell(i, frameOf(whole, grid)).Add(sheet.Rect.Min)
		cells = append(cells, sheet.SubImage(cell).(*image.NRGBA))
	}
	return cells
}

func frameOf(sheet format.Size, grid format.Grid) format.Size {
	return format.Size{W: sheet.W / grid.Columns, H: sheet.H / grid.Rows}
}

// alphaAt takes a point that counts from the picture's own corner.
func alphaAt(img *image.NRGBA, x, y int) uint8 { return img.Pix[y*img.Stride+x*4+3] }
