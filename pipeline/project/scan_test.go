package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// folderOf makes a folder from "path" or "path=content" or "path->link target".
func folderOf(t *testing.T, files ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "art")
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		name, target, isLink := strings.Cut(name, "->")
		disk := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(disk), 0o777)
		if isLink {
			err = errors.Join(err, os.Symlink(target, disk))
		} else {
			err = errors.Join(err, os.WriteFile(disk, []byte(content), 0o666))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func needAnyName(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("it needs links, and a file system that stores any name")
	}
}

func scan(t *testing.T, dir string) Sources {
	t.Helper()
	p, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	found, err := p.Scan(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func wantFiles(t *testing.T, found Sources, want ...string) {
	t.Helper()
	var got []string
	for _, f := range found.Files {
		got = append(got, f.Path)
	}
	wantLines(t, got, want...)
}

// wantProblems takes the start of each, as "severity path: text".
func wantProblems(t *testing.T, found Sources, want ...string) {
	t.Helper()
	var got []string
	for i, p := range found.Problems.Sorted() {
		line := fmt.Sprint(p.Severity, " ", p)
		if i < len(want) && strings.HasPrefix(line, want[i]) && p.Fix != "" {
			line = want[i]
		}
		got = append(got, line)
	}
	wantLines(t, got, want...)
}

func TestTheFolderDecidesTheTreatment(t *testing.T) {
	want := []string{
		"Animations/Elves/miner/Still.PNG still animations/elves",
		"Animations/Elves/miner/Unit.JSON unit animations/elves",
		"Animations/Elves/miner/dig.ogg media animations/elves",
		"Animations/Elves/miner/walk_ne.png baked animations/elves",
		"Animations/Elves/stray.png image animations/elves",
		"Units/Dwarf/deep/down/a.PNG sprite units/dwarf",
		"Units/Dwarf/shout.OGG media units/dwarf",
		"artwork/bridge.jpeg image artwork/common",
		"artwork/dist/a.png image artwork/dist",
		"blend/height.tif image blend/common",
		"icons/gold.webp sprite icons/common",
		"maps/north/a.gif image maps/north",
		"terrain.png image common",
	}
	files := []string{"README.md", "unit.json", "maps/north/a.json", "models/a.blend", "dist/a.png", "Published/a.png", ".spritekiln/a.png"}
	for _, line := range want {
		files = append(files, strings.Fields(line)[0])
	}
	found := scan(t, folderOf(t, files...))
	var got []string
	for _, f := range found.Files {
		got = append(got, fmt.Sprint(f.Path, " ", f.Kind, " ", f.Group))
		if f.Data != strings.HasPrefix(f.Path, "blend/") {
			t.Errorf("%s: data is %v", f.Path, f.Data)
		}
	}
	wantLines(t, got, want...)
	wantProblems(t, found, "warning Animations/Elves/stray.png: It is not in a unit's folder",
		"note README.md: Not published", "note maps/north/a.json: Not published", "note models/a.blend: Not published")
}

func TestSettingsChooseCategoriesAndWhatIsIgnored(t *testing.T) {
	found := scan(t, folderOf(t, SettingsFile+`=pack.categories = ["map-icons"]
		rules = [{path = "wip", ignore = true}, {path = "wip/done.png", ignore = false}]`,
		"map-icons/a.png", "units/a.png", "wip/a.png", "wip/a.jpg", "wip/b.psd", "wip/done.png",
		"atlases/Map-Icons-common-0.jpg", "atlases/units-common-0.png"))
	wantFiles(t, found, "atlases/units-common-0.png", "map-icons/a.png", "units/a.png", "wip/done.png")
	wantProblems(t, found, "warning atlases/Map-Icons-common-0.jpg: Skipped: it has the name of a packed sheet")
	for path, want := range map[string]string{"map-icons/a.png": "sprite", "units/a.png": "image", "wip/a.png": ""} {
		if f, ok := found.Find(path); string(f.Kind) != want || ok != (want != "") {
			t.Errorf("%s is %+v", path, f)
		}
	}
}

func TestAnyNameBecomesAKeyInNFC(t *testing.T) {
	needAnyName(t)
	found := scan(t, folderOf(t, "icons/50% off #1?.png", "icons/a.b.c.png", "icons/e\u0301pe\u0301e/cafe\u0301.png=bytes",
		"icons/naïve.png", "icons/меч.png", "icons/سيف.png", "icons/\u30ab\u3099.png", "icons/🙂.png"))
	wantFiles(t, found, "icons/50% off #1?.png", "icons/a.b.c.png", "icons/naïve.png", "icons/épée/café.png",
		"icons/меч.png", "icons/سيف.png", "icons/\u30ac.png", "icons/🙂.png")
	wantProblems(t, found)
	if f, _ := found.Find("icons/épée/café.png"); f.Group != "icons/épée" || read(t, f.Disk) != "bytes" {
		t.Errorf("got %+v", f)
	}
}

func TestNamesThatCollideAreAllLeftOut(t *testing.T) {
	needAnyName(t)
	found := scan(t, folderOf(t, "Units/Elf/a.png", "units/elf/A.png", "b.jpg", "b.png", "b.webp", "caf\u00e9.png", "cafe\u0301.png",
		"hit.OGG", "hit.ogg", "hit.mp3", "hit.png", "units/elf/c.png", "ΟΔΟΣ.png", "οδοσ.png"))
	wantFiles(t, found, "hit.mp3", "hit.png", "units/elf/c.png")
	wantProblems(t, found,
		"error b.png: It has the same name as b.jpg, apart from capitals or extension",
		"error b.webp: It has the same name as b.jpg",
		"error café.png: It has the same name as café.png, apart from the Unicode form",
		"error hit.ogg: It has the same name as hit.OGG",
		"error units/elf/A.png: It has the same name as Units/Elf/a.png",
		"error οδοσ.png: It has the same name as ΟΔΟΣ.png")
}

func TestANameThatCannotBeStoredIsReported(t *testing.T) {
	needAnyName(t)
	long := strings.Repeat
	deep, fits := "g/g/"+strings.Repeat(long("g", 200)+"/", 4)+"a.png", "h/"+long("h", 198)+"/"+long("h", 216)+".png"
	found := scan(t, folderOf(t, "a:1.png", `b\..\..\x.png`, "c\x1b[2J.png", "d\xe9.png", long("e", 217)+".png",
		"f/"+long("f", 240)+"/a.png", deep, fits))
	wantFiles(t, found, fits)
	wantProblems(t, found, "warning a:1.png: Skipped: its path holds a colon", `warning b\..\..\x.png: Skipped`,
		"warning c\ufffd[2J.png: Skipped", "warning d\ufffd.png: Skipped: its name is not valid Unicode",
		"warning "+long("e", 217)+".png: Skipped: its name is longer than 220 bytes",
		"warning f/"+long("f", 240)+"/a.png: Skipped: the names of its first two folders",
		"warning "+deep+": Skipped: its path is longer than 800 bytes")
}

func TestLitterIsPassedOverInSilence(t *testing.T) {
	files := []string{"icons/a.png", "icons/b~2.png", "icons/tmp.png"}
	for _, name := range []string{
		".DS_Store", "._a.png", "Thumbs.db", "desktop.ini", "__MACOSX/a.png", ".git/a.png", "@eaDir/a.png/SYNOPHOTO_THUMB_M.jpg",
		"a.png~", "a~.png", "~a.png", "a.png.tmp", "a.tmp.png", "a.png.crdownload", "a.png.bak", "#a.png#",
		"a.kra~", "a.kra-autosave.kra", "~$a.psd", ".kiln-ABCDEF",
	} {
		files = append(files, "icons/"+name)
	}
	found := scan(t, folderOf(t, files...))
	wantFiles(t, found, files[:3]...)
	wantProblems(t, found)
	wantLines(t, found.Folders, "icons")
}

func TestAWorkingFileGetsAHintUntilItIsExported(t *testing.T) {
	found := scan(t, folderOf(t, "a.PSD", "b.kra", "c.aseprite", "Done.psd", "done.jpg", "cafe\u0301.psd", "caf\u00e9.png", "elsewhere/b.png"))
	wantProblems(t, found, "note a.PSD: Not published: 3 working files with no exported picture beside them (a.PSD, b.kra, c.aseprite)")
}

func TestWorkingFilesArePublishedWhereTheyAreOnUnlessAnExportIsBeside(t *testing.T) {
	files := []string{"a.psd", "b.kra", "b.png", "c.aseprite", "d.tga", "e.avif", "e.jpg", "f.xcf"}
	for settings, want := range map[string][]string{
		"":                                {"b.png", "d.tga", "e.jpg"},
		"[sources]\nworking_files = true": {"a.psd", "b.png", "c.aseprite", "d.tga", "e.jpg"},
		"[[rules]]\npath = 'c.aseprite'\nworking_files = true": {"b.png", "c.aseprite", "d.tga", "e.jpg"},
	} {
		dir := folderOf(t, files...)
		if err := os.WriteFile(filepath.Join(dir, SettingsFile), []byte(settings), 0o666); err != nil {
			t.Fatal(err)
		}
		wantFiles(t, scan(t, dir), want...)
	}
}

func TestSettingsUnderTheWrongNameAreReported(t *testing.T) {
	needAnyName(t)
	wantProblems(t, scan(t, folderOf(t, "spritekiln.toml.txt", "Spritekiln.toml")),
		"warning Spritekiln.toml: It is not read as the settings", "warning spritekiln.toml.txt: It is not read as the settings")
	wantProblems(t, scan(t, folderOf(t, "spritekiln.toml.txt", SettingsFile)))
}

func TestAReleaseIsNotTakenForArt(t *testing.T) {
	found := scan(t, folderOf(t, SettingsFile+`=target.to = "site/live"`, "site/live/a.png", "site/logo.png",
		`old/manifest.json={"version": 1, "groups": {}}`, "old/a.png",
		`later/manifest.json={"version": 2}`, "later/indexes/a.json", "later/a.png",
		`webapp/manifest.json={"name": "game", "version": 2}`, "webapp/icon.png"))
	wantFiles(t, found, "site/logo.png", "webapp/icon.png")
}

func TestLinksAreFollowedAndLoopsEnd(t *testing.T) {
	needAnyName(t)
	dir := folderOf(t, "../shared/a.png", "../shared/back->../art", "icons/shared->../../shared", "icons/b.png->../../shared/a.png",
		"a/1.png", "a/next->../b", "b/2.png", "b/next->../a", "loops/here->.", "loops/above->../..", "loops/self.png->self.png",
		"loops/gone.png->nowhere", "../door->art", SettingsFile+`=rules = [{path = "icons", follow_links = true}]`)
	for _, root := range []string{dir, filepath.Join(dir, "..", "door")} {
		found := scan(t, root)
		wantFiles(t, found, "a/1.png", "a/next/2.png", "b/2.png", "b/next/1.png", "icons/b.png", "icons/shared/a.png")
		const loop, broken = ": Skipped: it is a link to a folder that holds it", ": Skipped: it is a link that leads nowhere"
		wantProblems(t, found, "warning a/next/next"+loop, "warning b/next/next"+loop, "warning icons/shared/back"+loop,
			"warning loops/above"+loop, "warning loops/gone.png"+broken, "warning loops/here"+loop, "warning loops/self.png"+broken)
	}
}

func TestAFolderThatCannotBeReadIsAnError(t *testing.T) {
	needAnyName(t)
	if os.Getuid() == 0 {
		t.Skip("root reads everything")
	}
	dir := folderOf(t, "a.png", "shut/b.png")
	shut := filepath.Join(dir, "shut")
	if err := os.Chmod(shut, 0); err != nil {
		t.Fatal(err)
	}
	defer os.Chmod(shut, 0o777) //nolint:errcheck // The clean-up of the folder reports it.
	found := scan(t, dir)
	wantFiles(t, found, "a.png")
	wantProblems(t, found, "error shut: The folder cannot be read: permission denied. Give your account permission")
}

func TestAScanCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (&Project{Dir: folderOf(t, "a.png"), Settings: Defaults()}).Scan(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
