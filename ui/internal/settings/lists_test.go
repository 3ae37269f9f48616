package settings

import (
	"testing"

	"spritekiln/pipeline/project"
)

func TestRulesAreWorded(t *testing.T) {
	for want, rule := range map[string]project.Rule{
		"may be lossy, even if pixel art": {Lossless: new(false)},
		"quality 45 · score at least 62":  {Quality: new(45), MinScore: new(62.0)},
		"any score":                       {MinScore: new(0.0)},
	} {
		if got := describe(rule); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
