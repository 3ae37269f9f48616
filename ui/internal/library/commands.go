package library

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/move"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/reveal"
	"spritekiln/ui/internal/view"
)

// Key implements view.Keyed.
func (v *View) Key(key fyne.KeyName) {
	shifted := kit.Modifiers()&fyne.KeyModifierShift != 0
	switch {
	case key == fyne.KeyEscape && v.drag.active:
		v.drag.stop()
	case key == fyne.KeyEscape:
		v.Back()
	case key == fyne.KeyDelete, key == fyne.KeyBackspace && runtime.GOOS == "darwin":
		v.RemoveSelected()
	case key == fyne.KeyF2:
		v.Rename()
	case kit.IsEnter(key):
		v.Open()
	case key == desktop.KeyMenu, key == fyne.KeyF10 && shifted:
		v.showMenu(fyne.CurrentApp().Driver().AbsolutePositionForObject(v.content).Add(fyne.NewPos(v.content.Size().Width/3, v.content.Size().Height/4)))
	case v.browsing() && v.browser.grid.Step(key):
		kit.Focus(v.browser.grid)
	case !v.browsing() && v.zones.step(key):
		kit.Focus(v.zones.keyed)
	}
}

// takeKeys has the keys come to Key after a click, which needs no ring round the whole grid.
func (v *View) takeKeys() { v.host.Window().Canvas().Unfocus() }

// Open opens the selected zone, or the selected files in the editor.
func (v *View) Open() {
	switch s := v.selected(); {
	case len(s.zones) == 1:
		v.open(s.zones[0].Group)
		kit.Focus(v.browser.grid)
	case len(s.items) > 0:
		v.host.EditArt(pathsOf(s.items)...)
	}
}

// SelectAll selects every file in sight, or every zone.
func (v *View) SelectAll() {
	if v.browsing() {
		v.browser.choose(v.browser.keys...)
	} else {
		v.zones.choose(v.zones.keys...)
	}
	v.redraw()
}

// Rename asks for a new name for what is selected. A faction's zone stands for the faction.
func (v *View) Rename() {
	s := v.selected()
	if faction := v.factionOf(s); !faction.empty() {
		s = faction
	}
	v.askName(s)
}

// MoveSelected asks where what is selected is to go.
func (v *View) MoveSelected() { v.askPlace(v.selected()) }

// RemoveSelected removes what is selected.
func (v *View) RemoveSelected() { v.remove(v.selected()) }

// Cut marks what is selected to be moved by Paste. Nothing happens to it until then.
func (v *View) Cut() { v.cutOut(v.selected()) }

func (v *View) cutOut(s subject) {
	if s.empty() {
		return
	}
	v.cut = s
	v.cutKeys = map[string]bool{}
	for _, item := range s.items {
		v.cutKeys[item.Path] = true
	}
	for _, z := range s.zones {
		v.cutKeys[z.Group] = true
	}
	v.redraw()
	v.host.Say("Cut " + s.name + ". Open or select another zone, and paste.")
}

func (v *View) isCut(key string) bool { return v.cutKeys[key] }

// Paste moves what was cut to the open zone, or to the selected one.
func (v *View) Paste() {
	zones := v.zones.selected()
	if v.browsing() {
		zones = []*workspace.Zone{v.library.Zone(v.group)}
	}
	switch s := v.cut; {
	case s.empty():
		v.host.Say("Nothing has been cut.")
	case len(zones) != 1 || zones[0] == nil:
		v.host.Say("Open or select one zone to paste in.")
	default:
		v.moveInto(s, zones[0].Folder)
	}
}

func (v *View) redraw() {
	v.browser.refresh()
	v.zones.placeCards()
}

// showMenu offers what can be done with the selection, and with what that is a part of.
func (v *View) showMenu(at fyne.Position) {
	s := v.selected()
	paste := fyne.NewMenuItem("Paste", v.Paste)
	paste.Disabled = v.cut.empty()
	items := []*fyne.MenuItem{paste, fyne.NewMenuItem("Select All", v.SelectAll)}
	if !s.empty() {
		items = v.menuFor(s, paste)
	}
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", items...), v.host.Window().Canvas(), at)
}

func (v *View) menuFor(s subject, paste *fyne.MenuItem) []*fyne.MenuItem {
	items := []*fyne.MenuItem{fyne.NewMenuItem("Edit…", v.Open)}
	if len(s.zones) == 1 {
		zone := s.zones[0]
		pack := fyne.NewMenuItem("Pack", func() { v.setPacking(zone, !zone.Packed) })
		pack.Checked, pack.Disabled = zone.Packed, !zone.CanPack()
		items = []*fyne.MenuItem{fyne.NewMenuItem("Open", v.Open), fyne.NewMenuItem("Add Files…", func() { v.pickFiles(zone.Folder) }), pack}
	}
	commands := v.commands(s)
	if !v.factionOf(s).empty() {
		commands[0].Label = "Rename Only This Zone…"
		commands = slices.Insert(commands, 0, fyne.NewMenuItem("Rename the Faction…", v.Rename))
	}
	items = slices.Concat(items, []*fyne.MenuItem{fyne.NewMenuItemSeparator()}, commands, []*fyne.MenuItem{paste, fyne.NewMenuItemSeparator()})
	for _, whole := range append(v.wholesOf(s), v.factionOf(s)) {
		if !whole.empty() {
			all := fyne.NewMenuItem("Select", func() { v.choose(whole) })
			items = append(items, &fyne.MenuItem{Label: kit.Capital(whole.name), ChildMenu: fyne.NewMenu("", append(v.commands(whole), all)...)})
		}
	}
	onDisk := fyne.NewMenuItem(reveal.Label(), func() { v.host.ShowOnDisk(v.host.Workspace().Path(s.parts[0].Path)) })
	onDisk.Disabled = len(s.parts) != 1 || len(s.items) == 1 && s.items[0].Disk == ""
	if len(s.items) == 1 && s.zones == nil {
		items = append(items, fyne.NewMenuItem("Is It Live?", func() { v.host.Show(view.Publish, s.items[0].Path) }))
	}
	return append(items, onDisk)
}

func (v *View) commands(s subject) []*fyne.MenuItem {
	return []*fyne.MenuItem{
		fyne.NewMenuItem("Rename…", func() { v.askName(s) }),
		fyne.NewMenuItem("Move To…", func() { v.askPlace(s) }),
		fyne.NewMenuItem("Remove", func() { v.remove(s) }),
		fyne.NewMenuItem("Cut", func() { v.cutOut(s) }),
	}
}

func (v *View) choose(s subject) {
	var groups []string
	for _, z := range s.zones {
		groups = append(groups, z.Group)
	}
	v.zones.choose(groups...)
	v.browser.choose(pathsOf(s.items)...)
	v.redraw()
}

// remove asks first about whole zones, and about files that are elsewhere, which no trash can hold.
func (v *View) remove(s subject) {
	absent := pathsOf(slices.DeleteFunc(slices.Clone(s.items), func(item workspace.Item) bool { return item.Disk != "" }))
	name := s.name
	if s.zones == nil && len(s.parts) == len(s.items) {
		name = "" // The count then takes in what goes with them.
	}
	remove := func() {
		v.keepHouse(func(ctx context.Context, w *workspace.Workspace) (workspace.Moved, error) {
			return w.Delete(ctx, name, s.paths()...)
		})
	}
	switch {
	case len(s.parts) == 0:
	case len(absent) > 0:
		ask.Confirm(v.host.Window(), "Remove from the release?",
			"These are not on this computer, and may be someone else's work. Players lose them at the next publish.", absent, ask.Danger("Remove", remove))
	case s.zones != nil && len(s.items) > 0:
		ask.Confirm(v.host.Window(), "Remove "+s.name+"?",
			"That moves "+size.Plural(len(s.items), "file")+" to the project's trash. Players keep the art until you publish.", s.paths(), ask.Danger("Remove", remove))
	default:
		remove()
	}
}

func (v *View) moveInto(s subject, folder string) {
	moves := v.library.Into(s.parts, folder)
	if len(moves) == 0 {
		v.host.Say("That is there already.")
		return
	}
	v.move(moves)
}

func (v *View) move(moves []move.Move) {
	v.keepHouse(func(ctx context.Context, w *workspace.Workspace) (workspace.Moved, error) {
		return w.Move(ctx, moves...)
	})
}

// FollowRenames completes renames that were made in the file manager.
func (v *View) FollowRenames(offers ...problem.Problem) {
	v.keepHouse(func(ctx context.Context, w *workspace.Workspace) (workspace.Moved, error) {
		return w.FollowRenames(ctx, offers...)
	})
}

// keepHouse runs a move or a removal. A refusal has changed nothing, so it is told once and
// is not kept among the problems.
func (v *View) keepHouse(do func(context.Context, *workspace.Workspace) (workspace.Moved, error)) {
	v.host.Go(func(ctx context.Context) (func(), error) {
		moved, err := do(ctx, v.host.Workspace())
		switch {
		case errors.Is(err, context.Canceled):
			return nil, err
		case err != nil:
			return func() { view.Tell(v.host, "Nothing was changed", problem.From(err)) }, nil
		case moved.Step == nil:
			return nil, nil
		}
		return func() { v.follow(moved) }, nil
	})
}

// follow keeps the selection on what has moved, and outlines the zones that it went to.
func (v *View) follow(m workspace.Moved) {
	v.host.Done(strings.TrimSpace(m.Sentence+" "+m.Notes()), m.Step)
	v.cut, v.cutKeys = subject{}, nil
	arrived := slices.DeleteFunc(slices.Sorted(maps.Values(m.Sources)), func(p string) bool { return p == "" })
	var groups []string
	for _, file := range arrived {
		if group := v.library.GroupOf(file); !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	if v.browsing() && len(arrived) > 0 {
		v.browser.choose(arrived...)
	} else if !v.browsing() {
		// Of a faction's zones, the one in the category that the keys were in.
		category, _, _ := strings.Cut(v.zones.cursor, "/")
		at := max(0, slices.IndexFunc(groups, func(group string) bool { return strings.HasPrefix(group, category+"/") }))
		v.zones.choose(groups[at:min(at+1, len(groups))]...)
	}
	v.zones.mark(groups)
	v.redraw()
}
