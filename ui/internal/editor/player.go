package editor

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/problem"
	"spritekiln/preview"
	"spritekiln/preview/draft"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

// The onion skin has the frame before in red and the frame after in green, as paint programs do.
var (
	beforeTint = color.NRGBA{R: 0xff, G: 0x40, B: 0x50, A: 0x80}
	afterTint  = color.NRGBA{R: 0x20, G: 0xc8, B: 0x90, A: 0x80}
)

// player plays the chosen clip on the stage, with its frames lined up by their pivots.
type player struct {
	view *View
	// clip is nil while there is no draft.
	clip  *draft.Clip
	frame int
	// over means that an animation that plays once has paused itself at its end.
	paused, over bool
	// pixels are those of look, and are empty while they load.
	look   digest.Recipe
	pixels draft.Pixels
	// room is the size of the canvas, and corner the place on it of the frame in sight. An edit
	// leaves that frame where it is, and moves the pivot.
	room, corner image.Point

	loading, ticking view.Task

	backdrop viewer.Backdrop
	// aside is a second picture that a tool may show beside the stage.
	stage, aside     *stage
	asideLabel       *kit.Text
	asidePane        fyne.CanvasObject
	strip            *viewer.Strip
	toggle           *kit.PushButton
	onion            *kit.Check
	counter          *kit.Text
	panes, transport *fyne.Container
	column           *fyne.Container
	content          fyne.CanvasObject
}

func newPlayer(v *View) *player {
	p := &player{view: v, asideLabel: kit.Caption("").Elastic(), counter: kit.Body("").Aligned(fyne.TextAlignCenter)}
	p.stage = newStage(v, &p.backdrop)
	p.aside = newStage(v, &p.backdrop)
	p.asidePane = kit.Column(0, kit.Inset(look.Gap, look.Tight, p.asideLabel), kit.Grow(p.aside))
	p.asidePane.Hide()
	p.panes = container.New(halves{}, p.stage, p.asidePane)
	p.strip = viewer.NewStrip(p.scrub)
	p.toggle = kit.Button("Pause", theme.MediaPauseIcon(), func() { p.pause(!p.paused) })
	p.onion = kit.NewCheck("Onion skin", func(bool) { p.paint() })
	p.onion.Checked = true
	p.transport = kit.Column(look.Tight, kit.NewKeyed(p.strip, p.stripKey), kit.Row(0, kit.Sized(84, 0, p.toggle), kit.Sized(look.Tight, 0, kit.Spring()),
		kit.Quiet("", theme.MediaSkipPreviousIcon(), func() { p.scrub(p.frame - 1) }), kit.Sized(56, 0, p.counter),
		kit.Quiet("", theme.MediaSkipNextIcon(), func() { p.scrub(p.frame + 1) }), kit.Spring(), p.onion))
	p.column = kit.Column(0, kit.Grow(p.panes), kit.Pad(look.Gap, kit.Column(look.Tight, p.transport,
		kit.Row(0, p.backdrop.Control(), kit.Spring(), p.stage.camera.Controls()))))
	p.content = viewer.Frame(p.column)
	return p
}

// load shows a frame of a clip. Old pixels stay up meanwhile if it is the same clip, so that a save does not blink.
func (p *player) load(c *draft.Clip, frame int) {
	d := p.view.draft
	same := p.clip != nil && p.clip.Key == c.Key && len(p.clip.Frames) == len(c.Frames) && p.clip.Frames[0].Size == c.Frames[0].Size
	if !same {
		p.rest()
	}
	p.clip = c
	p.frame = frame
	if !same {
		p.makeRoom()
	}
	kit.ShowIf(len(c.Frames) > 1, p.transport)
	kit.Arrange(p.column)
	p.count()
	if d.Look(c) == p.look {
		return
	}
	p.look = d.Look(c)
	var thumbnails []*image.RGBA
	side := int(viewer.StripSide * p.view.host.Scale())
	view.Run(p.view.host, &p.loading, func(ctx context.Context) (draft.Pixels, error) {
		pixels, err := draft.Load(ctx, d.Result, c)
		if len(pixels.Frames) > 1 {
			thumbnails = pixels.Thumbnails(side)
		}
		return pixels, err
	}, func(pixels draft.Pixels, err error) {
		if err != nil {
			p.look = ""
			p.pixels = draft.Pixels{}
			p.stage.say("This picture could not be read. " + problem.From(err)[0].Text)
			return
		}
		p.pixels = pixels
		p.strip.Set(thumbnails)
		p.view.show()
		p.tick(time.Now())
	})
}

// begin plays art that has just been opened, unless only some of its frames were asked for.
func (p *player) begin() {
	p.pause(!p.view.inspector.reach.Covers(p.clip))
	p.view.focus(p.stage)
}

func (p *player) makeRoom() {
	var origin image.Point
	p.room, origin = p.view.draft.Room(p.clip)
	p.corner = origin.Sub(p.view.draft.Origin(p.view.frame()))
}

// keepInSight makes new room if an edit has moved some frame off the canvas.
func (p *player) keepInSight() {
	canvas := image.Rectangle{Max: p.room}
	for _, f := range p.clip.Frames {
		if !(image.Rectangle{Max: f.Size}).Add(p.cornerOf(f)).In(canvas) {
			p.makeRoom()
			p.paint()
			return
		}
	}
}

func (p *player) cornerOf(f draft.Frame) image.Point {
	d := p.view.draft
	return p.corner.Add(d.Origin(p.view.frame())).Sub(d.Origin(f))
}

// picture returns the pixels of the frame in sight, or nil while they load.
func (p *player) picture() *image.NRGBA {
	if p.pixels.Frames == nil {
		return nil
	}
	return p.pixels.Frames[p.frame]
}

func (p *player) paint() {
	picture := p.picture()
	if picture == nil {
		return
	}
	canvas := &preview.Canvas{Size: p.room, Place: picture.Rect.Add(p.corner)}
	if n := len(p.clip.Frames); p.onion.Checked && n > 1 {
		ghost := func(i int, tint color.NRGBA) preview.Ghost {
			return preview.Ghost{Picture: p.pixels.Frames[i%n], At: p.cornerOf(p.clip.Frames[i%n]), Tint: tint}
		}
		canvas.Ghosts = []preview.Ghost{ghost(p.frame+1, afterTint), ghost(p.frame+n-1, beforeTint)}
	}
	p.stage.set(p.scene(picture, canvas), p.corner, p.view.inspector.tool.figures())
}

func (p *player) scene(picture *image.NRGBA, canvas *preview.Canvas) preview.Scene {
	file, _ := p.view.draft.Result.Sources.Find(p.view.frame().Path)
	return preview.Scene{Picture: picture, Canvas: canvas, Lens: preview.Lens{Data: file.Data}}
}

// showAside opens the second picture, for a tool to fill.
func (p *player) showAside(label string) *stage {
	p.asideLabel.SetText(label)
	if !p.asidePane.Visible() {
		p.asidePane.Show()
		p.stage.camera.ZoomToFit()
		p.aside.camera.ZoomToFit()
		kit.Arrange(p.panes)
	}
	return p.aside
}

func (p *player) hideAside() {
	if p.asidePane.Visible() {
		p.asidePane.Hide()
		p.aside.say("")
		kit.Arrange(p.panes)
	}
}

func (p *player) seek(frame int) {
	n := len(p.clip.Frames)
	frame = (frame%n + n) % n
	p.corner = p.cornerOf(p.clip.Frames[frame])
	p.frame = frame
	p.count()
}

func (p *player) count() {
	p.strip.Mark(p.frame)
	p.counter.SetText(fmt.Sprintf("%d / %d", p.frame+1, len(p.clip.Frames)))
}

// scrub stops at a frame.
func (p *player) scrub(frame int) {
	p.view.saver.finish()
	p.seek(frame)
	p.pause(true)
}

func (p *player) stripKey(key fyne.KeyName) bool {
	step := arrows[key].X
	if step != 0 {
		p.scrub(p.frame + step)
	}
	return step != 0
}

func (p *player) pause(paused bool) {
	p.paused = paused
	p.over = false
	p.toggle.Text, p.toggle.Icon = "Pause", theme.MediaPauseIcon()
	if paused {
		p.toggle.Text, p.toggle.Icon = "Play", theme.MediaPlayIcon()
	} else if p.view.draft.Take(p.clip).Once() && p.frame == len(p.clip.Frames)-1 {
		p.seek(0)
	}
	p.toggle.Refresh()
	p.view.inspector.rescope()
	p.tick(time.Now())
}

// tick waits out the frame that began at some time.
func (p *player) tick(began time.Time) {
	p.ticking.Stop()
	if p.paused || len(p.pixels.Frames) < 2 {
		return
	}
	take, frame := p.view.draft.Take(p.clip), p.frame
	view.Run(p.view.host, &p.ticking, func(ctx context.Context) (time.Time, error) {
		frame, began = take.Await(ctx, frame, began)
		return began, nil
	}, func(began time.Time, _ error) {
		p.seek(frame)
		if began.IsZero() {
			p.pause(true)
			p.over = true
			return
		}
		p.view.show()
		p.tick(began)
	})
}

func (p *player) rest() {
	p.loading.Stop()
	p.ticking.Stop()
	p.clip = nil
	p.look = ""
	p.pixels = draft.Pixels{}
	p.strip.Set(nil)
	p.stage.say("")
	p.stage.camera.ZoomToFit()
	p.aside.say("")
}
