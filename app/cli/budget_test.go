package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/app/cli"
	"spritekiln/pipeline/project/projecttest"
)

// budgetProject has three factions of one unit. A unit's idle is 40, 80 or
// 120 KB decoded, as are its walk and its attack, and its still is 40 KB.
func budgetProject(t *testing.T) string {
	files := map[string][]byte{"spritekiln.toml": []byte("# Ours.\n[[devices]]\nname = 'Watch'\nceiling_mb = 0.3\n")}
	sheet := func(columns int) []byte {
		img := image.NewNRGBA(image.Rect(0, 0, 100*columns, 100))
		for i := range 50 * columns * 100 {
			img.Pix[4*i+3] = 255
		}
		var data bytes.Buffer
		_ = png.Encode(&data, img)
		return data.Bytes()
	}
	for i, faction := range []string{"Ants", "bees", "wasps"} {
		folder := "animations/" + faction + "/queen/"
		files[folder+"unit.json"] = fmt.Appendf(nil, `{"animations": {"idle": %[1]s, "walk": %[1]s, "attack": %[1]s}}`, fmt.Sprintf(`{"columns": %d, "rows": 1}`, i+1))
		for _, name := range []string{"idle", "walk", "attack"} {
			files[folder+name+".png"] = sheet(i + 1)
		}
	}
	files["artwork/title.png"] = sheet(1)
	dir := t.TempDir()
	for name, data := range files {
		_ = os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o777)
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func runBudget(t *testing.T, dir, flags string) (code int, stdout, stderr string) {
	var out, errs bytes.Buffer
	code = cli.Run(t.Context(), append([]string{"budget", dir}, strings.Fields(flags)...), nil, &out, &errs)
	return code, out.String(), errs.String()
}

type budgetJSON struct {
	OK                               bool
	Outcome                          string
	Ceiling, DecodedBytes, OverBytes int
	Match                            struct{ Factions []string }
	Units                            []struct {
		Name         string
		DecodedBytes int
	}
	Preload struct {
		Bytes  int
		Sheets []string
	}
	Advice []struct {
		SavesBytes int
		Price      string
		Enough     bool
	}
	OneAngle *struct{ SavesBytes int }
	Verdicts [][]struct{ Outcome string }
}

func budgetOf(t *testing.T, dir, flags string) (result budgetJSON) {
	t.Helper()
	code, stdout, stderr := runBudget(t, dir, flags+" --json")
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || result.OK != (code == 0) {
		t.Fatalf("%s: exit %d, %v:\n%s%s", flags, code, err, stdout, stderr)
	}
	return result
}

func TestBudgetOfAMatch(t *testing.T) {
	dir := budgetProject(t)
	got := budgetOf(t, dir, "--match ANTS,bees,ants")
	if units := fmt.Sprint(got.Units); units != "[{bees/queen 280000} {ants/queen 160000}]" || got.Outcome != "fits" || got.DecodedBytes != 440_000 {
		t.Errorf("got %+v", got)
	}
	var want []string
	for _, name := range []string{"still", "idle", "walk"} {
		want = append(want, "animations/Ants/queen/"+name+".png", "animations/bees/queen/"+name+".png")
	}
	if !slices.Equal(got.Preload.Sheets, want) || got.Preload.Bytes != 320_000 {
		t.Errorf("got %+v", got.Preload)
	}
	for flags, want := range map[string]int{
		"": 600e6, "--device-gb 0": 600e6, "--device-gb 0.5": 400e6, "--device-gb 3": 450e6, "--device-gb 16": 1100e6, "--device watch": 300e3, "--ceiling-mb 2.5": 2500e3,
	} {
		if got := budgetOf(t, dir, "--match ants,bees "+flags).Ceiling; got != want {
			t.Errorf("%q: got a ceiling of %d, want %d", flags, got, want)
		}
	}
	if got := budgetOf(t, dir, "--match ants,bees --shared artwork").DecodedBytes; got != 480_000 {
		t.Errorf("with the artwork, got %d", got)
	}
	for _, name := range []string{"spritekiln.lock", "dist"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			t.Errorf("it wrote %s", name)
		}
	}
}

func TestBudgetCheckFailsOnlyWhenIdlesDoNotFit(t *testing.T) {
	dir := budgetProject(t)
	// The watch preloads 240 KB, which ants and wasps fill exactly.
	for flags, want := range map[string]string{
		"":                           "true [bees wasps] over 40000",
		"--check":                    "false [bees wasps] over 40000",
		"--check --device-gb 2":      "true [bees wasps] fits 0",
		"--check --match bees,wasps": "false [bees wasps] over 40000",
		"--check --match ants,wasps --device Watch": "true [ants wasps] streams 0",
	} {
		if r := budgetOf(t, dir, flags); fmt.Sprintln(r.OK, r.Match.Factions, r.Outcome, r.OverBytes) != want+"\n" {
			t.Errorf("%q: got %+v, want %s", flags, r, want)
		}
	}
	if got := fmt.Sprint(budgetOf(t, dir, "--device watch").Verdicts); got != "[[{over}] [{streams}] [{streams}]]" {
		t.Errorf("got %s", got)
	}
	code, stdout, stderr := runBudget(t, dir, "--check --all")
	if code != 1 || !strings.Contains(stderr, "error: bees v wasps on Watch: Even the idles do not fit") {
		t.Errorf("exit %d: %s", code, stderr)
	}
	for _, want := range []string{"40 KB over", "The worst pairing is bees v wasps on Watch", "attack.png, 300 × 100", "[animations] tight = true"} {
		if !strings.Contains(stdout, want) {
			t.Errorf("nothing says %q in:\n%s", want, stdout)
		}
	}
}

func TestBudgetAppliesItsAdvice(t *testing.T) {
	const flags = "--match bees,wasps --device watch --check"
	dir := budgetProject(t)
	before := budgetOf(t, dir, flags)
	after := budgetOf(t, dir, flags+" --apply 1")
	if before.OK || !after.OK || before.DecodedBytes-after.DecodedBytes != before.Advice[0].SavesBytes {
		t.Errorf("%+v became %+v", before, after)
	}
	if settings, _ := os.ReadFile(filepath.Join(dir, "spritekiln.toml")); !bytes.HasPrefix(settings, []byte("# Ours.\n")) || !budgetOf(t, dir, flags).OK {
		t.Errorf("the settings are now:\n%s", settings)
	}
}

// angledProject is budgetProject with a drone for the bees, whose idle of 80 KB has three
// angles, and with a packed larva.
func angledProject(t *testing.T) string {
	p := projecttest.Project{T: t, Dir: budgetProject(t)}
	p.Write("animations/bees/Drone/unit.json", `{"animations": {"idle": {"columns": 2, "rows": 1}}}`)
	for _, angle := range []string{"30", "45", "60"} {
		p.Write("animations/bees/Drone/idle_e_"+angle+".png", p.Read("animations/bees/queen/idle.png"))
	}
	p.Save("units/bees/larva.png", projecttest.Blot(1, 8, 8, 0))
	return p.Dir
}

func TestBudgetCountsOnlyTheAnglesAndUnitsInUse(t *testing.T) {
	dir := angledProject(t)
	all := budgetOf(t, dir, "--match bees,wasps")
	for flags, less := range map[string]int{
		"--match bees,wasps --angles 45":                   160_000,
		"--match bees,wasps --angles 030,60":               80_000,
		"--match bees,wasps --units bees/queen,wasps":      280_000,
		"--match bees,wasps --units BEES/drone,bees/larva": 280_000 + 400_000,
		"--units bees/drone,wasps/queen --angles 45":       280_000 + 160_000,
	} {
		if got := budgetOf(t, dir, flags); all.DecodedBytes-got.DecodedBytes != less || fmt.Sprint(got.Match.Factions) != "[bees wasps]" {
			t.Errorf("%s: %v takes %d less, want %d", flags, got.Match.Factions, all.DecodedBytes-got.DecodedBytes, less)
		}
	}

	const tight = "--match bees --ceiling-mb 0.4 --gpu none --check"
	if got := budgetOf(t, dir, tight); got.OK || got.OneAngle == nil || got.OneAngle.SavesBytes != 160_000 {
		t.Errorf("with every angle, got %+v", got)
	}
	_, stdout, stderr := runBudget(t, dir, tight)
	for _, want := range []string{"Load one camera angle of the 3. Saves 160 KB.", "--angles 30", "name those with --units"} {
		if !strings.Contains(stdout, want) {
			t.Errorf("nothing says %q in:\n%s", want, stdout)
		}
	}
	if why := "Only 80% of the 0.4 MB ceiling, 320 KB, can be preloaded, to leave room"; !strings.Contains(stdout, why) || !strings.Contains(stderr, why) {
		t.Errorf("the 80%% is not explained in:\n%s%s", stdout, stderr)
	}
	if code, stdout, stderr := runBudget(t, dir, tight+" --angles 45"); code != 0 || !strings.Contains(stdout, "bees, seen from 45, on") {
		t.Errorf("with one angle, exit %d: %s%s", code, stdout, stderr)
	}
}

func TestTheSampleHasAMatchThatItsFirstAdviceCures(t *testing.T) {
	dir := t.TempDir()
	kiln(t, "init", dir, "--sample")
	before := budgetOf(t, dir, "--check")
	if before.OK || len(before.Advice) < 2 || before.Advice[0].Price != "free" || !before.Advice[0].Enough {
		t.Fatalf("got %+v", before)
	}
	if budgetOf(t, dir, "--match dwarves,elves --ceiling-mb 7 --gpu none").OneAngle == nil {
		t.Error("the elves' two angles get no advice")
	}
	if after := budgetOf(t, dir, "--check --apply 1"); after.Outcome != "fits" {
		t.Errorf("after the advice that costs nothing, got %+v", after)
	}

	own := projecttest.New(t)
	own.Write("spritekiln.toml", "# Ours.\n")
	kiln(t, "init", own.Dir, "--sample")
	if got := own.Read("spritekiln.toml"); got != "# Ours.\n" {
		t.Errorf("the sample changed a project's own settings to:\n%s", got)
	}
}

func TestBudgetRefusesWhatWouldPassByMistake(t *testing.T) {
	dir := angledProject(t)
	for flags, want := range map[string]string{
		"--angles 54":                     `no camera angle "54"; it has 30, 45, 60`,
		"--angles ,":                      "names no angle",
		"--units bees/drome":              `no unit "bees/drome"; it has bees/Drone, bees/larva, bees/queen`,
		"--units drone":                   "write it as faction/unit, where the faction is one of ants, bees, wasps",
		"--units ,":                       "names no unit",
		"--match ants --units bees/queen": "bees is not in the match",
		"--match ants,beas":               `no faction "beas"; it has ants, bees, wasps`,
		"--match ,":                       "names no faction",
		"--shared art":                    `no shared group "art"; it has artwork`,
		"--device toaster":                "Watch",
		"--device-gb -1":                  "--device-gb is -1",
		"--device-gb NaN":                 "--device-gb is NaN",
		"--ceiling-mb 0":                  "--ceiling-mb is 0",
		"--gpu etc2":                      "must be astc, bc7, either or none",
		"--apply 0":                       "numbered from 1",
		"--apply 99":                      "--apply is 99",
	} {
		if code, stdout, stderr := runBudget(t, dir, flags); code != 2 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d: %s%s", flags, code, stdout, stderr)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "animations/bees/queen/idle.png"), []byte("not a picture"), 0o666); err != nil {
		t.Fatal(err)
	}
	if code, _, stderr := runBudget(t, dir, "--device-gb 8 --check"); code != 1 || !strings.Contains(stderr, "bees/queen/idle.png") {
		t.Errorf("with an unreadable idle, exit %d: %s", code, stderr)
	}
	if got := budgetOf(t, t.TempDir(), "--check"); got.Outcome != "fits" || got.Units == nil {
		t.Errorf("an empty project: got %+v", got)
	}
}
