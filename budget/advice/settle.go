package advice

import (
	"context"
	"slices"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/gpu"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/project"
)

// Estimated reports whether any of a list's figures are estimates.
func Estimated(list []Advice) bool {
	return slices.ContainsFunc(list, func(a Advice) bool { return a.Estimated })
}

// Settle returns advice with exact figures in place of estimates, as far as the effort
// goes. Each keeps its place. If the estimates promised enough and the figures do not,
// a stronger combination is added at the end.
func (s *Sizes) Settle(ctx context.Context, list []Advice, e Effort) ([]Advice, error) {
	list = slices.Clone(list)
	promised := slices.ContainsFunc(list, isEnough)
	st := settler{Sizes: s, effort: e, left: e.Pixels}
	// The formats alone go first, as they are the change that an estimate tells least about.
	for _, alone := range []bool{true, false} {
		for i, a := range list {
			if a.OnlyGPU() == alone {
				list[i] = st.settle(ctx, a)
			}
		}
	}
	for st.err == nil && promised && !slices.ContainsFunc(list, isEnough) {
		a := st.adviser(ctx, list[0].Before.Match, list[0].Before.Device, size.GPUFormats)
		more := a.combination(list)
		if a.err != nil || !more.Enough {
			return list, a.err
		}
		list = append(list, st.settle(ctx, more))
	}
	return list, st.err
}

func isEnough(a Advice) bool { return a.Enough }

// OnlyGPU reports whether the advice adds GPU formats and changes nothing else.
func (a Advice) OnlyGPU() bool { return len(a.Changes) == 1 && a.addsGPU() }

// settler spends one effort on a list. Its Sizes gains what is learned of the present pictures.
type settler struct {
	*Sizes
	effort Effort
	// left is how many of its pixels are not spent.
	left int64
	err  error
}

// settle returns the advice as it is, unless it can be made exact. The effort is charged
// for what is in the cache too, so that asking again takes on no more.
func (st *settler) settle(ctx context.Context, a Advice) Advice {
	if !a.Estimated || a.Before.Estimated || len(a.Changes) == 0 || st.err != nil {
		return a
	}
	settings, err := st.settings.With(a.Changes...)
	if err != nil {
		return a
	}
	e := st.effort
	e.Pixels = st.left
	// A large match is answered at once, and not held up by a change to one small part of it.
	small := a.OnlyGPU() || int64(a.Before.Decoded/size.Decoded(1, 1)) <= st.effort.Pixels
	affordable := small && a.guessed <= st.left && canEncode(a.After.Device, settings)
	if affordable {
		st.left -= a.guessed
		e.Pixels = Unlimited
	}
	after := a.After
	if a.OnlyGPU() {
		after, st.err = st.asNow(ctx, a, settings, e)
	} else if known, ok := st.recall(a); ok {
		after = known
	} else if affordable {
		after, st.err = st.redrawn(ctx, a, settings, e)
	}
	if st.err != nil || after.Estimated {
		return a
	}
	return a.leadingTo(a.Before, after)
}

func canEncode(d budget.Device, s project.Settings) bool {
	return !slices.ContainsFunc(d.Formats(), func(f size.GPUFormat) bool { return slices.Contains(s.GPU.Formats, f) && lacking(f) != "" })
}

// asNow judges the present pictures in the formats of other settings.
func (st *settler) asNow(ctx context.Context, a Advice, settings project.Settings, e Effort) (budget.Verdict, error) {
	sizes := *st.Sizes
	sizes.Formats = settings.GPU.Formats
	measured, after, err := sizes.knowing(st.catalog).judge(ctx, a.Before, e)
	if err == nil {
		st.Sizes = st.knowing(measured.catalog)
	}
	return after, err
}

// redrawn builds the match as some advice would leave it. The verdict is kept, since
// finding its textures again would mean drawing the pictures again.
func (st *settler) redrawn(ctx context.Context, a Advice, settings project.Settings, e Effort) (budget.Verdict, error) {
	var paths []string
	for path := range st.groupsOf(a.Before.Match).Sources() {
		paths = append(paths, path)
	}
	winners, err := st.result.Try(ctx, paths, false, a.Changes...)
	if err != nil {
		return budget.Verdict{}, err
	}
	trial := Sizes{Formats: settings.GPU.Formats, result: st.result, winners: winners, settings: settings}
	_, after, err := trial.knowing(winners.Catalog).judge(ctx, a.Before, e)
	if err != nil || after.Estimated {
		return after, err
	}
	return after, st.result.Store.Save(st.recipe(a), after)
}

func (st *settler) recall(a Advice) (after budget.Verdict, ok bool) {
	ok = st.result.Store.Load(st.recipe(a), &after)
	// The cache does not tell an empty list from none.
	after.Match = a.Before.Match
	return after, ok
}

// recipe identifies all that the verdict after some advice depends on.
func (st *settler) recipe(a Advice) digest.Recipe {
	groups := st.groupsOf(a.Before.Match)
	pictures := map[string]string{}
	for key, p := range groups.Pictures() {
		pictures[key] = string(p.Pixels) + string(p.Encoding) + string(p.Full().Best().Hash)
	}
	return digest.RecipeOf("verdict", gpu.Revision, a.Before.Match, a.Before.Device, a.Changes, st.settings.Shared(), pictures)
}

// judge measures the match and the device of a verdict.
func (s *Sizes) judge(ctx context.Context, like budget.Verdict, e Effort) (*Sizes, budget.Verdict, error) {
	grid := func(l *budget.Library) budget.Grid { return l.Grid(like.Match, []budget.Device{like.Device}) }
	// What cannot be encoded leaves the verdict an estimate, and a build reports why.
	s, _, err := s.Measure(ctx, grid, e)
	if err != nil {
		return nil, budget.Verdict{}, err
	}
	return s, s.Library.Judge(like.Match, like.Device), nil
}

func (s *Sizes) groupsOf(m budget.Match) asset.Catalog {
	groups := asset.Catalog{}
	for _, name := range s.Library.Groups(m) {
		groups[name] = s.catalog[name]
	}
	return groups
}
