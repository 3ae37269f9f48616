package problem

import "slices"

// Kind is what problems have in common when they differ only in their file and figures.
type Kind string

// The kinds. A problem that is about no file, or is unlikely to come in numbers, has none.
const (
	Unreadable     Kind = "unreadable"
	ColourProfile  Kind = "colour-profile"
	PixelShape     Kind = "pixel-shape"
	DeepData       Kind = "deep-data"
	ExtraPages     Kind = "extra-pages"
	OverSheet      Kind = "over-sheet"
	OverTexture    Kind = "over-texture"
	LargeStill     Kind = "large-still"
	KeptSharp      Kind = "kept-sharp"
	LoneNormalMap  Kind = "lone-normal-map"
	Undivided      Kind = "undivided"
	Untagged       Kind = "untagged"
	UnevenFrames   Kind = "uneven-frames"
	OddView        Kind = "odd-view"
	MissingSheet   Kind = "missing-sheet"
	NoUnit         Kind = "no-unit"
	BadUnit        Kind = "bad-unit"
	BadSetting     Kind = "bad-setting"
	UnusedRule     Kind = "unused-rule"
	IdleSidecar    Kind = "idle-sidecar"
	IdleFrame      Kind = "idle-frame"
	BadName        Kind = "bad-name"
	SameName       Kind = "same-name"
	ConflictCopy   Kind = "conflict-copy"
	BadLink        Kind = "bad-link"
	OutsideLink    Kind = "outside-link"
	Secret         Kind = "secret"
	NeedsExport    Kind = "needs-export"
	UnknownType    Kind = "unknown-type"
	FailedEncoder  Kind = "failed-encoder"
	NoEncoder      Kind = "no-encoder"
	SplitAnimation Kind = "split-animation"
	NotCopied      Kind = "not-copied"
	Undecided      Kind = "undecided"
	Behind         Kind = "behind"
	HeldOut        Kind = "held-out"
	Renamed        Kind = "renamed"
	StrayPixels    Kind = "stray-pixels"
	CutFrame       Kind = "cut-frame"
	SwappedGrid    Kind = "swapped-grid"
	Background     Kind = "background"
	BlankSprite    Kind = "blank-sprite"
	FaultyCrop     Kind = "faulty-crop"
	OverLimit      Kind = "over-limit"
	InTheWay       Kind = "in-the-way"
)

// Slips are the kinds that are guessed from the pixels, and so can be dismissed for a file.
var Slips = []Kind{StrayPixels, CutFrame, SwappedGrid, Background, BlankSprite}

// IsSlip reports whether the kind is among Slips.
func (k Kind) IsSlip() bool { return slices.Contains(Slips, k) }

var headlines = map[Kind]string{
	Unreadable:     "Pictures that cannot be read",
	ColourProfile:  "Pictures whose colour profile cannot be used",
	PixelShape:     "Pictures whose pixels are not square",
	DeepData:       "Data images that are published with 8 bits a channel, not 16",
	ExtraPages:     "Files of which only the first page is used",
	OverSheet:      "Sprites that are too large for a sheet",
	OverTexture:    "Pictures that are too large for some phones",
	LargeStill:     "Stills that take much memory",
	KeptSharp:      "Pictures that are scaled less than asked, since that would blur them",
	LoneNormalMap:  "Normal maps that cannot follow their sprites",
	Undivided:      "Sheets that cannot be cut into frames",
	Untagged:       "Files with frames under no tag",
	UnevenFrames:   "Views of an animation whose frames differ in size",
	OddView:        "Sheets whose names give an odd direction or angle",
	MissingSheet:   "Animations that have no sheet",
	NoUnit:         "Animations that are not in a unit's folder",
	BadUnit:        "Faults in units' descriptions",
	BadSetting:     "Faults in the settings",
	UnusedRule:     "Rules that fit no file",
	IdleSidecar:    "Sidecars that have no effect",
	IdleFrame:      "Settings for frames that are not there",
	BadName:        "Files whose names cannot be published",
	SameName:       "Files whose names clash",
	ConflictCopy:   "Sync clients' conflict copies",
	BadLink:        "Links that lead to no art",
	OutsideLink:    "Links that are not followed",
	Secret:         "Files that are named like keys or passwords",
	NeedsExport:    "Files that must be exported as PNG",
	UnknownType:    "Files of types that are not published",
	FailedEncoder:  "Pictures that an encoder could not take",
	NoEncoder:      "Files that wait for astcenc",
	SplitAnimation: "Animations that span sheets, which PixiJS cannot play",
	NotCopied:      "Files that were not copied",
	Undecided:      "Files that you and someone else have both changed",
	Behind:         "Files that are behind the live release",
	HeldOut:        "Files that a removal or a rollback keeps out of the release",
	Renamed:        "Files that were renamed outside Spritekiln",
	StrayPixels:    "Pictures with faint stray pixels, which defeat trimming",
	CutFrame:       "Sheets with frames that are cut by their grid",
	SwappedGrid:    "Sheets whose columns and rows are swapped",
	Background:     "Sprites with an opaque background, among cut-out ones",
	BlankSprite:    "Sprites with nothing drawn",
	FaultyCrop:     "Sprites whose crops differ from their files",
	InTheWay:       "Files that an export may not replace",
	OverLimit:      "Limits that are broken",
}

// Headline names several problems of the kind.
func (k Kind) Headline() string { return headlines[k] }

// Of returns the problem as one of a kind.
func (p Problem) Of(kind Kind) Problem {
	p.Kind = kind
	return p
}

// Group is what the problems in one of Grouped's lists share.
type Group struct {
	Severity Severity
	Kind     Kind
	Action   Action
}

// Group returns what the problem shares with those that are like it.
func (p Problem) Group() Group { return Group{p.Severity, p.Kind, p.Action} }

// Grouped gathers the problems of one kind, severity and action, in the order in which
// the first of each comes. One with no kind, or with no file, stays alone.
func (l List) Grouped() (groups []List) {
	places := map[Group]int{}
	for _, p := range l {
		at, known := places[p.Group()]
		switch {
		case p.Kind == "" || p.Path == "":
			groups = append(groups, List{p})
		case known:
			groups[at] = append(groups[at], p)
		default:
			places[p.Group()] = len(groups)
			groups = append(groups, List{p})
		}
	}
	return groups
}

// Paths returns the files that the problems name.
func (l List) Paths() (paths []string) {
	for _, p := range l {
		if p.Path != "" {
			paths = append(paths, p.Path)
		}
	}
	return paths
}
