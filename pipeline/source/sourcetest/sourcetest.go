// Package sourcetest writes one small animation in each of the forms that artists bring.
package sourcetest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"strings"

	"spritekiln/pipeline/internal/aseprite/asetest"
)

// Side is the width and height of a frame.
const Side = 24

// Ink is the colour of the nth frame's figure, which covers the middle of the frame.
func Ink(n int) color.NRGBA {
	return color.NRGBA{R: uint8(200 - 8*n), G: uint8(60 + 8*n), B: 90, A: 255}
}

func figure(n int) image.Rectangle { return image.Rect(6+n%3, 4, 16+n%3, 20) }

// Frame returns the nth frame.
func Frame(n int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, Side, Side))
	draw.Draw(img, figure(n), image.NewUniform(Ink(n)), image.Point{}, draw.Src)
	return img
}

// PNG encodes a picture.
func PNG(img image.Image) []byte {
	var data bytes.Buffer
	_ = png.Encode(&data, img) // A buffer takes every write.
	return data.Bytes()
}

// Sheet returns a PNG of frames on a grid.
func Sheet(columns, rows int) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, columns*Side, rows*Side))
	for n := range columns * rows {
		draw.Draw(img, image.Rect(0, 0, Side, Side).Add(image.Pt(n%columns*Side, n/columns*Side)), Frame(n), image.Point{}, draw.Src)
	}
	return PNG(img)
}

// GIF returns a looping animation, given each frame's hundredths of a second.
func GIF(delays ...int) []byte {
	g := &gif.GIF{Delay: delays}
	for n := range delays {
		img := image.NewPaletted(image.Rect(0, 0, Side, Side), color.Palette{color.NRGBA{}, Ink(n)})
		draw.Draw(img, img.Rect, Frame(n), image.Point{}, draw.Src)
		g.Image = append(g.Image, img)
		g.Disposal = append(g.Disposal, gif.DisposalBackground)
	}
	var data bytes.Buffer
	_ = gif.EncodeAll(&data, g) // A buffer takes every write.
	return data.Bytes()
}

// Aseprite returns a file of 50 ms frames. Four are a walk, and two more a die that plays once.
func Aseprite() []byte {
	frames := make([]*image.NRGBA, 6)
	for n := range frames {
		frames[n] = Frame(n)
	}
	tags := asetest.Tags(asetest.Tag{Name: "walk", To: 3}, asetest.Tag{Name: "die", From: 4, To: 5, Repeat: 1})
	return asetest.Animation(frames, 50, tags).Bytes()
}

// OpenRaster returns a working file whose merged picture is a PNG.
func OpenRaster(merged []byte) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, file := range [][2]string{{"mimetype", "image/openraster"}, {"mergedimage.png", string(merged)}} {
		w, _ := archive.CreateHeader(&zip.FileHeader{Name: file[0]}) // A buffer takes every write.
		_, _ = w.Write([]byte(file[1]))
	}
	_ = archive.Close()
	return data.Bytes()
}

// Atlas returns TexturePacker's JSON and its page, for the frames walk_1 and up. They are
// trimmed, every second one is turned, and their pivot is at the feet.
func Atlas(pageName string, frames int) (json, page []byte) {
	img := image.NewNRGBA(image.Rect(0, 0, frames*Side, Side))
	var entries []string
	for n := range frames {
		box, turned := figure(n), n%2 == 1
		packed := box.Size()
		if turned {
			packed = image.Pt(packed.Y, packed.X)
		}
		draw.Draw(img, image.Rectangle{Max: packed}.Add(image.Pt(n*Side, 0)), image.NewUniform(Ink(n)), image.Point{}, draw.Src)
		entries = append(entries, fmt.Sprintf(`"walk_%d.png": {"frame": {"x": %d, "y": 0, "w": %d, "h": %d}, "rotated": %t, "trimmed": true,
			"spriteSourceSize": {"x": %d, "y": %d, "w": %[3]d, "h": %[4]d}, "sourceSize": {"w": %[8]d, "h": %[8]d}, "pivot": {"x": 0.5, "y": 1}}`,
			n+1, n*Side, box.Dx(), box.Dy(), turned, box.Min.X, box.Min.Y, Side))
	}
	return fmt.Appendf(nil, `{"frames": {%s}, "meta": {"image": %q}}`, strings.Join(entries, ", "), pageName), PNG(img)
}
