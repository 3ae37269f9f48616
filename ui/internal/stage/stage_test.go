package stage_test

import (
	"image"
	"image/color"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spritekiln/preview"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/stage"
	"spritekiln/ui/internal/stage/stagetest"
	"spritekiln/ui/internal/view/viewtest"
)

// pair shows one picture on two linked stages, under their controls.
func pair(t *testing.T) (h *viewtest.Host, left, right *stage.Stage, picture *image.NRGBA) {
	h, backdrop := viewtest.NewHost(t), &stage.Backdrop{}
	rig := stage.NewRig(h, backdrop)
	left, right, picture = rig.NewStage(), rig.NewStage(), stagetest.Blob(100, 100, image.Rect(10, 10, 90, 90), 1)
	h.Window().SetContent(container.NewBorder(rig.Controls(), backdrop.Control(), nil, nil, container.NewGridWithColumns(2, left, right)))
	h.Window().Resize(fyne.NewSize(641, 400))
	left.Set(preview.Scene{Picture: picture})
	right.Set(preview.Scene{Picture: picture})
	return h, left, right, picture
}

func TestTheWheelZoomsAtThePointerAndLinkedStagesFollow(t *testing.T) {
	h, left, right, picture := pair(t)
	pixel := image.Pt(70, 30)
	at := stagetest.Over(left, pixel)
	for range 3 {
		left.Scrolled(&fyne.ScrollEvent{PointEvent: *at, Scrolled: fyne.Delta{DY: 25}})
	}
	if v := left.Viewport(); v.Zoom != 8 || v.PixelAt(float64(at.Position.X), float64(at.Position.Y)) != pixel {
		t.Fatalf("three stops in from 3× gave %+v", v)
	}
	before := stagetest.Over(right, pixel).Position
	left.Dragged(&fyne.DragEvent{Dragged: fyne.Delta{DX: -16, DY: 8}})
	if moved := stagetest.Over(right, pixel).Position.Subtract(before); moved != fyne.NewPos(-16, 8) {
		t.Errorf("the other stage moved by %v", moved)
	}
	h.Until(t, "the exact pixel", func() bool { return stagetest.Seen(right, pixel) == picture.NRGBAAt(pixel.X, pixel.Y) })
}

func TestFitAndActualSize(t *testing.T) {
	h, left, _, _ := pair(t)
	for _, step := range []struct {
		button string
		zoom   float64
	}{{"1:1", 1}, {"Fit", 3}} {
		if viewtest.Tap(t, h.Window().Content(), step.button); left.Viewport().Settled().Zoom != step.zoom {
			t.Errorf("%s gave %+v", step.button, left.Viewport().Settled())
		}
	}
}

func TestTheGroundFollowsItsSwitchAndTheTheme(t *testing.T) {
	h, left, _, _ := pair(t)
	await := func(want color.NRGBA) {
		t.Helper()
		h.Until(t, "the ground", func() bool { return stagetest.Seen(left, image.Point{}) == want })
	}
	await(look.Color(look.CheckA))
	fyne.CurrentApp().Settings().SetTheme(look.Theme(look.Light))
	h.Window().Content().Refresh()
	await(color.NRGBA{255, 255, 255, 255})
	viewtest.Tap(t, h.Window().Content(), "Black")
	await(color.NRGBA{A: 255})
	viewtest.Tap(t, h.Window().Content(), "White")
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
	items := []stage.Item{{Key: "units/Elves/ranger.png"}, {Key: "units/elves/druid.png"}, {Key: "units/orcs/ranger.png"}}
	if found := stage.Search(items, " RANGER  elves"); len(found) != 1 || found[0] != items[0] {
		t.Errorf("found %v", found)
	}
}
