package preview

import (
	"image"
	"image/color"
	"testing"
)

func speckled(w, h int) *image.NRGBA {
	return painted(w, h, func(x, y int) color.NRGBA { return color.NRGBA{uint8(x * 37), uint8(y * 91), uint8(x*y + 5), 255} })
}

func grey(level uint8) color.RGBA { return color.RGBA{level, level, level, 255} }

// actual renders a scene 1:1 on a screen of the picture's size.
func actual(s Scene) *image.RGBA {
	size := s.Picture.Rect.Size()
	return s.Render(Viewport{Camera: Camera{1, float64(size.X) / 2, float64(size.Y) / 2}, Screen: size})
}

func TestMagnifiedPixelsAreCrispAndWhereTheViewportSays(t *testing.T) {
	picture := speckled(40, 30)
	v := Viewport{Camera: Camera{6, 36.3, 4.9}, Picture: picture.Rect.Size(), Screen: image.Pt(101, 77)}
	got := Scene{Picture: picture, Ground: Black}.Render(v)
	if got.Rect != (image.Rectangle{Max: v.Screen}) {
		t.Fatalf("bounds %v", got.Rect)
	}
	for y := range v.Screen.Y {
		for x := range v.Screen.X {
			at := v.PixelAt(float64(x)+0.5, float64(y)+0.5)
			if want := color.RGBA(picture.NRGBAAt(at.X, at.Y)); got.RGBAAt(x, y) != want {
				t.Fatalf("(%d, %d) is %v, want %v of %v", x, y, got.RGBAAt(x, y), want, at)
			}
		}
	}
}

func TestReducingAveragesAndHidesColourUnderClearPixels(t *testing.T) {
	stripes := painted(64, 64, func(x, _ int) color.NRGBA { return []color.NRGBA{red, {G: 255}}[x%2] })
	got := Scene{Picture: stripes, Ground: Black}.Render(Viewport{Camera: Camera{0.25, 32, 32}, Screen: image.Pt(16, 16)})
	if want := (color.RGBA{R: 128, A: 255}); got.RGBAAt(7, 7) != want {
		t.Errorf("got %v, want %v", got.RGBAAt(7, 7), want)
	}
}

func TestGroundsShowThroughSoftPixels(t *testing.T) {
	veil := flat(32, 32, color.NRGBA{R: 255, A: 51})
	for ground, want := range map[Ground][2]color.RGBA{
		Black:                {{51, 0, 0, 255}, {51, 0, 0, 255}},
		White:                {{255, 204, 204, 255}, {255, 204, 204, 255}},
		{Black[0], White[0]}: {{51, 0, 0, 255}, {255, 204, 204, 255}},
	} {
		if got := actual(Scene{Picture: veil, Ground: ground}); [2]color.RGBA{got.RGBAAt(0, 0), got.RGBAAt(checkSide, 0)} != want {
			t.Errorf("on %v: %v and %v, want %v", ground, got.RGBAAt(0, 0), got.RGBAAt(checkSide, 0), want)
		}
	}
}

func TestLenses(t *testing.T) {
	for name, c := range map[string]struct {
		lens            Lens
		pixel, original color.NRGBA
		want            color.RGBA
	}{
		"alpha":                    {Lens{Channel: Alpha}, color.NRGBA{9, 9, 9, 77}, red, grey(77)},
		"data shows hidden colour": {Lens{Data: true}, color.NRGBA{B: 200}, red, color.RGBA{B: 200, A: 255}},
		"no difference":            {Lens{Channel: Difference, Gain: 16}, red, red, grey(0)},
		"amplified":                {Lens{Channel: Difference, Gain: 8}, color.NRGBA{R: 252, A: 255}, red, color.RGBA{R: 72, A: 255}},
		"in alpha alone":           {Lens{Channel: Difference, Gain: 8}, color.NRGBA{A: 200}, color.NRGBA{A: 255}, grey(255)},
		"hidden colour":            {Lens{Channel: Difference, Gain: 8}, color.NRGBA{R: 255}, color.NRGBA{}, grey(0)},
		"hidden data":              {Lens{Channel: Difference, Gain: 8, Data: true}, color.NRGBA{R: 255}, color.NRGBA{}, grey(255)},
	} {
		scene := Scene{Picture: flat(2, 2, c.pixel), Original: flat(2, 2, c.original), Lens: c.lens, Ground: White}
		if got := actual(scene).RGBAAt(1, 1); got != c.want {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
		if scene.Picture.NRGBAAt(1, 1) != c.pixel {
			t.Errorf("%s changed the picture", name)
		}
	}
}

func TestWipeShowsTheOriginalAtTheLeft(t *testing.T) {
	got := actual(Scene{Picture: flat(20, 4, red), Original: flat(20, 4, blue), Wipe: 0.25})
	if got.RGBAAt(4, 2) != color.RGBA(blue) || got.RGBAAt(5, 2) != color.RGBA(red) {
		t.Errorf("either side of the wipe: %v and %v", got.RGBAAt(4, 2), got.RGBAAt(5, 2))
	}
	got = actual(Scene{Picture: flat(20, 4, blue), Original: flat(20, 4, blue), Wipe: 0.25, Lens: Lens{Channel: Difference}})
	if got.RGBAAt(4, 2) != color.RGBA(blue) || got.RGBAAt(5, 2) != (color.RGBA{A: 255}) {
		t.Errorf("the original and a difference: %v and %v", got.RGBAAt(4, 2), got.RGBAAt(5, 2))
	}
}

func TestABoxSurroundsItsPixelsAndHidesNone(t *testing.T) {
	box := image.Rect(3, 4, 7, 6)
	got := actual(Scene{Picture: flat(12, 12, red), Boxes: []Box{{box, blue, 2}}})
	for y := range 12 {
		for x := range 12 {
			p := image.Pt(x, y)
			if want := p.In(box.Inset(-2)) && !p.In(box); (got.RGBAAt(x, y) == color.RGBA(blue)) != want {
				t.Fatalf("%v is %v", p, got.RGBAAt(x, y))
			}
		}
	}
}

func BenchmarkRender(b *testing.B) {
	scene := Scene{Picture: speckled(2048, 2048), Ground: White}
	for name, camera := range map[string]Camera{"fit": {}, "1:1": {1, 999, 999}, "8x": {8, 999, 999}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				scene.Render(Viewport{Camera: camera, Screen: image.Pt(800, 600)})
			}
		})
	}
}

func TestColourThatLeaksIntoClearPixelsShowsAsOnAGPU(t *testing.T) {
	for name, c := range map[string]struct {
		texel, original color.NRGBA
		ground          Ground
		channel         Channel
		want            color.RGBA
	}{
		"a leak over black":      {texel: color.NRGBA{R: 60}, ground: Black, want: color.RGBA{60, 0, 0, 255}},
		"a leak over white":      {texel: color.NRGBA{R: 60}, ground: White, want: grey(255)},
		"a soft edge":            {texel: color.NRGBA{R: 51, A: 51}, ground: White, want: color.RGBA{255, 204, 204, 255}},
		"a leak is a difference": {texel: color.NRGBA{R: 60}, original: color.NRGBA{R: 60}, channel: Difference, want: color.RGBA{180, 0, 0, 255}},
		"a true edge is none":    {texel: color.NRGBA{R: 51, A: 51}, original: color.NRGBA{R: 255, A: 51}, channel: Difference, want: grey(0)},
	} {
		s := Scene{Picture: flat(8, 8, c.texel), Original: flat(8, 8, c.original), Ground: c.ground, Lens: Lens{Channel: c.channel, Premultiplied: true}}
		if got := actual(s).RGBAAt(4, 4); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
