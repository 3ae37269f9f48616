package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/view/viewtest"
)

func (a *artist) reports(kind problem.Kind) bool {
	for _, p := range a.host.ws.State().Reported {
		if p.Kind == kind {
			return true
		}
	}
	return false
}

func TestAnExportIsRememberedAndFollowsSaves(t *testing.T) {
	a := launch(t, newProject(t, archer))
	a.picked = filepath.Join(t.TempDir(), "art")
	coordinates := filepath.Join(a.picked, "atlases", "units-elves-0.json")
	has := func(text string) func() bool {
		return func() bool {
			data, _ := os.ReadFile(coordinates)
			return strings.Contains(string(data), text)
		}
	}
	a.menu("Export…")
	a.tap("Choose…")
	a.see(a.picked)
	viewtest.All[*kit.Check](a.top())[0].SetChecked(true)
	a.tap("Export")
	a.see("Exported: 2 files written")

	a.closeHost()
	a = launchIn(t, a.app, a.dir)
	a.save("units/elves/new.png", 7)
	a.until("the new sprite to be exported", has("units/elves/new"))

	write(t, filepath.Dir(coordinates), filepath.Base(coordinates), []byte("by hand"))
	a.save("units/elves/newer.png", 8)
	a.until("the edit to be reported", func() bool { return a.reports(problem.InTheWay) })
	if a.inDialog() || !has("by hand")() {
		t.Fatal("a save opened a dialog, or replaced an edited file")
	}
	a.menu("Export Again")
	a.see("It has been edited")
	a.tap("Replace…", "Replace")
	a.until("the file to be replaced", has("units/elves/newer"))
	a.until("the problem to go", func() bool { return !a.reports(problem.InTheWay) })
}
