package preview

import (
	"image"
	"testing"
)

func TestFit(t *testing.T) {
	for _, c := range []struct {
		picture image.Point
		want    image.Rectangle
	}{
		{image.Pt(2048, 1024), image.Rect(2, 52, 402, 252)},
		{image.Pt(70, 70), image.Rect(62, 12, 342, 292)}, // 4×, not 4.3×
	} {
		v := Viewport{Picture: c.picture, Screen: image.Pt(400+2*fitMargin, 300+2*fitMargin)}
		if got := v.OnScreen(image.Rectangle{Max: c.picture}); got != c.want {
			t.Errorf("%v is fitted at %v, want %v", c.picture, got, c.want)
		}
	}
}

func TestZoomKeepsThePixelUnderThePointer(t *testing.T) {
	const x, y = 130.5, 211.5
	v := Viewport{Camera: Camera{1, 700, 400}, Picture: image.Pt(2048, 1024), Screen: image.Pt(600, 400)}
	want := v.PixelAt(x, y)
	for _, stops := range []int{1, 1, 3, 4, -2, -7} {
		before := v.Zoom
		v.Camera = v.Step(stops, x, y)
		if v.Zoom == before || v.PixelAt(x, y) != want {
			t.Fatalf("%d stops from %g: at %g over %v, want %v", stops, before, v.Zoom, v.PixelAt(x, y), want)
		}
	}
}

func TestSteppingLeavesAndReturnsToTheFit(t *testing.T) {
	v := Viewport{Picture: image.Pt(1000, 1000), Screen: image.Pt(412, 412)}
	v.Camera = v.Step(1, 0, 0)
	if v.Zoom != 0.5 {
		t.Errorf("the stop above 40%% is %g", v.Zoom)
	}
	if got := v.Step(-1, 0, 0); got != (Camera{}) {
		t.Errorf("stepping back gave %v, want the fit", got)
	}
	small := Viewport{Picture: image.Pt(50, 50), Screen: v.Screen}
	if got := small.Step(-20, 206, 206); got.Zoom != 1 {
		t.Errorf("a small picture goes down to %g, want 1:1", got.Zoom)
	}
}

func TestPanFollowsThePointerButKeepsThePictureInSight(t *testing.T) {
	v := Viewport{Camera: Camera{4, 50, 50}, Picture: image.Pt(100, 100), Screen: image.Pt(200, 200)}
	held := v.PixelAt(90, 90)
	v.Camera = v.Pan(40, -24)
	if v.PixelAt(130, 66) != held {
		t.Errorf("the pointer is over %v, want %v", v.PixelAt(130, 66), held)
	}
	v.Camera = v.Pan(1e6, 1e6)
	if v.PixelAt(100, 100) != (image.Point{}) {
		t.Errorf("dragged far away, the middle shows %v", v.PixelAt(100, 100))
	}
}

func TestFocusShowsTheWholeRectangle(t *testing.T) {
	v := Viewport{Picture: image.Pt(2048, 2048), Screen: image.Pt(500, 300)}
	for _, r := range []image.Rectangle{image.Rect(2000, 2, 2001, 3), image.Rect(40, 900, 112, 960), image.Rect(0, 0, 1900, 700)} {
		v.Camera = v.Focus(r)
		if !v.OnScreen(r).In(image.Rectangle{Max: v.Screen}) || v.OnScreen(r).Dx() < 8 {
			t.Errorf("%v is at %v", r, v.OnScreen(r))
		}
	}
}
