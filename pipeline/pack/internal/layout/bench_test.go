package layout

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"spritekiln/pipeline/asset"
)

// generated returns n sprites with sides up to longest. Half are in sequences of 8.
func generated(n, longest int) []Sprite {
	random := rand.New(rand.NewPCG(1, 2))
	side := func() int { return longest - random.IntN(longest*3/4) }
	sprites := alike("s", n, 0, 0)
	for i := range sprites {
		sprites[i].W, sprites[i].H = side(), side()
		if i/8%2 == 0 {
			sprites[i].Sequence = fmt.Sprint("walk", i/8)
		}
	}
	return sprites
}

// occupancy returns the share of sheets that different sprites and their gutters cover.
func occupancy(sheets []Sheet) float64 {
	covered, total := 0, 0
	for _, sheet := range sheets {
		total += sheet.W * sheet.H
		for _, p := range sheet.Sprites {
			covered += (p.W + gutter) * (p.H + gutter)
		}
	}
	return float64(covered) / float64(total)
}

func BenchmarkPack(b *testing.B) {
	for _, longest := range []int{16, 96, 600} {
		for _, n := range []int{200, 2000, 20000} {
			b.Run(fmt.Sprintf("side=%d/sprites=%d", longest, n), func(b *testing.B) {
				sprites := generated(n, longest)
				var sheets []Sheet
				for b.Loop() {
					sheets = Pack(sprites, plain(2048))
				}
				b.ReportMetric(occupancy(sheets), "occupancy")
			})
		}
	}
}

func BenchmarkUpdate(b *testing.B) {
	for _, n := range []int{200, 2000, 20000} {
		sprites := generated(n*3/2, 96)
		before := Pack(sprites[:n], plain(2048))
		edited := slices.Clone(sprites[:n])
		edited[n/2].W += 9
		for _, change := range []struct {
			name    string
			sprites []Sprite
		}{{"edit", edited}, {"add", sprites[:n+1]}, {"add-half", sprites}} {
			b.Run(fmt.Sprintf("%s/sprites=%d", change.name, n), func(b *testing.B) {
				for b.Loop() {
					Update(before, change.sprites, plain(2048))
				}
			})
		}
	}
}

func BenchmarkTight(b *testing.B) {
	var sizes []image.Point
	for _, s := range generated(150, 96) {
		sizes = append(sizes, image.Pt(s.W, s.H))
	}
	for b.Loop() {
		Tight(sizes, 4096, asset.Style{})
	}
}
