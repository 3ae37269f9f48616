package project

import (
	"slices"
	"strings"

	"spritekiln/pipeline/format"
)

// DefaultMinScore is the perceptual score that a lossy winner must reach. From here
// up, damage is noticed only with the original beside it.
const DefaultMinScore = 70

// Treatment is what the conventions and the rules say about one file.
type Treatment struct {
	// Data means that alpha is not opacity: never trimmed, bled or resized.
	Data bool
	// Lossless and Lossy say that a rule sets lossless to true, or to false. With
	// neither, [Settings.Exactness] goes by the art.
	Lossless, Lossy bool
	Trim            bool
	Ignore          bool
	// Publish means that a rule publishes the file unchanged, whatever its type.
	Publish bool
	// FollowLinks allows a link here to lead out of the project's art.
	FollowLinks bool
	// Quality is where the lossy search starts, on AVIF's scale, or 0 for the settings' own.
	Quality  int
	MinScore float64
	MinPSNR  float64
	Anchor   *[2]float64
	ShrinkTo *int
}

// Packed reports whether the images in a top folder are packed into atlases.
func (s Settings) Packed(category string) bool {
	return slices.Contains(s.Pack.Categories, format.Lower(category))
}

// Treatment returns how the file at a project path is treated.
func (s Settings) Treatment(path string) Treatment { return s.ruleSet().treatment(path) }

// ruleSet is the rules with their paths read once, for use on many files.
type ruleSet []parsedRule

type parsedRule struct {
	*Rule
	pattern
}

func (s Settings) ruleSet() ruleSet {
	rules := make(ruleSet, len(s.Rules))
	for i := range s.Rules {
		rules[i] = parsedRule{&s.Rules[i], newPattern(s.Rules[i].Path)}
	}
	return rules
}

func (rules ruleSet) treatment(path string) Treatment {
	path = format.Fold(path)
	t := Treatment{Trim: true, MinScore: DefaultMinScore, Data: strings.HasPrefix(path, Blend+"/")}
	for i := range rules {
		r := &rules[i]
		if !strings.Contains(path, r.required) {
			continue
		}
		if r.ignores(path) {
			t.Ignore = true
		}
		if !r.covers(path) {
			continue
		}
		override(&t.Data, r.Data)
		override(&t.Trim, r.Trim)
		override(&t.Ignore, r.Ignore)
		override(&t.FollowLinks, r.FollowLinks)
		override(&t.Quality, r.Quality)
		override(&t.MinScore, r.MinScore)
		override(&t.MinPSNR, r.MinPSNR)
		if r.Lossless != nil {
			t.Lossless, t.Lossy = *r.Lossless, !*r.Lossless
		}
		if r.publishes(path) {
			t.Publish = true
		}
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

// ignores tries a bare name at any depth. ignore = false does not, or a rule for
// "icons" would bring back wip/icons too.
func (r *parsedRule) ignores(path string) bool {
	return r.Ignore != nil && *r.Ignore && r.coversAtAnyDepth(path)
}

// publishes takes a file that looks like a secret only by its exact path.
func (r *parsedRule) publishes(path string) bool {
	if r.Publish == nil || !*r.Publish || !r.coversFile(path) || ownFile(path) {
		return false
	}
	return !Secret(path) || r.text == path
}

func override[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}

// Matches reports whether the rule covers a project path: as that file, its
// sprite name, a folder above it, or a glob that fits one of these. Case does
// not count, and a glob without a slash fits a file's name in any folder.
func (r Rule) Matches(path string) bool {
	path = format.Fold(path)
	parsed := parsedRule{&r, newPattern(r.Path)}
	if r.Publish != nil {
		return parsed.coversFile(path)
	}
	return parsed.covers(path) || parsed.ignores(path)
}
