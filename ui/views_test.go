package ui

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source/sourcetest"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/view/viewtest"
)

const (
	long       = "the_most_worshipful_company_of_northern_mountain_dwarves_of_the_second_age"
	longSprite = "units/" + long + "/" + long + ".png"
	longWalk   = "animations/" + long + "/" + long + "/walk_n.png"
)

// crowded is a published project with long names, several targets and some of everything.
func crowded(t *testing.T) *artist {
	dir := newProject(t, longSprite, archer, scout, "artwork/"+long+".png", "icons/a/spin_1.png", "icons/a/spin_2.png", "icons/a/spin_3.png")
	for _, direction := range []string{"n", "ne", "e", "se", "s", "sw", "w", "nw"} {
		write(t, dir, strings.Replace(longWalk, "_n.", "_"+direction+".", 1), sourcetest.Sheet(4, 2))
	}
	write(t, dir, "artwork/"+long+".xcf", nil)
	write(t, dir, "artwork/"+long+"2.xcf", nil)
	write(t, dir, project.SettingsFile, []byte(`effort = "fast"
[targets.`+long[:40]+`]
to = "published-`+long+`"
[[rules]]
path = "animations/`+long+`"
grid = {columns = 4, rows = 2}
[[devices]]
name = "`+long[:40]+`"
ceiling_mb = 100
`))
	a := small(t, dir)
	a.menu("Publish")
	a.see("Release 1 is live")
	a.save(scout, 9)
	a.menu("Publish")
	a.see("Release 2 is live")
	a.save(longSprite, 8)
	return a
}

// show opens a page, and waits for the words that show that it has loaded.
func (a *artist) show(name view.Name, path string) {
	a.t.Helper()
	a.host.Show(name, path)
	a.until(string(name), func() bool {
		words := viewtest.Words(a.top())
		return !strings.Contains(words, "Waiting for") && !strings.Contains(words, "Compressing…") && !strings.Contains(words, "Asking the")
	})
}

// inspectSwitches inspects a page at each position of each of its switches.
func (a *artist) inspectSwitches(what string) {
	a.t.Helper()
	a.inspect(what)
	for _, s := range viewtest.All[*kit.Segments](a.top()) {
		cells := viewtest.All[*kit.Cell](s)
		for i := range cells {
			cells[(i+1)%len(cells)].Tapped(nil)
			a.show(a.host.current, "")
			a.inspect(what + ", " + s.Selected())
		}
	}
}

func TestEveryPageFitsTheLeastWindowAndWorksByKeys(t *testing.T) {
	small(t, "").inspect("the start")
	empty := small(t, newProject(t))
	for _, p := range pages {
		empty.show(p.name, "")
		empty.inspect("an empty " + string(p.name))
	}
	a := crowded(t)
	for _, p := range pages {
		a.show(p.name, "")
		a.host.frame.toast.show("Added "+longSprite+".", "Undo", func() {})
		if p.name == view.Settings { // Its switches would start builds.
			a.inspect(string(p.name))
			continue
		}
		a.inspectSwitches(string(p.name))
		for _, path := range []string{longSprite, longWalk} {
			if p.name != view.Publish {
				a.show(p.name, path)
				a.inspect(string(p.name) + " on " + path[:5])
			}
		}
	}
}

func TestEveryDialogFitsAndEscapeClosesIt(t *testing.T) {
	a := crowded(t)
	on := func(name view.Name, path string, labels ...string) func() {
		return func() {
			a.show(name, path)
			a.tap(labels...)
		}
	}
	other := newProject(t, long+"/a.png", long+"2/b.png", long+"/"+project.SettingsFile)
	for what, open := range map[string]func(){
		"about":     func() { a.menu("About") },
		"folders":   func() { a.menu("Where Art Goes") },
		"shortcuts": func() { a.press(fyne.KeyF1) },
		"new":       func() { a.menu("New Project…") },
		"export":    func() { a.menu("Export…") },
		"project":   func() { a.drop("", other+"/"+long) },
		"where":     func() { a.drop("", other+"/"+long+"2", other+"/"+long+"/a.png") },
		"clash": func() {
			a.host.library().Take([]string{write(t, t.TempDir(), long+".png", picture(30))}, "units/"+long, "")
		},
		"frames":   func() { a.host.library().AskGrid(longWalk) },
		"versions": on(view.Library, longSprite, "Versions…"),
		"rename":   on(view.Library, longSprite, "Rename…"),
		"move": func() {
			a.show(view.Library, longSprite)
			a.menu("Move To…")
		},
		"unpin":     on(view.Publish, "", "Pin", "Unpin"),
		"target":    on(view.Publish, "", "Change…"),
		"bucket":    on(view.Publish, "", "Add…", "S3"),
		"promote":   on(view.Publish, "", "Promote…"),
		"verify":    on(view.Publish, "", "Is my art live?"),
		"roll back": on(view.Publish, "", "Roll back"),
		"clean up":  on(view.Publish, "", "Clean up…"),
		"overwrite": func() { a.host.showPublish().AskOverwrite(longSprite) },
		"change":    on(view.Publish, "", "~  "+longSprite),
		"shared": func() {
			a.show(view.Budget, "")
			a.see("shared groups…")
			a.tap("1 of 2 shared groups…")
		},
		"rule":   on(view.Settings, "", "Add rule"),
		"device": on(view.Settings, "", "Add device"),
		"limit":  on(view.Settings, "", "Add limit"),
	} {
		open()
		a.until("the dialog of "+what, a.inDialog)
		a.inspect(what)
		a.press(fyne.KeyEscape)
		if a.inDialog() {
			t.Fatalf("Escape left %s open", what)
		}
	}
}

func TestAMessageNeitherCoversNorMovesThePage(t *testing.T) {
	a := small(t, newProject(t, archer))
	page, strip := a.host.frame.page, a.host.frame.toast.strip
	a.layOut()
	before := page.Size()
	a.host.frame.toast.show("Added "+longSprite+".", "Undo", func() {})
	a.layOut()
	if page.Size() != before || strip.Position().Y < before.Height {
		t.Errorf("the page went from %v to %v, with the message at %v", before, page.Size(), strip.Position())
	}
}

func TestProgressIsWholeInTheLeastWindow(t *testing.T) {
	a := small(t, newProject(t, archer))
	a.settle()
	s := a.host.ws.State()
	s.Activity = workspace.Encoding
	s.Progress = workspace.Progress{Event: progress.Event{Done: 1009, Total: 1500}, Left: 40 * time.Second}
	a.layOut()
	a.host.frame.observe(s)
	a.layOut()
	var shown []string
	for _, line := range viewtest.All[*canvas.Text](a.host.frame.lines) {
		shown = append(shown, line.Text)
	}
	if want := []string{"Compressing 1,010 of 1,500", "about 45 s left"}; !slices.Equal(shown, want) {
		t.Errorf("the bar shows %q", shown)
	}
}
