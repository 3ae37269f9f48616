package pack_test

import (
	"fmt"
	"reflect"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

func TestAPreviewThatFollowsAnotherIsTheSameAsAFreshOne(t *testing.T) {
	const untouched = "units/orcs"
	s, _ := army(t)
	s.Save("units/orcs/grunt.png", projecttest.Blot(70, 20, 20, 1))
	s.Save("units/orcs/wide.png", projecttest.Blot(71, 200, 5, 0))
	preview := pipeline.Options{Through: progress.Pack, Preview: true}
	last := s.Run(preview)
	for _, step := range []struct {
		name   string
		reused bool
		change func()
	}{
		{"a save", true, func() { s.Save("units/elves/a.png", projecttest.Blot(80, 40, 9, 0)) }},
		{"a new file", true, func() { s.Save("units/elves/new.png", projecttest.Blot(81, 9, 9, 0)) }},
		{"a deletion", true, func() { s.Delete("units/elves/b.png") }},
		{"a new lock", false, func() { s.Run(pipeline.Options{}) }},
		{"a broken file", true, func() { s.Write("units/elves/c.png", "broken") }},
		{"a setting", false, func() { s.Write(project.SettingsFile, "[pack]\nsheet_size = 256\n") }},
		{"a lost cache", false, func() { s.Delete(project.CacheDir) }},
	} {
		step.change()
		following := preview
		following.Previous = last
		got, want := s.Run(following), s.Run(preview)
		if !reflect.DeepEqual(got.Catalog, want.Catalog) || !reflect.DeepEqual(got.Problems, want.Problems) {
			t.Errorf("after %s the preview differs from a fresh one", step.name)
		}
		// A group that is taken over keeps its very map of sources.
		sourcesOf := func(r *pipeline.Result) string { return fmt.Sprintf("%p", r.Catalog[untouched].Sources) }
		if reused := sourcesOf(got) == sourcesOf(last); reused != step.reused {
			t.Errorf("after %s the other group was reused: %v", step.name, reused)
		}
		last = got
	}
}
