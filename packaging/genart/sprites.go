package main

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
)

// framesEach is the length of the numbered animations, which are half of all the files.
const framesEach = 8

// sprites lists small pictures for atlases.
func sprites(count, perGroup, side int) (files []file) {
	categories := []string{"units", "buildings", "terrain", "icons"}
	for i := range count {
		group := i / perGroup
		folder := fmt.Sprintf("%s/group%d/", categories[group%len(categories)], group/len(categories))
		// The letter keeps a lone sprite from being read as a numbered frame.
		name, subject := fmt.Sprintf("prop%da.png", i), i
		if i/framesEach%2 == 0 {
			subject -= i % framesEach
			name = fmt.Sprintf("actor%d_walk_%d.png", subject, i-subject+1)
		}
		files = append(files, picture(folder+name, func() *image.NRGBA { return blob(subject, i-subject, side) }))
	}
	return files
}

// blob is a shaded, soft-edged shape with a clear border to trim. A subject's
// frames share a size and a colour.
func blob(subject, frame, side int) *image.NRGBA {
	random := rand.New(rand.NewPCG(uint64(subject), 1))
	w, h := side/4+random.IntN(side-side/4+1), side/4+random.IntN(side-side/4+1)
	red, green, blue := 60+random.Float64()*195, 60+random.Float64()*195, 60+random.Float64()*195
	lobes, phase := float64(2+random.IntN(5)), random.Float64()*7+2*math.Pi*float64(frame)/framesEach
	img := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			u, v := float64(2*x+1)/float64(w)-1, float64(2*y+1)/float64(h)-1
			inside := 0.72 + 0.16*math.Sin(lobes*math.Atan2(v, u)+phase) - math.Hypot(u, v)
			if inside > 0 {
				light := math.Round((0.6-0.25*(u+v)+0.05*math.Sin(9*u+phase)*math.Sin(11*v))*24) / 24
				img.SetNRGBA(x, y, color.NRGBA{uint8(red * light), uint8(green * light), uint8(blue * light), uint8(255 * min(inside*16, 1))})
			}
		}
	}
	return img
}
