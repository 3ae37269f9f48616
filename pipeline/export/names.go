package export

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/project"
)

// longestName leaves room for extensions within a file system's 255 bytes.
const longestName = 200

// standIn returns name, or else its safe form with a tag. The tag depends on nothing
// but the name, so it is stable, and it keeps apart two names with one safe form.
func standIn(name, safe string) string {
	if safe == name {
		return name
	}
	return safe + "-" + digest.Of([]byte(name)).Short()[:6]
}

// replacing returns a name with an underscore for each character that is forbidden.
func replacing(name string, forbidden func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if forbidden(r) {
			return '_'
		}
		return r
	}, name)
}

// safePath returns a path that every system can store, that stays inside its folder, and
// that is a relative URL as it stands.
func safePath(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		safe := replacing(part, func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`<>:"\|?*#%`, r) })
		safe = strings.ToValidUTF8(safe[:min(len(safe), longestName)], "")
		safe = strings.TrimFunc(safe, func(r rune) bool { return r == '.' || unicode.IsSpace(r) })
		if project.NameFault(safe) != "" {
			safe = "_" + safe
		}
		parts[i] = standIn(part, safe)
	}
	return strings.Join(parts, "/")
}

// relative returns the path by which one file of an export names another.
func relative(from, to string) string {
	folders, parts := strings.Split(from, "/"), strings.Split(to, "/")
	folders = folders[:len(folders)-1]
	for len(folders) > 0 && len(parts) > 1 && folders[0] == parts[0] {
		folders, parts = folders[1:], parts[1:]
	}
	return strings.Join(append(slices.Repeat([]string{".."}, len(folders)), parts...), "/")
}

// number writes at most four decimals, and never an exponent.
func number(n float64) string {
	rounded := math.Round(n*1e4) / 1e4
	if rounded == 0 {
		return "0"
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
