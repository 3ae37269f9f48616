package gpu

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/arttest"
)

func inflate(t *testing.T, file []byte) []byte {
	t.Helper()
	r, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	ktx, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return ktx
}

// multiplied holds what the standard library premultiplies, as plain bytes.
func multiplied(img *image.NRGBA) *image.NRGBA {
	return arttest.Draw(img.Rect.Dx(), img.Rect.Dy(), func(x, y int) color.NRGBA {
		return color.NRGBA(color.RGBAModel.Convert(img.At(x, y)).(color.RGBA))
	})
}

// astcenc writes what it decodes with one to four channels, as they are needed.
func TestAstcencReadsAPublishedFileAsPremultipliedPixels(t *testing.T) {
	arttest.NeedAstcenc(t)
	sprite, painting := arttest.Sprite(61, 47), arttest.Painting(61, 47)
	grey := func(img *image.NRGBA) *image.NRGBA {
		return arttest.Draw(61, 47, func(x, y int) color.NRGBA {
			c := img.NRGBAAt(x, y)
			return color.NRGBA{c.R, c.R, c.R, c.A}
		})
	}
	for name, img := range map[string]*image.NRGBA{"sprite": sprite, "opaque": painting, "grey sprite": grey(sprite), "opaque grey": grey(painting)} {
		c, err := Try(t.Context(), jobOf(img, 70), size.ASTC, format.Size{W: 5, H: 4}, 1)
		if err != nil {
			t.Fatal(err)
		}
		files := map[string][]byte{"in.ktx": inflate(t, c.Data)}
		theirs := arttest.FromPNG(t, arttest.Run(t, files, "out.png", "astcenc", "-dl", "in.ktx", "out.png"))
		ours, err := Decode(t.Context(), c.Data)
		if err != nil || !bytes.Equal(ours.Pix, theirs.Pix) || !bytes.Equal(c.Pixels.Pix, theirs.Pix) {
			t.Errorf("%s: our pixels are not astcenc's (%v)", name, err)
		}
		if far := arttest.Furthest(theirs, multiplied(img)); far > 24 || c.Memory != 13*12*16 {
			t.Errorf("%s: off by %d levels, in %d bytes", name, far, c.Memory)
		}
	}
}

func TestEveryBlockIsNumberedAsAstcencNumbersIt(t *testing.T) {
	arttest.NeedAstcenc(t)
	for _, b := range Blocks(size.ASTC) {
		c, err := Try(t.Context(), jobOf(arttest.Sprite(20, 20), 0), size.ASTC, b, 1)
		if want := fmt.Sprintf("ASTC %d×%d", b.W, b.H); err != nil || c.Label() != want {
			t.Errorf("%s: got %s, %v", want, c.Label(), err)
		}
	}
}

func TestBC7IsPaddedWithItsEdge(t *testing.T) {
	img := arttest.Painting(61, 70)
	c, found, err := Search(t.Context(), jobOf(img, 70), size.BC7, 1)
	if err != nil || !found {
		t.Fatal(found, err)
	}
	ktx := inflate(t, c.Data)
	field := func(at int) uint32 { return binary.LittleEndian.Uint32(ktx[at:]) }
	if got, want := []uint32{field(28), field(36), field(40), field(64)}, []uint32{0x8e8c, 64, 72, 64 * 72}; fmt.Sprint(got) != fmt.Sprint(want) || len(ktx) != 68+64*72 {
		t.Errorf("format, width, height and length are %v in %d bytes, want %v", got, len(ktx), want)
	}
	decoded, err := Decode(t.Context(), c.Data)
	if err != nil {
		t.Fatal(err)
	}
	padded := arttest.Draw(64, 72, func(x, y int) color.NRGBA { return img.NRGBAAt(min(x, 60), min(y, 69)) })
	if far := arttest.Furthest(Straight(decoded), padded); far > 16 {
		t.Errorf("off by %d levels", far)
	}
}

func TestAFileThatIsCutShortIsAnError(t *testing.T) {
	var ktx bytes.Buffer
	whole := texture{bc7.blocks[0].glFormat, image.Pt(8, 8), make([]byte, 64)}
	_ = whole.writeKTX(&ktx)
	for length := range ktx.Len() {
		if _, err := readKTX(ktx.Bytes()[:length]); err == nil {
			t.Errorf("%d of %d bytes were read", length, ktx.Len())
		}
	}
	whole.size.Y = 80
	file, _ := whole.gzipped()
	if _, err := Decode(t.Context(), file); err == nil {
		t.Error("too few blocks were decoded")
	}
}

func TestCancellingEndsAstcencAndLeavesNoFiles(t *testing.T) {
	started, temporary := filepath.Join(t.TempDir(), "started"), t.TempDir()
	arttest.OnlyOnPath(t, "astcenc", fmt.Sprintf("touch '%s'; exec sleep 3600", started))
	t.Setenv("TMPDIR", temporary)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for _, err := os.Stat(started); err != nil && ctx.Err() == nil; _, err = os.Stat(started) {
			time.Sleep(5 * time.Millisecond)
		}
		cancel()
	}()
	_, _, err := Search(ctx, jobOf(arttest.Sprite(40, 40), 70), size.ASTC, 1)
	if left, _ := os.ReadDir(temporary); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}

func TestAstcencIsFoundUnderArmsNames(t *testing.T) {
	for _, name := range astcencNames() {
		arttest.OnlyOnPath(t, name, "")
		if err := Available(size.ASTC); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	t.Setenv("PATH", t.TempDir())
	if err := Available(size.ASTC); err == nil || !strings.Contains(err.Error(), "astcenc") || Available(size.BC7) != nil {
		t.Errorf("with none: %v", err)
	}
}
