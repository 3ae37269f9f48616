package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// askPromotion asks where to, if there is a choice, and then shows what would change there.
func (c *targetCard) askPromotion() {
	s := c.view.state
	others := slices.DeleteFunc(s.TargetNames(), func(name string) bool { return name == s.ChosenName() })
	if len(others) == 1 {
		c.planPromotion(others[0])
		return
	}
	choice := kit.NewSelect(nil, nil)
	for _, name := range others {
		choice.Options = append(choice.Options, targetLabel(s.Project.Settings, name))
	}
	choice.SetSelectedIndex(0)
	text := "This makes the release that is live on " + inWords(s.ChosenName()) + " live on another target too. You see what would change first."
	ask.Dialog(c.view.host.Window(), "Promote the live release", kit.Column(look.Wide, kit.NewParagraph(text, look.Muted), kit.Field("To", kit.Outlined(choice))),
		ask.Cancel(), kit.Primary("See what would change", nil, func() { c.planPromotion(others[choice.SelectedIndex()]) }))
}

// inWords names a target within a sentence.
func inWords(name string) string { return cmp.Or(name, "the default target") }

func (c *targetCard) planPromotion(to string) {
	c.promotionJob("Comparing the targets", func(ctx context.Context) (func(), error) {
		plan, err := c.view.host.Workspace().PlanPromotion(ctx, to)
		return func() { c.confirmPromotion(plan, to) }, err
	})
}

func (c *targetCard) confirmPromotion(plan workspace.Promotion, to string) {
	host := c.view.host
	changes := plan.Changes
	text := fmt.Sprintf("Release %d of %s takes the place of all that is live on %s. Players there get it from their next load.",
		plan.Source, inWords(c.view.state.ChosenName()), inWords(to))
	body := kit.Column(look.Wide, kit.NewParagraph(text, look.Ink))
	if changes.Len() == 0 {
		body.Add(kit.NewParagraph("The two have the same art.", look.Muted))
	} else {
		body.Add(kit.Strong(fmt.Sprintf("%s added · %s changed · %s removed · %s to upload",
			size.Count(len(changes.Added)), size.Count(len(changes.Changed)), size.Count(len(changes.Removed)), plan.Bytes)).Elastic())
		rows := rowsOf(changes, coming)
		body.Add(rows.lines())
	}
	ask.Dialog(host.Window(), "Promote to "+inWords(to)+"?", body, ask.Cancel(), kit.Primary("Promote", nil, func() {
		c.promotionJob("Promoting", func(ctx context.Context) (func(), error) {
			done, err := host.Workspace().Promote(ctx, plan)
			return func() {
				news := fmt.Sprintf("It is live on %s, as release %d.", inWords(to), done.Number)
				if len(done.Problems) > 0 {
					ask.Tell(host.Window(), news, done.Problems)
				} else {
					host.Say(news)
				}
			}, err
		})
	}))
}

// promotionJob shows a failure without the button for its action, which would act on
// the chosen target when the fault may be the other's.
func (c *targetCard) promotionJob(label string, work func(context.Context) (then func(), err error)) {
	c.job(label, func(ctx context.Context) (func(), error) {
		then, err := work(ctx)
		if err != nil && !errors.Is(err, context.Canceled) {
			return func() { ask.Tell(c.view.host.Window(), "Nothing was promoted", problem.From(err)) }, nil
		}
		return then, err
	})
}
