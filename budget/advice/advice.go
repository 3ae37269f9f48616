// Package advice sets a build against the budget, and finds the changes of settings
// that would make a match fit.
package advice

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/project"
)

// advisedUnits is how many of the largest units get advice of their own.
const advisedUnits = 3

// Advice is a change that makes a match need less memory.
type Advice struct {
	// Title says what to do, and Detail what it does to the art.
	Title  string `json:"title"`
	Detail string `json:"detail"`
	Price  Price  `json:"price"`
	// Saves is how much less the whole match takes, to the byte, at the tier
	// that the plan then picks.
	Saves  size.DecodedBytes `json:"savesBytes"`
	Before budget.Verdict    `json:"-"`
	After  budget.Verdict    `json:"after"`
	// Enough means that After is a better verdict, and not only a smaller figure.
	Enough bool `json:"enough"`
	// Changes is empty if it is the game that must change, to load After's match.
	Changes []project.Change `json:"changes,omitempty"`
}

// Apply writes the change to the settings of the project in dir. It shows in
// the next build.
func (a Advice) Apply(dir string) error { return project.Edit(dir, a.Changes...) }

// Gain says what the change is good for, such as "Saves 1.2 MB".
func (a Advice) Gain() string {
	switch {
	case a.sharpens():
		return fmt.Sprintf("Loads at %s, not %s", a.After.Size(), a.Before.Size())
	case a.Saves <= 0:
		return "Makes room for a larger tier"
	}
	return "Saves " + a.Saves.String()
}

// Helps reports whether players would notice the change, and not only the figures.
func (a Advice) Helps() bool { return a.Enough || a.sharpens() }

// sharpens is false for a change that shrinks the art, whose larger tier has no more pixels.
func (a Advice) sharpens() bool { return a.Price == Free && a.After.Scale > a.Before.Scale }

// leadingTo fills in the figures.
func (a Advice) leadingTo(before, after budget.Verdict) Advice {
	a.Before = before
	a.After = after
	a.Saves = before.Decoded - after.Decoded
	a.Enough = after.Better(before)
	return a
}

// For lists the changes of settings that help a match, the cheapest for players first.
// Each stands alone. If no single one is enough, the mildest combination that is
// comes with them, or failing that the strongest. A match that fits gets only what
// would sharpen it for nothing.
func For(r *pipeline.Result, m budget.Match, d budget.Device) []Advice {
	report := Library(r.Catalog).Report(m, d)
	advice := []Advice{}
	if report.Ideal() {
		return advice
	}
	// Each trial lays out every sheet that it is given, so it gets only the match's.
	a := adviser{result: r, catalog: asset.Catalog{}, before: report.Verdict}
	for _, s := range report.Sheets {
		a.catalog[s.Group] = r.Catalog[s.Group]
	}
	switches := a.switches()
	advice = append(advice, switches...)
	if report.Outcome == budget.Fits {
		return slices.DeleteFunc(advice, func(one Advice) bool { return !one.sharpens() })
	}
	advice = append(advice, a.mildest(a.tier(0.75), a.tier(0.5)))
	advice = append(advice, a.byUnit(report.Units)...)
	if !slices.ContainsFunc(advice, func(one Advice) bool { return one.Enough }) {
		advice = append(advice, a.combination(switches))
	}
	advice = slices.DeleteFunc(advice, func(one Advice) bool { return one.Saves <= 0 && !one.Helps() })
	return InOrder(advice)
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

// adviser tries changes on one match.
type adviser struct {
	result  *pipeline.Result
	catalog asset.Catalog
	before  budget.Verdict
}

// try fills in what a change would do. One that the settings refuse does nothing.
func (a *adviser) try(advice Advice) Advice {
	settings, err := a.result.Project.Settings.With(advice.Changes...)
	if err != nil {
		return Advice{}
	}
	after := Library(a.result.Sheets.Predict(a.catalog, settings)).Judge(a.before.Match, a.before.Device)
	return advice.leadingTo(a.before, after)
}

// mildest returns the first of some ever stronger changes that is enough, or
// else the one that saves most.
func (a *adviser) mildest(steps ...Advice) (best Advice) {
	for _, step := range steps {
		step = a.try(step)
		if step.Enough {
			return step
		}
		if step.Saves > best.Saves {
			best = step
		}
	}
	return best
}

// switches returns those that are off and would change a sheet, the free one first.
func (a *adviser) switches() []Advice {
	return slices.DeleteFunc([]Advice{a.try(Advice{
		Title:   "Trim the empty space round each frame",
		Detail:  "No visible pixel changes.",
		Price:   Free,
		Changes: []project.Change{project.Set("animations.tight", true)},
	}), a.try(Advice{
		Title:   "Shrink each unit to the frame size for its footprint",
		Detail:  "Units are drawn at the same size from fewer pixels, on every device.",
		Price:   SofterEverywhere,
		Changes: []project.Change{project.Set("animations.shrink", true)},
	})}, func(s Advice) bool { return s.Saves == 0 })
}

// tier adds a tier at a fraction of the smallest there is.
func (a *adviser) tier(fraction float64) Advice {
	tiers := a.result.Project.Settings.Animations.Tiers
	percent := math.Round(tiers[len(tiers)-1] * fraction * 100)
	// There can be four tiers, so a fifth takes the place of the fourth.
	tiers = append(slices.Clone(tiers[:min(len(tiers), 3)]), percent/100)
	return Advice{
		Title:   fmt.Sprintf("Also publish the animations at %g%% size", percent),
		Detail:  "Only a device that is short of memory uses the smaller copies.",
		Price:   SofterWhenShort,
		Changes: []project.Change{project.Set("animations.tiers", tiers)},
	}
}

// byUnit shrinks each of the largest baked units, by a quarter or by half.
func (a *adviser) byUnit(units []budget.Unit) (advice []Advice) {
	for _, u := range units {
		folder := ""
		longest := 0
		for _, animation := range u.Animations {
			for _, s := range animation.Sheets {
				source := a.catalog[s.Group].Owners()[s.Path].Paths[0]
				if _, here := a.result.Sources.Find(source); here {
					frame := a.catalog[s.Group].Pictures[s.Path].Full().Frame
					folder = ruleFor(source)
					longest = max(longest, frame.W, frame.H)
				}
			}
		}
		if folder == "" {
			continue
		}
		shrink := func(side int) Advice {
			return Advice{
				Title:   fmt.Sprintf("Shrink %s from %d to %d px a frame", u.Name, longest, side),
				Detail:  "That unit is drawn at the same size from fewer pixels, on every device.",
				Price:   SofterEverywhere,
				Changes: []project.Change{project.SetRule(folder, "shrink_to", side)},
			}
		}
		if one := a.mildest(shrink(longest*3/4), shrink(longest/2)); one.Changes != nil {
			advice = append(advice, one)
		}
		if len(advice) == advisedUnits {
			break
		}
	}
	return advice
}

// combination piles changes up until they are enough, the cheapest first.
func (a *adviser) combination(switches []Advice) Advice {
	var steps []Advice
	if len(switches) > 1 {
		free := switches[0]
		steps = append(steps, together(free, a.tier(0.75)), together(free, a.tier(0.5)), together(switches...))
	}
	for _, fraction := range []float64{0.75, 0.5, 0.35, 0.25} {
		if len(switches) > 0 || fraction < 0.5 {
			steps = append(steps, together(append(slices.Clone(switches), a.tier(fraction))...))
		}
	}
	best := a.mildest(steps...)
	if !best.Enough {
		best.Detail = "No setting goes far enough: the match also needs less art. " + best.Detail
	} else if len(best.Changes) > 1 {
		best.Detail = "No one change is enough, but these are together. " + best.Detail
	}
	return best
}

// together joins changes. It drops the promise of a free one, which the others break.
func together(parts ...Advice) (all Advice) {
	for i, part := range parts {
		if i > 0 {
			part.Title = "; " + strings.ToLower(part.Title[:1]) + part.Title[1:]
		}
		all.Title += part.Title
		all.Price = max(all.Price, part.Price)
		if part.Price != Free {
			all.Detail = strings.TrimSpace(all.Detail + " " + part.Detail)
		}
		all.Changes = append(all.Changes, part.Changes...)
	}
	return all
}

// ruleFor returns the path of a rule for the whole unit that a source is of.
func ruleFor(source string) string {
	if folder := asset.UnitFolder(source); strings.HasPrefix(source, folder+"/") {
		return folder
	}
	return source
}
