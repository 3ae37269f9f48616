package publish

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/diff"
	"spritekiln/ui/internal/kit"
)

// settingWords are the window's names for the parts of a key. Any other speaks for itself.
var settingWords = map[string]string{
	"anchor": "pivot", "borders": "nine-slice borders", "points": "point", "boxes": "box", "fps": "frames a second",
	"tiles": "footprint", "lossless": "exact", "tight": "trim", "min_score": "lowest score", "dismiss": "dismissed warnings",
}

// projectWords name some of the project's settings as the Settings page does. unset is
// what holds while the settings leave one out, and spell words a value.
var projectWords = map[string]struct {
	name, unset string
	spell       func(string) string
}{
	"gpu.formats":       {"GPU textures", "none", strings.ToUpper},
	"pack.power_of_two": {"Sheets' sides are powers of two", "yes", settingValue},
	"pack.padding":      {"Space between sprites", "2 px", func(n string) string { return n + " px" }},
	"pack.tiers":        {"Smaller copies of sheets and images", "none", smallerCopies},
	"animations.tiers":  {"Smaller copies of animations", "none", smallerCopies},
}

// smallerCopies writes "1, 0.5, 0.25" as "50%, 25%".
func smallerCopies(scales string) string {
	var percents []string
	for text := range strings.SplitSeq(scales, ", ") {
		scale, _ := strconv.ParseFloat(text, 64) // The settings have been checked.
		if scale < 1 {
			percents = append(percents, fmt.Sprintf("%.3g%%", scale*100))
		}
	}
	return cmp.Or(strings.Join(percents, ", "), "none")
}

func settingLine(s diff.Setting) string {
	name, value := settingName(s), settingValue
	if words, ok := projectWords[s.Key]; ok {
		name = words.name
		value = func(written string) string {
			if written == "" {
				return words.unset
			}
			return words.spell(written)
		}
	}
	return name + ":  " + value(s.Before) + "  →  " + value(s.After)
}

// settingLines lists settings that differ, as in "Pivot: not set → 0.5, 1".
func settingLines(settings []diff.Setting) fyne.CanvasObject {
	lines := make([]string, len(settings))
	for i, s := range settings {
		lines[i] = settingLine(s)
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
