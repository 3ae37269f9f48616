package publish

import (
	"cmp"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// changes is the card of what a publish will add, change and remove, or just has.
type changes struct {
	host                             view.ProjectHost
	card                             fyne.CanvasObject
	title                            *kit.Text
	added, changed, renamed, removed *kit.Text
	lists                            *fyne.Container
	files, asked, behind, leftOut    *changeList

	state         workspace.State
	refreshDialog func()
	reading       view.Task
}

func newChanges(host view.ProjectHost) *changes {
	c := &changes{host: host, title: kit.Heading(""), added: kit.Title(""), changed: kit.Title(""), renamed: kit.Title(""), removed: kit.Title(""), lists: kit.Column(look.Gap)}
	c.files = newChangeList(8, c.see)
	c.asked = newChangeList(4, c.see)
	c.behind = newChangeList(4, c.see)
	c.leftOut = newChangeList(4, c.see)
	c.refreshDialog = func() {}
	c.card = kit.Card(c.title, kit.Row(look.Gap,
		kit.Grow(kit.Stat(c.added, "added")), kit.Grow(kit.Stat(c.changed, "changed")),
		kit.Grow(kit.Stat(c.renamed, "renamed")), kit.Grow(kit.Stat(c.removed, "removed"))), c.lists)
	return c
}

func (c *changes) set(s workspace.State) {
	o := cmp.Or(s.Outlook, &workspace.Outlook{})
	shown := o.Changes
	c.title.SetText("What will change")
	c.state = s
	when := coming
	if p := s.Publication; o.Len() == 0 && p.Live() && s.History.IsLive(p.Outcome.Receipt.Number) {
		shown = p.Outcome.Changes
		when = done
		c.title.SetText("What changed")
	}
	apart := shown.Apart()
	count(c.added, len(apart.Added), look.Good)
	count(c.changed, len(apart.Changed), look.Warn)
	count(c.renamed, len(apart.Renamed), look.Accent)
	count(c.removed, len(apart.Removed), look.Bad)
	c.lists.Objects = nil
	if shown.Len() > 0 {
		c.files.set(rowsOf(shown, when))
		c.lists.Add(c.files.content)
	}
	if len(shown.Moved) > 0 {
		c.lists.Add(kit.NewParagraph(merge.NewNames, look.Warn))
	}
	var asked changeRows
	var fetchable []string
	for _, q := range o.Questions {
		asked.addHeld("To decide", q.Path, q.Here != "")
		if q.Here != "" && q.Live != "" && q.Path != project.SettingsFile {
			fetchable = append(fetchable, q.Path)
		}
	}
	take := kit.Button("Fetch theirs…", nil, func() { c.askFetch(fetchable) })
	take.Hidden = len(fetchable) == 0
	c.section(c.asked, asked, "%s to decide", "Each publish asks whose to keep, until you keep yours or fetch theirs.", look.Warn, take)
	fetch := kit.Button("Fetch", theme.DownloadIcon(), func() { c.host.Fetch(0) })
	why := "Another version is live, and stays so. Fetch it before you edit yours."
	if slices.Contains(o.Behind, project.SettingsFile) {
		why += " Newer settings cannot be fetched: get them from your team."
	}
	fetch.Hidden = slices.Equal(o.Behind, []string{project.SettingsFile})
	kit.EnableIf(!s.Publishing(), take, fetch)
	c.section(c.behind, heldRows("Behind", o.Behind), "%s behind", why, look.Warn, fetch)
	c.section(c.leftOut, heldRows("Left out", o.LeftOut), "%s left out", "The live release is without them, after a removal or a rollback.", look.Ink)
	if o.Estimated {
		c.lists.Add(kit.NewParagraph("The target has not answered, so this does not count what others have published.", look.Muted))
	}
	c.lists.Hidden = len(c.lists.Objects) == 0
	// A new paragraph has no height until it has been laid out, and the card must know that.
	c.lists.Refresh()
	c.refreshDialog()
}

func (c *changes) askFetch(paths []string) {
	ask.Confirm(c.host.Window(), "Replace your work with the live version?", "Your copies go to the project's trash, and Undo brings them back.", paths,
		ask.Danger("Fetch", func() { c.host.Fetch(0, paths...) }))
}

// section lists some files under a heading that counts them, if there are any.
func (c *changes) section(list *changeList, rows changeRows, heading, why string, tone look.Tone, buttons ...fyne.CanvasObject) {
	if len(rows.files) == 0 {
		return
	}
	list.set(rows)
	title := kit.Grow(kit.Strong(fmt.Sprintf(heading, size.Plural(len(rows.files), "file"))).In(tone))
	c.lists.Objects = append(c.lists.Objects, kit.Rule(), kit.Row(look.Gap, append([]fyne.CanvasObject{title}, buttons...)...),
		kit.NewParagraph(why, look.Muted), list.content)
}

func count(figure *kit.Text, n int, tone look.Tone) {
	if n == 0 {
		tone = look.Muted
	}
	figure.Set(size.Count(n), tone)
}
