package preview

import (
	"image"
	"image/color"
	"slices"
	"testing"
)

func TestSlicesKeepTheirBordersUntilThereIsNoRoom(t *testing.T) {
	for _, c := range []struct {
		from, to, first, last int
		want                  []int
	}{
		{5, 5, 2, 1, []int{0, 1, 2, 3, 4}},
		{5, 9, 2, 1, []int{0, 1, 2, 2, 2, 3, 3, 3, 4}},
		{2, 4, 0, 0, []int{0, 0, 1, 1}},
		{9, 4, 4, 4, []int{1, 3, 6, 8}},
		{3, 5, 7, 7, []int{0, 1, 2, 2, 2}},
	} {
		if got := sliced(c.from, c.to, c.first, c.last); !slices.Equal(got, c.want) {
			t.Errorf("%+v gave %v", c, got)
		}
	}
}

func TestACanvasShowsGhostsOnlyWhereThePictureIsClear(t *testing.T) {
	blue, white := color.NRGBA{B: 255, A: 255}, color.NRGBA{255, 255, 255, 255}
	picture, ghost := image.NewNRGBA(image.Rect(0, 0, 2, 1)), image.NewNRGBA(image.Rect(0, 0, 3, 1))
	picture.SetNRGBA(0, 0, blue)
	for x := range 3 {
		ghost.SetNRGBA(x, 0, white)
	}
	scene := Scene{Picture: picture, Ground: Black, Canvas: &Canvas{
		Size: image.Pt(6, 3), Place: image.Rect(1, 1, 3, 2), Ghosts: []Ghost{{ghost, image.Pt(1, 1), color.NRGBA{R: 255, A: 128}}},
	}}
	drawn := scene.Render(Viewport{Camera: Camera{1, 3, 1.5}, Screen: image.Pt(6, 3)})
	if got := drawn.RGBAAt(1, 1); got != color.RGBA(blue) {
		t.Errorf("the picture is %v", got)
	}
	if got := drawn.RGBAAt(2, 1); got.R < 120 || got.G > 40 || got.A != 255 {
		t.Errorf("the ghost on the ground is %v", got)
	}
	if got := drawn.RGBAAt(3, 1); got.A != 128 || drawn.RGBAAt(4, 1).A != 0 {
		t.Errorf("the ghost beside the picture is %v", got)
	}
}
