package compare

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"spritekiln/pipeline"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/source"
	"spritekiln/ui/internal/view/viewtest"
	"spritekiln/ui/internal/viewer"
	"spritekiln/ui/internal/viewer/viewertest"
)

const valley = "artwork/valley.png"

var await = viewertest.Await

func open(t *testing.T, r *pipeline.Result, path string) (*viewtest.Host, *View) {
	h, v := viewertest.Open[*View](t, New, r)
	v.Reveal(path)
	await(t, h, v, "Winner")
	return h, v
}

func TestNothingToCompare(t *testing.T) {
	h, v := viewertest.Open[*View](t, New, viewertest.Empty(t).Build(progress.Pack))
	await(t, h, v, "Nothing to compare yet")
}

// The result is only packed, so the view has to run the contest itself.
func TestFourEncodesWithTheirFiguresAndPixels(t *testing.T) {
	r := viewertest.New(t).Build(progress.Pack)
	h, v := open(t, r, valley)
	want, err := r.Winners.Compare(t.Context(), valley)
	if err != nil {
		t.Fatal(err)
	}
	pixel := image.Pt(40, 30)
	for i, c := range want.Candidates {
		words := viewtest.Words(v.grid.panes[i].content)
		phrases := []string{c.Label(), c.Bytes.String(), "Alpha error\nnone"}
		if !c.Exact {
			phrases = append(phrases[:2], fmt.Sprintf("mean %.2f · RMS %.2f", c.Colour.Mean, c.Colour.RMS))
		}
		for _, phrase := range phrases {
			if !strings.Contains(words, phrase) {
				t.Errorf("%q is not in:\n%s", phrase, words)
			}
		}
		if strings.Contains(words, "Winner") != (i == want.Winner) {
			t.Errorf("the winner is %d, and pane %d says:\n%s", want.Winner, i, words)
		}
		decoded, err := source.DecodePublished(c.Data)
		if err != nil {
			t.Fatal(err)
		}
		h.Until(t, c.Name, func() bool { return viewertest.Seen(v.grid.panes[i].viewer, pixel) == decoded.NRGBAAt(40, 30) })
	}
}

func TestLensesFlipAndWipe(t *testing.T) {
	h, v := open(t, viewertest.New(t).Build(progress.Pack), valley)
	b, source := v.grid, viewertest.Blob(96, 64, image.Rect(0, 0, 96, 64), 5)
	lossy, pixel := b.encodes.Pictures[0], image.Pt(30, 30)
	for lossy.NRGBAAt(pixel.X, pixel.Y) == source.NRGBAAt(pixel.X, pixel.Y) {
		pixel.Y++
	}
	was, is := source.NRGBAAt(pixel.X, pixel.Y), lossy.NRGBAAt(pixel.X, pixel.Y)
	sees := func(what string, s *viewer.Viewer, want color.NRGBA) {
		t.Helper()
		h.Until(t, what, func() bool { return viewertest.Seen(s, pixel) == want })
	}
	test.Tap(b.panes[0].viewer)
	sees("the flip", b.panes[0].viewer, was)
	v.Key(fyne.KeySpace)
	sees("the flip back", b.panes[0].viewer, is)

	viewtest.Tap(t, v.Content(), "Alpha")
	sees("solid alpha", b.panes[0].viewer, color.NRGBA{255, 255, 255, 255})
	viewtest.Tap(t, v.Content(), "Difference")
	sees("no difference", b.panes[3].viewer, color.NRGBA{A: 255})
	h.Until(t, "a difference", func() bool { return viewertest.Seen(b.panes[0].viewer, pixel).R > 0 })

	viewtest.Tap(t, v.Content(), "Colour")
	viewtest.Tap(t, v.Content(), "Wipe")
	viewtest.Tap(t, v.Content(), "WebP lossless")
	viewtest.Tap(t, v.Content(), "AVIF q60")
	sees("the original at the left", b.wipe.viewer, was)
	b.wiper.grip.Dragged(&fyne.DragEvent{})
	sees("the candidate", b.wipe.viewer, is)
}

func TestABarredCandidateShowsWithItsReason(t *testing.T) {
	h, v := open(t, viewertest.New(t).Build(progress.Pack), "blend/hills.png")
	h.Until(t, "its picture", func() bool { return v.grid.panes[0].viewer.Drawn() != nil })
	if words := viewtest.Words(v.grid.panes[0].content); !strings.Contains(words, "Out") || !strings.Contains(words, "alpha is data") {
		t.Errorf("lossy AVIF says:\n%s", words)
	}
}

func TestReviewAndKeepLossless(t *testing.T) {
	p := viewertest.New(t)
	r := p.Build(progress.Compress)
	h, v := open(t, r, valley)
	viewtest.Tap(t, v.Content(), "Most damaged")
	damage, items := r.Damage(), v.thumbList.Items()
	if len(items) < 5 || v.chosen != items[0].Key || !slices.IsSortedFunc(items, func(a, b viewer.Item) int {
		return int((damage[a.Key].PSNR - damage[b.Key].PSNR) * 1e4)
	}) {
		t.Fatalf("%s is open, of %v", v.chosen, items)
	}

	const sprite = "units/elves/run_2.png"
	test.Type(v.search, "run_2")
	await(t, h, v, "errors are this sprite's", fmt.Sprintf("RMS %.2f", damage[sprite].Colour.RMS))
	h.Until(t, "the switches", func() bool { return v.keep.file.OnChanged != nil })
	v.keep.file.SetChecked(true)
	p.Edit(h.Changes...)
	v.Update(p.Build(progress.Compress))
	await(t, h, v, "A rule keeps this picture lossless")
	if v.chosen != sprite || v.thumbList.Has(sprite) || !v.keep.file.Checked {
		t.Errorf("%s is open; %s is still listed: %v", v.chosen, sprite, v.thumbList.Has(sprite))
	}

	h.Until(t, "the switches", func() bool { return v.keep.group.OnChanged != nil })
	h.Changes = nil
	v.keep.group.SetChecked(true)
	if len(h.Changes) != 1 || h.Changes[0].Entry != "units/elves" || h.Changes[0].Value != true {
		t.Errorf("the group's change is %v", h.Changes)
	}
}
