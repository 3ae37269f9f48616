package advice

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/project"
)

// adviser tries changes on one match, by arithmetic and layout alone.
type adviser struct {
	*Sizes
	ctx context.Context
	// err is the first failure, after which no change does anything.
	err error
	// groups holds those of the match, as they are now.
	groups asset.Catalog
	// trusted are the formats whose known textures count. Any other is estimated.
	trusted []size.GPUFormat
	report  budget.Report
	before  budget.Verdict
	// predicted keeps each group as some changes leave it, since few reach any one group.
	predicted map[variation]asset.Group
}

// variation is a group, and the changes that reach it in words.
type variation struct{ group, changes string }

func (s *Sizes) adviser(ctx context.Context, m budget.Match, d budget.Device, trusted []size.GPUFormat) *adviser {
	a := &adviser{Sizes: s, ctx: ctx, groups: s.groupsOf(m), trusted: trusted, predicted: map[variation]asset.Group{}}
	a.report = libraryOf(a.groups, s.estimates(a.groups, s.settings.GPU.Formats, trusted)).Report(m, d)
	a.before = a.report.Verdict
	return a
}

// try fills in what a change would do. One that the settings refuse does nothing.
func (a *adviser) try(advice Advice) Advice {
	settings, err := a.settings.With(advice.Changes...)
	if err != nil || a.err != nil || len(advice.Changes) == 0 {
		return Advice{}
	}
	catalog, err := a.predict(advice.Changes, settings)
	if err != nil {
		a.err = err
		return Advice{}
	}
	textures := a.estimates(catalog, settings.GPU.Formats, a.trusted)
	var sheets []budget.Sheet
	for _, g := range catalog {
		sheets = append(sheets, sheetsOf(g, textures)...)
	}
	library := budget.NewLibrary(sheets)
	advice.unbuilt = a.report.Unencoded > 0
	advice.guessed = pixelsOf(library.Guesses(a.before.Match, a.before.Device))
	return advice.leadingTo(a.before, library.Judge(a.before.Match, a.before.Device))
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

// predict returns the match's groups under the settings that some changes lead to.
func (a *adviser) predict(changes []project.Change, settings project.Settings) (asset.Catalog, error) {
	catalog, baked := asset.Catalog{}, asset.Catalog{}
	var others []string
	variations := map[string]variation{}
	for name, g := range a.groups {
		reaching := slices.DeleteFunc(slices.Clone(changes), func(c project.Change) bool { return !reaches(c, g) })
		variations[name] = variation{name, fmt.Sprint(reaching)}
		known, ok := a.predicted[variations[name]]
		switch {
		case len(reaching) == 0:
			catalog[name] = g
		case ok:
			catalog[name] = known
		case holds(g, asset.KindSheet, asset.KindImage):
			others = append(others, name)
		default:
			baked[name] = g
		}
	}
	fresh := a.result.Sheets.Predict(baked, settings)
	if len(others) > 0 {
		sketched, err := a.result.Sketch(a.ctx, others, settings)
		if err != nil {
			return nil, err
		}
		for _, name := range others {
			fresh[name] = sketched[name]
		}
	}
	for name, g := range fresh {
		catalog[name] = withFilesOf(a.groups[name], g)
		a.predicted[variations[name]] = catalog[name]
	}
	return catalog, a.ctx.Err()
}

// reaches reports whether a change that advice makes could alter the sizes of a group's pictures.
func reaches(c project.Change, g asset.Group) bool {
	switch {
	case setsGPU(c):
		return false
	case c.List != "":
		return covers(c.Entry, g)
	case strings.HasPrefix(c.Key, "animations."):
		return holds(g, asset.KindBaked)
	}
	return c.Key == paddingKey || holds(g, asset.KindSheet, asset.KindImage)
}

func covers(rulePath string, g asset.Group) bool {
	for path := range g.Sources {
		if (project.Rule{Path: rulePath}).Matches(path) {
			return true
		}
	}
	return false
}

func holds(g asset.Group, kinds ...asset.Kind) bool {
	for _, p := range g.Pictures {
		if slices.Contains(kinds, p.Kind) {
			return true
		}
	}
	return false
}
