package outdir

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/digest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// build has an image and a data file for each stem, all of which hold the build's name.
func build(name string, stems ...string) (images, data []File) {
	file := func(path string) File {
		return File{path, digest.Of([]byte(name)), func() ([]byte, error) { return []byte(name), nil }}
	}
	for _, stem := range stems {
		images = append(images, file(stem+".png"))
		data = append(data, file(stem+".json"))
	}
	return images, data
}

func export(t *testing.T, dir, name string, stems ...string) {
	t.Helper()
	images, data := build(name, stems...)
	f, err := Open(dir, dir+"-art", "json", images)
	must(t, err)
	_, problems, err := f.Sync(t.Context(), images, data, nil)
	if err != nil || len(problems) > 0 {
		t.Fatal(err, problems)
	}
}

func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(data)
		return err
	}))
	return files
}

// exportInPart stops after some steps, as a killed program would, and reports whether any were left.
func exportInPart(t *testing.T, dir string, count int, name string, stems ...string) bool {
	t.Helper()
	images, data := build(name, stems...)
	f, err := Open(dir, dir+"-art", "json", images)
	must(t, err)
	f.root, err = os.OpenRoot(dir)
	must(t, err)
	defer f.root.Close()
	p, err := f.plan(t.Context(), images, data, false)
	must(t, err)
	must(t, f.stage(t.Context(), slices.Concat(p.images, p.data)))
	steps := f.steps(p)
	for _, step := range steps[:count] {
		must(t, step())
	}
	return count < len(steps)
}

func TestAnInterruptedExportMixesNoBuildsAndTheNextMendsIt(t *testing.T) {
	for count, more := 0, true; more; count++ {
		dir := t.TempDir()
		export(t, dir, "first", "a", "sub/b", "old/c")
		more = exportInPart(t, dir, count, "second", "a", "sub/b", "new/d")
		files := tree(t, dir)
		for path, build := range files {
			stem, isData := strings.CutSuffix(path, ".json")
			if isData && path[0] != '.' && files[stem+".png"] != build {
				t.Errorf("after %d steps %s is of the %s build, and its image of %q", count, path, build, files[stem+".png"])
			}
		}
		export(t, dir, "third", "a")
		files = tree(t, dir)
		if len(files) != 3 || files["a.png"] != "third" || files["a.json"] != "third" {
			t.Errorf("after %d steps the next export left %q", count, slices.Collect(maps.Keys(files)))
		}
	}
}

func TestARecordCannotReachOutsideItsFolder(t *testing.T) {
	top := t.TempDir()
	dir, victim := filepath.Join(top, "out"), filepath.Join(top, "mine.txt")
	export(t, dir, "first", "a")
	must(t, os.WriteFile(victim, []byte("first"), 0o666))
	paths := []string{"../mine.txt"}
	link := filepath.Join(dir, "link")
	_ = os.Symlink(top, link) // Wine reports success, and makes none.
	if _, err := os.Lstat(link); err == nil {
		paths = append(paths, "link/mine.txt")
	}
	for _, path := range paths {
		r := &record{Version: recordVersion, Format: "json", Files: map[string]digest.Content{path: digest.Of([]byte("first"))}}
		must(t, os.WriteFile(filepath.Join(dir, newRecord(dir, dir+"-art", "json").name), r.encode(), 0o666))
		images, data := build("first", "a")
		f, err := Open(dir, dir+"-art", "json", images)
		if err == nil {
			_, _, err = f.Sync(t.Context(), images, data, nil)
		}
		if _, gone := os.Stat(victim); err == nil || gone != nil {
			t.Errorf("a record of %s gave %v, and the file: %v", path, err, gone)
		}
	}
}
