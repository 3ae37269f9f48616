package viewer

import (
	"fmt"

	"spritekiln/pipeline/asset"
	"spritekiln/ui/internal/look"
)

// Score writes a score with its word, such as "74 · slight", and gives its colour.
// It rounds down, so that the two agree.
func Score(score float64) (string, look.Tone) {
	text := fmt.Sprintf("%d · %s", int(score), asset.ScoreWord(score))
	switch {
	case score >= asset.LooksTheSame:
		return text, look.Good
	case score >= asset.Slight:
		return text, look.Warn
	case score > 0:
		return text, look.Bad
	}
	return "no score", look.Muted
}
