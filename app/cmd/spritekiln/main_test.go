//go:build linux

package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (d *desktop) paint(file string, size image.Point, c color.NRGBA) {
	img := image.NewNRGBA(image.Rectangle{Max: size})
	draw.Draw(img, img.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	d.save(file, img)
}

func (d *desktop) save(file string, img image.Image) {
	var data bytes.Buffer
	d.check(png.Encode(&data, img))
	d.check(os.MkdirAll(filepath.Dir(file), 0o777))
	d.check(os.WriteFile(file, data.Bytes(), 0o666))
}

// fetch reads a published file, and checks the hash in its name.
func (d *desktop) fetch(release, name string, into any) []byte {
	d.t.Helper()
	data, err := os.ReadFile(filepath.Join(release, name))
	d.check(err)
	if hash := fmt.Sprintf(".%.5x.", sha256.Sum256(data)); name != "manifest.json" && !strings.Contains(name, hash) {
		d.t.Errorf("%s has the hash %s", name, hash)
	}
	if into != nil {
		d.check(json.Unmarshal(data, into))
	}
	return data
}

func TestDragOntoAZoneAndPublish(t *testing.T) {
	d, project := newDesktop(t), t.TempDir()
	pink, size := color.NRGBA{255, 0, 255, 255}, image.Pt(30, 40)
	d.paint(project+"/units/elves/archer.png", size, color.NRGBA{0, 200, 0, 255})
	d.paint(project+"/units/orcs/grunt.png", size, color.NRGBA{0, 0, 200, 255})
	dropped := filepath.Join(t.TempDir(), "chef à #1.png")
	d.paint(dropped, size, pink)

	window, orcs := d.open(project), firstZone.Add(zoneStep)
	d.drag(middle(orcs), dropped)
	d.until("the thumbnail on its zone", func() bool { return d.count(orcs, magenta) > 500 })
	d.click(publishButton)
	release := filepath.Join(project, "published")
	d.until("the manifest", func() bool { _, err := os.Stat(release + "/manifest.json"); return err == nil })

	// The release is read as a game would, with none of Spritekiln's own code.
	var manifest struct{ Groups map[string]string }
	var index struct {
		Atlases []struct{ Coordinates string }
	}
	var atlas struct {
		Image       string
		ImageHashes map[string]string
		Frames      map[string]struct{ X, Y, W, H int }
	}
	d.fetch(release, "manifest.json", &manifest)
	d.fetch(release, manifest.Groups["units/orcs"], &index)
	d.fetch(release, index.Atlases[0].Coordinates, &atlas)
	sheets := map[string][]byte{}
	for ext, hash := range atlas.ImageHashes {
		sheets[ext] = d.fetch(release, strings.TrimSuffix(atlas.Image, "png")+hash+"."+ext, nil)
	}
	sheet, err := png.Decode(bytes.NewReader(sheets["png"]))
	d.check(err)
	f := atlas.Frames["units/orcs/chef à #1"]
	if image.Pt(f.W, f.H) != size || len(sheets) != 2 {
		t.Fatalf("the atlas is %+v", atlas)
	}
	for i := range f.W * f.H {
		if got := color.NRGBAModel.Convert(sheet.At(f.X+i%f.W, f.Y+i/f.W)); got != pink {
			t.Fatalf("pixel %d of the sprite is %v", i, got)
		}
	}
	stop(window)
	if !window.ProcessState.Success() {
		t.Errorf("the window ended with %v", window.ProcessState)
	}
}
