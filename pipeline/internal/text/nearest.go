package text

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name that key is a slip of the finger away from, if any.
func Nearest(key string, names []string) string {
	best, least := "", 3
	if len(key) <= 3 {
		least = 2
	}
	for _, name := range names {
		if max(len(key)-len(name), len(name)-len(key)) > least {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(key), name); d < least {
			best, least = name, d
		}
	}
	return best
}
