package compress_test

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

var defaults = contest.Options{AVIFQuality: 60, WebPQuality: 90, Effort: "normal"}

// shades is a smooth picture of so many colours, which a lossy encoder would win.
func shades(colours int) *image.NRGBA {
	paint := arttest.Painting(96, 96)
	return arttest.Draw(96, 96, func(x, y int) color.NRGBA {
		level := uint8(60 + int(paint.NRGBAAt(x, y).R)%(2*colours)/2)
		return color.NRGBA{level, level, level, 255}
	})
}

// downloaded decodes the file that a player gets, with another program.
func downloaded(s projecttest.Project, r *pipeline.Result, key string) image.Image {
	best := s.Picture(r, key).Full().Best()
	data, err := r.Read(best.File)
	s.Must(err)
	if best.Format == "png" {
		return s.Decode(data)
	}
	return arttest.Decode(s.T, best.Format, data)
}

func TestWhatIsKeptExactAndWhy(t *testing.T) {
	s := projecttest.New(t)
	for _, name := range []string{"artwork/rock_normal", "artwork/HillsMask", "blend/ground-splat", "artwork/normal_rock", "artwork/free_mask", "artwork/logo"} {
		s.Save(name+".png", arttest.Painting(64, 64))
	}
	s.Save("artwork/few.png", shades(64))
	s.Save("artwork/many.png", shades(65))
	s.Save("units/elves/walk_1.png", arttest.PixelArt(16, 16))
	s.Save("units/elves/walk_2.png", arttest.Painting(16, 16))
	s.Save("units/elves/flag.png", arttest.Painting(12, 12))
	s.Save("icons/fade_1.png", arttest.Painting(64, 64))
	s.Save("icons/fade_2.png", image.NewNRGBA(image.Rect(0, 0, 64, 64)))
	s.Write(projecttest.Miner+"unit.json", `{"animations": {"idle": {"columns": 2, "rows": 1}}}`)
	s.Save(projecttest.Miner+"idle_e.png", arttest.PixelArt(32, 16))
	s.Save(projecttest.Miner+"idle_w.png", arttest.Painting(32, 16))
	s.Set(project.SetRule("artwork/free_mask", "lossless", false), project.SetRule("artwork/logo", "lossless", true))
	r := s.Run(pipeline.Options{})
	for path, want := range map[string]string{
		"artwork/rock_normal.png": "it is named as", "artwork/HillsMask.png": "it is named as", "blend/ground-splat.png": "it is named as",
		"artwork/normal_rock.png": "", "artwork/free_mask.png": "", "artwork/logo.png": "it is lossless by a rule",
		"artwork/few.png": "it is pixel art", "artwork/many.png": "", "icons/fade_1.png": "",
		"units/elves/walk_2.png":         "walk_1.png, in the same animation, is pixel art",
		"units/elves/flag.png":           "walk_1.png, on this sheet, is pixel art",
		projecttest.Miner + "idle_w.png": "idle_e.png, in the same animation,",
		projecttest.Miner + "still.png":  "idle_e.png, which it is cut from,",
	} {
		key := path
		if sheet, _, packed := r.Catalog.SheetOf(strings.TrimSuffix(path, ".png")); packed {
			key = sheet
		}
		why, best := r.Winners.Exactness(path), s.Picture(r, key).Full().Best()
		if why.Kept() != (want != "") || !strings.Contains(why.Sentence(), want) || why.Kept() != (best.Damage == nil) {
			t.Errorf("%s is published as %s, and %q", path, best.Encode, why.Sentence())
		}
	}
}

func TestThinLinesInADataImageKeepTheirStrength(t *testing.T) {
	s := projecttest.New(t)
	paint := arttest.Painting(96, 96)
	lines := arttest.Draw(96, 96, func(x, y int) color.NRGBA {
		if x%12 == 0 {
			return color.NRGBA{R: 255, A: 200}
		}
		return color.NRGBA{G: paint.NRGBAAt(x, y).G, B: paint.NRGBAAt(x, y).B, A: uint8(100 + x)}
	})
	s.Save("blend/lines.png", lines)
	got := downloaded(s, s.Run(pipeline.Options{}), "blend/lines.png")
	for x := 0; x < 96; x += 12 {
		if c, _ := color.NRGBAModel.Convert(got.At(x, 40)).(color.NRGBA); c.R < 245 || c.A != 200 {
			t.Errorf("the line at %d arrives as %v", x, c)
		}
	}
}

func TestTheFloorHoldsForEachImageSpriteAndFrame(t *testing.T) {
	s := projecttest.New(t)
	panel, paint := arttest.Panel(48, 48), arttest.Painting(240, 240)
	s.Save("artwork/panel.png", arttest.Panel(96, 96))
	s.Save("icons/panel.png", arttest.Panel(96, 96))
	s.Save("icons/painting.png", arttest.Painting(96, 96))
	s.Write(projecttest.Miner+"unit.json", `{"animations": {"idle": {"columns": 5, "rows": 5}}}`)
	s.Save(projecttest.Miner+"idle.png", projecttest.Bake(5, 5, 48, 48, func(frame int, at image.Point) color.NRGBA {
		if frame == 7 {
			return panel.NRGBAAt(at.X, at.Y)
		}
		return paint.NRGBAAt(at.X+frame%5*48, at.Y+frame/5*48)
	}))
	for floor, settings := range map[int]string{0: "[[rules]]\npath = \"**\"\nmin_score = 0\n", 70: ""} {
		s.Write(project.SettingsFile, settings)
		r := s.Run(pipeline.Options{})
		for _, path := range []string{"artwork/panel.png", "icons/panel.png", projecttest.Miner + "idle.png"} {
			if d, lossy := r.Winners.Damage()[path]; !lossy || (d.Score >= 70) != (floor == 70) || d.Score < r.Summary.MinScore {
				t.Errorf("at a floor of %d %s has %+v, and the lowest is %v", floor, path, d, r.Summary.MinScore)
			}
		}
		if (r.Summary.MinScore >= 70) != (floor == 70) {
			t.Errorf("at a floor of %d the lowest score is %v", floor, r.Summary.MinScore)
		}
	}
}

func TestKeepingATrialPublishesThatFileOrABetterOne(t *testing.T) {
	const key = "artwork/rock_normal.png"
	s := projecttest.New(t)
	s.Save(key, arttest.Painting(96, 96))
	for _, quality := range []int{25, 75} {
		c, err := s.Run(pipeline.Options{}).Winners.Compare(t.Context(), key, 0)
		s.Must(err)
		trial, err := c.Try(t.Context(), quality)
		s.Must(err)
		for name, value := range c.Keep(quality, trial) {
			s.Set(project.SetRule(key, name, value))
		}
		best := s.Picture(s.Run(pipeline.Options{}), key).Full().Best()
		if best.Damage == nil || best.Bytes > trial.Bytes || int(best.Damage.Score) < int(trial.Score) {
			t.Errorf("%s was kept, at %d bytes and %v, and %+v won", trial.Name, trial.Bytes, trial.Score, best)
		}
		if trial.Name != fmt.Sprintf("avif-q%d", quality) || arttest.Furthest(arttest.Decode(t, trial.Format, trial.Data), trial.Pixels) > 2 {
			t.Errorf("at %d the trial is %s, or its pixels are not its file's", quality, trial.Name)
		}
	}
}

func TestCompareMeasuresEveryEncodeAndAgreesWithTheBuild(t *testing.T) {
	s := projecttest.New(t)
	art := map[string]*image.NRGBA{"artwork/panel.png": arttest.Panel(96, 96), "artwork/few.png": shades(30), "artwork/a_mask.png": arttest.Painting(64, 64)}
	for key, img := range art {
		s.Save(key, img)
	}
	r := s.Run(pipeline.Options{})
	for key := range art {
		built, err := r.Winners.Compare(t.Context(), key, 0)
		s.Must(err)
		alone, _, err := compress.CompareFile(t.Context(), s.Path(key), defaults)
		s.Must(err)
		for _, c := range []compress.Comparison{built, alone} {
			if c.Winner < 0 || c.Candidates[c.Winner].Name != s.Picture(r, key).Full().Best().Encode || c.Exactness.Cause != r.Winners.Exactness(key).Cause {
				t.Errorf("%s: %+v, %+v", key, c.Verdict, c.Exactness)
			}
			for _, candidate := range c.Candidates {
				if candidate.Word() == "" || len(candidate.Data) == 0 || int(c.SourceBytes) != len(s.Read(key)) {
					t.Errorf("%s as %s: %+v, from %d bytes", key, candidate.Name, candidate.Damage, c.SourceBytes)
				}
			}
		}
	}
}

func TestSourceBytesCountEachFileOnceWhereverItIs(t *testing.T) {
	s := projecttest.WithMiner(t)
	s.Save("icons/a.png", arttest.Painting(20, 20))
	s.Save("icons/copy.png", arttest.Painting(20, 20))
	s.Write("sounds/horn.ogg", "toot")
	s.Set(project.Set("animations.tiers", []float64{1, 0.5}), project.Set("pack.single_sprites", false))
	var want size.FileBytes
	for path, content := range s.Tree("icons", "animations") {
		if strings.HasSuffix(path, ".png") {
			want += size.FileBytes(len(content))
		}
	}
	here := s.Run(pipeline.Options{}).Summary
	s.Delete("icons", "animations", project.CacheDir, project.DistDir)
	if away := s.Run(pipeline.Options{}).Summary; here.SourceBytes != want || away.SourceBytes != want {
		t.Errorf("got %d, and %d without the art; want %d", here.SourceBytes, away.SourceBytes, want)
	}
}

func TestAnEditedSheetStartsAtTheQualityThatItNeeded(t *testing.T) {
	s := projecttest.New(t)
	s.Write(project.SettingsFile, "effort = \"fast\"\n[[rules]]\npath = \"icons\"\nlossless = false\ntrim = false\n")
	winner := func(paint *image.NRGBA) asset.Variant {
		s.Save("icons/a.png", arttest.Draw(600, 600, paint.NRGBAAt))
		return s.Picture(s.Run(pipeline.Options{}), "atlases/icons-common-0.png").Full().Best()
	}
	needed := winner(arttest.Panel(128, 128))
	if edited := winner(arttest.Painting(128, 128)); needed.Encode == "avif-q60" || edited.Encode != needed.Encode {
		t.Errorf("%s became %s", needed.Encode, edited.Encode)
	}
	if afresh := s.Run(pipeline.Options{Reencode: true}).Summary.Winners; afresh["avif-q60"] != 1 {
		t.Errorf("encoded afresh, the winners are %v", afresh)
	}
}
