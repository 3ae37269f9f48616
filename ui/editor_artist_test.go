package ui

import (
	"encoding/json"
	"image"
	"maps"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"spritekiln/pipeline/format"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/view/viewtest"
	"spritekiln/ui/internal/viewer/viewertest"
)

// stage is one of the editor's pictures.
type stage interface {
	fyne.Widget
	fyne.Draggable
	fyne.Tappable
	desktop.Keyable
	Scene() preview.Scene
	Viewport() preview.Viewport
}

// editing opens the editor on some art of the usual small project.
func editing(t *testing.T, paths ...string) *artist {
	a := launch(t, viewertest.New(t).Dir)
	a.edit(paths...)
	return a
}

func (a *artist) edit(paths ...string) {
	a.t.Helper()
	a.host.EditArt(paths...)
	a.stage(0)
}

// stage waits for the editor's first or second picture.
func (a *artist) stage(i int) stage {
	a.t.Helper()
	a.until("the editor's picture", func() bool {
		stages := viewtest.All[stage](a.top())
		return len(stages) > i && stages[i].Scene().Picture != nil
	})
	return viewtest.All[stage](a.top())[i]
}

// over returns the place on a stage of a corner of a pixel.
func over(s stage, x, y int) fyne.Position {
	corner := s.Scene().Canvas.Place.Min.Add(image.Pt(x, y))
	at := s.Viewport().OnScreen(image.Rectangle{Min: corner, Max: corner}).Min
	return fyne.NewPos(float32(at.X), float32(at.Y))
}

// pull drags in some steps, ends a little off the pixel as a hand does, and does not let go.
func pull(s stage, fromX, fromY, toX, toY int) {
	const steps = 4
	at := over(s, fromX, fromY)
	by := over(s, toX, toY).AddXY(1, -1).Subtract(at)
	for range steps {
		step := fyne.NewDelta(by.X/steps, by.Y/steps)
		at = at.Add(step)
		s.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: at}, Dragged: step})
	}
}

func (a *artist) drag(fromX, fromY, toX, toY int) {
	pull(a.stage(0), fromX, fromY, toX, toY)
	a.stage(0).DragEnd()
}

// labelled returns the control under a caption.
func labelled[T any](a *artist, label string) T {
	a.t.Helper()
	for _, c := range viewtest.All[*fyne.Container](a.top()) {
		if len(c.Objects) == 2 && viewtest.Words(c.Objects[0]) == label && len(viewtest.All[T](c.Objects[1])) > 0 {
			return viewtest.All[T](c.Objects[1])[0]
		}
	}
	a.t.Fatalf("no control is labelled %q", label)
	panic("not reached")
}

// enter types over a field, and presses Enter.
func (a *artist) enter(label, text string) {
	a.t.Helper()
	field := labelled[*kit.Entry](a, label)
	a.Canvas().Focus(field)
	for _, r := range text {
		field.TypedRune(r)
	}
	a.press(fyne.KeyReturn)
}

func (a *artist) wantField(label, text string) {
	a.t.Helper()
	a.until(label+" to be "+text, func() bool { return labelled[*kit.Entry](a, label).Text == text })
}

func (a *artist) applyTo(scope string) {
	labelled[*kit.Select](a, "Changes apply to").SetSelected(scope)
}

// goToFrame stops the animation where its counter says something.
func (a *artist) goToFrame(counter string) {
	a.t.Helper()
	a.until(counter, func() bool {
		a.press(fyne.KeyPeriod)
		return strings.Contains(viewtest.Words(a.top()), counter)
	})
}

// released publishes, and reads a group's index and frames as a game would.
func (a *artist) released(group string) (index format.Index, frames map[string]format.Frame) {
	a.t.Helper()
	a.settle()
	a.menu("Publish")
	a.see("Release 1 is live")
	read := func(name string, into any) {
		if err := json.Unmarshal([]byte(a.read("published/"+name)), into); err != nil {
			a.t.Fatal(err)
		}
	}
	var manifest format.Manifest
	read(format.ManifestPath, &manifest)
	read(manifest.Groups[group], &index)
	frames = map[string]format.Frame{}
	for _, atlas := range index.Atlases {
		var c format.Coordinates
		read(atlas.Coordinates, &c)
		maps.Copy(frames, c.Frames)
	}
	return index, frames
}

func wantAnchor(t *testing.T, what string, got *[2]float64, x, y float64) {
	t.Helper()
	if got == nil || *got != [2]float64{x, y} {
		t.Errorf("the pivot of %s is %v, want %v, %v", what, got, x, y)
	}
}
