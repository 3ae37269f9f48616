package project

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"spritekiln/pipeline/format"
)

// Treatment is what the conventions and the rules say about one file.
type Treatment struct {
	// Data means that alpha is not opacity: never trimmed, bled or resized.
	Data     bool
	Lossless bool
	Trim     bool
	Ignore   bool
	MinPSNR  float64
	Anchor   *[2]float64
	ShrinkTo *int
}

// Packed reports whether the images in a top folder are packed into atlases.
func (s Settings) Packed(category string) bool {
	return slices.Contains(s.Pack.Categories, format.Lower(category))
}

// Treatment returns how the file at a project path is treated.
func (s Settings) Treatment(path string) Treatment {
	path = format.Fold(path)
	t := Treatment{Trim: true, Data: strings.HasPrefix(path, Blend+"/")}
	for _, r := range s.Rules {
		if !covers(format.Fold(r.Path), path) {
			continue
		}
		override(&t.Data, r.Data)
		override(&t.Lossless, r.Lossless)
		override(&t.Trim, r.Trim)
		override(&t.Ignore, r.Ignore)
		override(&t.MinPSNR, r.MinPSNR)
		if r.Anchor != nil {
			t.Anchor = r.Anchor
		}
		if r.ShrinkTo != nil {
			t.ShrinkTo = r.ShrinkTo
		}
	}
	t.Trim = t.Trim && !t.Data
	return t
}

func override[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}

// Matches reports whether the rule covers a project path: as that file, its
// sprite name, a folder above it, or a glob that fits one of these. Case does
// not count, and a glob without a slash fits a file's name in any folder.
func (r Rule) Matches(path string) bool { return covers(format.Fold(r.Path), format.Fold(path)) }

func covers(pattern, path string) bool {
	if rest, ok := strings.CutPrefix(path, pattern); ok && (rest == "" || rest[0] == '/' || format.Stem(path) == pattern) {
		return true
	}
	if !strings.ContainsAny(pattern, "*?[{") {
		return false
	}
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	// A pattern that is no glob has had its chance as a plain name.
	whole, _ := doublestar.Match(pattern+"{,/**}", path)
	named, _ := doublestar.Match(pattern, format.Stem(path))
	return whole || named
}
