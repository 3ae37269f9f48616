package format

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/digest"
)

// ManifestPath is where the manifest sits in a release.
const ManifestPath = "manifest.json"

// Common is the group of files that sit directly in a category or the project.
const Common = "common"

// Stem returns a path without its extension: the name of a sprite or image.
func Stem(p string) string { return strings.TrimSuffix(p, path.Ext(p)) }

// Hashed returns the published path of a file: stem.hash.ext.
func Hashed(stem string, hash digest.Content, ext string) string {
	return stem + "." + hash.Short() + "." + ext
}

var hashedName = regexp.MustCompile(`\.([0-9a-f]{10})\.([a-z0-9]+|ktx\.gz)$`)

// HashIn returns the hash in a published path, if it has one.
func HashIn(p string) (string, bool) {
	m := hashedName.FindStringSubmatch(p)
	if m == nil {
		return "", false
	}
	return m[1], true
}

// MatchesName reports whether data has the hash that is in its path.
func MatchesName(p string, data []byte) bool {
	hash, ok := HashIn(p)
	return ok && hash == digest.Of(data).Short()
}

// Lower folds a name as JavaScript's toLowerCase does, so that the loader
// finds the same group.
func Lower(s string) string {
	if strings.IndexFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) < 0 {
		return strings.ToLower(s)
	}
	return cases.Lower(language.Und).String(s)
}

// Fold returns what two names share when some file system takes them for one:
// capitals and the Unicode form of an accent do not count.
func Fold(name string) string {
	// Lower case alone spells a Greek sigma by what follows it.
	return strings.ReplaceAll(Lower(norm.NFC.String(name)), "ς", "σ")
}

// GroupOf returns the group of a project path that no rule moves: its first two folders
// in lower case, such as "units/dwarves", "artwork/common" or plain "common".
func GroupOf(p string) string {
	category, rest, nested := strings.Cut(p, "/")
	if !nested {
		return Common
	}
	group, _, nested := strings.Cut(rest, "/")
	if !nested {
		group = Common
	}
	return Lower(category + "/" + group)
}

// GroupStem returns a group as it appears in file names: "units-dwarves". The dashes of
// a deeper one are doubled, so that "gfx/ui/hd" is not taken for "gfx/ui-hd".
func GroupStem(group string) string {
	if strings.Count(group, "/") > 1 {
		return strings.ReplaceAll(group, "/", "--")
	}
	return strings.Replace(group, "/", "-", 1)
}

// SheetPath returns the path of a group's nth sheet before it is hashed.
func SheetPath(group string, n int) string {
	return fmt.Sprintf("atlases/%s-%d.png", GroupStem(group), n)
}

const twinMark = "_n"

// TwinPath returns the path of the sheet that holds the normal maps of another.
func TwinPath(sheet string) string { return Stem(sheet) + twinMark + ".png" }

// IsTwin reports whether a sheet's path is one from TwinPath.
func IsTwin(sheet string) bool { return strings.HasSuffix(Stem(sheet), twinMark) }

var normalsSuffix = regexp.MustCompile(`(?i)[_-](n|nrm|normals?)(@\d+(\.\d+)?x)?$`)

// LitBy returns the name of the sprite that a normal map of some name would belong to:
// "hero@2x" for "hero_n@2x". It is empty for a name that no normal map has.
func LitBy(name string) string {
	m := normalsSuffix.FindStringSubmatch(path.Base(name))
	if m == nil {
		return ""
	}
	return strings.TrimSuffix(name, m[0]) + m[2]
}

// SheetNumber is the inverse of SheetPath. A twin has its sheet's number.
func SheetNumber(sheet string) int {
	stem := strings.TrimSuffix(Stem(sheet), twinMark)
	n, _ := strconv.Atoi(stem[strings.LastIndex(stem, "-")+1:])
	return n
}

// SafePath reports whether p stays inside the folder that it is joined to, on
// every system.
func SafePath(p string) bool {
	for name := range strings.SplitSeq(p, "/") {
		// Windows drops the spaces and dots at the end of a name.
		if strings.TrimRight(name, ". ") == "" {
			return false
		}
	}
	return utf8.ValidString(p) && !strings.ContainsAny(p, `\:`) && !strings.ContainsFunc(p, unicode.IsControl)
}

// frameSuffix matches what may follow a frame's number: a compass point or the mark
// of a normal map, and then a scale.
var frameSuffix = regexp.MustCompile(`(?i)(_([ns][ew]?|[ew]|normal))?(@\d+(\.\d+)?x)?$`)

var scaleSuffix = regexp.MustCompile(`(?i)@(\d+(\.\d+)?)x(\.9)?$`)

// ScaleOf returns the scale in a name such as "hero@2x", or 0 if it has none.
func ScaleOf(name string) float64 {
	if !strings.Contains(name, "@") {
		return 0
	}
	m := scaleSuffix.FindStringSubmatch(name)
	if m == nil {
		return 0
	}
	scale, _ := strconv.ParseFloat(m[1], 64) // Too many digits give infinity, which is out of range.
	if scale < 0.1 || scale > 16 || scale == 1 {
		return 0
	}
	return scale
}

// SequenceOf splits a numbered sprite's name into its animation and its digits. Both
// are empty for any other name. "walk_12" and "walk (12)" are of "walk", "walk_12@2x"
// of "walk@2x", and "walk_12_n" of "walk_n".
func SequenceOf(name string) (sequence, digits string) {
	numbered, suffix := name, ""
	// The pattern is slow, and no suffix is longer than this.
	if tail := name[max(0, len(name)-20):]; strings.ContainsAny(tail, "_@") && !endsInDigit(name) {
		suffix = frameSuffix.FindString(tail)
		numbered = name[:len(name)-len(suffix)]
	}
	numbered, bracketed := strings.CutSuffix(numbered, ")")
	stem := strings.TrimRight(numbered, "0123456789")
	digits = numbered[len(stem):]
	if digits == "" || bracketed && !strings.HasSuffix(stem, "(") {
		return "", ""
	}
	if bracketed {
		stem = strings.TrimSuffix(stem, "(")
	}
	stem = strings.TrimSuffix(strings.TrimRight(stem, "_-. "), "/")
	if stem == "" {
		return "", digits
	}
	return stem + suffix, digits
}

func endsInDigit(name string) bool { return strings.TrimRight(name, "0123456789") != name }

// Sequences returns the animations among the names, each in numeric order.
// One numbered sprite alone is not an animation.
func Sequences(names []string) map[string][]string {
	found := map[string][]string{}
	for _, name := range names {
		if sequence, _ := SequenceOf(name); sequence != "" {
			found[sequence] = append(found[sequence], name)
		}
	}
	for sequence, frames := range found {
		if len(frames) < 2 {
			delete(found, sequence)
		}
		slices.SortFunc(frames, ByNumber)
	}
	return found
}

// ByNumber orders the frames of a sequence. It compares digits as text, so that no count is too long for it.
func ByNumber(a, b string) int {
	_, x := SequenceOf(a)
	_, y := SequenceOf(b)
	x, y = strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
	return cmp.Or(len(x)-len(y), cmp.Compare(x, y), cmp.Compare(a, b))
}
