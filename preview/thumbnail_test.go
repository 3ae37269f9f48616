package preview

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"spritekiln/budget/size"
)

var (
	red  = color.NRGBA{R: 255, A: 255}
	blue = color.NRGBA{B: 255, A: 255}
)

func painted(w, h int, at func(x, y int) color.NRGBA) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			picture.SetNRGBA(x, y, at(x, y))
		}
	}
	return picture
}

func flat(w, h int, c color.NRGBA) *image.NRGBA {
	return painted(w, h, func(int, int) color.NRGBA { return c })
}

func pngOf(t testing.TB, picture image.Image) []byte {
	t.Helper()
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func save(t testing.TB, file string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, service *Thumbnails, s Subject, side int) (picture *image.RGBA, err error) {
	done := make(chan struct{})
	service.Load(t.Context(), s, side, func(p *image.RGBA, e error) {
		picture, err = p, e
		close(done)
	})
	<-done
	return picture, err
}

func TestThumbnailFollowsItsFile(t *testing.T) {
	service, file := NewThumbnails(size.MB), filepath.Join(t.TempDir(), "a.png")
	for i, c := range []color.NRGBA{red, blue} {
		save(t, file, pngOf(t, flat(8+i*90, 8+i*90, c)))
		got, err := await(t, service, Subject{Disk: file}, 16)
		if err != nil || got.RGBAAt(8, 8) != color.RGBA(c) {
			t.Fatalf("want %v: %v", c, err)
		}
	}
	save(t, file, []byte("not a picture"))
	if _, err := await(t, service, Subject{Disk: file}, 16); err == nil {
		t.Error("a broken file gave a thumbnail")
	}
}

func TestBakedSheetShowsItsFirstFrameCrisply(t *testing.T) {
	data := pngOf(t, painted(12, 8, func(x, y int) color.NRGBA {
		if x < 4 && y < 4 && (x+y)%2 == 0 {
			return red
		}
		return blue
	}))
	got, err := await(t, NewThumbnails(size.MB), Subject{Read: func() ([]byte, error) { return data, nil }, Version: "1", Columns: 3, Rows: 2}, 14)
	if err != nil {
		t.Fatal(err)
	}
	for y := range 12 {
		for x := range 12 {
			if want := []color.NRGBA{red, blue}[(x/3+y/3)%2]; got.RGBAAt(x+1, y+1) != color.RGBA(want) {
				t.Fatalf("(%d, %d) is %v, want %v", x, y, got.RGBAAt(x+1, y+1), want)
			}
		}
	}
}

func TestThumbnailCacheIsCappedInBytes(t *testing.T) {
	service, data := NewThumbnails(3*size.Decoded(10, 10)), pngOf(t, flat(4, 4, red))
	subject := func(i int) Subject {
		return Subject{Read: func() ([]byte, error) { return data, nil }, Version: strconv.Itoa(i)}
	}
	for _, i := range []int{0, 1, 2, 0, 3} {
		if _, err := await(t, service, subject(i), 10); err != nil {
			t.Fatal(err)
		}
	}
	for i, want := range []bool{true, false, true, true} {
		if got := service.Cached(subject(i), 10) != nil; got != want {
			t.Errorf("thumbnail %d kept: %v, want %v", i, got, want)
		}
	}
}

func TestNewestRequestIsServedFirstAndCancelledOnesNever(t *testing.T) {
	service, data := NewThumbnails(size.MB), pngOf(t, flat(4, 4, red))
	service.idle = 0
	gone, cancel := context.WithCancel(t.Context())
	var read []int
	for i, ctx := range []context.Context{t.Context(), gone, t.Context(), t.Context()} {
		service.Load(ctx, Subject{Version: strconv.Itoa(i), Read: func() ([]byte, error) {
			read = append(read, i)
			return data, nil
		}}, 8, func(*image.RGBA, error) {})
	}
	cancel()
	service.work()
	if want := []int{3, 2, 0}; !slices.Equal(read, want) {
		t.Errorf("read %v, want %v", read, want)
	}
}
