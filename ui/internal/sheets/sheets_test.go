package sheets

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/view/viewtest"
	"spritekiln/ui/internal/viewer/viewertest"
)

const (
	ranger = "units/elves/ranger.png"
	elves  = "atlases/units-elves-0.png"
)

var await = viewertest.Await

func open(t *testing.T, r *pipeline.Result) (*viewtest.Host, *View) {
	h, v := viewertest.Open[*View](t, New, r)
	h.Until(t, "a sheet", func() bool { return v.board.viewer.Drawn() != nil })
	return h, v
}

func TestEmptyStatesSayWhatToDo(t *testing.T) {
	h, v := viewertest.Open[*View](t, New, nil)
	await(t, h, v, "Waiting for the art")
	v.Update(viewertest.Empty(t).Build(progress.Pack))
	await(t, h, v, "No sheets yet")
	viewtest.Tap(t, v.Content(), "Go to the Library")
	if h.Shown != view.Library {
		t.Errorf("went to %q", h.Shown)
	}
}

func TestASmallerCopyOfASheetCanBeSeen(t *testing.T) {
	p := viewertest.New(t)
	p.Edit(project.Set("pack.tiers", []float64{1, 0.5}))
	r := p.Build(progress.Pack)
	h, v := open(t, r)
	v.Reveal(ranger)
	viewtest.All[*kit.Select](v.board.tiers.Content)[0].SetSelected("50%")
	art := preview.ArtAt(r.Catalog, ranger)
	half := art.Picture.Tiers[1]
	h.Until(t, "the copy", func() bool { return v.board.viewer.Scene().Size() == half.Size.Point() })
	await(t, h, v, half.Memory().String()+"\nmemory", "Every pixel matches its source.")
	v.board.choose("")
	v.board.tapped(art.Crop.Min.Add(art.Crop.Max).Div(4))
	if chosen := preview.ArtAt(r.Catalog, v.board.sprite); chosen.Crop != art.Crop {
		t.Errorf("a click on its middle chose %q", v.board.sprite)
	}
}

func TestAClickedSpriteIsCutFromThePublishedWinner(t *testing.T) {
	r := viewertest.New(t).Build(progress.Compress)
	sheet := preview.ArtAt(r.Catalog, elves).Picture.Full()
	if sheet.Best().Damage == nil {
		t.Fatal("the test needs a lossy winner")
	}
	h, v := open(t, r)
	viewtest.Tap(t, v.Content(), "units-elves-0")
	await(t, h, v, sheet.Best().Bytes.String(), sheet.Memory().String())
	h.Until(t, "the sheet", func() bool { return v.board.viewer.Drawn() != nil })
	if n := len(v.board.viewer.Scene().Boxes); n != 5 {
		t.Errorf("%d crops are outlined", n)
	}

	frame := format.RectOf(preview.ArtAt(r.Catalog, ranger).Crop)
	click := viewertest.Over(v.board.viewer, image.Pt(frame.X+3, frame.Y+4))
	v.board.viewer.Tapped(click)
	await(t, h, v, "ranger", "30 × 36 at", "From 48 × 48, at offset 5, 9", "1 identical sprite", fmt.Sprintf("Score %d · ", int(r.Winners.Damage()[ranger].Score)))
	data, _ := r.Read(sheet.Best().File)
	winner, err := source.DecodePublished(data)
	if err != nil {
		t.Fatal(err)
	}
	published, source := v.card.published.Scene().Picture, v.card.source.Scene().Picture
	drawn := viewertest.Blob(48, 48, image.Rect(5, 9, 35, 45), 1)
	for y := range frame.H {
		for x := range frame.W {
			if published.NRGBAAt(5+x, 9+y) != winner.NRGBAAt(frame.X+x, frame.Y+y) || source.NRGBAAt(5+x, 9+y) != drawn.NRGBAAt(5+x, 9+y) {
				t.Fatalf("pixel %d, %d is wrong", x, y)
			}
		}
	}

	// At the same place it could be a double-click.
	v.board.viewer.Tapped(viewertest.Over(v.board.viewer, image.Pt(frame.X+20, frame.Y+20)))
	viewtest.Tap(t, v.Content(), "Edit")
	if len(h.Edited) != 1 || h.Edited[0] != "units/elves/twin.png" {
		t.Errorf("Edit opened %v", h.Edited)
	}
	viewtest.Tap(t, v.Content(), "Compare")
	if h.Shown != view.Compare || h.Path != "units/elves/twin.png" {
		t.Errorf("a second click and Compare led to %s %s", h.Shown, h.Path)
	}
}

func TestSearchClosesInAndASaveShowsInPlace(t *testing.T) {
	p := viewertest.New(t)
	h, v := open(t, p.Build(progress.Pack))
	test.Type(v.search, "GRUNT")
	await(t, h, v, "1 sprite", "units-orcs-0", "Every pixel matches", "not compressed yet")

	repainted := viewertest.Blob(64, 64, image.Rect(0, 0, 64, 64), 99)
	p.Draw("units/orcs/grunt.png", repainted)
	r := p.Build(progress.Pack)
	v.Update(r)
	middle := preview.ArtAt(r.Catalog, "units/orcs/grunt.png").Crop.Min.Add(image.Pt(32, 32))
	h.Until(t, "the new pixels", func() bool { return viewertest.Seen(v.board.viewer, middle) == repainted.NRGBAAt(32, 32) })
	if v.board.sprite != "units/orcs/grunt.png" {
		t.Errorf("the choice moved to %q", v.board.sprite)
	}

	test.Type(v.search, "zzz")
	await(t, h, v, "No sprite has")
}

func TestCheckEveryCrop(t *testing.T) {
	p := viewertest.New(t)
	h, v := open(t, p.Build(progress.Pack))
	viewtest.Tap(t, v.Content(), "Check every crop")
	await(t, h, v, "Every crop matches its source: 8 checked.")

	p.Draw(ranger, viewertest.Blob(48, 48, image.Rect(5, 9, 35, 45), 77))
	viewtest.Tap(t, v.Content(), "Check every crop")
	await(t, h, v, "Found 1 faulty crop among 8.", "units-elves-0", "Wait for the build")

	v.Update(p.Build(progress.Pack))
	await(t, h, v, "Every pixel matches")
	if v.check.notice.Visible() {
		t.Error("the outcome outlived its sheets")
	}
}

func TestADamagedSpriteIsNeverGreen(t *testing.T) {
	p := viewertest.New(t)
	p.Edit(project.SetRule("units/elves", "quality", 5), project.SetRule("units/elves", "min_score", 0))
	r := p.Build(progress.Compress)
	worst := preview.Rank(r.Winners.Damage())[0]
	h, v := open(t, r)
	viewtest.Tap(t, v.Content(), "Check every crop")
	score := fmt.Sprintf("%d · visible", int(worst.Score))
	await(t, h, v, "compression shows on", "Lowest score: "+score, "Score "+score)
	if v.check.text.Tone != look.Bad || !v.thumbList.Has(worst.Path) {
		t.Errorf("the outcome is in %s, and lists %v", v.check.text.Tone, v.thumbList.Items())
	}
	for _, verdict := range viewtest.All[*widget.RichText](v.card.verdict) {
		if tone := verdict.Segments[0].(*widget.TextSegment).Style.ColorName; tone != look.Bad {
			t.Errorf("the sprite's verdict is in %s", tone)
		}
	}
}

func TestASheetFromAnotherComputerIsNoError(t *testing.T) {
	p := viewertest.New(t)
	r := p.Build(progress.Pack)
	if err := os.RemoveAll(filepath.Join(p.Dir, project.CacheDir)); err != nil {
		t.Fatal(err)
	}
	h, v := viewertest.Open[*View](t, New, r)
	await(t, h, v, "not on this computer")
	if len(h.Errors) > 0 {
		t.Error(h.Errors)
	}
}

func TestThePlayer(t *testing.T) {
	h, v := viewertest.Open[*View](t, New, viewertest.New(t).Build(progress.Pack))
	v.Reveal("animations/elves/scout/walk_w_20.png")
	await(t, h, v, "scout · walk", "50 fps", "40 × 20", "/ 4")
	first := v.player.frame
	h.Until(t, "it to play", func() bool { return v.player.frame != first })

	shows := func(seed, frame int) {
		t.Helper()
		want := viewertest.Blob(4*viewertest.Frame, viewertest.Frame, image.Rect(0, 10, 4*viewertest.Frame, 30), seed).NRGBAAt(frame*viewertest.Frame+7, 15)
		h.Until(t, "the frame", func() bool { return viewertest.Seen(v.player.viewer, image.Pt(7, 15)) == want })
	}
	strip := v.player.strip
	strip.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(strip.Size().Width*0.6, 5)}})
	shows(23, 2)
	if v.player.ticking.Running() {
		t.Error("scrubbing did not pause")
	}
	viewtest.Tap(t, v.Content(), "E")
	shows(21, 2)
	viewtest.Tap(t, v.Content(), "40")
	shows(22, 2)
	v.Key(fyne.KeyRight)
	v.Key(fyne.KeyRight)
	shows(22, 0)
	if boxes := v.player.viewer.Scene().Boxes; len(boxes) != 1 || boxes[0].Rect != image.Rect(0, 10, 40, 30) {
		t.Errorf("the extents are %v", boxes)
	}

	v.Key(fyne.KeySpace)
	await(t, h, v, "Pause")
	v.Leave()
	if v.player.ticking.Running() || v.player.viewer.Scene().Picture != nil {
		t.Error("it plays on out of sight")
	}
}

func TestANumberedSpriteLeadsToItsAnimation(t *testing.T) {
	h, v := open(t, viewertest.New(t).Build(progress.Pack))
	v.Reveal("units/elves/run_2.png")
	viewtest.Tap(t, v.Content(), "Play")
	await(t, h, v, "3 frames", "/ 3", "26 × 26")
}
