package library

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// The two sides of an open zone's switch.
const (
	packedSide = "Packed"
	looseSide  = "Loose"
)

// namedFolders is how many of a proposal's folders are spelled out.
const namedFolders = 5

// proposal offers to pack art that is laid out in its own way.
type proposal struct {
	view          *View
	title, detail *kit.Paragraph
	content       fyne.CanvasObject
	// accepted is the library whose proposal was taken. It lasts until the art has been packed.
	accepted *workspace.Library
}

func newProposal(v *View) *proposal {
	p := &proposal{view: v, title: kit.NewParagraph("", look.Ink).Strong(), detail: kit.NewParagraph("", look.Ink)}
	row := kit.Row(look.Gap, kit.Grow(kit.Column(look.Tight, p.title, p.detail)),
		kit.Quiet("No thanks", nil, p.decline), kit.Primary("Pack them", nil, p.accept))
	p.content = kit.Column(0, kit.Inset(look.Margin, 0, kit.Notice(look.Accent, row)), kit.Sized(0, look.Wide, kit.Spring()))
	p.content.Hide()
	return p
}

// declinedKey is the preference that keeps a refused proposal from coming back.
func (p *proposal) declinedKey() string { return "leave loose " + p.view.host.Workspace().Dir() }

func (p *proposal) show(wanted bool) {
	offer := p.view.library.Proposal
	wanted = wanted && len(offer.Changes) > 0 && p.accepted != p.view.library && !fyne.CurrentApp().Preferences().Bool(p.declinedKey())
	kit.ShowIf(wanted, p.content)
	if wanted {
		p.title.SetText("Pack " + size.Plural(offer.Packed, "small picture") + " into sheets?")
		p.detail.SetText(explain(offer))
	}
}

func (p *proposal) accept() {
	offer := p.view.library.Proposal
	p.accepted = p.view.library
	p.view.show()
	p.view.edit("Packed "+size.Plural(offer.Packed, "picture")+".", func() []project.Change { return offer.Changes })
}

func (p *proposal) decline() {
	fyne.CurrentApp().Preferences().SetBool(p.declinedKey(), true)
	p.view.host.Say("Each zone's Pack box does it later.")
	p.view.show()
}

func explain(offer project.Proposal) string {
	var names []string
	for _, folder := range offer.Folders[:min(len(offer.Folders), namedFolders)] {
		names = append(names, cmp.Or(folder, "the project folder"))
	}
	text := "They are in " + strings.Join(names, ", ")
	if more := len(offer.Folders) - len(names); more > 0 {
		text += " and " + size.Plural(more, "other folder")
	}
	text += ". "
	if len(offer.Factions) > 0 {
		text += fmt.Sprintf("The budget gets %s: %s. ", size.Plural(len(offer.Factions), "faction"), strings.Join(offer.Factions, ", "))
	}
	if offer.Large > 0 {
		text += fmt.Sprintf("That leaves %s loose. ", size.Plural(offer.Large, "large picture"))
	}
	return text + "No file is moved or renamed."
}

// setPacking switches a zone between packed and loose.
func (v *View) setPacking(z *workspace.Zone, packed bool) {
	done := z.Group + " is now published one by one."
	if packed {
		done = z.Group + " is now packed into sheets."
	}
	library := v.library
	v.edit(done, func() []project.Change { return library.SetPacking(z, packed) })
}

// edit changes the settings. The controls have moved already, so a failure puts them back.
func (v *View) edit(done string, changes func() []project.Change) {
	v.host.Go(func(context.Context) (func(), error) {
		step, err := v.host.Workspace().Edit(done, changes()...)
		if step == nil {
			return v.resetSwitches, err
		}
		return func() { v.host.Done(done, step) }, err
	})
}

func (v *View) resetSwitches() {
	v.proposal.accepted = nil
	v.show()
}
