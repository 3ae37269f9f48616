package publish

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/diff"
	"spritekiln/ui/internal/kit"
)

// settingWords are the window's names for the parts of a key. Any other speaks for itself.
var settingWords = map[string]string{
	"anchor": "pivot", "borders": "nine-slice borders", "points": "point", "boxes": "box", "fps": "frames a second",
	"tiles": "footprint", "lossless": "exact", "tight": "trim", "min_score": "lowest score",
}

// settingLines lists settings that differ, as in "Pivot: not set → 0.5, 1".
func settingLines(settings []diff.Setting) fyne.CanvasObject {
	lines := make([]string, len(settings))
	for i, s := range settings {
		lines[i] = settingName(s) + ":  " + settingValue(s.Before) + "  →  " + settingValue(s.After)
	}
	return kit.Lines(lines, 4)
}

func settingName(s diff.Setting) string {
	var words []string
	parts := strings.Split(s.Key, ".")
	for i, part := range parts {
		switch {
		case i > 0 && (parts[i-1] == "points" || parts[i-1] == "boxes"): // The artist's own name.
			words = append(words, part)
		case part == "frames" && i+1 < len(parts):
			words = append(words, "frame")
		default:
			words = append(words, cmp.Or(settingWords[part], strings.ReplaceAll(part, "_", " ")))
		}
	}
	name := kit.Capital(strings.Join(words, " "))
	if s.Rule != "" {
		name += " of " + s.Rule
	}
	return name
}

func settingValue(value string) string {
	return cmp.Or(map[string]string{"": "not set", "true": "yes", "false": "no"}[value], value)
}
