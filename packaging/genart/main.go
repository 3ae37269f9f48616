// Genart fills a new folder with any number of distinct sprites or baked units, to
// measure how Spritekiln scales. The same flags give the same files.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"
)

func main() {
	count := flag.Int("files", 12_000, "how many sprites to draw")
	perGroup := flag.Int("group", 400, "how many sprites share an atlas")
	side := flag.Int("side", 96, "the longest side of a sprite, in `pixels`, from 24 up")
	unitCount := flag.Int("units", 0, "draw this many baked units in place of the sprites")
	frame := flag.Int("frame", 512, "the side of a unit's frame, in `pixels`, from 16 up")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: genart [flags] NEW_FOLDER")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 || *count < 1 || *perGroup < 1 || *side < 24 || *unitCount < 0 || *frame < 16 {
		flag.Usage()
		os.Exit(2)
	}
	files := sprites(*count, *perGroup, *side)
	if *unitCount > 0 {
		files = units(*unitCount, *frame)
	}
	err := write(flag.Arg(0), files)
	if err != nil {
		fmt.Fprintln(os.Stderr, "genart:", err)
		os.Exit(1)
	}
}

// file is drawn only when it is written, so that few are in memory at once.
type file struct {
	path    string
	content func() ([]byte, error)
}

func picture(path string, draw func() *image.NRGBA) file {
	return file{path, func() ([]byte, error) {
		var out bytes.Buffer
		encoder := png.Encoder{CompressionLevel: png.BestSpeed}
		err := encoder.Encode(&out, draw())
		return out.Bytes(), err
	}}
}

func write(dir string, files []file) error {
	// Mkdir refuses a folder that exists, which might be somebody's project.
	err := os.Mkdir(dir, 0o777)
	if err != nil {
		return err
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, f := range files {
		workers.Go(func() error { return f.writeIn(dir) })
	}
	return workers.Wait()
}

func (f file) writeIn(dir string) error {
	data, err := f.content()
	if err != nil {
		return err
	}
	path := filepath.Join(dir, f.path)
	err = os.MkdirAll(filepath.Dir(path), 0o777)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
