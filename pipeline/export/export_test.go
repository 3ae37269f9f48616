package export

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

const stem = "atlases/units-50% #1+é?"

var sequences = map[string][]string{
	"walk":  {"walk_1", "walk_2"},
	"run":   {"run_1", "run_2"},
	"jump":  {"jump_1", "jump_2"},
	"loose": {"loose_1", "loose_2"},
}

func twoSheets() []Sheet {
	var sheets []Sheet
	for n, names := range [][]string{{"walk_1", "walk_2", "run_1"}, {"run_2", "jump_1", "jump_2"}} {
		sheet := Sheet{Stem: fmt.Sprintf("%s-%d", stem, n)}
		sheet.Image, sheet.Original = sheet.Stem+".0123456789.avif", sheet.Stem+".9876543210.png"
		sheet.Coordinates = format.Coordinates{Size: format.Size{W: 64, H: 32}, Frames: map[string]format.Frame{}}
		for i, name := range names {
			sheet.Coordinates.Frames[name] = format.Frame{Rect: format.Rect{X: 2 + 20*i, Y: 2, W: 10, H: 12}}
		}
		sheets = append(sheets, sheet)
	}
	return sheets
}

func atlasOf(sheets []Sheet) Atlas {
	return Atlas{Group: "units/elves", Sheets: sheets, Sequences: sequences, Settings: project.ExportSettings{Pixi: true, FPS: 12}}
}

func decode[T any](t *testing.T, file File) T {
	t.Helper()
	if hash, _ := format.HashIn(file.Path); hash != digest.Of(file.Data).Short() {
		t.Errorf("%s is not named by its content", file.Path)
	}
	var out T
	if err := json.Unmarshal(file.Data, &out); err != nil {
		t.Fatal(err)
	}
	return out
}

// wantFetch checks the file that a server sees when link is appended to folder.
func wantFetch(t *testing.T, folder, link, want string) {
	t.Helper()
	u, err := url.Parse("https://cdn.example.com/" + folder + link)
	if err != nil || u.Path != "/"+want || strings.Contains(link, "+") {
		t.Errorf("%q fetches %v (%v), want %s", link, u, err, want)
	}
}

func TestPixiWritesPageZeroLastAndOnlyItNamesOthers(t *testing.T) {
	sheets := twoSheets()
	files := Pixi(atlasOf(sheets))
	if len(files) != 2 {
		t.Fatalf("%d files", len(files))
	}
	second, first := decode[pixiPage](t, files[0]), decode[pixiPage](t, files[1])
	if len(first.Meta.Related) != 1 || len(second.Meta.Related) != 0 {
		t.Fatalf("related: %v and %v", first.Meta.Related, second.Meta.Related)
	}
	if second.Meta.Related == nil {
		t.Error("page 1 has no related_multi_packs, so PixiJS throws when given every page")
	}
	wantFetch(t, "atlases/", first.Meta.Related[0], files[0].Path)
	wantFetch(t, "atlases/", first.Meta.Image, sheets[0].Image)
	wantFetch(t, "atlases/", second.Meta.Original, sheets[1].Original)

	sheets[1].Image = stem + "-1.aaaaaaaaaa.avif"
	if Pixi(atlasOf(sheets))[1].Path == files[1].Path {
		t.Error("page 0 kept its name when page 1's image changed")
	}
}

func TestASplitSequenceIsNamedAndIsNoPixiAnimation(t *testing.T) {
	if got := Split(twoSheets(), sequences); !slices.Equal(got, []string{"run"}) {
		t.Errorf("Split = %v", got)
	}
	files := Pixi(atlasOf(twoSheets()))
	for i, name := range []string{"jump", "walk"} {
		got := decode[pixiPage](t, files[i]).Animations
		if !reflect.DeepEqual(got, map[string][]string{name: sequences[name]}) {
			t.Errorf("%s has the animations %v", files[i].Path, got)
		}
	}
	if all := decode[pixiPage](t, files[1]).Meta.Sequences; len(all) != 3 || all["run"] == nil {
		t.Errorf("page 0 lists %v", all)
	}
}

func TestPhaserAnimationsSpanSheets(t *testing.T) {
	sheets := twoSheets()
	atlas, anims := Phaser(stem, atlasOf(sheets))
	for i, texture := range decode[phaserAtlas](t, atlas).Textures {
		wantFetch(t, "", texture.Image, sheets[i].Image)
	}
	list := decode[phaserAnims](t, anims).Anims
	key := path.Base(stem)
	want := phaserAnim{
		Key: "run", Type: "frame", FrameRate: 12, Repeat: -1,
		Frames: []phaserFrame{{key, "run_1", 0}, {key, "run_2", 0}},
	}
	if len(list) != 3 || !reflect.DeepEqual(list[1], want) {
		t.Errorf("anims = %+v", list)
	}
}

func TestFramesCarryTrimAndMarks(t *testing.T) {
	rect := format.Rect{X: 2, Y: 4, W: 10, H: 12}
	const place = `{"frame":{"x":2,"y":4,"w":10,"h":12},"rotated":false,`
	for want, f := range map[string]format.Frame{
		`"trimmed":false,"spriteSourceSize":{"x":0,"y":0,"w":10,"h":12},"sourceSize":{"w":10,"h":12}}`: {Rect: rect},
		`"trimmed":true,"spriteSourceSize":{"x":3,"y":5,"w":10,"h":12},"sourceSize":{"w":20,"h":30},"anchor":{"x":0.5,"y":1},` +
			`"points":{"muzzle":{"x":18,"y":7.5}},"boxes":{"hit":{"x":3,"y":5,"w":10,"h":25}}}`: {
			Rect: rect, Offset: &format.Point{X: 3, Y: 5}, Source: &format.Size{W: 20, H: 30},
			Drawing: format.Drawing{Marks: format.Marks{
				Anchor: &[2]float64{0.5, 1},
				Points: map[string]format.Spot{"muzzle": {X: 18, Y: 7.5}},
				Boxes:  map[string]format.Box{"hit": {X: 3, Y: 5, W: 10, H: 25}},
			}},
		},
	} {
		if got := string(fileOf("frame", frameOf(f)).Data); got != place+want {
			t.Errorf("got  %s\nwant %s", got, place+want)
		}
	}
}
