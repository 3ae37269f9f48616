package compare

import (
	"context"
	"image"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

const (
	sideBySide = "Side by side"
	wipeMode   = "Wipe"
)

var (
	channels  = map[string]preview.Channel{"Colour": preview.Colour, "Alpha": preview.Alpha, "Difference": preview.Difference}
	gains     = map[string]int{"×4": 4, "×8": 8, "×16": 16, "×64": 64}
	spriteInk = color.NRGBA{R: 0xff, G: 0x7a, B: 0x1f, A: 0xff}
)

// compareGrid lays one picture's encodes out, under one camera.
type compareGrid struct {
	host    view.Host
	loading view.Task
	// path is what was asked for, and key the picture that holds it.
	path, key string
	// contest changes with the picture and with the rules that judge it.
	contest digest.Recipe
	picture asset.Picture
	sprite  image.Rectangle
	encodes preview.Encodes
	// wiped is the candidate that is set against the original.
	wiped int
	// tried is the candidate whose place a trial has taken, or -1.
	tried   int
	flipped bool

	camera                         *viewer.SharedCamera
	backdrop                       viewer.Backdrop
	mode, channel, gain            *kit.Segments
	ground, amplify, rivals, tools *fyne.Container
	panes                          [4]*pane
	original, wipe                 *pane
	wiper                          *wiper
	tuner                          *tuner
	grid                           fyne.CanvasObject
	content                        *fyne.Container
}

func newCompareGrid(host view.Host, keep fyne.CanvasObject) *compareGrid {
	b := &compareGrid{host: host, rivals: kit.Row(0)}
	b.camera = viewer.NewSharedCamera(host, &b.backdrop)
	repaint := func(string) {
		b.flipped = false
		b.paint()
	}
	b.mode = kit.NewSegments([]string{sideBySide, wipeMode}, repaint)
	b.channel = kit.NewSegments([]string{"Colour", "Alpha", "Difference"}, repaint)
	b.gain = kit.NewSegments([]string{"×4", "×8", "×16", "×64"}, repaint)
	b.gain.Select("×8")
	b.amplify = kit.Row(look.Gap, kit.Caption("Amplified"), b.gain)
	b.ground = kit.Row(0, b.backdrop.Control())

	const gap = look.Gap + look.Tight
	b.wiper = newWiper(func() {
		scene := b.wipe.viewer.Scene()
		scene.Wipe = float64(b.wiper.at)
		b.wipe.viewer.Set(scene)
	})
	b.wipe = newPane(b.camera, b.wiper).withFigures(b.rivals)
	for i := range b.panes {
		b.panes[i] = newPane(b.camera).withFigures(nil)
		b.panes[i].viewer.OnTapped = func(image.Point) { b.flip() }
	}
	b.original = newPane(b.camera).withFooter(keep)
	b.grid = kit.Column(gap,
		kit.Grow(kit.Panes(gap, kit.Grow(b.panes[0].content), kit.Grow(b.panes[1].content))),
		kit.Grow(kit.Panes(gap, kit.Grow(b.panes[2].content), kit.Grow(b.panes[3].content))))
	b.tools = kit.Flow(look.Gap, b.mode, b.channel, kit.Spring(), b.ground, b.amplify)
	b.tuner = newTuner(host, b.showTrial)
	b.content = kit.Column(gap, b.tools, b.tuner.content, kit.Grow(container.NewStack(b.grid, b.wipe.content)))
	b.rest()
	return b
}

// show opens the sheet or image at path, or closes in on the sprite there.
func (b *compareGrid) show(r *pipeline.Result, path string) {
	art := preview.ArtAt(r.Catalog, path)
	key, sprite := art.Key, art.Crop
	if key != b.key {
		b.rest()
	}
	if path != b.path || sprite != b.sprite {
		b.camera.ZoomToFit()
		b.camera.Focus(sprite)
	}
	b.path = path
	b.key = key
	b.sprite = sprite
	b.picture = art.Picture
	b.flipped = false
	if contest := digest.RecipeOf(key, b.picture.Full().Original, b.picture.Encoding, r.Project.Settings.Rules); contest != b.contest {
		b.contest = contest
		b.load(r)
	}
	b.paint()
}

func (b *compareGrid) load(r *pipeline.Result) {
	key := b.key
	if b.encodes.Source == nil {
		b.camera.Say("Compressing…")
	}
	view.Run(b.host, &b.loading, func(ctx context.Context) (preview.Encodes, error) {
		return preview.Compare(ctx, r, key)
	}, func(e preview.Encodes, err error) {
		if b.encodes.Source == nil {
			b.wiped = max(0, e.Winner)
		}
		b.tuner.start(e)
		if err != nil {
			b.camera.Say(viewer.ExplainUnread(b.host, key, err))
		}
	})
}

func (b *compareGrid) rest() {
	b.loading.Stop()
	b.contest = ""
	b.camera.Say("")
	b.tuner.start(preview.Encodes{})
}

// showTrial shows the tuner's encodes, with its trial in place if it has one.
func (b *compareGrid) showTrial() {
	b.encodes = b.tuner.encodes
	b.tried = -1
	if trial := b.tuner.trial; trial != nil {
		b.encodes = b.encodes.With(*trial)
		b.tried = b.encodes.Place(*trial)
		b.wiped = b.tried
		b.flipped = false
	}
	b.paint()
}

// flip shows the original in each candidate's place, or the candidates again.
// The eye catches a change far better than a difference.
func (b *compareGrid) flip() {
	b.flipped = !b.flipped && b.mode.Selected() == sideBySide
	b.paintPictures()
}

func (b *compareGrid) paint() {
	wiping, channel := b.mode.Selected() == wipeMode, channels[b.channel.Selected()]
	kit.ShowIf(wiping, b.wipe.content)
	kit.ShowIf(!wiping, b.grid)
	kit.ShowIf(channel == preview.Colour, b.ground)
	kit.ShowIf(channel == preview.Difference, b.amplify)
	kit.ShowIf(b.encodes.Source != nil, b.wiper, b.rivals)
	kit.Arrange(b.tools)
	kit.Arrange(b.content)
	var labels []string
	for i, p := range b.panes {
		p.describe(b.encodes, i, b.path, i == b.tried)
		if b.encodes.Source != nil {
			labels = append(labels, b.encodes.Candidates[i].Label())
		}
	}
	if len(labels) > 0 {
		rivals := kit.NewSegments(labels, func(label string) {
			b.wiped = slices.Index(labels, label)
			b.paint()
		})
		rivals.Select(labels[b.wiped])
		refocus := kit.HoldFocus(b.host.Window().Canvas(), b.rivals)
		kit.Fill(b.rivals, rivals)
		refocus()
		b.wiper.right.Set(labels[b.wiped], look.Ink)
	}
	b.wipe.describe(b.encodes, b.wiped, b.path, b.wiped == b.tried)
	b.original.describeOriginal(b.encodes, b.picture)
	b.paintPictures()
}

func (b *compareGrid) paintPictures() {
	e, wiping := b.encodes, b.mode.Selected() == wipeMode
	if e.Source == nil {
		return
	}
	scene := preview.Scene{Original: e.Source, Lens: preview.Lens{
		Channel: channels[b.channel.Selected()], Gain: gains[b.gain.Selected()], Data: b.picture.Data,
	}}
	if !b.sprite.Empty() {
		scene.Boxes = []preview.Box{{Rect: b.sprite, Colour: spriteInk, Width: 1}}
	}
	if wiping {
		wiped := scene
		wiped.Picture = e.Pictures[b.wiped]
		wiped.Wipe = float64(b.wiper.at)
		showScene(b.wipe, wiped)
	} else {
		b.wipe.viewer.Say("")
	}
	for i, p := range b.panes {
		scene.Picture = e.Pictures[i]
		if b.flipped {
			scene.Picture = e.Source
		}
		switch {
		case b.flipped:
			p.say("Original: click to flip back")
		case scene.Channel == preview.Difference && e.Candidates[i].Exact:
			p.say("No difference")
		default:
			p.say("")
		}
		if wiping {
			p.viewer.Say("")
		} else {
			showScene(p, scene)
		}
	}
	scene.Picture = e.Source
	if scene.Channel == preview.Difference {
		scene.Channel = preview.Colour
	}
	b.original.viewer.Set(scene)
}

// showScene says so where an encoder made no picture.
func showScene(p *pane, scene preview.Scene) {
	if scene.Picture == nil {
		p.viewer.Say("No file was made")
	} else {
		p.viewer.Set(scene)
	}
}
