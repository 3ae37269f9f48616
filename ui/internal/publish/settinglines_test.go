package publish

import (
	"testing"

	"spritekiln/pipeline/diff"
	"spritekiln/pipeline/project"
)

func TestTheProjectsSettingsAreWordedWithTheirDefaults(t *testing.T) {
	before := project.Defaults()
	for want, change := range map[string]project.Change{
		"GPU textures:  none  →  ASTC, BC7":                       project.Set("gpu.formats", []string{"bc7", "astc"}),
		"Sheets' sides are powers of two:  yes  →  no":            project.Set("pack.power_of_two", false),
		"Space between sprites:  2 px  →  8 px":                   project.Set("pack.padding", 8),
		"Smaller copies of sheets and images:  none  →  50%, 25%": project.Set("pack.tiers", []float64{1, 0.5, 0.25}),
		"Smaller copies of animations:  none  →  50%":             project.Set("animations.tiers", []float64{0.5}),
	} {
		after, err := before.With(change)
		if err != nil {
			t.Fatal(err)
		}
		changed := diff.Settings(string(before.Shared().TOML()), string(after.Shared().TOML()))
		if len(changed) != 1 || settingLine(changed[0]) != want {
			t.Errorf("want %q of %v", want, changed)
		}
	}
}
