package export

import (
	"strings"
	"testing"

	"spritekiln/pipeline/format"
)

func wantJSON(t *testing.T, file File, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(string(file.Data), part) {
			t.Errorf("%s lacks %s: %s", file.Path, part, file.Data)
		}
	}
}

func drawAs(sheet Sheet, drawing format.Drawing, names ...string) {
	for _, name := range names {
		f := sheet.Coordinates.Frames[name]
		f.Drawing = drawing
		sheet.Coordinates.Frames[name] = f
	}
}

func TestTimingReachesBothEngines(t *testing.T) {
	a := atlasOf(twoSheets())
	a.Timing = map[string]format.Timing{"walk": {FPS: 5, Durations: []int{100, 300}}, "jump": {Loop: new(bool)}, "loose": {FPS: 3}}
	_, anims := Phaser(stem, a)
	wantJSON(t, anims,
		`"frame":"walk_1","duration":100}`, `"frame":"walk_2","duration":300}],"frameRate":5,"repeat":-1}`,
		`"frame":"jump_2"}],"frameRate":12,"repeat":0}`, `"frame":"run_2"}],"frameRate":12,"repeat":-1}`)
	wantJSON(t, Pixi(a)[1], `"timing":{"jump":{"fps":12,"loop":false},"walk":{"fps":5,"durations":[100,300]}}`)
}

func TestBordersAndScaleAreInEachEnginesTerms(t *testing.T) {
	sheets := twoSheets()
	drawAs(sheets[0], format.Drawing{Scale: 2, Borders: &format.Borders{Left: 1, Top: 2, Right: 3, Bottom: 4}}, "walk_1", "walk_2", "run_1")
	atlas, _ := Phaser(stem, atlasOf(sheets))
	wantJSON(t, atlas, `"scale":2,"scale9Borders":{"x":1,"y":2,"w":6,"h":6}`)
	_, pages, problems := Run(atlasOf(sheets))
	wantJSON(t, pages[1], `"scale":"2"`, `"h":12},"borders":{"left":0.5,"top":1,"right":1.5,"bottom":2}`)
	wantJSON(t, pages[0], `"scale":"1"`)

	drawAs(sheets[0], format.Drawing{}, "run_1")
	_, pages, mixed := Run(atlasOf(sheets))
	wantJSON(t, pages[1], `"scale":"1"`, `"scale":2,"borders":{"left":1,"top":2,"right":3,"bottom":4}`)
	if len(mixed) != len(problems)+1 {
		t.Errorf("a sheet of two scales gave %v", mixed)
	}
}

func TestPhaserTexturesWithNormalMapsComeFirst(t *testing.T) {
	sheets := twoSheets()
	sheets[1].Normals = stem + "-1_n.0123456789.webp"
	atlas, _ := Phaser(stem, atlasOf(sheets))
	textures := decode[phaserAtlas](t, atlas).Textures
	wantFetch(t, "", textures[0].Image, sheets[1].Image)
	wantFetch(t, "", textures[0].NormalMap, sheets[1].Normals)
	wantFetch(t, "", textures[1].Image, sheets[0].Image)
}

func TestPhaserLoadsATwinOnlyAsANormalMap(t *testing.T) {
	sheets := twoSheets()
	sheets[0].Normals = sheets[1].Image
	atlas, anims := Phaser(stem, atlasOf(sheets))
	if textures := decode[phaserAtlas](t, atlas).Textures; len(textures) != 1 || textures[0].NormalMap == "" {
		t.Errorf("the textures are %+v", textures)
	}
	if list := decode[phaserAnims](t, anims).Anims; len(list) != 1 || list[0].Key != "walk" {
		t.Errorf("the animations are %+v, and only walk has all its frames", list)
	}
}
