package pipeline_test

import (
	"reflect"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

func TestAPreviewThatFollowsAnotherIsTheSameAsAFreshOne(t *testing.T) {
	const untouched = "atlases/units-orcs-0.png"
	s, _ := army(t)
	s.save("units/orcs/grunt.png", blot(70, 20, 20, 1))
	s.save("units/orcs/wide.png", blot(71, 200, 5, 0))
	preview := pipeline.Options{Through: progress.Pack, Preview: true}
	last := s.run(preview)
	for _, step := range []struct {
		name   string
		reused bool
		change func()
	}{
		{"a save", true, func() { s.save("units/elves/a.png", blot(80, 40, 9, 0)) }},
		{"a new file", true, func() { s.save("units/elves/new.png", blot(81, 9, 9, 0)) }},
		{"a deletion", true, func() { s.remove("units/elves/b.png") }},
		{"a new lock", false, func() { s.run(pipeline.Options{}) }},
		{"a broken file", true, func() { s.write("units/elves/c.png", "broken") }},
		{"a setting", false, func() { s.write(project.SettingsFile, "[pack]\nsheet_size = 256\n") }},
		{"a lost cache", false, func() { s.remove(project.CacheDir) }},
	} {
		step.change()
		following := preview
		following.Previous = last
		got, want := s.run(following), s.run(preview)
		if !got.Entries.Equal(want.Entries) || !reflect.DeepEqual(got.Problems, want.Problems) {
			t.Errorf("after %s the preview differs from a fresh one", step.name)
		}
		if reused := got.Entries[untouched].Atlas == last.Entries[untouched].Atlas; reused != step.reused {
			t.Errorf("after %s the other group was reused: %v", step.name, reused)
		}
		last = got
	}
}
