// Genart fills a new folder with any number of distinct sprites, to measure how
// Spritekiln scales. The same flags give the same files.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// framesEach is the length of the numbered animations, which are half of all the files.
const framesEach = 8

func main() {
	files := flag.Int("files", 12_000, "how many sprites to draw")
	perGroup := flag.Int("group", 400, "how many sprites share an atlas")
	side := flag.Int("side", 96, "the longest side of a sprite, in `pixels`, from 24 up")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: genart [flags] NEW_FOLDER")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 || *files < 1 || *perGroup < 1 || *side < 24 {
		flag.Usage()
		os.Exit(2)
	}
	if err := generate(flag.Arg(0), *files, *perGroup, *side); err != nil {
		fmt.Fprintln(os.Stderr, "genart:", err)
		os.Exit(1)
	}
}

func generate(dir string, files, perGroup, side int) error {
	// Mkdir refuses a folder that exists, which might be somebody's project.
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	categories := []string{"units", "buildings", "terrain", "icons"}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range files {
		group := i / perGroup
		folder := filepath.Join(dir, categories[group%len(categories)], fmt.Sprintf("group%d", group/len(categories)))
		if i%perGroup == 0 {
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return err
			}
		}
		// The letter keeps a lone sprite from being read as a numbered frame.
		name, subject := fmt.Sprintf("prop%da.png", i), i
		if i/framesEach%2 == 0 {
			subject -= i % framesEach
			name = fmt.Sprintf("actor%d_walk_%d.png", subject, i-subject+1)
		}
		workers.Go(func() error {
			var out bytes.Buffer
			if err := png.Encode(&out, blob(subject, i-subject, side)); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(folder, name), out.Bytes(), 0o666)
		})
	}
	return workers.Wait()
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
