// Package editor is the sprite editor: pivots, nine-slices, points and boxes, timing and size,
// for one picture or many. What it changes goes to sidecars.
package editor

import (
	"context"
	"path"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/preview/draft"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

const gap = look.Gap + look.Tight

// View is the sprite editor.
type View struct {
	*viewer.SharedCamera
	host view.ProjectHost
	// keys is what it was opened on, and from the view to go back to.
	keys []string
	from view.Name
	// result is the latest build. The draft follows it whenever no edit is on its way.
	result *pipeline.Result
	// draft is nil until there is something to edit.
	draft   *draft.Draft
	opening view.Task
	saver   saver
	fields  []*field
	// escapeUsed means that the Escape on its way here was for a field.
	escapeUsed bool

	player    *player
	inspector *inspector
	clips     *viewer.ThumbList

	back          *kit.PushButton
	title, line   *kit.Text
	reason        *kit.Paragraph
	empty         fyne.CanvasObject
	body, content *fyne.Container
}

// New returns the editor, with nothing in it.
func New(host view.ProjectHost) *View {
	v := &View{host: host, title: kit.Heading("").Elastic(), line: kit.Caption("").Elastic(), reason: kit.NewParagraph("", look.Muted).Centered()}
	v.saver.view = v
	v.player = newPlayer(v)
	v.SharedCamera = v.player.stage.camera
	v.inspector = newInspector(v)
	v.clips = viewer.NewThumbList(host, v.picked)
	v.back = kit.Button("Back", theme.NavigateBackIcon(), v.goBack)
	v.body = container.New(columns{}, v.clips.Content, v.player.content, v.inspector.content)
	v.empty = container.NewCenter(kit.Sized(420, 0, kit.Column(0, v.reason)))
	header := kit.Row(gap, v.back, kit.Grow(kit.Column(0, v.title, v.line)), v.inspector.tabs)
	v.content = kit.Inset(look.Wide, gap, kit.Column(gap, header, kit.Grow(container.NewStack(v.body, v.empty))))
	v.say("")
	return v
}

// Open says what to edit at the next Update, and which view to go back to.
func (v *View) Open(keys []string, from view.Name) {
	v.Leave()
	v.keys = keys
	v.from = from
	v.back.SetText(string(from))
}

// From returns the view that it goes back to.
func (v *View) From() view.Name { return v.from }

// Content implements view.View.
func (v *View) Content() fyne.CanvasObject { return v.content }

// Reveal implements view.View. Open takes its place.
func (*View) Reveal(string) {}

// Update implements view.View.
func (v *View) Update(r *pipeline.Result) {
	v.result = r
	if r == nil {
		v.say("Waiting for the art to be packed…")
	}
	v.follow()
}

// Observe implements view.Observer.
func (v *View) Observe(s workspace.State) {
	// Once packing is over, the latest build has all that was written before.
	if v.saver.writing == 0 && v.saver.stale != nil && s.Activity != workspace.Packing {
		v.saver.stale = nil
		v.result = s.Result
		v.follow()
	}
}

// Leave implements view.View.
func (v *View) Leave() {
	v.saver.finish()
	v.saver.wait()
	v.opening.Stop()
	v.saver.stale = nil
	v.result = nil
	v.say("")
}

// follow opens the latest build, unless the draft shows edits which that has not seen.
func (v *View) follow() {
	r, keys := v.result, v.keys
	if r == nil || v.draft != nil && (v.draft.Edited() || v.saver.awaits(r)) {
		return
	}
	view.Run(v.host, &v.opening, func(context.Context) (*draft.Draft, error) { return draft.Open(r, keys), nil }, v.opened)
}

func (v *View) opened(d *draft.Draft, _ error) {
	clip, frame := d.Start()
	if clip == nil {
		v.say(nothingIn(d))
		return
	}
	fresh := v.draft == nil
	if !fresh && d.Find(v.player.clip) != nil {
		clip, frame = d.Find(v.player.clip), v.player.frame
	}
	v.draft = d
	// An edit may rename a file's sprites, or move them to another sheet. The files stay.
	if fresh {
		v.keys = d.Files
	}
	kit.ShowIf(false, v.empty)
	kit.ShowIf(true, v.body, v.inspector.tabs)
	v.listClips()
	if fresh {
		v.inspector.reset(clip)
	}
	v.choose(clip, frame)
	if fresh {
		v.content.Refresh()
		v.player.begin()
		v.sayAbsent()
	}
}

func nothingIn(d *draft.Draft) string {
	if len(d.Absent) > 0 {
		return "This art is not on this computer. To edit it, select it in the Library, press Versions and fetch it."
	}
	return "There is no picture to edit here. It may have been moved or removed, or be waiting to be packed. If it was skipped, Problems says why."
}

func (v *View) sayAbsent() {
	if n := len(v.draft.Absent); n > 0 {
		v.host.Say("Left out: " + size.Plural(n, "file") + " that this computer lacks.")
	}
}

// say lets the draft and its pictures go, and shows some words in their place.
func (v *View) say(text string) {
	v.draft = nil
	v.player.rest()
	v.inspector.rest()
	v.clips.Set(nil, viewer.Listing{})
	v.title.SetText("")
	v.line.SetText("")
	v.reason.SetText(text)
	kit.ShowIf(false, v.body, v.inspector.tabs)
	kit.ShowIf(true, v.empty)
	v.content.Refresh()
}

func (v *View) listClips() {
	clips := v.draft.Clips
	items := make([]viewer.Item, len(clips))
	oneUnit := clips[0].Unit != "" && clips[0].Unit == clips[len(clips)-1].Unit
	for i, c := range clips {
		items[i] = viewer.Item{Key: c.Key, Picture: c.Picture, Title: c.Name, Caption: size.Plural(len(c.Frames), "frame")}
		switch {
		case c.Unit != "" && !oneUnit:
			items[i].Caption = path.Base(c.Unit)
		case len(c.Frames) == 1:
			items[i].Caption = viewer.Dimensions(c.Frames[0].Size.X, c.Frames[0].Size.Y)
		}
	}
	heading := size.Count(len(clips)) + " open"
	if oneUnit {
		heading = "The unit's animations"
	}
	v.clips.Set(v.draft.Result, viewer.Listing{Items: items, Heading: heading})
	kit.ShowIf(len(clips) > 1, v.clips.Content)
	kit.Arrange(v.body)
}

func (v *View) picked(key string) {
	v.saver.finish()
	v.choose(v.draft.Clip(key), 0)
	v.player.pause(v.player.paused && !v.player.over)
}

// choose shows a frame of a clip.
func (v *View) choose(c *draft.Clip, frame int) {
	frame = min(frame, len(c.Frames)-1)
	v.title.SetText(c.Name)
	v.line.SetText(c.Place + " · " + viewer.Dimensions(c.Frames[frame].Size.X, c.Frames[frame].Size.Y) + " px")
	if v.clips.Selected() != c.Key {
		v.clips.Mark(c.Key)
	}
	v.player.load(c, frame)
	v.inspector.rescope()
}

// frame returns the one in sight.
func (v *View) frame() draft.Frame { return v.player.clip.Frames[v.player.frame] }

// show brings the picture and the controls up to date with the draft.
func (v *View) show() {
	v.inspector.tool.show()
	v.player.paint()
}

// focus works also for a control that has not been drawn yet.
func (v *View) focus(control fyne.Focusable) { v.host.Window().Canvas().Focus(control) }

func (v *View) goBack() { v.host.Show(v.from, "") }

// Key implements view.Keyed.
func (v *View) Key(key fyne.KeyName) {
	if key == fyne.KeyEscape && v.escapeUsed {
		v.escapeUsed = false
		kit.Focus(v.player.stage)
	} else if key == fyne.KeyEscape {
		v.goBack()
	}
	if v.draft == nil {
		return
	}
	switch key {
	case fyne.KeySpace:
		v.player.pause(!v.player.paused)
	case fyne.KeyComma:
		v.player.scrub(v.player.frame - 1)
	case fyne.KeyPeriod:
		v.player.scrub(v.player.frame + 1)
	case fyne.KeyPageUp:
		v.clips.Step(fyne.KeyUp)
	case fyne.KeyPageDown:
		v.clips.Step(fyne.KeyDown)
	case fyne.KeyO:
		v.player.onion.SetChecked(!v.player.onion.Checked)
	case fyne.KeyUp, fyne.KeyDown, fyne.KeyLeft, fyne.KeyRight:
		v.player.stage.takeKey(key)
	default:
		if keyed, ok := v.inspector.tool.(view.Keyed); ok {
			keyed.Key(key)
		}
	}
}
