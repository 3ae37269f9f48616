package codec

import (
	"bytes"
	"image"
	"testing"

	"spritekiln/pipeline/internal/arttest"
)

func decoded(t *testing.T, file []byte, err error) *image.NRGBA {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	img, err := Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func awkwardPictures() map[string]*image.NRGBA {
	return map[string]*image.NRGBA{
		"noise": arttest.Noise(33, 17), "opaque": arttest.Painting(17, 33), "one pixel": arttest.Noise(1, 1),
		"one line": arttest.Noise(70, 1), "blank": image.NewNRGBA(image.Rect(0, 0, 8, 8)),
		"part of more": arttest.Noise(40, 40).SubImage(image.Rect(0, 0, 11, 10)).(*image.NRGBA),
	}
}

func TestLosslessWebPKeepsEveryByte(t *testing.T) {
	for name, img := range awkwardPictures() {
		t.Run(name, func(t *testing.T) {
			file := losslessWebP(t, img)
			within(t, 0, decoded(t, file, nil), img)
			within(t, 0, arttest.Decode(t, "webp", file), img)
		})
	}
}

func TestLosslessAVIFKeepsEveryByteOrNearly(t *testing.T) {
	slack := 0
	if !NativeAVIF {
		slack = 2 // It rounds on the way through YUV.
	}
	for name, img := range awkwardPictures() {
		t.Run(name, func(t *testing.T) {
			file, err := EncodeAVIF(img, AVIFOptions{Lossless: true, Speed: 10})
			within(t, slack, decoded(t, file, err), img)
			within(t, slack, arttest.Decode(t, "avif", file), img)
		})
	}
}

// Premultiplying by mistake would darken this picture's soft edge by up to 200 levels.
func TestLossyEncodersKeepColourStraight(t *testing.T) {
	img := arttest.Sprite(64, 64)
	webp, err := EncodeWebP(img, WebPOptions{Quality: 90, Method: 3, KeepHidden: true})
	if err != nil {
		t.Fatal(err)
	}
	avif, err := EncodeAVIF(img, AVIFOptions{Quality: 80, AlphaQuality: 100, Speed: 8})
	if err != nil {
		t.Fatal(err)
	}
	for format, file := range map[string][]byte{"webp": webp, "avif": avif} {
		got := arttest.Decode(t, format, file)
		within(t, 20, got, img)
		for i := 3; i < len(img.Pix); i += 4 {
			if got.Pix[i] != img.Pix[i] {
				t.Fatalf("%s changed an alpha from %d to %d", format, img.Pix[i], got.Pix[i])
			}
		}
	}
}

// The binding declares libwebp's settings by their place, so each must be seen to act.
func TestEachWebPOptionChangesTheFile(t *testing.T) {
	seen := map[string]WebPOptions{}
	for _, o := range []WebPOptions{
		{Quality: 90}, {Quality: 50}, {Quality: 90, Method: 4}, {Quality: 90, Lossless: true},
		{Quality: 90, KeepHidden: true}, {Quality: 90, SharpChroma: true},
	} {
		file, err := EncodeWebP(arttest.Sprite(64, 64), o)
		if other, same := seen[string(file)]; same || err != nil {
			t.Errorf("%+v gives the file of %+v, or %v", o, other, err)
		}
		seen[string(file)] = o
	}
	if _, err := EncodeWebP(arttest.Noise(MaxSide+1, 1), WebPOptions{}); err == nil {
		t.Error("a picture too wide for WebP is encoded")
	}
}

func TestThreadsNeverChangeTheFile(t *testing.T) {
	var first []byte
	for _, threads := range []int{1, 2, 8} {
		file, err := EncodeAVIF(arttest.Sprite(200, 200), AVIFOptions{Quality: 60, AlphaQuality: 70, Speed: 7, Threads: threads})
		if first == nil {
			first = file
		}
		if err != nil || !bytes.Equal(file, first) {
			t.Errorf("%d threads give another file, or %v", threads, err)
		}
	}
}

func TestADamagedAVIFIsAnError(t *testing.T) {
	file, err := EncodeAVIF(arttest.Sprite(32, 32), AVIFOptions{Quality: 60, AlphaQuality: 60, Speed: 10})
	if err != nil {
		t.Fatal(err)
	}
	for _, n := range []int{12, 100, 200} {
		if _, err := Decode(file[:n]); err == nil {
			t.Errorf("%d of its %d bytes decode", n, len(file))
		}
	}
}
