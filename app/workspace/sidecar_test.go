package workspace_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source/sourcetest"
)

const noted = "# Kim's.\nquality = 80\n"

func (s studio) wantSidecar(file, want string) {
	s.t.Helper()
	if got, _ := os.ReadFile(s.Path(project.SidecarPath(file))); string(got) != want {
		s.t.Errorf("the sidecar of %s is %q, want %q", file, got, want)
	}
}

func TestASidecarComesWithItsFile(t *testing.T) {
	s, from := open(t, "icons/taken.png"), t.TempDir()
	for i, name := range []string{"new.png", "taken.png", "faulty.png"} {
		write(t, from, name, picture(i+5))
		write(t, from, name+".toml", []byte(noted))
	}
	write(t, from, "faulty.png.toml", []byte("publish = true"))
	lone := write(t, from, "lone.png.toml", []byte(noted))
	r := s.drop("icons", workspace.KeepBoth, from+"/new.png", from+"/taken.png", from+"/taken.png.toml", from+"/faulty.png", lone)
	for file, want := range map[string]string{"new.png": noted, "taken (copy 2).png": noted, "taken.png": "", "faulty.png": "", "lone.png": ""} {
		s.wantSidecar("icons/"+file, want)
	}
	if len(r.Copied) != 3 || len(r.Skipped) != 2 || !strings.Contains(r.Skipped.Error(), "cannot have publish") {
		t.Errorf("copied %v, and skipped %v", r.Copied, r.Skipped)
	}
	s.undo(r.Step)
	s.wantArt(map[string]int{"icons/taken.png": 0})
}

func TestAReplacedFileKeepsItsSidecarUnlessAnotherComes(t *testing.T) {
	s, from := open(t, "icons/a.png"), t.TempDir()
	write(t, s.Dir(), "icons/a.png.toml", []byte(noted))
	gif := write(t, from, "a.gif", sourcetest.GIF(5))
	s.drop("icons", workspace.Replace, gif)
	s.wantSidecar("icons/a.png", "")
	s.wantSidecar("icons/a.gif", noted)

	write(t, from, "a.gif.toml", []byte("trim = false"))
	if r := s.drop("icons", workspace.Replace, gif); r.Identical != 1 || len(r.Skipped) != 1 {
		t.Errorf("the same file with another sidecar gave %+v", r)
	}
	s.wantSidecar("icons/a.gif", noted)
	r := s.drop("icons", workspace.Replace, write(t, from, "a.gif", sourcetest.GIF(5, 5)))
	s.wantSidecar("icons/a.gif", "trim = false")
	s.undo(r.Step)
	s.wantSidecar("icons/a.gif", noted)
}

func TestADroppedSheetKeepsTheGridInItsSidecar(t *testing.T) {
	s, from := open(t), t.TempDir()
	const grid = "grid = {columns = 2}\n"
	write(t, from, "knight_walk.png.toml", []byte(grid))
	r := s.drop("animations/elves", workspace.Skip, write(t, from, "knight_walk.png", sourcetest.Sheet(4, 1)))
	s.wantSidecar(r.Copied[0], grid)
}

func TestASavedSidecarIsSeenAndWaitsForAPublish(t *testing.T) {
	const file = "icons/a.png"
	s := open(t, file)
	s.settle()
	s.publish()
	s.settle()
	write(t, s.Dir(), file+".toml", []byte(noted))
	state := s.until("the sidecar", func(s workspace.State) bool { return s.Outlook.Pending() > 0 })
	if state.Project.Settings.Treatment(file).Quality != 80 || !slices.Equal(state.Outlook.Changed, []string{file}) || !state.Outlook.OnlySettings(file) {
		t.Errorf("the outlook is %+v", state.Outlook)
	}
}
