package pipeline_test

import (
	"bytes"
	"encoding/json"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"spritekiln/pipeline"
	"spritekiln/pipeline/export"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
	"spritekiln/pipeline/source/sourcetest"
)

// exporting is a project, and a game's folder to export it to.
type exporting struct {
	projecttest.Project
	t    *testing.T
	game projecttest.Project
}

func newExporting(t *testing.T, names ...string) exporting {
	e := exporting{projecttest.New(t), t, projecttest.New(t)}
	e.Write(project.SettingsFile, "effort = \"fast\"\n")
	for i, name := range names {
		e.Save(name, sourcetest.Frame(i))
	}
	return e
}

func (e exporting) try(formatName string) (pipeline.Exported, error) {
	return pipeline.Export(e.t.Context(), e.Dir, pipeline.ExportOptions{Format: formatName, Out: e.game.Dir})
}

func (e exporting) export(formatName string) pipeline.Exported {
	e.t.Helper()
	done, err := e.try(formatName)
	e.Must(err)
	return done
}

// wantRefusal also wants the game's folder to stay as it was.
func (e exporting) wantRefusal(formatName, words string) {
	e.t.Helper()
	before := e.game.Tree(".")
	_, err := e.try(formatName)
	if err == nil || !strings.Contains(err.Error(), words) || !maps.Equal(before, e.game.Tree(".")) {
		e.t.Errorf("got %v, want %q and no change", err, words)
	}
}

func wantPaths(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnExportWritesOnlyWhatChanged(t *testing.T) {
	for _, name := range export.FormatNames() {
		e := newExporting(t, "units/elves/a.png", "icons/ui/b.png", "artwork/c.png")
		first := e.export(name)
		past := time.Now().Add(-time.Hour).Truncate(time.Minute)
		for _, path := range first.Written {
			e.Must(os.Chtimes(e.game.Path(path), past, past))
		}
		repainted := sourcetest.Frame(0)
		repainted.SetNRGBA(10, 10, sourcetest.Ink(9))
		e.Save("units/elves/a.png", repainted)
		wantPaths(t, e.export(name).Written, "atlases/units-elves-0.png")
		for _, path := range first.Written {
			info, err := os.Stat(e.game.Path(path))
			e.Must(err)
			if info.ModTime().Equal(past) == (path == "atlases/units-elves-0.png") {
				t.Errorf("as %s, %s has the time %v", name, path, info.ModTime())
			}
		}
	}
}

func TestAnExportRemovesOnlyItsOwnUneditedFiles(t *testing.T) {
	e := newExporting(t, "units/elves/a.png", "units/elves/b.png", "icons/ui/c.png")
	e.export("godot")
	mine := []string{"atlases/icons-ui-0.png.import", "units/elves/b.tres", "units/elves/mine.tres"}
	for _, path := range mine {
		e.game.Write(path, "mine")
	}
	e.Delete("units/elves/b.png", "icons/ui/c.png")
	done := e.export("godot")
	wantPaths(t, done.Removed, "atlases/icons-ui-0.png", "icons/ui/c.tres")
	projecttest.WantProblem(t, done.Problems, problem.Warning, e.game.Path("units/elves/b.tres"), "edited")
	for _, path := range mine {
		wantPaths(t, []string{e.game.Read(path)}, "mine")
	}
	if _, err := os.Stat(e.game.Path("icons")); err == nil {
		t.Error("a folder that it emptied is still there")
	}
}

func TestAnExportReplacesSomeoneElsesFileOnlyIfTold(t *testing.T) {
	const path = "atlases/units-elves.atlas"
	e := newExporting(t, "units/elves/a.png")
	e.game.Write(path, "mine")
	e.wantRefusal("atlas", "did not write it")
	done, err := pipeline.Export(t.Context(), e.Dir, pipeline.ExportOptions{Format: "atlas", Out: e.game.Dir, Replace: true})
	e.Must(err)
	wantPaths(t, done.Replaced, path)
	kept, _ := filepath.Glob(e.Path(project.TrashDir + "/*/export/" + path))
	if len(kept) != 1 {
		t.Errorf("the trash has %q", kept)
	}

	exported := e.game.Read(path)
	e.game.Write(path, strings.ReplaceAll(exported, "\n", "\r\n"))
	wantPaths(t, e.export("atlas").Written)
	e.game.Write(path, exported+"edited\n")
	e.wantRefusal("atlas", "has been edited")
}

func TestTwoFormatsInAFolderShareNoSheet(t *testing.T) {
	e := newExporting(t, "units/elves/a.png")
	first := e.export("json")
	wantPaths(t, e.export("css").Written, "atlases/units-elves-0.css.png", "atlases/units-elves.css")
	before := e.game.Tree(first.Written...)
	e.Save("units/elves/b.png", projecttest.Blot(1, 40, 40, 2))
	e.export("css")
	if !maps.Equal(before, e.game.Tree(first.Written...)) || !strings.Contains(e.game.Read("atlases/units-elves.css"), "units-elves-0.css.png") {
		t.Error("the css export changed the json export's files, or names its sheet")
	}
	wantPaths(t, e.export("json").Written, first.Written...)
}

func TestTwoProjectsShareAFolder(t *testing.T) {
	elves, orcs := newExporting(t, "units/elves/a.png"), newExporting(t, "units/orcs/a.png", "units/orcs/b.png")
	orcs.game = elves.game
	elves.export("json")
	wantPaths(t, orcs.export("json").Removed)
	wantPaths(t, elves.export("json").Written)
	orcs.Save("units/elves/other.png", sourcetest.Frame(5))
	orcs.wantRefusal("json", "belongs to another export")
}

func TestAProjectWithMuchTheSameArtTakesNoFileOfAnother(t *testing.T) {
	first := newExporting(t, "artwork/a.png", "artwork/b.png", "artwork/own.png")
	second := newExporting(t, "artwork/c.png", "artwork/d.png")
	second.game = first.game
	first.export("json")
	wantPaths(t, second.export("json").Removed)
	wantPaths(t, first.export("json").Written)
}

func TestAMovedProjectKeepsItsExport(t *testing.T) {
	e := newExporting(t, "units/elves/a.png", "units/orcs/b.png", "icons/ui/c.png")
	e.export("sparrow")
	moved := filepath.Join(t.TempDir(), "elsewhere")
	e.Must(os.Rename(e.Dir, moved))
	e.Dir = moved
	e.Delete("icons/ui/c.png")
	wantPaths(t, e.export("sparrow").Removed, "atlases/icons-ui-0.png", "atlases/icons-ui-0.xml")
	if records, _ := filepath.Glob(e.game.Path(project.ExportRecord + "*")); len(records) != 1 {
		t.Errorf("the records are %q", records)
	}
}

func TestAnExportInsideTheProjectIsNotArt(t *testing.T) {
	e := newExporting(t, "units/elves/a.png", "backdrops/b.png")
	for out, words := range map[string]string{
		".": "holds the project", "..": "holds the project", "units/new": "among the project's art", "backdrops": "holds the project's art",
		"dist/game": "keeps releases", "published": "keeps releases",
	} {
		e.game.Dir = e.Path(out)
		if _, err := e.try("json"); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("exporting to %s gave %v", out, err)
		}
	}
	e.game.Dir = e.Path("game/art")
	e.export("json")
	if files := e.Pack().Sources.Files; len(files) != 2 {
		t.Errorf("the art is now %v", files)
	}
	wantPaths(t, e.export("json").Written)
}

func TestArtPutInAnOutFolderIsReported(t *testing.T) {
	e := newExporting(t, "units/elves/a.png")
	e.game.Dir = e.Path("game")
	e.export("json")
	e.export("css")
	e.Write("game/atlases/units-elves-0.png.import", "the engine's")
	wantPaths(t, e.export("json").Art.Paths())
	e.Save("game/atlases/new.png", sourcetest.Frame(1))
	wantPaths(t, e.export("json").Art.Paths(), "game/atlases/new.png")
	e.Write(project.SettingsFile, "effort = \"fast\"\n[[rules]]\npath = \"game\"\nignore = true\n")
	wantPaths(t, e.export("json").Art.Paths())
}

func TestAnExportNeedsAFolder(t *testing.T) {
	e := newExporting(t, "units/elves/a.png")
	e.game.Write("notes.txt", "mine")
	_, err := pipeline.Export(t.Context(), e.Dir, pipeline.ExportOptions{Format: "json", Out: e.game.Path("notes.txt")})
	if err == nil || !strings.Contains(err.Error(), "needs a folder") {
		t.Errorf("got %v", err)
	}
}

func TestErrorsInTheArtExportNothing(t *testing.T) {
	e := newExporting(t, "units/elves/a.png")
	e.export("json")
	e.Save("units/elves/b.png", sourcetest.Frame(1))
	e.Write("icons/ui/broken.png", "no picture")
	e.wantRefusal("json", "icons/ui/broken.png")
	e.Delete("icons/ui/broken.png", "units/elves/a.png", "units/elves/b.png")
	e.wantRefusal("json", "no pictures")
}

func TestATwinIsItsSheetsNormalMap(t *testing.T) {
	e := newExporting(t)
	flat := image.NewNRGBA(image.Rect(0, 0, 40, 40))
	flat.Pix = bytes.Repeat([]byte{128, 128, 255, 255}, 40*40)
	e.Save("units/elves/wall.png", projecttest.Blot(1, 40, 40, 0))
	e.Save("units/elves/wall_normal.png", flat)
	e.export("json")
	if !strings.Contains(e.game.Read("atlases/units-elves-0.json"), `"normalMap": "units-elves-0_n.png"`) ||
		!strings.Contains(e.game.Read("atlases/units-elves-0_n.json"), `"units/elves/wall_normal"`) {
		t.Errorf("the export is %q", slices.Collect(maps.Keys(e.game.Tree("."))))
	}
}

func TestAShrunkenUnitIsExportedWithItsScale(t *testing.T) {
	e := newExporting(t)
	e.Save("animations/elves/scout/walk.png", projecttest.Blot(1, 160, 80, 0))
	e.Write("animations/elves/scout/walk.png.toml", "grid = {columns = 2}\nscale = 0.5\npoints = {hand = [20, 40]}\n")
	e.Write("animations/elves/knight.gif", string(sourcetest.GIF(10, 30)))
	e.Write("animations/elves/mage.aseprite", string(sourcetest.Aseprite()))
	e.Set(project.UseWorkingFiles())
	e.export("json")
	var page struct {
		Frames map[string]struct {
			Frame  format.Rect
			Points map[string]format.Spot
		}
		Meta struct{ Scale string }
	}
	e.Must(json.Unmarshal([]byte(e.game.Read("animations/elves/scout/walk.json")), &page))
	second := page.Frames["animations/elves/scout/walk/0002"]
	if page.Meta.Scale != "0.5" || second.Frame != (format.Rect{X: 40, W: 40, H: 40}) || second.Points["hand"] != (format.Spot{X: 10, Y: 20}) {
		t.Errorf("got %+v", page)
	}
	for unit, words := range map[string]string{"knight": `"duration": 300`, "mage": `"animations/elves/mage/die"`} {
		if anims := e.game.Read("animations/elves/" + unit + ".anims.json"); !strings.Contains(anims, words) {
			t.Errorf("%s lacks %s: %s", unit, words, anims)
		}
	}
}

func TestAFreshCloneExportsFromItsArt(t *testing.T) {
	e := newExporting(t, "units/elves/a.png", "units/elves/b.png", "artwork/c.png")
	e.Write("animations/elves/knight.gif", string(sourcetest.GIF(10, 30)))
	_, err := pipeline.Publish(t.Context(), e.Dir, pipeline.PublishOptions{})
	e.Must(err)
	e.export("json")
	want := e.game.Tree("atlases", "artwork", "animations")
	for _, dir := range []string{project.CacheDir, project.BaseDir, project.DistDir, project.DefaultTarget} {
		e.Must(os.RemoveAll(e.Path(dir)))
	}
	e.game = projecttest.New(t)
	e.export("json")
	if !maps.Equal(e.game.Tree("atlases", "artwork", "animations"), want) {
		t.Error("the clone's export differs")
	}
}
