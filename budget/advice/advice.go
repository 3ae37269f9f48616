// Package advice sets a build against the budget, and finds the changes of settings
// that would make a match fit.
package advice

import (
	"context"
	"fmt"
	"slices"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/project"
)

// Advice is a change that makes a match need less memory.
type Advice struct {
	// Title says what to do, and Detail what it does to the art.
	Title  string `json:"title"`
	Detail string `json:"detail"`
	Price  Price  `json:"price"`
	// Saves is how much less the whole match takes, to the byte, at the tier
	// that the plan then picks. It is only a guess while Estimated is set.
	Saves size.DecodedBytes `json:"savesBytes"`
	// Estimated means that the figures rest on GPU textures that have not been encoded.
	Estimated bool `json:"estimated,omitempty"`
	// Costs is how much a change of GPU formats adds to the match's download. It is left
	// out until a build has run.
	Costs  size.FileBytes `json:"costsDownloadBytes,omitempty"`
	Before budget.Verdict `json:"-"`
	After  budget.Verdict `json:"after"`
	// Enough means that After is a better verdict, and not only a smaller figure.
	Enough bool `json:"enough"`
	// Changes is empty if it is the game that must change, to load After's match.
	Changes []project.Change `json:"changes,omitempty"`

	// guessed counts the pixels whose textures After guesses at.
	guessed int64
	// unbuilt means that Before counts some originals in its download.
	unbuilt bool
}

// Apply writes the change to the settings of the project in dir. It shows in
// the next build.
func (a Advice) Apply(dir string) error { return project.Edit(dir, a.Changes...) }

// Gain says what the change is good for, such as "Saves 1.2 MB".
func (a Advice) Gain() string {
	gain := "Makes room for a larger tier"
	switch {
	case a.sharpens() && a.Saves > 0 && a.addsGPU():
		gain = fmt.Sprintf("Saves %s, and loads at %s, not %s", a.Saves, a.After.Size(), a.Before.Size())
	case a.sharpens():
		gain = fmt.Sprintf("Loads at %s, not %s", a.After.Size(), a.Before.Size())
	case a.Saves > 0:
		gain = "Saves " + a.Saves.String()
	case a.After.Scale <= a.Before.Scale:
		gain = "Saves nothing"
	}
	if a.Estimated {
		return gain + " (an estimate)"
	}
	return gain
}

// Download says what GPU formats do to the match's download. It is empty for other changes.
func (a Advice) Download() string {
	if !a.addsGPU() {
		return ""
	}
	if a.unbuilt {
		return fmt.Sprintf("The download would be about %s. What it is now is not known until a build has run.", a.After.Download)
	}
	about := ""
	if a.Estimated {
		about = "about "
	}
	return fmt.Sprintf("The download goes from %s to %s%s.", a.Before.Download, about, a.After.Download)
}

// Helps reports whether players would notice the change, and not only the figures.
func (a Advice) Helps() bool { return a.Enough || a.sharpens() }

// sharpens is false for a change that shrinks the art, whose larger tier has no more pixels.
func (a Advice) sharpens() bool { return a.Price <= LargerDownload && a.After.Scale > a.Before.Scale }

func (a Advice) addsGPU() bool { return slices.ContainsFunc(a.Changes, setsGPU) }

// leadingTo fills in the figures.
func (a Advice) leadingTo(before, after budget.Verdict) Advice {
	a.Before = before
	a.After = after
	a.Saves = before.Held - after.Held
	a.Enough = after.Better(before)
	a.Estimated = before.Estimated || after.Estimated
	if a.addsGPU() && !a.unbuilt {
		a.Costs = after.Download - before.Download
	}
	return a
}

// Advise lists the changes of settings that help a match, the cheapest for players first.
// Each stands alone. With them comes the mildest combination that is enough, unless one
// change is at no greater price, or failing that the strongest. A match that fits gets
// only what would sharpen it.
//
// It encodes nothing, and goes by the settings' own formats. Those that it would add are
// always estimated, so that measuring them never changes the list's numbers.
func (s *Sizes) Advise(ctx context.Context, m budget.Match, d budget.Device) ([]Advice, error) {
	a := s.adviser(ctx, m, d, s.settings.GPU.Formats)
	if a.before.Ideal() {
		return []Advice{}, nil
	}
	list := a.singles()
	list = append(list, a.sharpest(list))
	list = append(list, a.combination(list))
	list = slices.DeleteFunc(list, func(one Advice) bool { return one.Saves <= 0 && !one.Helps() })
	if a.before.Outcome == budget.Fits {
		list = slices.DeleteFunc(list, func(one Advice) bool { return !one.sharpens() })
	}
	return InOrder(list), a.err
}

// Absent counts a report's baked sheets whose art is not on this machine. No
// setting changes them here, so advice leaves them as they are.
func Absent(r *pipeline.Result, report budget.Report) (sheets int) {
	for _, s := range report.Sheets {
		if _, here := r.Sources.Find(s.Path); s.Kind == budget.Baked && !here {
			sheets++
		}
	}
	return sheets
}
