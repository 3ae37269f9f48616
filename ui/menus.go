package ui

import (
	"path/filepath"
	"runtime"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/library"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/reveal"
	"spritekiln/ui/internal/view"
)

const zoomStep = 1.5

// menus is the menu bar, whose items also carry the keyboard shortcuts.
type menus struct {
	w                  *window
	bar                *fyne.MainMenu
	undo, redo, recent *fyne.MenuItem
	modes              map[look.Mode]*fyne.MenuItem
	// forProject holds the items that need a project to be open.
	forProject []*fyne.MenuItem
}

// command is the shortcut of a key with Ctrl or, on a Mac, ⌘.
func command(key fyne.KeyName, with ...fyne.KeyModifier) fyne.Shortcut {
	s := &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
	for _, modifier := range with {
		s.Modifier |= modifier
	}
	return s
}

func newMenus(w *window) *menus {
	m := &menus{w: w, recent: fyne.NewMenuItem("Open Recent", nil), modes: map[look.Mode]*fyne.MenuItem{}}
	m.bar = fyne.NewMainMenu(m.file(), m.edit(), m.view(), m.help())
	m.refresh()
	return m
}

// item does nothing under a dialog, where only its shortcut can reach it.
func (m *menus) item(label string, shortcut fyne.Shortcut, act func()) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Shortcut: shortcut, Action: func() {
		if !m.w.inDialog() {
			act()
		}
	}}
}

func (m *menus) projectItem(label string, shortcut fyne.Shortcut, act func(*projectHost)) *fyne.MenuItem {
	item := m.item(label, shortcut, func() {
		if m.w.host != nil {
			act(m.w.host)
		}
	})
	m.forProject = append(m.forProject, item)
	return item
}

func (m *menus) file() *fyne.Menu {
	w := m.w
	quit := &fyne.MenuItem{Label: "Quit", Shortcut: command(fyne.KeyQ), Action: w.quit, IsQuit: true}
	if runtime.GOOS == "windows" {
		quit.Label = "Exit"
		quit.Shortcut = nil
	}
	items := []*fyne.MenuItem{
		m.item("New Project…", command(fyne.KeyN), w.askNew),
		m.item("Open Folder…", command(fyne.KeyO), w.askOpen),
		m.recent,
		m.item("Open the Sample", nil, w.openSample),
		fyne.NewMenuItemSeparator(),
		m.projectItem("Add Files…", command(fyne.KeyI), func(h *projectHost) {
			h.Show(view.Library, "")
			h.library().AddFiles()
		}),
		m.projectItem("Add a Folder…", command(fyne.KeyI, fyne.KeyModifierShift), func(h *projectHost) {
			h.Show(view.Library, "")
			h.library().AddFolder()
		}),
		m.projectItem(reveal.Label(), nil, func(h *projectHost) { h.ShowOnDisk(h.ws.Dir()) }),
		fyne.NewMenuItemSeparator(),
		m.projectItem("Publish", command(fyne.KeyP), (*projectHost).publish),
		m.projectItem("Play in Browser", command(fyne.KeyB), (*projectHost).play),
		m.projectItem("Export…", command(fyne.KeyE, fyne.KeyModifierShift), func(h *projectHost) { h.exporter.Ask() }),
		m.projectItem("Export Again", command(fyne.KeyE), func(h *projectHost) { h.exporter.Again() }),
		fyne.NewMenuItemSeparator(),
		// On a Mac, Fyne moves an item of this name to the application's menu.
		m.projectItem("Settings…", command(fyne.KeyComma), func(h *projectHost) { h.Show(view.Settings, "") }),
		m.projectItem("Close Project", command(fyne.KeyW), func(*projectHost) { w.closeProject() }),
	}
	if runtime.GOOS != "darwin" {
		items = append(items, fyne.NewMenuItemSeparator(), quit)
	}
	return fyne.NewMenu("File", items...)
}

// editing passes a shortcut to the text field that has the focus or, with none,
// does otherwise. A menu's shortcut comes before any field's.
func (m *menus) editing(label string, shortcut fyne.Shortcut, otherwise func(*projectHost)) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Shortcut: shortcut, Action: func() {
		if field, ok := m.w.Canvas().Focused().(fyne.Shortcutable); ok {
			field.TypedShortcut(shortcut)
		} else if otherwise != nil && m.w.host != nil && !m.w.inDialog() {
			otherwise(m.w.host)
		}
	}}
}

func (m *menus) edit() *fyne.Menu {
	clipboard := m.w.app.Clipboard()
	m.undo = m.editing("Undo", &fyne.ShortcutUndo{}, undoing.takeNext)
	m.redo = m.editing("Redo", &fyne.ShortcutRedo{}, redoing.takeNext)
	m.w.Canvas().AddShortcut(command(fyne.KeyZ, fyne.KeyModifierShift), func(fyne.Shortcut) { m.redo.Action() })
	return fyne.NewMenu("Edit", m.undo, m.redo, fyne.NewMenuItemSeparator(),
		m.editing("Cut", &fyne.ShortcutCut{Clipboard: clipboard}, inLibrary((*library.View).Cut)),
		m.editing("Copy", &fyne.ShortcutCopy{Clipboard: clipboard}, nil),
		m.editing("Paste", &fyne.ShortcutPaste{Clipboard: clipboard}, inLibrary((*library.View).Paste)),
		m.editing("Select All", &fyne.ShortcutSelectAll{}, inLibrary((*library.View).SelectAll)),
		fyne.NewMenuItemSeparator(),
		m.projectItem("Rename…", nil, inLibrary((*library.View).Rename)),
		m.projectItem("Move To…", nil, inLibrary((*library.View).MoveSelected)),
		m.projectItem("Remove", nil, inLibrary((*library.View).RemoveSelected)),
		fyne.NewMenuItemSeparator(),
		m.projectItem("Find", command(fyne.KeyF), find))
}

func inLibrary(act func(*library.View)) func(*projectHost) {
	return func(h *projectHost) {
		if h.current == view.Library {
			act(h.library())
		}
	}
}

// find searches the Library from a view that has no search of its own.
func find(h *projectHost) {
	if _, ok := h.views[h.current].(view.Finder); !ok {
		h.Show(view.Library, "")
	}
	h.Window().Canvas().Focus(h.views[h.current].(view.Finder).SearchField())
}

func (m *menus) view() *fyne.Menu {
	var items, modes []*fyne.MenuItem
	for i, p := range pages {
		if p.name != view.Settings {
			items = append(items, m.projectItem(string(p.name), command(fyne.KeyName(strconv.Itoa(i+1))), func(h *projectHost) { h.frame.open(p.name) }))
		}
	}
	zoom := func(label string, shortcut fyne.Shortcut, act func(view.Zoomer)) *fyne.MenuItem {
		return m.projectItem(label, shortcut, func(h *projectHost) {
			if z, ok := h.views[h.current].(view.Zoomer); ok {
				act(z)
			}
		})
	}
	for _, mode := range []look.Mode{look.System, look.Light, look.Dark} {
		m.modes[mode] = m.item(string(mode), nil, func() { m.w.setMode(mode) })
		modes = append(modes, m.modes[mode])
	}
	return fyne.NewMenu("View", append(items, fyne.NewMenuItemSeparator(),
		zoom("Zoom In", command(fyne.KeyEqual), func(z view.Zoomer) { z.ZoomBy(zoomStep) }),
		zoom("Zoom Out", command(fyne.KeyMinus), func(z view.Zoomer) { z.ZoomBy(1 / zoomStep) }),
		zoom("Zoom to Fit", command(fyne.Key0), view.Zoomer.ZoomToFit),
		zoom("Actual Size", command(fyne.Key0, fyne.KeyModifierAlt), view.Zoomer.ZoomToActual),
		fyne.NewMenuItemSeparator(),
		m.projectItem("Refresh", command(fyne.KeyR), func(h *projectHost) { h.ws.Refresh() }),
		&fyne.MenuItem{Label: "Appearance", ChildMenu: fyne.NewMenu("", modes...)})...)
}

func (m *menus) help() *fyne.Menu {
	return fyne.NewMenu("Help", m.item("Where Art Goes", nil, m.w.showFolders), m.item("Keyboard Shortcuts", nil, m.w.showShortcuts), m.item("About", nil, m.w.showAbout))
}

func (m *menus) recentItems() (items []*fyne.MenuItem) {
	for _, dir := range m.w.app.Preferences().StringList(prefRecent) {
		if m.w.host == nil || dir != m.w.host.ws.Dir() {
			items = append(items, m.item(filepath.Base(dir)+"  –  "+filepath.Dir(dir), nil, func() { m.w.open(dir, nil) }))
		}
	}
	return items
}

// projects drops from the project's name.
func (m *menus) projects() *fyne.Menu {
	w := m.w
	items := m.recentItems()
	if len(items) > 0 {
		items = append(items, fyne.NewMenuItemSeparator())
	}
	return fyne.NewMenu("", append(items, fyne.NewMenuItem("New Project…", w.askNew), fyne.NewMenuItem("Open Folder…", w.askOpen),
		fyne.NewMenuItem(reveal.Label(), func() { w.host.ShowOnDisk(w.host.ws.Dir()) }), fyne.NewMenuItem("Close Project", w.closeProject))...)
}

func (m *menus) refresh() {
	h := m.w.host
	for _, item := range m.forProject {
		item.Disabled = h == nil
	}
	m.undo.Label = undoing.label(h)
	m.redo.Label = redoing.label(h)
	m.recent.ChildMenu = fyne.NewMenu("", m.recentItems()...)
	m.recent.Disabled = len(m.recent.ChildMenu.Items) == 0
	if m.recent.Disabled {
		m.recent.ChildMenu = nil
	}
	for mode, item := range m.modes {
		item.Checked = mode == m.w.mode()
	}
	m.w.SetMainMenu(m.bar)
}

// typedKey gets the keys that the focused control, if any, has no use for.
func (w *window) typedKey(e *fyne.KeyEvent) {
	switch h := w.host; {
	case w.inDialog():
		ask.Key(w, e.Name)
	case e.Name == fyne.KeyF1:
		w.showShortcuts()
	case h == nil:
	case e.Name == fyne.KeyF5:
		h.ws.Refresh()
	default:
		if v, ok := h.views[h.current].(view.Keyed); ok {
			v.Key(e.Name)
		} else {
			kit.ScrollByKey(h.frame.page, e.Name)
		}
	}
}
