package workspace

import (
	"cmp"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/project"
)

// settingsFor returns what must be said of the files that an import has put in place: facts
// in their sidecars, and in a rule which working files are published. fps is the rate of
// them all, or 0.
func settingsFor(settings project.Settings, landed []*planned, fps float64) (changes []project.Change) {
	var working []string
	for _, c := range landed {
		f := settings.Classify(c.to, "")
		if f.Kind == asset.KindMedia || f.Kind == asset.KindUnit {
			continue
		}
		if project.IsWorkingFile(c.to) && !f.WorkingFiles {
			working = append(working, c.to)
		}
		if c.cut != nil && c.cut.anchor != nil && !same(f.Anchor, c.cut.anchor) {
			changes = append(changes, project.SetSidecar(c.to, "anchor", *c.cut.anchor))
		}
		if c.cut != nil && c.cut.borders != nil && !same(f.Borders, c.cut.borders) {
			changes = append(changes, project.SetSidecar(c.to, "borders", *c.cut.borders))
		}
		switch {
		case c.sheet != nil && c.sheet.Grid.Frames > 0:
			c.sheet.FPS = cmp.Or(fps, c.sheet.FPS, f.FPS)
			changes = append(changes, c.sheet.Changes()...)
		case fps > 0:
			changes = append(changes, project.SetSidecar(c.to, "fps", fps))
		}
	}
	return append(changes, project.SetRuleForEach(working, "working_files", true)...)
}

func same[T comparable](a, b *T) bool { return a != nil && b != nil && *a == *b }
