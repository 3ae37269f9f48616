package ui

import (
	"fmt"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

const (
	railWidth = 183
	barHeight = 55
)

// frame is what stays in sight around every view.
type frame struct {
	host    *projectHost
	content fyne.CanvasObject
	page    *fyne.Container
	toast   *toast
	tabs    map[view.Name]*tab

	bar            *fyne.Container
	dot            *kit.Panel
	status, left   *kit.Text
	meter          *kit.Bar
	gauge, lines   *fyne.Container
	faults         *kit.Badge
	pause, publish *kit.PushButton
}

func newFrame(h *projectHost) *frame {
	f := &frame{host: h, page: container.NewStack(), toast: newToast(h.Do), tabs: map[view.Name]*tab{}}
	bar := kit.Column(0, kit.Sized(0, barHeight, f.newBar()), kit.Rule())
	rail := kit.Panes(0, kit.Sized(railWidth, 0, f.newRail()), kit.Rule())
	body := kit.Column(0, kit.Grow(f.page), kit.Rule(), f.toast.strip)
	f.content = container.New(frameLayout{body, rail, bar}, body, rail, bar)
	return f
}

// frameLayout lets the page come first among the frame's objects, and so first for Tab.
type frameLayout struct{ body, rail, bar fyne.CanvasObject }

func (l frameLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	body, rail, bar := l.body.MinSize(), l.rail.MinSize(), l.bar.MinSize()
	return fyne.NewSize(rail.Width+max(bar.Width, body.Width), max(rail.Height, bar.Height+body.Height))
}

func (l frameLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	x, y := l.rail.MinSize().Width, l.bar.MinSize().Height
	kit.Place(l.rail, 0, 0, x, size.Height)
	kit.Place(l.bar, x, 0, size.Width-x, y)
	kit.Place(l.body, x, y, size.Width-x, size.Height-y)
}

func (f *frame) newRail() fyne.CanvasObject {
	w := f.host.window
	name := kit.Row(look.Gap, logo(28), kit.Grow(kit.Strong(filepath.Base(f.host.ws.Dir())).Elastic()), kit.Icon(theme.MenuDropDownIcon(), look.Muted, 16))
	project := kit.NewPressable(kit.Inset(6, 6, name), nil)
	project.OnTapped = func() {
		widget.ShowPopUpMenuAtRelativePosition(w.menus.projects(), w.Canvas(), fyne.NewPos(0, project.Size().Height), project)
	}
	rail := kit.Column(2, project, kit.Sized(0, look.Gap, kit.Spring()))
	for _, p := range pages {
		if p.name == view.Problems {
			rail.Add(kit.Spring())
		}
		f.tabs[p.name] = newTab(p, func() { f.open(p.name) })
		rail.Add(f.tabs[p.name].press)
	}
	encoder := kit.Caption("Encoder: " + contest.CurrentEncoder().Name).Elastic()
	if !contest.CurrentEncoder().Native {
		encoder.Set("Slow built-in encoder", look.Warn)
	}
	rail.Add(kit.Inset(10, look.Gap, encoder))
	return kit.NewPanel(look.Rail, 0, kit.Pad(look.Gap, rail))
}

// open goes to a page. The Library's tab leads back out of a zone too.
func (f *frame) open(name view.Name) {
	if name == view.Library && f.host.current == name {
		f.host.library().Back()
	}
	f.host.Show(name, "")
}

func (f *frame) newBar() fyne.CanvasObject {
	h := f.host
	f.dot = kit.Dot(look.Muted)
	f.status = kit.Body("").Elastic()
	f.meter = kit.NewBar(0, look.Accent)
	f.faults = kit.NewBadge("", look.Muted)
	f.left = kit.Caption("").Optional()
	// The gauge is under the words, since a small window has no room for both in a row.
	f.gauge = kit.Row(look.Gap, kit.Sized(80, 0, f.meter), kit.Grow(f.left))
	f.lines = kit.Column(0, f.status, f.gauge)
	f.pause = kit.Quiet("Pause", nil, func() { h.ws.Pause(!h.state.Paused) })
	f.publish = kit.Primary("Publish", theme.UploadIcon(), h.publish)
	f.bar = kit.Row(look.Gap+look.Tight, f.dot, kit.Grow(f.lines), f.pause,
		kit.NewPressable(kit.Pad(look.Tight, f.faults), func() { h.Show(view.Problems, "") }),
		kit.Button("Export…", nil, h.exporter.Ask),
		kit.Button("Play in browser", theme.MediaPlayIcon(), h.play), container.NewStack(kit.Sized(120, 0, kit.Spring()), f.publish))
	return kit.Inset(look.Margin, 0, f.bar)
}

func (f *frame) mark(current view.Name) {
	for name, t := range f.tabs {
		t.setSelected(name == current)
	}
}

func (f *frame) observe(s workspace.State) {
	text, tone := status(s)
	// A long target's name in a small window leaves room for the count alone.
	f.status.Set(text, look.Ink, strings.TrimPrefix(text, "Compressing "))
	if tone != f.dot.Fill {
		f.dot.Fill = tone
		f.dot.Refresh()
	}
	progress := s.Progress
	if s.Publishing() {
		progress = s.Publication.Stages[s.Publication.Stage]
	}
	f.meter.Set(progress.Fraction, look.Accent)
	f.left.SetText(strings.TrimPrefix(progress.Remaining(), " · "))
	kit.ShowIf(s.Activity != workspace.Idle && progress.Total > 0, f.gauge)
	kit.ShowIf(!s.Publishing() && (s.Activity == workspace.Encoding || s.Paused), f.pause)
	kit.EnableIf(!s.Publishing(), f.publish)
	if label := publishLabel(s); label != f.publish.Text {
		f.publish.SetText(label)
	}
	if label := map[bool]string{false: "Pause", true: "Resume"}[s.Paused]; label != f.pause.Text {
		f.pause.SetText(label)
	}
	serious := len(s.Problems) - s.Problems.Count(problem.Note)
	worst := look.Muted
	switch {
	case serious > 0:
		worst = kit.SeverityTone(s.Problems[0].Severity)
		f.faults.Set(size.Plural(serious, "problem"), worst)
	case len(s.Problems) > 0:
		f.faults.Set(size.Plural(len(s.Problems), "note"), look.Muted)
	default:
		f.faults.Set("No problems", look.Muted)
	}
	f.tabs[view.Problems].setCount(serious, worst)
	f.bar.Layout.Layout(f.bar.Objects, f.bar.Size())
	kit.Arrange(f.lines)
}

// publishLabel names the target, so that nobody publishes to production by mistake.
func publishLabel(s workspace.State) string {
	const longest = 16
	name := s.ChosenName()
	if name == "" {
		return "Publish"
	}
	if len(name) > longest {
		name = name[:longest/2] + "…" + name[len(name)-longest/2:]
	}
	return "Publish to " + name
}

// status is the build's state in a few words.
func status(s workspace.State) (string, look.Tone) {
	p := s.Progress
	switch {
	case s.Publishing():
		return "Publishing: " + string(s.Publication.Stage), look.Accent
	case s.Activity == workspace.Packing:
		return "Packing sheets…", look.Accent
	case s.Activity == workspace.Encoding && p.Total > 0:
		return fmt.Sprintf("Compressing %s of %s", size.Count(min(p.Done+1, p.Total)), size.Count(p.Total)), look.Accent
	case s.Activity == workspace.Encoding:
		return "Compressing…", look.Accent
	case s.Blocked():
		return "Cannot publish until the errors are mended", look.Bad
	case s.Paused:
		return "Compressing is paused", look.Muted
	case s.Outlook == nil:
		return "Looking for changes…", look.Muted
	case s.Outlook.Pending() > 0:
		return size.Plural(s.Outlook.Pending(), "change") + " to publish", look.Warn
	case s.History.RolledBack() > 0:
		return fmt.Sprintf("Rolled back to release %d", s.History.RolledBack()), look.Warn
	case len(s.Outlook.Behind) > 0:
		return size.Plural(len(s.Outlook.Behind), "file") + " behind the live release", look.Warn
	case s.Empty():
		return "No art yet", look.Muted
	case s.Outlook.Estimated:
		return "Nothing has changed here", look.Muted
	}
	return "Everything is published", look.Good
}

// tab is a page's line in the sidebar.
type tab struct {
	press  *kit.Pressable
	row    *fyne.Container
	icon   *widget.Icon
	symbol fyne.Resource
	label  *kit.Text
	count  *kit.Badge
}

func newTab(p page, tapped func()) *tab {
	t := &tab{icon: widget.NewIcon(nil), symbol: p.icon, label: kit.Body(string(p.name)), count: kit.NewBadge("", look.Muted)}
	t.count.Hide()
	t.row = kit.Row(10, kit.Sized(18, 18, t.icon), kit.Grow(t.label), t.count)
	t.press = kit.NewPressable(kit.Sized(0, 36, kit.Inset(10, 0, t.row)), tapped)
	return t
}

func (t *tab) setSelected(selected bool) {
	icon, label := look.Muted, look.Ink
	if selected {
		icon, label = look.Accent, look.Accent
	}
	t.icon.SetResource(theme.NewColoredResource(t.symbol, icon))
	t.label.Set(t.label.Text, label)
	t.press.SetSelected(selected)
}

func (t *tab) setCount(n int, tone look.Tone) {
	t.count.Set(size.Count(n), tone)
	kit.ShowIf(n > 0, t.count)
	t.row.Layout.Layout(t.row.Objects, t.row.Size())
}
