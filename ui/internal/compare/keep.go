package compare

import (
	"fyne.io/fyne/v2"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// scopeButtons changes the settings of a file or of its group, in one click.
type scopeButtons struct {
	host        view.Host
	file, group *kit.PushButton
	content     *fyne.Container
}

func newScopeButtons(host view.Host, label string) *scopeButtons {
	b := &scopeButtons{host: host, file: kit.Button("This file", nil, nil), group: kit.Button("Its group", nil, nil)}
	b.content = kit.Row(look.Gap, kit.Grow(kit.Body(label)), b.file, b.group)
	return b
}

// bind enables the button of each scope that has changes, and reports whether any has.
// outcome follows the scope's name in the confirmation.
func (b *scopeButtons) bind(scopes []preview.Scope, outcome string, changesOf func(preview.Scope) []project.Change) bool {
	b.file.OnTapped = nil
	b.group.OnTapped = nil
	for _, s := range scopes {
		button, name := b.file, s.Name
		if s.Group {
			button = b.group
			name = "Everything in " + s.Name
		}
		if changes := changesOf(s); len(changes) > 0 {
			button.OnTapped = func() { b.host.Edit(name+" "+outcome, changes...) }
		}
	}
	kit.EnableIf(b.file.OnTapped != nil, b.file)
	kit.EnableIf(b.group.OnTapped != nil, b.group)
	return b.file.OnTapped != nil || b.group.OnTapped != nil
}

// exactness says why a picture is kept exact and lets it go, or keeps it lossless.
type exactness struct {
	reason        *kit.Paragraph
	keep, release *scopeButtons
	content       *fyne.Container
}

func newExactness(host view.Host) *exactness {
	e := &exactness{
		reason: kit.NewParagraph("", look.Ink), keep: newScopeButtons(host, "Keep lossless"), release: newScopeButtons(host, "Allow lossy"),
	}
	e.content = kit.Column(look.Tight, e.reason, e.release.content, e.keep.content)
	return e
}

func (e *exactness) show(why asset.Exactness, scopes []preview.Scope) {
	canKeep := e.keep.bind(scopes, "is kept lossless.", func(s preview.Scope) []project.Change { return s.Keep })
	e.release.bind(scopes, "may be lossy.", func(s preview.Scope) []project.Change { return s.Release })
	e.reason.SetText(why.Sentence())
	kit.ShowIf(why.Kept(), e.reason, e.release.content)
	// What a rule keeps for one file can still be kept for its group.
	kit.ShowIf(!why.Kept() || canKeep && why.Cause == asset.ByRule, e.keep.content)
}
