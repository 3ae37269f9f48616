package publish

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/merge"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

func TestTheCardHasRoomForTextThatWraps(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(look.Theme(look.Light))
	c := newChanges(nil)
	page := kit.Column(0, c.card)
	page.Resize(fyne.NewSize(330, 2000))
	c.set(workspace.State{Outlook: &workspace.Outlook{Behind: []string{"a.png"}, Questions: []merge.Question{{Path: "b.png"}}}})
	page.Refresh()
	if has, needs := c.card.Size().Height, c.card.MinSize().Height; has < needs {
		t.Errorf("it is %v high, and needs %v", has, needs)
	}
}
