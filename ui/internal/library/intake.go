package library

import (
	"context"
	"fmt"
	"path"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/view"
)

// Take copies files and folders into the project, and asks what it must on the
// way. folder and category are as Target returns them.
func (v *View) Take(paths []string, folder, category string) {
	v.host.Go(func(ctx context.Context) (func(), error) {
		drop, err := v.host.Workspace().Examine(ctx, paths)
		if err != nil {
			return nil, err
		}
		return func() { v.place(drop, folder, category) }, nil
	})
}

func (v *View) place(drop *workspace.Drop, folder, category string) {
	switch {
	case len(drop.Projects) > 0:
		v.askProject(drop, func() { v.place(drop, folder, category) })
	case drop.Fits(folder):
		v.plan(drop, folder)
	default:
		v.askWhere(drop, path.Join(category, folder))
	}
}

func (v *View) plan(drop *workspace.Drop, folder string) {
	v.host.Go(func(context.Context) (func(), error) {
		plan, err := v.host.Workspace().Plan(drop, folder)
		if err != nil {
			return nil, err
		}
		add := func() { v.copy(plan, drop.Files()) }
		return func() { v.askClashes(plan.Clashes, func() { v.askGrids(plan.Sheets(), add) }) }, nil
	})
}

// manyFiles is how many take long enough to copy that the wait needs a word.
const manyFiles = 100

func (v *View) copy(plan *workspace.Import, files int) {
	if files >= manyFiles {
		v.host.Say("Copying " + size.Plural(files, "file") + "…")
	}
	v.host.Go(func(ctx context.Context) (func(), error) {
		receipt, err := v.host.Workspace().Copy(ctx, plan)
		return func() {
			v.host.Done(outcome(receipt), receipt.Step)
			v.mark(receipt.Groups())
			v.offerGrids(receipt.Likely)
			if len(receipt.Skipped) > 0 {
				view.Tell(v.host, size.Plural(len(receipt.Skipped), "item")+" left out", receipt.Skipped)
			}
		}, err
	})
}

func (v *View) mark(groups []string) {
	if len(groups) == 0 {
		return
	}
	v.host.Show(view.Library, "")
	if len(groups) > 1 || groups[0] != v.group {
		v.Back()
	}
	v.zones.mark(groups)
}

func outcome(r workspace.Receipt) string {
	var text string
	switch groups := r.Groups(); {
	case len(r.Copied) == 0:
		text = "Nothing was added."
	case len(r.Copied) == 1:
		text = fmt.Sprintf("Added %s to %s.", path.Base(r.Copied[0]), path.Dir(r.Copied[0]))
	case len(groups) <= 3:
		text = fmt.Sprintf("Added %s to %s.", size.Plural(len(r.Copied), "file"), strings.Join(groups, ", "))
	default:
		text = fmt.Sprintf("Added %s to %s and %d other zones.", size.Plural(len(r.Copied), "file"), strings.Join(groups[:2], ", "), len(groups)-2)
	}
	if len(r.Copied) == 0 && len(r.Rules) > 0 {
		text = "The settings were changed."
	}
	if r.Identical > 0 {
		text += " Already there: " + size.Plural(r.Identical, "file") + "."
	}
	return text
}

// AddFiles asks for files to add to the open zone, or to one of the artist's choice.
func (v *View) AddFiles() { v.pickFiles(v.folder()) }

// AddFolder is AddFiles for a folder.
func (v *View) AddFolder() { v.pickFolder(v.folder()) }

func (v *View) pickFiles(folder string) {
	v.host.PickFiles(addTitle(folder), func(chosen []string) { v.Take(chosen, folder, "") })
}

func (v *View) pickFolder(folder string) {
	v.host.PickFolder(addTitle(folder), func(chosen string) { v.Take([]string{chosen}, folder, "") })
}

func addTitle(folder string) string { return strings.TrimSuffix("Add to "+folder, " to ") }

// offerAdd is a menu because the system's dialog chooses files or a folder, not either.
func (v *View) offerAdd(button fyne.CanvasObject, folder string) {
	menu := fyne.NewMenu("",
		fyne.NewMenuItem("Files…", func() { v.pickFiles(folder) }),
		fyne.NewMenuItem("A folder…", func() { v.pickFolder(folder) }))
	widget.ShowPopUpMenuAtRelativePosition(menu, v.host.Window().Canvas(), fyne.NewPos(0, button.Size().Height), button)
}

// AddGroup asks for the name of a new faction or group in a category.
func (v *View) AddGroup(c workspace.Category) {
	text := "It becomes a folder in " + c.Name + "."
	if c.HasFactions() {
		text = "It gets a zone for units, one for buildings and one for animations."
	}
	ask.Name(v.host.Window(), "New "+groupNoun(c), text, "Create", project.CheckName, func(name string) {
		v.host.Go(func(context.Context) (func(), error) {
			step, err := v.host.Workspace().AddGroup(c, name)
			if err != nil {
				return nil, err
			}
			return func() {
				v.host.Done("Drop art on "+name+" to fill it.", step)
				v.mark([]string{format.Lower(c.Name + "/" + name)})
			}, nil
		})
	})
}
