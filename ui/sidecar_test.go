package ui

import (
	"os"
	"path/filepath"
	"testing"

	"spritekiln/pipeline/project"
)

func TestTwoPivotsForOneSpriteAreAskedAboutInWords(t *testing.T) {
	a := launch(t, newProject(t, archer))
	a.publish("Release 1 is live")
	c := a.colleague(archer)
	write(t, c.dir, project.SidecarPath(archer), []byte("anchor = [0.5, 1]\n"))
	c.publish(nil)
	write(t, a.dir, project.SidecarPath(archer), []byte("anchor = [0, 0]\n"))
	a.see("1 file to decide")
	a.publish("The settings of " + archer)
	a.see("Pivot:  0.5, 1  →  0, 0")
	a.tap("Keep theirs")
	a.settle()
	a.tap("Fetch theirs…", "Fetch")
	a.see("Fetched 1 file.")
	if got, err := os.ReadFile(filepath.Join(a.dir, project.SidecarPath(archer))); err != nil || string(got) != "anchor = [0.5, 1]\n" {
		t.Errorf("the sidecar is %q, %v", got, err)
	}
}
