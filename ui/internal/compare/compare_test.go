package compare

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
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
	h.Until(t, "the other encodes", func() bool { return !v.grid.loading.Running() })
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
	want, err := r.Winners.Compare(t.Context(), valley, 0)
	if err != nil {
		t.Fatal(err)
	}
	pixel := image.Pt(40, 30)
	for i, c := range want.Candidates {
		words := viewtest.Words(v.grid.panes[i].content)
		phrases := []string{c.Label(), c.Bytes.String(), size.Decoded(96, 64).String() + " memory", "100 · exact", "Alpha exact"}
		if !c.Exact {
			phrases = append(phrases[:3], fmt.Sprintf("%d · %s", int(c.Score), c.Word()), fmt.Sprintf("%.0f dB", c.PSNR),
				fmt.Sprintf("mean %.1f", c.Colour.Mean))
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

func TestTheOriginalAndAKnownWinnerDoNotWaitForTheLosers(t *testing.T) {
	r := viewertest.New(t).Build(progress.Compress)
	h, v := viewertest.Open[*View](t, New, r)
	var first []entry
	changed := v.grid.tuner.changed
	v.grid.tuner.changed = func() {
		changed()
		if first == nil && v.grid.original.viewer.Scene().Picture != nil {
			first = v.grid.entries
		}
	}
	v.Reveal(valley)
	h.Until(t, "all four", func() bool { return first != nil && !v.grid.loading.Running() })
	for i, e := range first {
		last := v.grid.entries[i]
		if last.standing == winner && (e.picture != last.picture || e.name != last.name || e.standing != winner) {
			t.Errorf("the winner began as %+v", e)
		}
		if last.standing != winner && (!e.pending || last.picture == nil) {
			t.Errorf("%s began as %+v", last.name, e)
		}
	}
}

func TestAShortWindowGivesItsRoomToTheLossyPictures(t *testing.T) {
	h, v := open(t, viewertest.New(t).Build(progress.Pack), valley)
	if !v.grid.encodes.Candidates[1].Exact {
		t.Skip("this build's AVIF cannot be lossless")
	}
	// This is the page's share of a window of 1024 × 700.
	h.Window().Resize(fyne.NewSize(841, 577))
	if lossy := v.grid.panes[0].viewer.Size(); lossy.Height < 200 || v.grid.panes[3].picture.Visible() {
		t.Errorf("a lossy picture has %v", lossy)
	}
	await(t, h, v, "WebP lossless", "100 · exact")
	h.Window().Resize(fyne.NewSize(1097, 700))
	if v.grid.panes[0].viewer.Size() != v.grid.panes[3].viewer.Size() || !v.grid.panes[3].picture.Visible() {
		t.Error("a taller window does not show all four alike")
	}
}

func TestASmallerCopyCanBeChosen(t *testing.T) {
	p := viewertest.New(t)
	p.Edit(project.Set("pack.tiers", []float64{1, 0.5}))
	r := p.Build(progress.Compress)
	h, v := open(t, r, valley)
	viewtest.All[*kit.Select](v.tiers.Content)[0].SetSelected("50%")
	half := preview.ArtAt(r.Catalog, valley).Picture.Tiers[1]
	await(t, h, v, "48 × 32", "Original at 50%", half.Memory().String()+" memory", "Winner", half.Best().Bytes.String())
	if got := v.grid.original.viewer.Scene().Size(); got != image.Pt(48, 32) || !v.grid.tuner.slider.Disabled() {
		t.Errorf("the picture is %v, or its quality can be changed", got)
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
	viewtest.All[*grip](b.wiper)[0].Dragged(&fyne.DragEvent{})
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
	damage, items := r.Winners.Damage(), v.thumbList.Items()
	if len(items) < 5 || v.chosen != items[0].Key || !slices.IsSortedFunc(items, func(a, b viewer.Item) int {
		return int((damage[a.Key].Score - damage[b.Key].Score) * 1e4)
	}) {
		t.Fatalf("%s is open, of %v", v.chosen, items)
	}

	await(t, h, v, fmt.Sprintf("%d · %s", int(damage[v.chosen].Score), damage[v.chosen].Word()))

	const sprite = "units/elves/run_2.png"
	test.Type(v.search, "run_2")
	await(t, h, v, "errors are this sprite's", fmt.Sprintf("mean %.1f", damage[sprite].Colour.Mean))
	r = click(t, h, v, p, v.exactness.keep.file)
	await(t, h, v, "Kept exact: it is lossless by a rule.")
	if v.chosen != sprite || v.thumbList.Has(sprite) || shipped(r, sprite).Damage != nil {
		t.Errorf("%s is open; %s is still listed: %v", v.chosen, sprite, v.thumbList.Has(sprite))
	}

	r = click(t, h, v, p, v.exactness.keep.group)
	if rules := r.Project.Settings.Rules; len(rules) != 1 || rules[0].Path != "units/elves" || !*rules[0].Lossless {
		t.Errorf("the rules are %v", rules)
	}
}

// click taps a button once it is enabled, and shows the build that follows.
func click(t *testing.T, h *viewtest.Host, v *View, p viewertest.Project, button *kit.PushButton) *pipeline.Result {
	t.Helper()
	h.Until(t, "the button", func() bool { return !button.Disabled() })
	h.Changes = nil
	test.Tap(button)
	p.Edit(h.Changes...)
	r := p.Build(progress.Compress)
	v.Update(r)
	h.Until(t, "the new build", func() bool { return v.lists.result == r && !v.grid.loading.Running() && !v.scoping.Running() })
	return r
}

func shipped(r *pipeline.Result, path string) asset.Variant {
	return preview.ArtAt(r.Catalog, path).Picture.Full().Best()
}

func TestPixelArtSaysWhyItIsExactAndIsLetGoInOneClick(t *testing.T) {
	const sprite = "units/orcs/grunt.png"
	art := viewertest.Blob(48, 48, image.Rect(0, 0, 48, 48), 1)
	for i := range art.Pix {
		art.Pix[i] |= 0x3f
	}
	for _, group := range []bool{false, true} {
		p := viewertest.Empty(t)
		p.Draw(sprite, art)
		h, v := open(t, p.Build(progress.Compress), sprite)
		await(t, h, v, "Kept exact: it is pixel art", "Allow lossy")
		button := v.exactness.release.file
		if group {
			button = v.exactness.release.group
		}
		r := click(t, h, v, p, button)
		words := viewtest.Words(v.Content())
		if !r.Project.Settings.Treatment(sprite).Lossy || strings.Contains(words, "Kept exact") || !strings.Contains(words, "Keep lossless") {
			t.Errorf("the rules are %v, and the view says:\n%s", r.Project.Settings.Rules, words)
		}
	}
}

func TestSavingsAreAgainstTheArtistsFile(t *testing.T) {
	var file bytes.Buffer
	uncompressed := png.Encoder{CompressionLevel: png.NoCompression}
	if err := uncompressed.Encode(&file, viewertest.Blob(96, 96, image.Rect(0, 0, 30, 30), 1)); err != nil {
		t.Fatal(err)
	}
	p := viewertest.Empty(t)
	p.Write("icons/a.png", file.Bytes())
	r := p.Build(progress.Compress)
	h, v := open(t, r, "icons/a.png")
	own := size.FileBytes(file.Len())
	await(t, h, v, "your file\n"+own.String(), fmt.Sprintf("−%d%%", 100*(own-shipped(r, "icons/a.png").Bytes)/own))
}
