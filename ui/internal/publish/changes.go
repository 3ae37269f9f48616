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
	host                          view.ProjectHost
	card                          fyne.CanvasObject
	title                         *kit.Text
	added, changed, removed       *kit.Text
	lists                         *fyne.Container
	files, asked, behind, leftOut *changeList

	state         workspace.State
	refreshDialog func()
}

func newChanges(host view.ProjectHost) *changes {
	c := &changes{host: host, title: kit.Heading(""), added: kit.Title(""), changed: kit.Title(""), removed: kit.Title(""), lists: kit.Column(look.Gap)}
	c.files = newChangeList(8, c.see)
	c.asked = newChangeList(4, c.see)
	c.behind = newChangeList(4, c.see)
	c.leftOut = newChangeList(4, c.see)
	c.refreshDialog = func() {}
	c.card = kit.Card(c.title, kit.Row(look.Gap,
		kit.Grow(kit.Stat(c.added, "added")), kit.Grow(kit.Stat(c.changed, "changed")), kit.Grow(kit.Stat(c.removed, "removed"))), c.lists)
	return c
}

func (c *changes) set(s workspace.State) {
	o := cmp.Or(s.Outlook, &workspace.Outlook{})
	shown := o.Changes
	c.title.SetText("What will change")
	c.state = s
	p := s.Publication
	published := o.Len() == 0 && p.Live() && s.History.IsLive(p.Outcome.Receipt.Number)
	if published {
		shown = p.Outcome.Changes
		c.title.SetText("What changed")
	}
	count(c.added, shown.Added, look.Good)
	count(c.changed, shown.Changed, look.Warn)
	count(c.removed, shown.Removed, look.Bad)
	c.lists.Objects = nil
	if shown.Len() > 0 {
		c.files.set(rowsOf(shown, published))
		c.lists.Add(c.files.content)
	}
	var asked changeRows
	var fetchable []string
	for _, q := range o.Questions {
		file := fileChange{"To decide", q.Path, q.Path, held}
		if q.Here == "" {
			file.to = ""
		}
		asked.add(q.Path, look.Ink, file)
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

func count(figure *kit.Text, paths []string, tone look.Tone) {
	if len(paths) == 0 {
		tone = look.Muted
	}
	figure.Set(size.Count(len(paths)), tone)
}

// rowsOf puts removals first, since they are the ones not to miss.
func rowsOf(c merge.Changes, published bool) (rows changeRows) {
	when := coming
	if published {
		when = done
	}
	for _, path := range c.Removed {
		rows.add("–  "+path, look.Bad, fileChange{"Removed", path, "", when})
	}
	for _, path := range c.Changed {
		rows.add("~  "+path, look.Warn, fileChange{"Changed", path, path, when})
	}
	for _, path := range c.Added {
		rows.add("+  "+path, look.Good, fileChange{"Added", "", path, when})
	}
	return rows
}

func heldRows(word string, paths []string) (rows changeRows) {
	for _, path := range paths {
		rows.add(path, look.Ink, fileChange{word, path, path, held})
	}
	return rows
}
