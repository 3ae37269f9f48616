package pipeline_test

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/compress/gpu"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

const painting = "artwork/painting.png"

func setFormats(p projecttest.Project, formats string) {
	p.Write(project.SettingsFile, "effort = \"fast\"\n[gpu]\nformats = ["+formats+"]\n")
}

// painter returns an artist with a painting and a sprite, who asks for some formats.
func painter(s *teamtest.Team, formats string) teamtest.Artist {
	a := s.Artist(nil)
	setFormats(a.Project, formats)
	a.Save(painting, arttest.Painting(50, 42))
	a.Save("units/elves/orb.png", arttest.Sprite(56, 56))
	return a
}

func texturesAmong(paths []string) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(paths)), func(path string) bool { return !format.IsTexture(path) })
}

func builtTextures(p projecttest.Project) []string {
	return texturesAmong(slices.Collect(maps.Keys(p.Tree(project.DistDir))))
}

func TestEveryKindOfPictureHasTexturesOrAReason(t *testing.T) {
	arttest.NeedAstcenc(t)
	p := projecttest.New(t)
	p.Write(project.SettingsFile, `effort = "fast"
pack.tiers = [1, 0.75]
animations.tiers = [1, 0.75]
gpu.formats = ["astc", "bc7"]
rules = [{path = "artwork/height.png", data = true}]
`)
	orb := arttest.Sprite(56, 56)
	p.Save(painting, arttest.Painting(61, 53))
	p.Save("units/elves/orb.png", orb)
	p.Save("animations/elves/ent/idle.png", projecttest.Bake(2, 2, 56, 56, func(_ int, at image.Point) color.NRGBA { return orb.NRGBAAt(at.X, at.Y) }))
	p.Write("animations/elves/ent/unit.json", `{"animations": {"idle": {"columns": 2, "rows": 2}}}`)
	p.Save("artwork/pixels.png", arttest.PixelArt(48, 48))
	p.Save("artwork/height.png", arttest.Painting(48, 48))
	p.Save("artwork/noise.png", arttest.Noise(48, 48))
	p.Save("artwork/dot.png", arttest.Painting(32, 32))
	p.Save("artwork/icon.png", arttest.Painting(40, 40))
	r, index := p.Build("artwork/common")

	var records []format.Image
	loose := index.Images["artwork/painting"]
	records = append(records, loose.Image, loose.Tiers[0].Image, index.Images["artwork/icon"].Image)
	sheet := p.Atlases("units/elves")[0]
	records = append(records, format.Image{Size: sheet.Size, GPU: sheet.GPU}, sheet.Tiers[0].Image)
	_, index = p.Build("animations/elves")
	for _, unit := range index.Units {
		tiers := unit.Animations["idle"].Sheets[0].Tiers
		records = append(records, unit.Still.Image, tiers[0].Image, tiers[1].Image)
	}
	for _, f := range size.GPUFormats {
		var held size.DecodedBytes
		for _, record := range records {
			texture := record.GPU[f]
			file := p.Dist(texture.File)
			pixels, err := gpu.Decode(t.Context(), file)
			p.Must(err)
			held += size.Blocks(pixels.Rect.Dx(), pixels.Rect.Dy(), texture.Block.W, texture.Block.H)
			padding := pixels.Rect.Size().Sub(record.Size.Point())
			if !format.MatchesName(texture.File, file) || texture.Bytes != int64(len(file)) || !padding.In(image.Rect(0, 0, 4, 4)) {
				t.Errorf("%+v has %d bytes and %v pixels, for %v", texture, len(file), pixels.Rect.Size(), record.Size)
			}
		}
		s := r.Summary.GPU[f]
		if s.Textures != len(records) || s.HeldBytes != held || s.MinScore < project.DefaultMinScore {
			t.Errorf("%s: %d records hold %d, and the summary is %+v", f, len(records), held, s)
		}
		want := "map[data:[artwork/height.png] exact:[artwork/pixels.png] floor:[artwork/noise.png] small:[artwork/dot.png artwork/icon.png@0.75x]]"
		if got := fmt.Sprint(s.Unserved); got != want {
			t.Errorf("%s: got %s, want %s", f, got, want)
		}
	}
}

func TestAHigherFloorTakesASmallerBlock(t *testing.T) {
	arttest.NeedAstcenc(t)
	a := painter(teamtest.InFolder(t), `"astc"`)
	usual := a.Picture(a.Run(pipeline.Options{}), painting).Full()
	a.Write(project.SettingsFile, a.Read(project.SettingsFile)+"[[rules]]\npath = \"artwork\"\nmin_score = 88\n")
	r := a.Run(pipeline.Options{})
	fine := a.Picture(r, painting).Full()
	if fine.Held(size.ASTC) <= usual.Held(size.ASTC) || fine.GPU[size.ASTC].Variant.Damage.Score < 88 {
		t.Errorf("from %+v to %+v", usual.GPU, fine.GPU)
	}
	c, err := r.Winners.CompareTexture(t.Context(), painting, 0, size.ASTC)
	a.Must(err)
	if c.Published.LowestScore != c.Variant.Damage.Score || c.Failed.LowestScore >= 88 || c.Failed.Memory >= c.Published.Memory {
		t.Errorf("%s scores %v, and %s %v", c.Published.Label(), c.Published.LowestScore, c.Failed.Label(), c.Failed.LowestScore)
	}
}

func TestSwitchingFormatsEncodesNoWinnerAgain(t *testing.T) {
	ann := painter(teamtest.InFolder(t), "")
	ann.Publish(pipeline.PublishOptions{})
	ann.MustBuild()
	before := ann.Tree(project.DistDir)
	// With no cache, only the lock can spare the contest.
	bob := ann.CopyTo(ann.Team)
	bob.Delete(project.CacheDir)
	for _, step := range []struct {
		formats        string
		encoded, files int
	}{{`"bc7"`, 2, 2}, {`"bc7"`, 0, 2}, {"", 0, 0}, {`"bc7"`, 0, 2}, {"", 0, 0}} {
		setFormats(bob.Project, step.formats)
		s := bob.Run(pipeline.Options{}).Summary
		if s.Encoded != 0 || s.EncodedTextures != step.encoded || len(builtTextures(bob.Project)) != step.files {
			t.Errorf("%+v: encoded %d and %d, with %v", step, s.Encoded, s.EncodedTextures, builtTextures(bob.Project))
		}
	}
	if !maps.Equal(bob.Tree(project.DistDir), before) {
		t.Error("dist is not as it was")
	}
}

func TestTexturesThatWereAskedForAheadAreNotEncodedAgain(t *testing.T) {
	a := painter(teamtest.InFolder(t), "")
	a.Save("artwork/pixels.png", arttest.PixelArt(48, 48))
	r := a.Pack()
	entries := func(request compress.TextureRequest) (keys []string) {
		request.Format = size.BC7
		catalog, problems, err := r.Winners.Textures(t.Context(), request)
		if err != nil || len(problems) > 0 {
			t.Fatal(err, problems)
		}
		for key, p := range catalog.Pictures() {
			if p.Tried([]size.GPUFormat{size.BC7}) {
				keys = append(keys, key)
			}
		}
		return slices.Sorted(slices.Values(keys))
	}
	teamtest.WantList(t, entries(compress.TextureRequest{RecallOnly: true}), "artwork/pixels.png")
	teamtest.WantList(t, entries(compress.TextureRequest{Wants: func(key string, _ asset.Tier) bool { return key == painting }}), painting)
	teamtest.WantList(t, entries(compress.TextureRequest{RecallOnly: true}), painting, "artwork/pixels.png")
	if len(a.Picture(r, painting).Full().GPU) > 0 {
		t.Error("the result's own catalog was changed")
	}
	setFormats(a.Project, `"bc7"`)
	if encoded := a.Run(pipeline.Options{}).Summary.EncodedTextures; encoded != 1 {
		t.Errorf("the build encoded %d textures, want the sheet's alone", encoded)
	}
}

func TestATeamSharesTexturesWhateverItsEncoders(t *testing.T) {
	astcenc := arttest.NeedAstcenc(t)
	s := teamtest.InFolder(t)
	ann := painter(s, `"astc"`)
	ann.Publish(pipeline.PublishOptions{})
	published := texturesAmong(s.KeysIn(""))

	// Bob's encoder writes other bytes.
	path := os.Getenv("PATH")
	arttest.OnlyOnPath(t, "astcenc", astcenc+` "$@" -cw 9 1 1 1`)
	bob := ann.Clone()
	bob.MustBuild()
	bob.Publish(pipeline.PublishOptions{})
	if bob.Read(lock.File) != ann.Read(lock.File) {
		t.Error("the lock changed")
	}
	teamtest.WantList(t, texturesAmong(s.KeysIn("")), published...)

	t.Setenv("PATH", t.TempDir())
	bob.Save("artwork/pixels.png", arttest.PixelArt(48, 48))
	bob.MustBuild()
	bob.Publish(pipeline.PublishOptions{})
	images := s.Index("artwork/common").Images
	if len(images) != 2 || !slices.Contains(published, images["artwork/painting"].GPU[size.ASTC].File) {
		t.Errorf("with no encoder, this went live: %+v", images)
	}
	bob.Save(painting, arttest.Painting(60, 42))
	bob.Refused(pipeline.PublishOptions{}, painting, "astcenc", "github.com/ARM-software")

	arttest.OnlyOnPath(t, "astcenc", "echo out of order; exit 1")
	bob.Refused(pipeline.PublishOptions{}, painting, "out of order")

	t.Setenv("PATH", path)
	ann.Save(painting, arttest.Sprite(50, 42))
	ann.Publish(pipeline.PublishOptions{})
	if now := s.Index("artwork/common").Images["artwork/painting"].GPU[size.ASTC].File; now == "" || slices.Contains(published, now) {
		t.Errorf("new pixels went out with the texture %q", now)
	}
}

func TestATextureThatIsLostOrWasNeverSentIsMadeAgainAlone(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := painter(s, "")
	ann.Publish(pipeline.PublishOptions{})
	setFormats(ann.Project, `"bc7"`)
	ann.MustBuild()
	bob := ann.Clone()
	bob.MustBuild()
	teamtest.WantList(t, builtTextures(bob.Project), builtTextures(ann.Project)...)

	ann.Publish(pipeline.PublishOptions{})
	published := texturesAmong(s.KeysIn(""))
	s.Lose(published[0])
	// This one has no art, and fetches the original.
	cat := s.Artist(nil).PullLock(ann)
	setFormats(cat.Project, `"bc7"`)
	summary := cat.Publish(pipeline.PublishOptions{}).Summary
	if summary.Encoded != 0 || summary.EncodedTextures != 1 {
		t.Errorf("encoded %d winners and %d textures", summary.Encoded, summary.EncodedTextures)
	}
	teamtest.WantList(t, texturesAmong(s.KeysIn("")), published...)
}

func TestABuildWithoutTheArtSaysThatItMadeNoTextures(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := painter(s, "")
	ann.Publish(pipeline.PublishOptions{})
	bob := s.Artist(nil).PullLock(ann)
	setFormats(bob.Project, `"bc7"`)
	projecttest.WantProblem(t, bob.Run(pipeline.Options{}).Problems, problem.Warning, "", painting)
}

func TestShardsShareTheTextures(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := painter(s, "")
	ann.Save("artwork/tower.png", arttest.Sprite(40, 40))
	ann.Publish(pipeline.PublishOptions{})
	setFormats(ann.Project, `"bc7"`)
	encoded := 0
	for i := range 2 {
		o := pipeline.PublishOptions{Options: pipeline.Options{Shard: compress.Shard{Index: i + 1, Count: 2}}}
		encoded += ann.CopyTo(s).Publish(o).Summary.EncodedTextures
	}
	last := ann.Publish(pipeline.PublishOptions{}).Summary
	if encoded != 3 || last.EncodedTextures != 0 || last.GPU[size.BC7].Textures != 3 {
		t.Errorf("the shards encoded %d, and then %d more for %+v", encoded, last.EncodedTextures, last.GPU[size.BC7])
	}
}

func TestTheCacheKeepsTexturesOverItsLimit(t *testing.T) {
	a := painter(teamtest.InFolder(t), `"bc7"`)
	a.Write(project.SettingsFile, a.Read(project.SettingsFile)+"[cache]\nlimit_mb = 0\n")
	a.MustBuild()
	a.Delete(project.DistDir)
	if encoded := a.Run(pipeline.Options{}).Summary.EncodedTextures; encoded != 0 || len(builtTextures(a.Project)) != 2 {
		t.Errorf("encoded %d for %v", encoded, builtTextures(a.Project))
	}
}

func TestALockWithABadTextureIsRefused(t *testing.T) {
	a := painter(teamtest.InFolder(t), `"bc7"`)
	texture := a.Picture(a.Run(pipeline.Options{}), painting).Full().GPU[size.BC7]
	sound := a.Read(lock.File)
	block, _ := json.Marshal(texture.Block)
	for _, change := range [][2]string{
		{`"block":` + string(block), `"block":{"w":0,"h":4}`},
		{`"block":` + string(block), `"block":{"w":6,"h":6}`},
		{`"format":"ktx.gz"`, `"format":"/../../ktx.gz"`},
		{string(texture.Variant.Hash), "../outside"},
		{`"bc7":{`, `"etc":{`},
		{`"bc7":{"variant"`, `"bc7":{"other"`},
	} {
		_, err := lock.Parse(lock.File, []byte(strings.Replace(sound, change[0], change[1], 1)))
		if err == nil {
			t.Errorf("%s was read", change[1])
		}
	}
}
