package codec

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/internal/arttest"
)

func greys(w, h int) *image.NRGBA {
	return arttest.Draw(w, h, func(x, y int) color.NRGBA {
		v := uint8(x*5 + y*3)
		return color.NRGBA{v, v, v, 255}
	})
}

func TestLosslessFormsGiveTheSamePixels(t *testing.T) {
	soft := arttest.Sprite(37, 21)
	opaque := arttest.Painting(37, 21)
	grey := greys(37, 21)
	keyed := arttest.PixelArt(37, 21)
	few := arttest.Draw(37, 21, func(x, y int) color.NRGBA {
		c := keyed.NRGBAAt(x, y)
		c.A = 255
		return c
	})
	inked := arttest.Draw(37, 21, func(x, y int) color.NRGBA {
		v := uint8(x * y % 3 % 2 * 255)
		return color.NRGBA{v, v, v, 255}
	})
	stripes := arttest.Draw(32, 2, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(x * 8), 0, 90, 255} })
	for how, img := range map[string]*image.NRGBA{
		"BMP": soft, "BMP2": opaque, "BMP3": opaque, "-monochrome BMP3": inked,
		"-type Palette -compress None BMP3": few, "-type Grayscale -compress RLE BMP3": grey,
		"GIF": keyed, "-interlace GIF GIF": keyed, "GIF87": few,
		"-compress None TIFF": soft, "-compress LZW TIFF": soft, "-compress Zip TIFF": opaque, "-compress RLE TIFF": soft,
		"-depth 16 TIFF": soft, "-define tiff:endian=msb TIFF": opaque, "-define tiff:tile-geometry=16x16 TIFF": soft,
		"-type Grayscale TIFF": grey, "-type Palette TIFF": stripes, "-monochrome -compress Group4 TIFF": inked,
	} {
		t.Run(how, func(t *testing.T) {
			s := read(t, saved(t, img, how))
			within(t, 0, s.Image, img)
			if !strings.Contains(strings.ToLower(how), s.Format) || s.Plain || s.Problems != nil {
				t.Errorf("format %q, plain %v, problems %v", s.Format, s.Plain, s.Problems)
			}
		})
	}
}

func TestJPEGLooksAsLibjpegShowsIt(t *testing.T) {
	// Sharp changes of hue show how halved chroma is blended.
	img := arttest.Draw(37, 21, func(x, y int) color.NRGBA { return color.NRGBA{uint8(60 + x/5%2*140), 110, uint8(60 + y/3%2*140), 255} })
	for how, plain := range map[string]bool{
		"-sampling-factor 1x1": true, "-sampling-factor 2x2": true, "-sampling-factor 2x1": true, "-sampling-factor 1x2": true,
		"-sampling-factor 4x1": true, "-interlace Plane": true, "-type Grayscale": true, "-colorspace CMYK -sampling-factor 1x1": false,
	} {
		t.Run(how, func(t *testing.T) {
			file := saved(t, img, how+" -quality 85 JPEG")
			s := read(t, file)
			within(t, 4, s.Image, arttest.Decode(t, "jpg", file))
			if s.Format != "jpg" || s.Plain != plain || s.Problems != nil {
				t.Errorf("format %q, plain %v, problems %v", s.Format, s.Plain, s.Problems)
			}
		})
	}
}

func TestWebPLooksAsDwebpShowsIt(t *testing.T) {
	in := map[string][]byte{"in.png": arttest.PNG(t, arttest.Sprite(37, 21))}
	for _, how := range []string{"-lossless -exact", "-q 80", "-q 80 -noalpha", "-lossless -resize 1 1"} {
		file := arttest.Run(t, in, "out", "cwebp", strings.Fields(how+" in.png -o out")...)
		s := read(t, file)
		within(t, 0, s.Image, arttest.Decode(t, "webp", file))
		if s.Format != "webp" || s.Plain {
			t.Errorf("%s: format %q, plain %v", how, s.Format, s.Plain)
		}
	}
}

func exif(turn int) []byte {
	return slices.Concat([]byte("MM\x00*"), be32(8), []byte{0, 1}, be32(tagOrientation<<16|3, 1, turn<<16, 0))
}

func TestTurnedPicturesAreSetUpright(t *testing.T) {
	img := arttest.Painting(24, 10)
	jpeg := saved(t, img, "-sampling-factor 1x1 JPEG")
	for i, name := range strings.Fields("TopLeft TopRight BottomRight BottomLeft LeftTop RightTop RightBottom LeftBottom") {
		t.Run(name, func(t *testing.T) {
			turned := withSegment(jpeg, jpegExif, append([]byte(exifPrefix), exif(i+1)...))
			s := read(t, turned)
			within(t, 4, s.Image, arttest.Decode(t, "jpg", turned))
			if s.Plain != (i == 0) {
				t.Errorf("plain is %v", s.Plain)
			}
			want := arttest.FromPNG(t, saved(t, img, "-orient "+name+" -auto-orient PNG32"))
			within(t, 0, read(t, saved(t, img, "-orient "+name+" TIFF")).Image, want)
			within(t, 0, read(t, withChunks(EncodePNG(img), chunk("eXIf", exif(i+1)))).Image, want)
			within(t, 0, read(t, withRIFF(losslessWebP(t, img), img.Rect.Max, 0x08, "EXIF", exif(i+1))).Image, want)
		})
	}
}

func TestBMPWithAnUnusedFourthByteIsOpaque(t *testing.T) {
	clear := arttest.Painting(9, 9)
	for i := 3; i < len(clear.Pix); i += 4 {
		clear.Pix[i] = 0
	}
	within(t, 0, read(t, saved(t, clear, "BMP")).Image, arttest.Painting(9, 9))
}

func gifOf(t testing.TB, frames int) []byte {
	t.Helper()
	frame := image.NewPaletted(image.Rect(2, 1, 4, 2), color.Palette{color.White, color.Black})
	var out bytes.Buffer
	err := gif.EncodeAll(&out, &gif.GIF{
		Image: slices.Repeat([]*image.Paletted{frame}, frames), Delay: make([]int, frames), Config: image.Config{Width: 5, Height: 3},
	})
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestGIFFrameKeepsItsPlaceOnTheCanvas(t *testing.T) {
	want := image.NewNRGBA(image.Rect(0, 0, 5, 3))
	want.Set(2, 1, color.White)
	want.Set(3, 1, color.White)
	within(t, 0, read(t, gifOf(t, 1)).Image, want)
}

func TestFurtherPagesOfATIFFAreReported(t *testing.T) {
	img := arttest.Painting(9, 9)
	s := read(t, saved(t, img, "( +clone -negate ) TIFF"))
	within(t, 0, s.Image, img)
	warned(t, s, "first page")
}

func TestUnsupportedKindsSaySo(t *testing.T) {
	for _, how := range []string{"-interlace Plane TIFF", "-compress JPEG TIFF", "-colorspace CMYK TIFF", "-depth 32 -define quantum:format=floating-point TIFF"} {
		refused(t, saved(t, arttest.Painting(16, 16), how), "this kind of TIFF is not supported")
	}
}

func TestWhatIsNoPictureIsNamed(t *testing.T) {
	picture := EncodePNG(arttest.Noise(4, 4))
	for cause, data := range map[string][]byte{
		"empty":           nil,
		"Git LFS pointer": fmt.Appendf(nil, "version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 12\n", 0),
		"line endings":    bytes.ReplaceAll(picture, []byte("\r\n"), []byte("\n")),
		"web page":        []byte("<!doctype html><title>Sign in</title>"),
		"AVIF":            []byte("\x00\x00\x00\x1cftypavif\x00\x00\x00\x00"),
		"not a PNG, JPEG": []byte("BMW parts list, do not publish"),
	} {
		refused(t, data, cause)
	}
	refused(t, []byte("gimp xcf v011"), "GIMP")
}

func TestAPNGFromAnAppleAppIsNamed(t *testing.T) {
	// Xcode puts a chunk before the header, and leaves out zlib's header and checksum.
	pixels := deflated([]byte{0, 30, 20, 10, 255})
	file := slices.Concat([]byte(pngMagic), chunk("CgBI", be32(0x50002002)), chunk("IHDR", append(be32(1, 1), 8, 6, 0, 0, 0)),
		chunk("IDAT", pixels[2:len(pixels)-4]), chunk("IEND", nil))
	refused(t, file, "Xcode compressed")
	if _, err := Inspect(file); err == nil || !strings.Contains(err.Error(), "Xcode compressed") {
		t.Errorf("its header gives %v", err)
	}
}
