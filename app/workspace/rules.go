package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/project"
)

// rulesFor returns what the settings must say of the files that an import has put in
// place. fps is the rate of them all, or 0.
func rulesFor(settings project.Settings, landed []*planned, fps float64) (changes []project.Change) {
	type setting struct {
		key   string
		value any
	}
	files := map[setting][]string{}
	set := func(file, key string, value any) {
		files[setting{key, value}] = append(files[setting{key, value}], file)
	}
	for _, c := range landed {
		f := settings.Classify(c.to, "")
		if f.Kind == asset.KindMedia || f.Kind == asset.KindUnit {
			continue
		}
		if project.IsWorkingFile(c.to) && !f.WorkingFiles {
			set(c.to, "working_files", true)
		}
		if c.cut != nil && c.cut.anchor != nil && !same(f.Anchor, c.cut.anchor) {
			set(c.to, "anchor", *c.cut.anchor)
		}
		if c.cut != nil && c.cut.borders != nil && !same(f.Borders, c.cut.borders) {
			set(c.to, "borders", *c.cut.borders)
		}
		switch {
		case c.sheet != nil && c.sheet.Grid.Frames > 0:
			c.sheet.FPS = cmp.Or(fps, c.sheet.FPS, f.FPS)
			changes = append(changes, c.sheet.Changes()...)
		case fps > 0:
			set(c.to, "fps", fps)
		}
	}
	inOrder := func(a, b setting) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
	for _, s := range slices.SortedFunc(maps.Keys(files), inOrder) {
		changes = append(changes, project.SetRuleForEach(files[s], s.key, s.value)...)
	}
	return changes
}

func same[T comparable](a, b *T) bool { return a != nil && b != nil && *a == *b }
