package advice

import (
	"slices"
	"strings"

	"spritekiln/budget"
)

// sharpest joins the changes that soften nothing, if together they load a larger tier than any alone.
func (a *adviser) sharpest(singles []Advice) Advice {
	parts := a.useful(a.tight(), a.cutSheets(), a.gpu())
	if len(parts) < 2 || a.before.Scale == 1 {
		return Advice{}
	}
	all := a.try(together(parts...))
	if !all.sharpens() || slices.ContainsFunc(singles, func(one Advice) bool { return one.sharpens() && one.After.Scale >= all.After.Scale }) {
		return Advice{}
	}
	return a.without(parts, func(less Advice) bool { return less.After.Scale == all.After.Scale })
}

// combination piles changes up until they are enough, the cheapest first. It returns
// nothing if one of the others is enough at no greater price.
func (a *adviser) combination(others []Advice) Advice {
	if a.before.Outcome == budget.Fits {
		return Advice{}
	}
	// What has been measured and found wanting is not enough, whatever its estimate says.
	enough := func(step Advice) bool {
		return step.Enough && !slices.ContainsFunc(others, func(one Advice) bool { return one.sameChanges(step) && !one.Enough })
	}
	var strongest Advice
	for parts := range a.ladder {
		step := together(parts...)
		if slices.ContainsFunc(others, func(one Advice) bool { return one.Enough && one.Price <= step.Price }) {
			return Advice{}
		}
		step = a.try(step)
		if enough(step) {
			strongest = a.without(parts, enough)
			break
		}
		if !step.Enough && step.Saves > strongest.Saves {
			strongest = step
		}
	}
	switch {
	case slices.ContainsFunc(others, strongest.sameChanges):
		return Advice{}
	case strongest.Enough && len(strongest.Changes) > 1:
		strongest.Detail = strings.TrimSpace("These are enough together. " + strongest.Detail)
	case strongest.Enough:
	case slices.ContainsFunc(others, isEnough):
		return Advice{}
	default:
		strongest.Detail = strings.TrimSpace("No setting goes far enough: the match also needs less art. " + strongest.Detail)
	}
	return strongest
}

// ladder yields ever stronger sets of changes, each with the cheapest first.
func (a *adviser) ladder(yield func([]Advice) bool) {
	free := a.useful(a.tight(), a.cutSheets())
	sharp := slices.Concat(free, a.useful(a.gpu()))
	tiers := func(fraction float64) []Advice { return a.useful(a.animationTier(fraction), a.packTier(fraction)) }
	for _, parts := range [][]Advice{free, sharp} {
		if !yield(parts) {
			return
		}
	}
	for _, fraction := range []float64{0.75, 0.5} {
		if !yield(slices.Concat(sharp, tiers(fraction))) {
			return
		}
	}
	everywhere := a.useful(a.padding(usualPadding), a.shrink())
	art := a.scalable()
	// A fraction of 1 leaves that kind of change out.
	for _, step := range []struct{ scale, tier float64 }{{1, 1}, {1, 0.75}, {1, 0.5}, {0.75, 0.5}, {0.5, 0.5}, {0.5, 0.35}, {0.5, 0.25}} {
		parts := slices.Clone(sharp)
		if step.tier < 1 {
			parts = append(parts, tiers(step.tier)...)
		}
		parts = append(parts, everywhere...)
		for i := 0; step.scale < 1 && i < len(art); i++ {
			parts = append(parts, a.useful(art[i].scale(step.scale))...)
		}
		if !yield(parts) {
			return
		}
	}
}

// useful keeps the changes that gain something by themselves.
func (a *adviser) useful(changes ...Advice) []Advice {
	return slices.DeleteFunc(changes, func(one Advice) bool {
		one = a.try(one)
		return one.Saves <= 0 && one.After.Scale <= one.Before.Scale
	})
}

// without leaves out each part that costs players something and that the rest can do
// without, the dearest first. It returns what is left, tried.
func (a *adviser) without(parts []Advice, good func(Advice) bool) Advice {
	for i := len(parts) - 1; i >= 0 && parts[i].Price != Free; i-- {
		if fewer := slices.Delete(slices.Clone(parts), i, i+1); good(a.try(together(fewer...))) {
			parts = fewer
		}
	}
	return a.try(together(parts...))
}

// together joins changes. It drops the promises of free ones, if others break them.
func together(parts ...Advice) (all Advice) {
	for _, part := range parts {
		all.Price = max(all.Price, part.Price)
	}
	for i, part := range parts {
		if i > 0 {
			part.Title = "; " + strings.ToLower(part.Title[:1]) + part.Title[1:]
		}
		all.Title += part.Title
		if (part.Price != Free || all.Price == Free) && !strings.Contains(all.Detail, part.Detail) {
			all.Detail = strings.TrimSpace(all.Detail + " " + part.Detail)
		}
		all.Changes = append(all.Changes, part.Changes...)
	}
	return all
}

func (a Advice) sameChanges(other Advice) bool { return a.Title == other.Title }
