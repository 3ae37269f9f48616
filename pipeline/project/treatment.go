package project

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
)

// DefaultMinScore is the perceptual score that a lossy winner must reach. From here
// up, damage is noticed only with the original beside it.
const DefaultMinScore = 70

// Treatment is what the conventions, the rules and its sidecar say about one file.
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

	// WorkingFiles means that a paint program's own file is published.
	WorkingFiles bool
	// Grid is zero for a picture that is not cut into frames.
	Grid format.Grid
	// FPS is 0, and Loop nil, to leave an animation's timing to its file.
	FPS  float64
	Loop *bool
	// Variants means that numbered pictures are no animation.
	Variants bool
	Borders  *[4]int
	// Scale is 0, like 1, for full size. Tiles is 0 to leave the footprint to a unit.json.
	Scale, Tiles float64
	// Dismissed holds the slips that any rule or sidecar says are meant.
	Dismissed []problem.Kind

	// Points and Boxes are as in Marks. Frames holds what is laid over them, by a frame's number.
	Points map[string][2]float64
	Boxes  map[string][4]float64
	Frames map[string]Marks
}

// Packed reports whether the images in a top folder are packed into atlases.
func (s Settings) Packed(category string) bool {
	return slices.Contains(s.Pack.Categories, format.Lower(category))
}

// Treatment returns how the file at a project path is treated.
func (s Settings) Treatment(path string) Treatment { return s.ruleSet().treatment(path) }

// ruleSet is the rules with their paths read once, for use on many files.
type ruleSet struct {
	rules        []parsedRule
	sidecars     map[string]Sidecar
	workingFiles bool
}

type parsedRule struct {
	*Rule
	pattern
}

func (s Settings) ruleSet() ruleSet {
	rules := make([]parsedRule, len(s.Rules))
	for i := range s.Rules {
		rules[i] = parsedRule{&s.Rules[i], newPattern(s.Rules[i].Path)}
	}
	return ruleSet{rules, s.sidecars, s.Sources.WorkingFiles}
}

func (set ruleSet) treatment(path string) Treatment {
	path = format.Fold(path)
	t := Treatment{Trim: true, WorkingFiles: set.workingFiles, MinScore: DefaultMinScore, Data: strings.HasPrefix(path, Blend+"/")}
	for i := range set.rules {
		r := &set.rules[i]
		if !strings.Contains(path, r.required) {
			continue
		}
		if r.ignores(path) {
			t.Ignore = true
		}
		if !r.covers(path) {
			continue
		}
		t.follow(r.Rule)
		if r.publishes(path) {
			t.Publish = true
		}
	}
	if len(set.sidecars) > 0 {
		t.followSidecars(set.sidecars, path)
	}
	// Engines stretch a nine-slice wrongly if it is trimmed.
	t.Trim = t.Trim && !t.Data && t.Borders == nil
	return t
}

// followSidecars follows that of the file's unit.json, and then its own.
func (t *Treatment) followSidecars(sidecars map[string]Sidecar, path string) {
	if InAnimations(path) {
		t.follow(new(sidecars[asset.UnitFolder(path)+"/"+UnitFile].Rule))
	}
	t.follow(new(sidecars[path].Rule))
}

func (t *Treatment) follow(r *Rule) {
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
	override(&t.WorkingFiles, r.WorkingFiles)
	override(&t.FPS, r.FPS)
	if r.Sequence != nil {
		t.Variants = !*r.Sequence
	}
	override(&t.Grid, (*format.Grid)(r.Grid))
	override(&t.Scale, r.Scale)
	override(&t.Tiles, r.Tiles)
	if r.Dismiss != nil {
		t.Dismissed = slices.Concat(t.Dismissed, *r.Dismiss)
	}
	t.Anchor = cmp.Or(r.Anchor, t.Anchor)
	t.ShrinkTo = cmp.Or(r.ShrinkTo, t.ShrinkTo)
	t.Loop = cmp.Or(r.Loop, t.Loop)
	t.Borders = cmp.Or(r.Borders, t.Borders)
	t.Points = overlay(t.Points, r.Points)
	t.Boxes = overlay(t.Boxes, r.Boxes)
	t.Frames = overlay(t.Frames, r.Frames)
}

// overlay returns what two maps hold, and changes neither. The upper one wins.
func overlay[V any](lower, upper map[string]V) map[string]V {
	if len(upper) == 0 {
		return lower
	}
	if len(lower) == 0 {
		return upper
	}
	both := maps.Clone(lower)
	maps.Copy(both, upper)
	return both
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
