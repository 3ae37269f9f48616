package library

import (
	"fyne.io/fyne/v2"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// renames offers to complete the renames that were made in the file manager.
type renames struct {
	offers  problem.List
	title   *kit.Text
	button  *kit.PushButton
	content fyne.CanvasObject
}

func newRenames(v *View) *renames {
	r := &renames{title: kit.Strong("").Elastic()}
	r.button = kit.Primary("Make it a rename", nil, func() { v.FollowRenames(r.offers...) })
	why := kit.NewParagraph("Until it is a rename here too, its settings stay behind and the old name stays published.", look.Ink)
	row := kit.Row(look.Gap, kit.Grow(kit.Column(look.Tight, r.title, why)), r.button)
	r.content = kit.Column(0, kit.Inset(look.Margin, 0, kit.Notice(look.Warn, row)), kit.Sized(0, look.Wide, kit.Spring()))
	r.content.Hide()
	return r
}

func (r *renames) set(offers problem.List) {
	r.offers = offers
	kit.ShowIf(len(offers) > 0, r.content)
	if len(offers) == 0 {
		return
	}
	title := offers[0].Path + " seems to have become " + offers[0].To
	if len(offers) > 1 {
		title = size.Count(len(offers)) + " renames found: " + offers[0].Path + " to " + offers[0].To + ", and more"
	}
	r.title.SetText(title)
}
