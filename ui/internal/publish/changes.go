package publish

import (
	"fyne.io/fyne/v2"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// changes is the card of what a publish will add, change and remove, or just has.
type changes struct {
	card                    fyne.CanvasObject
	title                   *kit.Text
	added, changed, removed *kit.Text
	list                    *fyne.Container
}

func newChanges() *changes {
	c := &changes{title: kit.Heading(""), added: kit.Title(""), changed: kit.Title(""), removed: kit.Title(""), list: kit.Column(0)}
	c.card = kit.Card(c.title, kit.Row(look.Gap,
		kit.Grow(kit.Stat(c.added, "added")), kit.Grow(kit.Stat(c.changed, "changed")), kit.Grow(kit.Stat(c.removed, "removed"))), c.list)
	return c
}

func (c *changes) set(s workspace.State) {
	shown := s.Pending()
	c.title.SetText("What will change")
	if p := s.Publication; shown.Len() == 0 && p.Live() && s.History.IsLive(p.Outcome.Number) {
		shown = p.Outcome.Changes
		c.title.SetText("What changed")
	}
	var lines []string
	var tones []look.Tone
	// Removals come first, since they are the ones not to miss.
	for _, kind := range []struct {
		figure *kit.Text
		files  []string
		sign   string
		tone   look.Tone
	}{{c.removed, shown.Removed, "–", look.Bad}, {c.changed, shown.Changed, "~", look.Warn}, {c.added, shown.Added, "+", look.Good}} {
		if len(kind.files) == 0 {
			kind.tone = look.Muted
		}
		kind.figure.Set(size.Count(len(kind.files)), kind.tone)
		for _, file := range kind.files {
			lines, tones = append(lines, kind.sign+"  "+file), append(tones, kind.tone)
		}
	}
	c.list.Objects, c.list.Hidden = []fyne.CanvasObject{kit.Lines(lines, 8, tones...)}, len(lines) == 0
}
