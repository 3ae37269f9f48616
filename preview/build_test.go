package preview

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

// figure is speckled in box, and clear around it.
func figure(w, h int, box image.Rectangle) *image.NRGBA {
	picture := flat(w, h, color.NRGBA{})
	draw.Draw(picture, box, speckled(w, h), box.Min, draw.Src)
	return picture
}

// packed packs a project of pictures and text files.
func packed(t *testing.T, files map[string]any) *pipeline.Result {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		var data []byte
		switch content := content.(type) {
		case string:
			data = []byte(content)
		case image.Image:
			data = pngOf(t, content)
		}
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	r, err := pipeline.Build(t.Context(), dir, pipeline.Options{Through: progress.Pack, Preview: true})
	if err != nil || r.Problems.Failed() {
		t.Fatal(err, r)
	}
	return r
}

func TestCheckCropsCatchesCoordinatesFromAnotherBuild(t *testing.T) {
	r := packed(t, map[string]any{
		"units/elves/a.png": figure(30, 30, image.Rect(3, 4, 20, 28)), "units/elves/b.png": speckled(12, 9), "units/elves/blank.png": flat(8, 8, color.NRGBA{}),
	})
	for name, spoil := range map[string]func(*Sprite){
		"":                  func(*Sprite) {},
		"differs from":      func(s *Sprite) { s.From = s.From.Add(image.Pt(1, 0)) },
		"differs from its":  func(s *Sprite) { s.At.Y++ },
		"runs off the edge": func(s *Sprite) { s.From = s.From.Add(image.Pt(5000, 0)) },
		"is for a 31 × 30":  func(s *Sprite) { s.Size.X++ },
	} {
		sheets := Sheets(r.Catalog)
		spoil(&sheets[0].Sprites[0])
		got, err := CheckCrops(t.Context(), r, sheets, r.Sources, nil, func(int) {})
		switch {
		case err != nil:
			t.Fatal(err)
		case name == "" && got.Matched != 3,
			name != "" && (got.Matched != 2 || got.Faults[0].Path != "units/elves/a.png" || !strings.Contains(got.Faults[0].Text, name)):
			t.Errorf("%q: got %+v", name, got)
		}
	}
	if got, _ := CheckCrops(t.Context(), r, Sheets(r.Catalog), project.Sources{}, nil, func(int) {}); got.Absent != 3 {
		t.Errorf("with no sources: %+v", got)
	}
}

func TestFillCountsASharedCropOnce(t *testing.T) {
	s := Sheets(packed(t, map[string]any{"icons/a.png": speckled(20, 10), "icons/b.png": speckled(20, 10)}).Catalog)[0]
	if want := 200 / float64(s.Size.W*s.Size.H); s.Fill() != want || len(s.At(s.Sprites[0].From.Min)) != 2 {
		t.Errorf("fill is %v, want %v", s.Fill(), want)
	}
}

func TestFramesOfATightSheetComeBackWhole(t *testing.T) {
	sheet := figure(60, 40, image.Rect(8, 5, 52, 31))
	r := packed(t, map[string]any{
		"spritekiln.toml":                   "[animations]\ntight = true\ntiers = [1, 0.5]\n",
		"animations/elves/scout/unit.json":  `{"tiles": 1, "animations": {"idle": {"columns": 3, "rows": 2, "frames": 5, "fps": 12}}}`,
		"animations/elves/scout/idle_s.png": sheet, "animations/elves/scout/idle_ne.png": sheet,
	})
	a := Animations(r.Catalog, r.Project.Settings)[0]
	if a.Takes[0].FPS != 12 || len(a.Takes) != 4 || a.Takes[0].Direction != "ne" || a.Takes[1].Frame != image.Pt(10, 10) {
		t.Fatalf("got %+v", a)
	}
	if near := a.Nearest(Take{Direction: "s", Angle: "30", Scale: 0.5}); near.Direction != "s" || near.Scale != 0.5 {
		t.Errorf("the nearest take is %+v", near)
	}
	reel, err := NewPictures(size.MB).Reel(t.Context(), r, a.Takes[0], 16)
	if err != nil || len(reel.Frames) != 5 {
		t.Fatal(err, len(reel.Frames))
	}
	for i, frame := range reel.Frames {
		corner := image.Pt(i%3*20, i/3*20)
		if wrong := wrongPixels(frame.Cut.Draw(frame.Picture), Part(sheet, image.Rect(0, 0, 20, 20).Add(corner)), false); wrong > 0 {
			t.Errorf("frame %d has %d pixels wrong", i, wrong)
		}
	}
}

func TestNumberedSpritesPlayInNumericOrder(t *testing.T) {
	r := packed(t, map[string]any{"units/elves/walk_10.png": speckled(9, 9), "units/elves/walk_2.png": speckled(8, 12), "units/elves/still.png": speckled(4, 4)})
	all := Animations(r.Catalog, r.Project.Settings)
	if len(all) != 1 || !slices.Equal(all[0].Files, []string{"units/elves/walk_2.png", "units/elves/walk_10.png"}) || all[0].Takes[0].Frame != image.Pt(9, 12) {
		t.Errorf("got %+v", all)
	}
}

func TestEachSpriteHasItsOwnDamage(t *testing.T) {
	r := packed(t, map[string]any{"icons/a.png": flat(32, 32, red), "icons/b.png": speckled(32, 32)})
	e, err := Known(t.Context(), r, "atlases/icons-common-0.png", 0)
	if err == nil {
		e, err = e.Complete(t.Context(), r)
	}
	if err != nil {
		t.Fatal(err)
	}
	const lossyWebP, losslessWebP = 2, 3
	if plain, busy := e.Damage(e.Candidates[lossyWebP], "icons/a.png"), e.Damage(e.Candidates[lossyWebP], "icons/b.png"); plain.PSNR <= busy.PSNR {
		t.Errorf("a flat sprite has %v dB, and a speckled one %v", plain.PSNR, busy.PSNR)
	}
	if bytes.Equal(e.Pictures[lossyWebP].Pix, e.Source.Pix) || !bytes.Equal(e.Pictures[losslessWebP].Pix, e.Source.Pix) {
		t.Error("the pictures are not the candidates'")
	}
}

func TestRankPutsTheWorstFirstAndLeavesOutTheUnharmed(t *testing.T) {
	ranked := Rank(map[string]contest.Damage{
		"fine": {Score: 100, PSNR: contest.MaxPSNR}, "grain": {Score: 61, PSNR: 40}, "edges": {Score: 85, PSNR: 25}, "unscored": {PSNR: 20},
	})
	if len(ranked) != 3 || ranked[0].Path != "grain" || ranked[1].Path != "edges" {
		t.Errorf("got %v", ranked)
	}
}

func TestAScopeKeepsJustItsFilesLosslessAndLetsThemGo(t *testing.T) {
	files := map[string]any{}
	for _, name := range []string{"icons/a [1].png", "icons/b.png", "icons/spells/c.png", "icons/spells/d.png", "logo.png"} {
		files[name] = speckled(16, 16)
	}
	r := packed(t, files)
	after := func(s project.Settings, changes ...project.Change) (project.Settings, string) {
		s, err := s.With(changes...)
		if err != nil {
			t.Fatal(err)
		}
		return s, strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !s.Treatment(name).Lossless }), ", ")
	}
	for key, want := range map[string][]string{
		"icons/a [1].png":            {"icons/a [1].png", "icons/a [1].png, icons/b.png"},
		"atlases/icons-spells-0.png": {"icons/spells/c.png, icons/spells/d.png"},
		"logo.png":                   {"logo.png"},
	} {
		scopes := Scopes(r.Catalog, r.Project.Settings, key)
		if len(scopes) != len(want) {
			t.Fatalf("%s has scopes %+v", key, scopes)
		}
		for i, scope := range scopes {
			s, kept := after(r.Project.Settings, scope.Keep...)
			again := Scopes(r.Catalog, s, key)[i]
			s, _ = after(s, again.Release...)
			if kept != want[i] || scope.Release != nil || again.Keep != nil || len(s.Rules) > 0 {
				t.Errorf("%s: %+v keeps %q, and leaves %v", key, scope, kept, s.Rules)
			}
		}
	}
	wide, _ := after(r.Project.Settings, project.SetRule("icons", "lossless", true))
	if _, kept := after(wide, Scopes(r.Catalog, wide, "icons/spells/c.png")[0].Release...); kept != "icons/a [1].png, icons/b.png, icons/spells/d.png" {
		t.Errorf("an exception to a wider rule leaves %s", kept)
	}
}

func TestAGroupsChoiceOverrulesItsFiles(t *testing.T) {
	r := packed(t, map[string]any{
		"spritekiln.toml":    "[[rules]]\npath = 'icons/spells'\nquality = 50\n[[rules]]\npath = 'icons/spells/a.png'\nquality = 90\ntrim = false\n",
		"icons/spells/a.png": speckled(16, 16),
	})
	group := Scopes(r.Catalog, r.Project.Settings, "icons/spells/a.png")[1]
	s, err := r.Project.Settings.With(group.Set(map[string]any{"quality": 30})...)
	if got := s.Treatment("icons/spells/a.png"); err != nil || got.Quality != 30 || got.Trim {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestASheetFromElsewhereIsNotTakenForUndamaged(t *testing.T) {
	for lowest, want := range map[float64]float64{0: 0, 72: 0, 85: 85} {
		sheet := Sheet{Tier: asset.Tier{Winner: &asset.Variant{Damage: &asset.Damage{Score: lowest}}}}
		if got := (Scores{}).Of(sheet, Sprite{Path: "icons/a.png"}); got != want {
			t.Errorf("on a sheet whose lowest score is %v, a sprite has %v", lowest, got)
		}
	}
}
