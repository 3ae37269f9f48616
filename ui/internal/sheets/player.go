package sheets

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/budget/size"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

// player plays an animation from its published sheets.
type player struct {
	view *View
	// name is the animation's key in the catalog.
	name      string
	animation preview.Animation
	take      preview.Take
	reel      preview.Reel
	frame     int
	// over means that a take that plays once has paused itself at its end.
	paused, over bool

	loading, ticking view.Task

	camera            *viewer.SharedCamera
	viewer            *viewer.Viewer
	strip             *viewer.Strip
	toggle, variants  *kit.PushButton
	extents           *kit.Check
	title, format     *kit.Text
	size, box, rate   *kit.Text
	counter, textures *kit.Text
	header, choices   *fyne.Container
	variantsRow       *fyne.Container
	content           fyne.CanvasObject
}

func newPlayer(v *View) *player {
	p := &player{
		view: v, camera: viewer.NewSharedCamera(v.host, &v.backdrop), title: kit.Heading("").Elastic(), format: kit.Caption("").Elastic(),
		size: kit.Strong(""), box: kit.Strong(""), rate: kit.Strong(""), counter: kit.Body("").Aligned(fyne.TextAlignCenter),
		choices: kit.Flow(look.Wide), textures: kit.Caption("").Elastic(),
	}
	p.viewer, p.strip = p.camera.NewViewer(), viewer.NewStrip(p.scrub)
	p.viewer.OnOpened = v.edit
	p.strip.OnOpened = v.edit
	p.toggle = kit.Button("Pause", theme.MediaPauseIcon(), func() { p.pause(!p.paused) })
	p.variants = kit.Quiet("These are variants, not an animation", nil, p.callVariants)
	p.variantsRow = kit.Row(0, p.variants)
	p.extents = kit.NewCheck("Extents", func(bool) { p.seek(p.frame) })
	p.extents.Checked = true
	p.header = headed(p.title, p.format, v.links(func() { v.host.Show(view.Compare, p.take.Path) }),
		kit.Stat(p.size, "frame"), kit.Stat(p.box, "extents"), kit.Stat(p.rate, "speed"))
	p.content = framed(p.header, p.viewer,
		kit.Row(look.Gap, kit.Sized(84, 0, p.toggle), kit.Grow(kit.NewKeyed(p.strip, p.key)), kit.Sized(64, 0, p.counter)),
		p.choices, p.textures, p.variantsRow,
		kit.Row(look.Gap, v.backdrop.Control(), p.extents, kit.Spring(), p.camera.Controls()))
	return p
}

// want chooses an animation and, given the path of a baked sheet, that take of it.
func (p *player) want(name, path string) {
	if name != p.name {
		p.rest()
		p.name, p.frame, p.paused = name, 0, false
		p.over = false
		p.camera.ZoomToFit()
	}
	takes := p.view.catalog.animations[name].Takes
	if i := slices.IndexFunc(takes, func(t preview.Take) bool { return t.Path == path }); i >= 0 {
		p.take = takes[i]
	}
}

// resume plays the chosen animation, or the first if that is gone.
func (p *player) resume() {
	c := p.view.catalog
	kit.ShowIf(len(c.animations) > 0, p.header)
	p.variantsRow.Hide()
	p.textures.Hide()
	if len(c.animations) == 0 {
		p.rest()
		return
	}
	if _, ok := c.animations[p.name]; !ok {
		p.want(c.animationItems[0].Key, "")
	}
	p.animation = c.animations[p.name]
	p.show(p.take)
}

// show plays the take that is most like want, so that a direction carries over
// from one animation to the next.
func (p *player) show(want preview.Take) {
	t := p.animation.Nearest(want)
	p.take = t
	p.title.SetText(animationName(p.animation))
	p.format.SetText(viewer.Winner(t.Sheet))
	showTextures(p.textures, t.Sheet)
	p.size.SetText(viewer.Dimensions(t.Frame.X, t.Frame.Y))
	p.box.SetText(viewer.Dimensions(t.Extents.Dx(), t.Extents.Dy()))
	p.rate.SetText(speed(t))
	kit.ShowIf(p.animation.MayBeVariants(), p.variantsRow)
	refocus := kit.HoldFocus(p.view.host.Window().Canvas(), p.choices)
	p.choices.Objects = slices.Concat(
		p.choice("Direction", func(t preview.Take) string { return strings.ToUpper(t.Direction) }, func(t *preview.Take, from preview.Take) { t.Direction = from.Direction }),
		p.choice("Angle", func(t preview.Take) string { return t.Angle }, func(t *preview.Take, from preview.Take) { t.Angle = from.Angle }),
		p.choice("Size", func(t preview.Take) string { return viewer.Percent(t.Scale) }, func(t *preview.Take, from preview.Take) { t.Scale = from.Scale }))
	kit.ShowIf(len(p.choices.Objects) > 0, p.choices)
	p.content.Refresh()
	refocus()

	result, pictures, side := p.view.catalog.result, p.view.pictures, int(viewer.StripSide*p.view.host.Scale())
	view.Run(p.view.host, &p.loading, func(ctx context.Context) (preview.Reel, error) {
		return pictures.Reel(ctx, result, t, side)
	}, func(reel preview.Reel, err error) {
		if err != nil {
			p.rest()
			p.viewer.Say(viewer.ExplainUnread(p.view.host, t.Path, err))
			return
		}
		p.reel = reel
		p.strip.Set(reel.Thumbnails)
		p.seek(p.frame)
		p.pause(p.paused && !p.over)
	})
}

func speed(t preview.Take) string {
	text := fmt.Sprintf("%.4g fps", t.FPS)
	if t.Durations != nil {
		text = fmt.Sprintf("about %.3g fps", t.FPS)
	}
	if t.Once() {
		text += ", once"
	}
	return text
}

func (p *player) callVariants() {
	done := fmt.Sprintf("The %s of %s are variants.", size.Plural(len(p.animation.Files), "picture"), animationName(p.animation))
	p.view.host.Edit(done, project.SetRuleForEach(p.animation.Files, "sequence", false)...)
}

// maxSegments is how many options fit beside the other choices.
const maxSegments = 8

// choice returns a control for one way in which the takes differ, if they do.
func (p *player) choice(label string, of func(preview.Take) string, copyFrom func(*preview.Take, preview.Take)) []fyne.CanvasObject {
	var options []string
	examples := map[string]preview.Take{}
	name := func(t preview.Take) string { return cmp.Or(of(t), "Plain") }
	for _, t := range p.animation.Takes {
		if !slices.Contains(options, name(t)) {
			options, examples[name(t)] = append(options, name(t)), t
		}
	}
	if len(options) < 2 {
		return nil
	}
	changed := func(option string) {
		want := p.take
		copyFrom(&want, examples[option])
		if name(p.animation.Nearest(want)) != option {
			want = examples[option]
		}
		p.show(want)
	}
	var control fyne.CanvasObject
	if len(options) > maxSegments || label != "Direction" && len(options) > 3 {
		menu := kit.NewSelect(options, nil)
		menu.PlaceHolder, menu.Selected, menu.OnChanged = "0000", name(p.take), changed
		control = menu
	} else {
		segments := kit.NewSegments(options, changed)
		segments.Select(name(p.take))
		control = segments
	}
	return []fyne.CanvasObject{kit.Row(look.Gap, kit.Caption(label), control)}
}

func (p *player) seek(frame int) {
	n := len(p.reel.Frames)
	if n == 0 {
		return
	}
	p.frame = (frame%n + n) % n
	scene := p.reel.Frames[p.frame]
	if p.extents.Checked {
		scene.Boxes = []preview.Box{{Rect: p.take.Extents, Colour: chosenInk, Width: 1}}
	}
	p.viewer.Set(scene)
	p.strip.Mark(p.frame)
	p.counter.SetText(fmt.Sprintf("%d / %d", p.frame+1, n))
}

func (p *player) scrub(frame int) {
	p.pause(true)
	p.seek(frame)
}

func (p *player) pause(paused bool) {
	p.paused = paused
	p.over = false
	p.ticking.Stop()
	p.toggle.Text, p.toggle.Icon = "Play", theme.MediaPlayIcon()
	if !paused {
		p.toggle.Text, p.toggle.Icon = "Pause", theme.MediaPauseIcon()
		if p.take.Once() && p.frame == p.take.Count-1 {
			p.seek(0)
		}
		p.tick(time.Now())
	}
	p.toggle.Refresh()
}

// tick waits out the frame that began at some time.
func (p *player) tick(began time.Time) {
	if len(p.reel.Frames) < 2 {
		return
	}
	take, frame := p.take, p.frame
	view.Run(p.view.host, &p.ticking, func(ctx context.Context) (time.Time, error) {
		frame, began = take.Await(ctx, frame, began)
		return began, nil
	}, func(began time.Time, _ error) {
		p.seek(frame)
		if began.IsZero() {
			p.pause(true)
			p.over = true
		} else {
			p.tick(began)
		}
	})
}

func (p *player) key(key fyne.KeyName) (used bool) {
	switch key {
	case fyne.KeySpace:
		p.pause(!p.paused)
	case fyne.KeyLeft:
		p.scrub(p.frame - 1)
	case fyne.KeyRight:
		p.scrub(p.frame + 1)
	default:
		return false
	}
	return true
}

func (p *player) rest() {
	p.loading.Stop()
	p.ticking.Stop()
	p.reel = preview.Reel{}
	p.viewer.Say("")
	p.strip.Set(nil)
	p.counter.SetText("")
}
