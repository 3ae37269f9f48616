package viewer_test

import (
	"image"
	"image/color"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view/viewtest"
	"spritekiln/ui/internal/viewer"
	"spritekiln/ui/internal/viewer/viewertest"
)

// pair shows one picture on two linked viewers, under their controls.
func pair(t *testing.T) (h *viewtest.Host, left, right *viewer.Viewer, picture *image.NRGBA) {
	h, backdrop := viewtest.NewHost(t), &viewer.Backdrop{}
	camera := viewer.NewSharedCamera(h, backdrop)
	left, right, picture = camera.NewViewer(), camera.NewViewer(), viewertest.Blob(100, 100, image.Rect(10, 10, 90, 90), 1)
	h.Window().SetContent(container.NewBorder(camera.Controls(), backdrop.Control(), nil, nil, container.NewGridWithColumns(2, left, right)))
	h.Window().Resize(fyne.NewSize(641, 400))
	left.Set(preview.Scene{Picture: picture})
	right.Set(preview.Scene{Picture: picture})
	return h, left, right, picture
}

func TestTheWheelZoomsAtThePointerAndLinkedStagesFollow(t *testing.T) {
	h, left, right, picture := pair(t)
	pixel := image.Pt(70, 30)
	at := viewertest.Over(left, pixel)
	for range 3 {
		left.Scrolled(&fyne.ScrollEvent{PointEvent: *at, Scrolled: fyne.Delta{DY: 25}})
	}
	if v := left.Viewport(); v.Zoom != 8 || v.PixelAt(float64(at.Position.X), float64(at.Position.Y)) != pixel {
		t.Fatalf("three stops in from 3× gave %+v", v)
	}
	before := viewertest.Over(right, pixel).Position
	left.Dragged(&fyne.DragEvent{Dragged: fyne.Delta{DX: -16, DY: 8}})
	if moved := viewertest.Over(right, pixel).Position.Subtract(before); moved != fyne.NewPos(-16, 8) {
		t.Errorf("the other viewer moved by %v", moved)
	}
	h.Until(t, "the exact pixel", func() bool { return viewertest.Seen(right, pixel) == picture.NRGBAAt(pixel.X, pixel.Y) })
}

func TestFitAndActualSize(t *testing.T) {
	h, left, _, _ := pair(t)
	for _, step := range []struct {
		button string
		zoom   float64
	}{{"1:1", 1}, {"Fit", 3}} {
		viewtest.Tap(t, h.Window().Content(), step.button)
		if left.Viewport().Settled().Zoom != step.zoom {
			t.Errorf("%s gave %+v", step.button, left.Viewport().Settled())
		}
	}
}

func TestTheGroundFollowsItsSwitchAndTheTheme(t *testing.T) {
	h, left, _, _ := pair(t)
	await := func(want color.NRGBA) {
		t.Helper()
		h.Until(t, "the ground", func() bool { return viewertest.Seen(left, image.Point{}) == want })
	}
	await(look.Color(look.CheckA))
	fyne.CurrentApp().Settings().SetTheme(look.Theme(look.Light))
	h.Window().Content().Refresh()
	await(color.NRGBA{255, 255, 255, 255})
	ground := viewtest.All[*kit.Select](h.Window().Content())[0]
	ground.SetSelected("Black")
	await(color.NRGBA{A: 255})
	ground.SetSelected("White")
	await(color.NRGBA{255, 255, 255, 255})
}

func TestALateDrawingDoesNotBringAPictureBack(t *testing.T) {
	h, left, right, _ := pair(t)
	left.Say("Gone")
	h.Until(t, "both drawings", func() bool { return right.Drawn() != nil })
	if left.Drawn() != nil {
		t.Error("the picture is back")
	}
}

func TestSearchWantsEveryWordInAnyCase(t *testing.T) {
	items := []viewer.Item{{Key: "units/Elves/ranger.png"}, {Key: "units/elves/druid.png"}, {Key: "units/orcs/ranger.png"}}
	if found := viewer.Search(items, " RANGER  elves"); len(found) != 1 || found[0] != items[0] {
		t.Errorf("found %v", found)
	}
}
