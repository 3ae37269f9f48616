package project

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
)

const minerJSON = `{
  "tiles": 1.5,
  "shrink": 128,
  "camera": {"angles": [30, 45.0],
             "id": 12345678901234567890},
  "animations": {
    "walk": {"columns": 3, "rows": 4, "frames": 10, "fps": 12.5, "step": [2, 7]},
    "walk_fast": {"columns": 2.0, "rows": 1},
    "épée": {"columns": 1, "rows": 1}
  }
}
`

func TestAUnitReadsAlikeHoweverItWasSaved(t *testing.T) {
	const want = `{"tiles":1.5,"animations":{"walk":{"fps":12.5,"data":{"step":[2,7]}},"walk_fast":{"fps":10},"épée":{"fps":10}},` +
		`"data":{"camera":{"angles":[30,45.0],"id":12345678901234567890}},` +
		`"Grids":{"walk":{"columns":3,"rows":4,"frames":10},"walk_fast":{"columns":2,"rows":1,"frames":2},"épée":{"columns":1,"rows":1,"frames":1}},"ShrinkTo":128}`
	for form, saved := range asEditorsSave(minerJSON) {
		u, problems := ParseUnit(UnitFile, []byte(saved))
		facts, _ := json.Marshal(u)
		if len(problems) > 0 || string(facts) != want {
			t.Errorf("%s: got %s, %v", form, facts, problems)
		}
	}
}

func TestShrinkIsTrueFalseOrASize(t *testing.T) {
	for given, want := range map[string]string{``: "null false", `"shrink": true,`: "null true", `"shrink": false,`: "0 false"} {
		u, problems := ParseUnit(UnitFile, []byte(`{`+given+`"animations": {}}`))
		to, _ := json.Marshal(u.ShrinkTo)
		if got := fmt.Sprintf("%s %v", to, u.Shrink); got != want || u.Tiles != 1 || len(problems) > 0 {
			t.Errorf("%s gave %s, %v", given, got, problems)
		}
	}
}

func walking(members string) string { return "{\"animations\": {\n\"walk\": {\n" + members + "}}}" }

var unitMistakes = map[string]string{
	"":                                    "1 It is empty.",
	"{\n\"animations\": {},\n}":           "3 no comma before a closing bracket",
	"{\n// note\n\"animations\": {}}":     "2 no comments",
	"{\n“animations”: {}}":                "2 straight double quotes",
	"[]":                                  "1 The file is not an object",
	`{"tiles": 1}`:                        `1 Add "animations"`,
	"{\n\"Animations\": {}}":              `2 Did you mean "animations" where it says "Animations"?`,
	"{\n\"animations\": []}":              "2 animations is not an object",
	"{\"animations\": {},\n\"tiles\": 0}": "2 a number above 0",
	"{\"animations\": {},\n\"tiles\": [\n1]}":                                        `2 "tiles" cannot be [ 1].`,
	"{\"animations\": {},\n\"shrink\": 0.5}":                                         "2 true, false, or a whole number",
	walking(`"colums": 3, "rows": 4`):                                                `3 Did you mean "columns"`,
	walking(`"columns": 3`):                                                          `2 "rows" is missing`,
	walking(`"columns": "3", "rows": 4, "frames": 10`):                               `3 "columns" cannot be "3". Expected a whole number from 1 to 4096, without quotes.`,
	walking(`"columns": 3, "rows": 1.5`):                                             "3 a whole number",
	walking(`"columns": 3, "rows": 4, "frames": 13`):                                 "3 from 1 to 12",
	walking(`"columns": 4096, "rows": 4096`):                                         "2 more than 65536 frames",
	walking(`"columns": 1, "rows": 1, "fps": 1e999`):                                 "3 a number above 0",
	walking("\"columns\": 1, \"rows\": 1,\n\"rows\": 2"):                             `4 "rows" is given twice`,
	walking("\"columns\": 1, \"rows\": 1},\n\"Walk\": {\"columns\": 2, \"rows\": 1"): "4 given twice, apart from capitals",
	"{\n<<<<<<< HEAD\n=======\n>>>>>>> b\n}":                                         "2 git conflict markers",
	"version https://git-lfs.github.com/spec/v1\nsize 12\n":                          "0 Git LFS pointer",
}

func TestAMistakeInAUnitGivesItsLineAndWhatWasExpected(t *testing.T) {
	for text, want := range unitMistakes {
		for _, saved := range []string{text, asEditorsSave(text)["BOM"]} {
			_, problems := ParseUnit(UnitFile, []byte(saved))
			wantOneError(t, text, problems, UnitFile, want)
		}
	}
}

func TestASlipThatADefaultWouldHideIsAWarning(t *testing.T) {
	for key, want := range map[string]string{"fsp": "fps", "FPS": "fps", "frame": "frames", "speed": "", "fx": ""} {
		u, problems := ParseUnit(UnitFile, []byte(walking(`"columns": 3, "rows": 4, "`+key+`": 8`)))
		warned := len(problems) == 1 && problems[0].Severity == problem.Warning && problems[0].Line == 3 && problems[0].Fix == `Did you mean "`+want+`"?`
		if want == "" && len(problems) > 0 || want != "" && !warned || string(u.Animations["walk"].Data[key]) != "8" {
			t.Errorf("%s gave %v", key, problems)
		}
	}
}

func TestASheetsNameGivesItsAnimationDirectionAndAngle(t *testing.T) {
	u, _ := ParseUnit(UnitFile, []byte(minerJSON))
	for name, want := range map[string][3]string{
		"walk.png": {"walk"}, "Walk_NE.PNG": {"walk", "ne"}, "walk_22.5.png": {"walk", "", "22.5"}, "walk_ne_45.png": {"walk", "ne", "45"},
		"walk_fast.png": {"walk_fast"}, "walk_fast_s_high.png": {"walk_fast", "s", "high"}, "ÉPÉE_-30.png": {"épée", "", "-30"},
		"run.png": {}, "walking.png": {}, "walk_.png": {}, "walk_a_b_c.png": {},
	} {
		got, ok := BakedSheet(&u, "animations/elves/miner/"+name)
		if ok != (want[0] != "") || got != (asset.Baked{Animation: want[0], Direction: want[1], Angle: want[2], Grid: u.Grids[want[0]]}) {
			t.Errorf("%s gave %+v", name, got)
		}
	}
}

func FuzzUnit(f *testing.F) {
	for _, saved := range asEditorsSave(minerJSON) {
		f.Add([]byte(saved))
	}
	for text := range unitMistakes {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		u, problems := ParseUnit(UnitFile, data)
		if problems.Failed() {
			return
		}
		for name, g := range u.Grids {
			if min(g.Columns, g.Rows, g.Frames) < 1 || g.Frames > g.Columns*g.Rows || u.Animations[name].FPS <= 0 {
				t.Fatalf("%q has the grid %+v", name, g)
			}
		}
		const key = "animations/elves/miner/unit.json"
		locked := lock.Empty()
		locked.Catalog.Edit("animations/elves").Sources[key] = asset.Source{
			Version: digest.Of(data), Assets: []asset.Asset{{Name: "elves/miner", Kind: asset.KindUnit, Unit: &u}},
		}
		if again, err := lock.Parse(lock.File, locked.Encode()); err != nil || !bytes.Equal(again.Encode(), locked.Encode()) {
			t.Fatalf("it does not survive the lock: %v", err)
		}
	})
}
