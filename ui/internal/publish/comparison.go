package publish

import (
	"cmp"
	"fmt"

	"fyne.io/fyne/v2"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/diff"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// fileChange is what a row of the card stands for. An addition has no from, and a removal no to.
type fileChange struct {
	// word says what happens to it, such as "Added".
	word     string
	from, to string
	when     when
}

// when says which publish a change belongs to.
type when int

const (
	coming when = iota // the next
	done               // the last
	held               // none, unless the artist says so
)

// see opens the live version of a file beside the new one, with buttons for the rest of its list.
func (c *changes) see(files []fileChange, at int) {
	file := files[at]
	sides := c.compare(file)
	title := file.word
	if len(files) > 1 {
		title += fmt.Sprintf(" (%s of %s)", size.Count(at+1), size.Count(len(files)))
	}
	var buttons []*kit.PushButton
	last := at+1 == len(files)
	if !last {
		buttons = append(buttons, kit.Button("Close", nil, nil))
	}
	if sides.New.Picture != nil && file.when != held {
		buttons = append(buttons, kit.Button("Edit", nil, func() { c.host.EditArt(file.to) }))
	}
	if at > 0 {
		buttons = append(buttons, kit.Button("Previous", nil, func() { c.see(files, at-1) }))
	}
	// The last button always leads on, so that Enter goes through the list and out of it.
	if last {
		buttons = append(buttons, kit.Primary("Close", nil, nil))
	} else {
		buttons = append(buttons, kit.Primary("Next", nil, func() { c.see(files, at+1) }))
	}
	w := c.host.Window()
	body := kit.Column(look.Gap+2, c.comparison(file, sides)...)
	ask.Dialog(w, title, body, buttons...)
	dialog := w.Canvas().Overlays().Top()
	// The download is known only once the build has compressed the picture.
	c.refreshDialog = func() {
		if w.Canvas().Overlays().Top() == dialog {
			kit.Fill(body, c.comparison(file, c.compare(file))...)
			ask.Refit(w)
		}
	}
}

func (c *changes) compare(file fileChange) workspace.Comparison {
	if p := c.state.Publication; file.when == done && p.Live() {
		return c.host.Workspace().ComparePublished(p.Outcome, file.from, file.to)
	}
	return c.host.Workspace().CompareWithLive(c.state, file.from, file.to)
}

func (c *changes) comparison(file fileChange, sides workspace.Comparison) []fyne.CanvasObject {
	oldLabel, newLabel := fmt.Sprint("Live, in release ", sides.Number), "New"
	absent := "It is not in the release."
	switch {
	case sides.Unasked:
		oldLabel, absent = "Live", "The target has not answered."
	case sides.Number == 0:
		oldLabel, absent = "Before", "Nothing was published before this."
	case file.when == done:
		oldLabel, newLabel = fmt.Sprint("Before, in release ", sides.Number), "Now"
	}
	if file.when == held {
		newLabel = "On this computer"
	}
	names := kit.Column(0, kit.Strong(cmp.Or(file.to, file.from)).Elastic())
	if file.from != "" && file.to != "" && file.from != file.to {
		names.Add(kit.Body("was " + file.from).In(look.Muted).Elastic())
	}
	if sides.ReadSettings != nil {
		return []fyne.CanvasObject{names, c.projectSettings(sides), figures(sides), kit.NewParagraph(explain(sides), look.Muted)}
	}
	parts := []fyne.CanvasObject{names, kit.Row(look.Wide,
		view.VersionPane(c.host, oldLabel, file.from, sides.Old, absent),
		view.VersionPane(c.host, newLabel, file.to, sides.New, "It is taken out of the release."))}
	if len(sides.Settings) > 0 && !sides.Unasked {
		parts = append(parts, settingLines(sides.Settings))
	}
	if sides.Unasked {
		return append(parts, kit.NewParagraph("The change in download and memory shows once the target has answered.", look.Muted))
	}
	note := kit.NewParagraph(explain(sides), look.Muted)
	note.Hidden = note.String() == ""
	return append(parts, figures(sides), note)
}

// projectSettings takes the place of the two pictures, and fills once the target has answered.
func (c *changes) projectSettings(sides workspace.Comparison) fyne.CanvasObject {
	room := kit.Column(0, kit.NewParagraph("Asking the target…", look.Muted))
	view.Run(c.host, &c.reading, sides.ReadSettings, func(settings []diff.Setting, err error) {
		switch {
		case err != nil:
			kit.Fill(room, kit.NewParagraph(problem.From(err)[0].Text, look.Bad))
		case len(settings) == 0:
			kit.Fill(room, kit.NewParagraph("Only the order of the rules differs, or a rule that fits no art.", look.Muted))
		default:
			kit.Fill(room, settingLines(settings))
		}
		ask.Refit(c.host.Window())
	})
	return room
}
