package project

import (
	"os"
	"path/filepath"
	"testing"
)

func TestInitMakesAProjectWithNothingToReport(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "art")
	if err := Init(dir); err != nil {
		t.Fatal(err)
	}
	found := scan(t, dir)
	wantLines(t, found.Folders, "animations", "artwork", "blend", "buildings", "icons", "portraits", "terrain", "units")
	wantProblems(t, found)
	if got := read(t, filepath.Join(dir, ".gitignore")); got != "/dist/\n/.spritekiln/\n/published/\n" {
		t.Errorf(".gitignore is %q", got)
	}
}

func TestInitKeepsWhatIsThere(t *testing.T) {
	const ignored = "# dist is made by the build\r\npublished/\r\n*.psd"
	dir := folderOf(t, "Units/elves/a.png", ".gitignore="+ignored, SettingsFile+"=# mine")
	for range 2 {
		if err := Init(dir); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(filepath.Join(dir, ".gitignore")); string(got) != ignored+"\n/dist/\n/.spritekiln/\n" {
		t.Errorf(".gitignore is %q", got)
	}
	if got := read(t, filepath.Join(dir, SettingsFile)); got != "# mine" {
		t.Errorf("the settings are %q", got)
	}
	wantLines(t, scan(t, dir).Folders, "Units", "Units/elves", "animations", "artwork", "blend", "buildings", "icons", "portraits", "terrain")
}
