package move_test

import (
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

// having makes a project of files that each hold their own name.
func having(t *testing.T, settings string, files ...string) projecttest.Project {
	p := projecttest.New(t)
	p.Write(project.SettingsFile, settings)
	for _, file := range files {
		p.Write(file, "# "+file)
	}
	return p
}

// contents returns every file and folder that is not hidden.
func contents(p projecttest.Project) map[string]string {
	all := map[string]string{}
	p.Must(fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if strings.HasPrefix(name, ".spritekiln") {
			return fs.SkipDir
		}
		all[name] = "/"
		if err == nil && entry.Type().IsRegular() {
			all[name] = p.Read(name)
		}
		return err
	}))
	return all
}

func wantFiles(p projecttest.Project, want ...string) {
	p.T.Helper()
	all := contents(p)
	maps.DeleteFunc(all, func(name, content string) bool { return content == "/" || strings.HasPrefix(name, "spritekiln.") })
	teamtest.WantList(p.T, slices.Sorted(maps.Keys(all)), slices.Sorted(slices.Values(want))...)
}

func settingsOf(p projecttest.Project) project.Settings {
	p.T.Helper()
	opened, err := project.Open(p.Dir)
	p.Must(err)
	return opened.Settings
}

func wantRules(p projecttest.Project, want ...string) {
	p.T.Helper()
	var paths []string
	for _, rule := range settingsOf(p).Rules {
		paths = append(paths, rule.Path)
	}
	teamtest.WantList(p.T, paths, want...)
}

func refused(p projecttest.Project, from, to string, words ...string) {
	p.T.Helper()
	before := contents(p)
	moved, err := visit(p).MoveNamed(p.T.Context(), from, to)
	teamtest.WantWords(p.T, err, words...)
	if moved.Step != nil || !maps.Equal(contents(p), before) {
		p.T.Errorf("the refusal of %s to %s changed the project", from, to)
	}
}

func rules(lines ...string) (text string) {
	for _, line := range lines {
		path, keys, _ := strings.Cut(line, " ")
		text += fmt.Sprintf("[[rules]]\npath = %q # Why.\n%s\n", path, keys)
	}
	return text
}

func TestRulesFollowInPlace(t *testing.T) {
	const trim = " trim = false"
	for _, c := range []struct{ from, to, rule, want string }{
		{archer, "ranger", "units/elves/archer.png", "units/elves/ranger.png"},
		{archer, "ranger", "Units/Elves/ARCHER", "units/elves/ranger"},
		{archer, "units/orcs", archer, "units/orcs/archer"},
		{archer, "ranger [2]", archer, "units/elves/ranger [[]2]"},
		{archer, "ranger", "units/elves/{archer.png,walk_1.png}", "units/elves/{ranger.png,walk_1.png}"},
		{archer, "ranger", "units/elves", "units/elves"},
		{"units/elves/walk", "run", "units/elves/walk_*", "units/elves/run_*"},
		{"units/elves/walk", "run", "walk_?.png", "run_?.png"},
		{"units/elves", "fae", "units/elves/", "units/fae/"},
		{"units/elves", "fae", "units/elves/**/*_1.png", "units/fae/**/*_1.png"},
		{"units/elves", "fae", "units/*/archer", "units/*/archer"},
		{"elves", "fae", "*/elves/*", "*/fae/*"},
		{"elves", "fae", "{units,portraits}/elves", "{units,portraits}/fae"},
	} {
		p := having(t, rules(c.rule+trim), archer+".png", "units/elves/walk_1.png", "units/elves/walk_2.png", "units/orcs/grunt.png", "portraits/elves/queen.png")
		mv(p, c.from, c.to)
		if got, want := p.Read(project.SettingsFile), fmt.Sprintf("[[rules]]\npath = %q # Why.\ntrim = false\n", c.want); got != want {
			t.Errorf("%s to %s under %s: got\n%s", c.from, c.to, c.rule, got)
		}
	}
}

func TestWhatARuleGaveIsKeptAndSaid(t *testing.T) {
	p := having(t, rules("** quality = 50", "icons/pixel lossless = true", "portraits quality = 80", "icons/*/wip ignore = true"),
		"icons/pixel/a.png", "icons/pixel/b.png", "icons/pixel/wip/secret.png", "portraits/elves/c.png")
	moved := mv(p, "icons/pixel/a", "portraits/elves")
	if got := settingsOf(p).Treatment("portraits/elves/a.png"); !got.Lossless || got.Quality != 80 || !strings.Contains(moved.Notes(), "lossless") {
		t.Errorf("it has %+v, and says %q", got, moved.Notes())
	}
	mv(p, "icons/pixel", "terrain/pixel")
	if s := settingsOf(p); !s.Treatment("terrain/pixel/wip/secret.png").Ignore || s.Treatment("portraits/elves/c.png").Lossless {
		t.Errorf("the rules are:\n%s", p.Read(project.SettingsFile))
	}
}

func TestArtThatLeavesBlendIsStillData(t *testing.T) {
	p := having(t, "", "blend/edges/sand.png", "blend/edges/snow.png", "blend/roads/mud.png", "terrain/sand/dune.png")
	if mv(p, "blend/edges/snow", "ice"); len(settingsOf(p).Rules) > 0 {
		t.Errorf("a rename within blend wrote:\n%s", p.Read(project.SettingsFile))
	}
	if notes := mv(p, "blend/edges/sand", "terrain/sand").Notes(); !strings.Contains(notes, "data") {
		t.Errorf("it says %q", notes)
	}
	mv(p, "blend/roads", "terrain/roads")
	for file, want := range map[string]bool{"terrain/sand/sand.png": true, "terrain/roads/mud.png": true, "terrain/sand/dune.png": false} {
		if got := settingsOf(p).Treatment(file).Data; got != want {
			t.Errorf("data is %t for %s", got, file)
		}
	}
}

func TestNoMoveTakesTreatmentFromAFileOrChangesAnothers(t *testing.T) {
	files := []string{"units/elves/walk_1.png", "units/elves/walk_2.png", "units/elves/hd/big.png", "units/orcs/walk_1.png", "units/orcs/elves.png", "icons/ui/ok.png"}
	paths := []string{
		"units", "units/elves", "units/elves/", "units/*/walk_1", "walk_*", "*/elves/**", "units/{elves,orcs}/walk_?.png", "units/elves/hd/big.png",
		"**/hd", "units/orcs/elves", "icons/ui", "units/e*", "*_2.png", "units/fae",
	}
	keys := []string{"trim = false", "quality = 10", "quality = 20", "lossless = true", "anchor = [0.5, 1]", "grid = {columns = 2}", "loop = false"}
	moves := [][2]string{
		{"elves", "fae"}, {"units/elves", "icons/elves"}, {"units/elves/walk", "run"}, {"units/elves/hd", "units/orcs"},
		{"units/elves/walk_2", "icons/ui"}, {"units/orcs/elves", "grunt"}, {"units/elves/hd/big", "artwork/"},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var lines []string
		for range 1 + random.IntN(5) {
			lines = append(lines, paths[random.IntN(len(paths))]+" "+keys[random.IntN(len(keys))])
		}
		p := having(t, rules(lines...), files...)
		before, m := settingsOf(p), moves[random.IntN(len(moves))]
		sources := mv(p, m[0], m[1]).Sources
		after := settingsOf(p)
		for _, file := range files {
			to, moved := sources[file]
			if !moved {
				to = file
			}
			was, is := before.Treatment(file), after.Treatment(to)
			lost := !was.Trim && is.Trim || was.Lossless && !is.Lossless || was.Quality > 0 && is.Quality == 0 ||
				was.Anchor != nil && is.Anchor == nil || was.Grid.Frames > is.Grid.Frames || was.Loop != nil && is.Loop == nil
			if lost || !moved && !reflect.DeepEqual(was, is) || p.Read(to) != "# "+file {
				t.Fatalf("after %v under %q, %s has %+v and had %+v:\n%s", m, lines, to, is, was, p.Read(project.SettingsFile))
			}
		}
	}
}

func TestAFactionIsRenamedWhereverRulesPutIt(t *testing.T) {
	p := having(t, rules(`woodland faction = "elves"`, `sprites/<faction>/huts category = "buildings"`),
		"units/Elves/a.png", "portraits/elves/b.png", "animations/elves/knight/walk.gif", "woodland/c.png", "sprites/elves/huts/d.png", "units/orcs/elves/e.png")
	p.Must(os.MkdirAll(p.Path("buildings/elves"), 0o777))
	refused(p, "elves", "orcs", "already a faction")
	mv(p, "elves", "Fae")
	wantFiles(p, "units/Fae/a.png", "portraits/Fae/b.png", "animations/Fae/knight/walk.gif", "woodland/c.png", "sprites/Fae/huts/d.png", "units/orcs/elves/e.png")
	if group := settingsOf(p).Classify("woodland/c.png", "").Group; group != "units/fae" || contents(p)["buildings/Fae"] != "/" {
		t.Errorf("the mapped folder is in %s, or the empty one stayed", group)
	}
}

func TestAPackedFolderStaysPackedUnderItsNewName(t *testing.T) {
	p := having(t, rules("gfx/u? pack = true"), "icons/a/x.png", "gfx/ui/y.png")
	mv(p, "icons", "symbols")
	mv(p, "gfx/ui", "hud")
	for _, file := range []string{"symbols/a/x.png", "gfx/hud/y.png"} {
		if !settingsOf(p).Placer().Of(file).Packed {
			t.Errorf("%s is loose", file)
		}
	}
}

func flat(c color.NRGBA) *image.NRGBA {
	return arttest.Draw(8, 8, func(int, int) color.NRGBA { return c })
}

func TestCompanionsFollowAMoveAndADeletion(t *testing.T) {
	p := having(t, rules("icons/a/hero trim = false"), "icons/a/hero.png", "icons/a/hero.png.toml", "icons/a/hero.psd", "icons/a/hero_normal.png.toml", "icons/a/hero2.png")
	p.Save("icons/a/hero_normal.png", flat(color.NRGBA{128, 128, 255, 255}))
	p.Save("icons/a/hero_n.png", flat(color.NRGBA{200, 30, 30, 255})) // It faces north.
	mv(p, "icons/a/hero", "icons/b/king@2x")
	stay := []string{"icons/a/hero2.png", "icons/a/hero_n.png"}
	wantFiles(p, append(stay, "icons/b/king@2x.png", "icons/b/king@2x.png.toml", "icons/b/king@2x.psd", "icons/b/king_normal@2x.png", "icons/b/king_normal@2x.png.toml")...)
	before, w := contents(p), visit(p)
	removed, err := w.Delete(t.Context(), "", "icons/b/king@2x.png")
	p.Must(err)
	wantFiles(p, stay...)
	wantRules(p)
	p.Must(w.Undo(removed.Step))
	if !maps.Equal(contents(p), before) {
		t.Errorf("the undo left %q", slices.Sorted(maps.Keys(contents(p))))
	}
}

func TestAFolderIsDeletedUndoneAndRedone(t *testing.T) {
	p := having(t, "", archer+".png", "units/elves/notes.txt", miner+".png")
	w := visit(p)
	removed, err := w.Delete(t.Context(), "", "units/elves")
	p.Must(err)
	p.Must(w.Undo(removed.Step))
	wantFiles(p, archer+".png", "units/elves/notes.txt", miner+".png")
	p.Must(w.Redo(w.State().Redo))
	wantFiles(p, miner+".png")
	if trashed, _ := fs.Glob(os.DirFS(p.Dir), project.TrashDir+"/*/units/elves*/archer.png"); len(trashed) != 1 {
		t.Errorf("the trash holds %q", trashed)
	}
}

const knight = "animations/elves/knight/"

func TestAUnitKeepsItsAnimationsNames(t *testing.T) {
	p := having(t, rules(knight+"knight_walk.png fps = 4"),
		knight+"knight_walk.png", knight+"knight_walk.png.toml", knight+"Knight-die/01.png", knight+"knightly.png", "animations/elves/knight.gif")
	mv(p, "elves/knight", "orcs/knight_errant")
	const errant = "animations/orcs/knight_errant"
	wantFiles(p, errant+"/knight_errant_walk.png", errant+"/knight_errant_walk.png.toml", errant+"/knight_errant-die/01.png", errant+"/knightly.png", errant+".gif")
	wantRules(p, errant+"/knight_errant_walk.png")
	mv(p, errant, "knight")
	wantRules(p, "animations/orcs/knight/knight_walk.png")
}

func TestUnitEntriesFollowTheirSheets(t *testing.T) {
	const (
		walk = `{"columns": 3, "rows": 4, "fps": 12, "sound": "step"}`
		idle = `{"columns": 2, "rows": 1}`
	)
	unit := func(entries ...string) string {
		return "{\"tiles\": 2, \"animations\": {\n  " + strings.Join(entries, ",\n  ") + "\n}}\n"
	}
	for _, c := range []struct{ from, to, want, other string }{
		{"walk", "run", unit(`"run": `+walk, `"idle": `+idle), ""},
		{"walk_e", "walk_w", unit(`"walk": `+walk, `"idle": `+idle), ""},
		{"walk_e", "limp_e", unit(`"walk": `+walk, `"idle": `+idle, `"limp": `+walk), ""},
		{"walk", "animations/elves/page/", unit(`"idle": ` + idle), `{"animations": {"walk": ` + walk + "}}\n"},
		{"idle", "units/elves/", unit(`"walk": ` + walk), ""},
	} {
		p := having(t, "", knight+"walk_e.png", knight+"walk_n_45.png", knight+"idle.png")
		p.Write(knight+"unit.json", unit(`"walk": `+walk, `"idle": `+idle))
		before, w := contents(p), visit(p)
		done, err := w.MoveNamed(t.Context(), knight+c.from, c.to)
		p.Must(err)
		if got, other := p.Read(knight+"unit.json"), p.Read("animations/elves/page/unit.json"); got != c.want || other != c.other {
			t.Errorf("%s to %s gives\n%s%s", c.from, c.to, got, other)
		}
		if grid := settingsOf(p).Treatment("units/elves/idle.png").Grid; c.from == "idle" && grid.Columns != 2 {
			t.Errorf("outside its unit the sheet has the grid %v", grid)
		}
		p.Must(w.Undo(done.Step))
		if !maps.Equal(contents(p), before) {
			t.Errorf("%s to %s was not undone", c.from, c.to)
		}
	}
}

func TestBadMovesAreRefusedAndTouchNothing(t *testing.T) {
	p := having(t, "[target]\nto = \"builds/cdn\"\n"+rules("wip ignore = true"),
		archer+".png", druid+".jpg", "units/elves/old.psd", "units/elves/walk_1.png", "units/elves/walk_2.png", "units/elves/run_2.png",
		miner+".png", "builds/cdn/x.png", knight+"walk.gif")
	p.Write(knight+"unit.json", `{"animations": {}}`)
	for _, c := range [][3]string{
		{archer, "DRUID", "already a units/elves/druid.jpg"},
		{archer, "old", "already a units/elves/old.psd"},
		{"units/elves/walk", "run", "already a units/elves/run_2.png"},
		{"units/elves", "units/elves/inner", "into itself"},
		{"units", "troops", "cannot be moved whole"},
		{archer, "archer.jpg", "cannot change the type"},
		{archer, "../archer", "no path inside"},
		{archer, "/tmp/archer", "no path inside"},
		{archer, "what?", "cannot hold"},
		{archer, ".hidden", "hidden"},
		{archer, "aux", "device"},
		{archer, strings.Repeat("x", 300), "longer than"},
		{archer, "dist/archer", "Spritekiln's own"},
		{archer, "builds/cdn/archer", "published to"},
		{archer, miner + ".png/archer", "it is a file"},
		{archer, "units/wip/", "a rule ignores"},
		{archer, "animations/elves", "needs a unit"},
		{knight + "unit.json", "units/elves", "belongs in a unit's folder"},
		{"builds", "output", "must stay"},
		{project.SettingsFile, "other", "must stay"},
		{"units/elves/nobody", "archer", "no art of that name"},
		{"elves", "common", "all factions share"},
	} {
		refused(p, c[0], c[1], c[2])
	}
}

func TestALinkIsNotMovedToWhereItWouldBreak(t *testing.T) {
	p := having(t, "", archer+".png")
	p.Link("units/orcs/a.png", "../elves/archer.png")
	refused(p, "units/orcs/a", "icons/x/y/", "It is a link")
	mv(p, "units/orcs", "goblins")
}

func TestAFailureHalfWayLeavesEverythingAsItWas(t *testing.T) {
	p := having(t, rules(archer+" trim = false"), archer+".png", "portraits/elves/a.png")
	p.Must(os.Chmod(p.Path(project.SettingsFile), 0o444))
	refused(p, "elves", "fae", "read-only")
	refused(p, archer, "icons/new/deep/", "read-only")
}

func TestAnUndoThatWouldOverwriteChangesNothing(t *testing.T) {
	p := having(t, rules(archer+" trim = false"), archer+".png")
	w := visit(p)
	moved, err := w.MoveNamed(t.Context(), archer, ranger)
	p.Must(err)
	p.Write(archer+".png", "new work")
	before := contents(p)
	teamtest.WantWords(t, w.Undo(moved.Step), "already a units/elves/archer.png")
	if !maps.Equal(contents(p), before) {
		t.Error("it changed the project")
	}
}

func TestASheetThatLeavesItsUnitKeepsTheUnitsPivotAndARulesPoints(t *testing.T) {
	p := having(t, rules(knight+" points.muzzle = [1, 2]"), knight+"walk.gif", knight+"idle.gif")
	p.Write(knight+"unit.json", `{"animations": {}}`)
	p.Write(knight+"unit.json.toml", "anchor = [0.5, 1]\ntiles = 2\n")
	const to = "animations/elves/page/walk.gif"
	mv(p, knight+"walk.gif", to)
	if got := p.Read(to + ".toml"); strings.TrimSpace(got) != "anchor = [0.5, 1]" || len(settingsOf(p).Treatment(to).Points) != 1 {
		t.Errorf("its sidecar is %q, and the rules:\n%s", got, p.Read(project.SettingsFile))
	}
}
