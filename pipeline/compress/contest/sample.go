package contest

import (
	"encoding/binary"
	"image"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/internal/raster"
)

const (
	// tileSide is the side of the squares that a sample is made of, which it lays out
	// so many across.
	tileSide    = 32
	tilesAcross = 8
	// A sample has a tile for every so many of the picture's, or else leastTiles.
	tilesPerSampled = 32
	leastTiles      = 16
)

// sample is a small part of a picture, from its plainest tiles to its busiest. Encoding it shows
// cheaply that an encoder has no chance.
type sample struct {
	img *image.NRGBA
	// scale is how many times more detail the picture has.
	scale float64
	// novelty is the share of the picture's detail that does not repeat an earlier part.
	novelty float64
}

// sampleOf returns nil for a picture with so little detail that a sample would save nothing.
func sampleOf(img *image.NRGBA) *sample {
	type tile struct {
		area   image.Rectangle
		detail int
	}
	var tiles []tile
	total := 0
	for y := 0; y < img.Rect.Max.Y; y += tileSide {
		for x := 0; x < img.Rect.Max.X; x += tileSide {
			area := image.Rect(x, y, x+tileSide, y+tileSide)
			if detail := detailIn(img, area); detail > 0 {
				tiles = append(tiles, tile{area, detail})
				total += detail
			}
		}
	}
	if len(tiles) < 4*leastTiles {
		return nil
	}
	// The middle tile of each equal run stands for it, so an odd busy one cannot mislead.
	slices.SortStableFunc(tiles, func(a, b tile) int { return a.detail - b.detail })
	rows := max(len(tiles)/tilesPerSampled, leastTiles) / tilesAcross
	from := make([]image.Rectangle, rows*tilesAcross)
	to := make([]image.Point, len(from))
	sampled := 0
	for i := range from {
		middle := tiles[(2*i+1)*len(tiles)/(2*len(from))]
		from[i] = middle.area
		to[i] = image.Pt(i%tilesAcross, i/tilesAcross).Mul(tileSide)
		sampled += middle.detail
	}
	return &sample{
		img:     raster.Gather(img, from, to, image.Pt(tilesAcross, rows).Mul(tileSide)),
		scale:   float64(total) / float64(sampled),
		novelty: noveltyOf(img),
	}
}

// leastBytes returns a size that an encoder's file of the whole picture is very unlikely
// to be under: half of what the sample suggests, if every repeat were free.
func (s *sample) leastBytes(e encoder, o Options) size.FileBytes {
	const headers = 500
	return size.FileBytes(float64(max(e.candidate(s.img, o, 1).Bytes-headers, 0)) * s.scale * s.novelty / 2)
}

// detailIn counts the pixels that differ from both the one to their left and the one above.
func detailIn(img *image.NRGBA, area image.Rectangle) (detail int) {
	area = area.Intersect(img.Rect)
	for y := max(area.Min.Y, 1); y < area.Max.Y; y++ {
		for x := max(area.Min.X, 1); x < area.Max.X; x++ {
			if at := y*img.Stride + 4*x; isDetail(img, at) {
				detail++
			}
		}
	}
	return detail
}

func isDetail(img *image.NRGBA, at int) bool {
	pixel := pixelAt(img, at)
	return pixel != pixelAt(img, at-4) && pixel != pixelAt(img, at-img.Stride)
}

func pixelAt(img *image.NRGBA, at int) uint32 { return binary.LittleEndian.Uint32(img.Pix[at:]) }

// noveltyOf hashes each short run of pixels that ends in detail. It looks up a share of
// the hashes that depends on their value alone, so a run and its repeat go alike.
func noveltyOf(img *image.NRGBA) float64 {
	const run, mix, skippedBits = 8, 0x9e3779b97f4a7c15, 5
	seen := map[uint64]bool{}
	count := 0
	for y := 1; y < img.Rect.Max.Y; y++ {
		var hash uint64
		for x := 1; x < img.Rect.Max.X; x++ {
			at := y*img.Stride + 4*x
			// A pixel is shifted out of the hash once a run has passed.
			hash = hash<<(64/run) + uint64(pixelAt(img, at))*mix
			if hash*mix>>(64-skippedBits) == 0 && isDetail(img, at) {
				seen[hash] = true
				count++
			}
		}
	}
	return float64(len(seen)) / float64(max(count, 1))
}
