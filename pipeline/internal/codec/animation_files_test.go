package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"slices"
	"testing"
)

type testPatch struct {
	img      *image.NRGBA
	at       image.Point
	millis   int
	blend    bool
	disposal disposal
}

// animators write patches as each format stores them, by its name.
var animators = map[string]func(t testing.TB, size image.Point, plays int, patches []testPatch) []byte{
	"GIF": animatedGIF, "PNG": animatedPNG, "WebP": animatedWebP,
}

func animatedGIF(t testing.TB, size image.Point, plays int, patches []testPatch) []byte {
	t.Helper()
	g := gif.GIF{Config: image.Config{Width: size.X, Height: size.Y}, LoopCount: plays - 1}
	if plays <= 1 {
		g.LoopCount = -plays
	}
	for _, p := range patches {
		frame := image.NewPaletted(p.img.Rect.Add(p.at), append(color.Palette{color.Transparent}, palette.WebSafe...))
		for i := range frame.Pix {
			if c := p.img.Pix[4*i:]; c[3] >= 128 {
				frame.Pix[i] = 1 + c[0]/51*36 + c[1]/51*6 + c[2]/51
			}
		}
		g.Image = append(g.Image, frame)
		g.Delay = append(g.Delay, p.millis/10)
		g.Disposal = append(g.Disposal, byte(p.disposal)+1)
	}
	var out bytes.Buffer
	if err := gif.EncodeAll(&out, &g); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func rgbaRows(img *image.NRGBA) []byte {
	var rows []byte
	for y := range img.Rect.Dy() {
		rows = append(append(rows, 0), row(img, y)...)
	}
	return deflated(rows)
}

// animatedPNG puts a picture that is no frame first, unless the first patch fills the canvas.
func animatedPNG(_ testing.TB, size image.Point, plays int, patches []testPatch) []byte {
	parts := [][]byte{[]byte(pngMagic), chunk("IHDR", append(be32(size.X, size.Y), 8, pngRGBA, 0, 0, 0)), chunk("acTL", be32(len(patches), plays))}
	poster := patches[0].img.Rect.Max != size
	if poster {
		white := image.NewNRGBA(image.Rectangle{Max: size})
		draw.Draw(white, white.Rect, image.White, image.Point{}, draw.Src)
		parts = append(parts, chunk("IDAT", rgbaRows(white)))
	}
	sequence := 0
	numbered := func(name string, body []byte) {
		parts = append(parts, chunk(name, append(be32(sequence), body...)))
		sequence++
	}
	for i, p := range patches {
		control := append(be32(p.img.Rect.Dx(), p.img.Rect.Dy(), p.at.X, p.at.Y, p.millis<<16|1000), byte(p.disposal), 0)
		if p.blend {
			control[len(control)-1] = 1
		}
		numbered("fcTL", control)
		rows := rgbaRows(p.img)
		if i == 0 && !poster {
			parts = append(parts, chunk("IDAT", rows))
			continue
		}
		numbered("fdAT", rows[:5])
		numbered("fdAT", rows[5:])
	}
	return slices.Concat(append(parts, chunk("IEND", nil))...)
}

func animatedWebP(t testing.TB, size image.Point, plays int, patches []testPatch) []byte {
	riff := func(name string, parts ...[]byte) []byte {
		body := slices.Concat(parts...)
		return slices.Concat(binary.LittleEndian.AppendUint32([]byte(name), uint32(len(body))), body)
	}
	le24 := func(numbers ...int) (out []byte) {
		for _, n := range numbers {
			out = append(out, byte(n), byte(n>>8), byte(n>>16))
		}
		return out
	}
	parts := [][]byte{
		[]byte("WEBP"), riff("VP8X", []byte{0x12, 0, 0, 0}, le24(size.X-1, size.Y-1)), riff("ANIM", []byte{9, 9, 9, 255}, le24(plays)[:2]),
	}
	for _, p := range patches {
		flags := byte(p.disposal)
		if !p.blend {
			flags |= 2
		}
		place := le24(p.at.X/2, p.at.Y/2, p.img.Rect.Dx()-1, p.img.Rect.Dy()-1, p.millis)
		parts = append(parts, riff("ANMF", place, []byte{flags}, losslessWebP(t, p.img)[12:]))
	}
	return riff("RIFF", parts...)
}
