package compare

import (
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
	sideBySide  = "Side by side"
	wipeMode    = "Wipe"
	encodesTab  = "Encodes"
	texturesTab = "GPU textures"
)

var (
	channels  = map[string]preview.Channel{"Colour": preview.Colour, "Alpha": preview.Alpha, "Difference": preview.Difference}
	gains     = map[string]int{"×4": 4, "×8": 8, "×16": 16, "×64": 64}
	spriteInk = color.NRGBA{R: 0xff, G: 0x7a, B: 0x1f, A: 0xff}
)

// compareGrid lays one picture's encodes out, or its GPU textures, under one camera.
type compareGrid struct {
	host    view.Host
	result  *pipeline.Result
	loading view.Task
	// path is what was asked for, and key the picture that holds it.
	path, key string
	tier      int
	// contest changes with the picture and with the rules that judge it.
	contest digest.Recipe
	picture asset.Picture
	sprite  image.Rectangle
	encodes preview.Encodes
	// unread says why there are no encodes, unless they are on their way.
	unread string
	// entries has one for each pane in use.
	entries []entry
	// wiped is the entry that was chosen to be set against the original, or -1.
	wiped int
	// tried is the candidate whose place a trial has taken, or -1.
	tried   int
	flipped bool

	camera                         *viewer.SharedCamera
	backdrop                       viewer.Backdrop
	kind, mode, channel            *kit.Segments
	gain                           *kit.Select
	ground, amplify, rivals, tools *fyne.Container
	panes                          [4]*pane
	original, wipe                 *pane
	wiper                          *wiper
	tuner                          *tuner
	textures                       *textures
	layout                         *paneLayout
	grid, content                  *fyne.Container
}

func newCompareGrid(host view.Host, keep fyne.CanvasObject) *compareGrid {
	b := &compareGrid{host: host, rivals: kit.Row(0)}
	b.camera = viewer.NewSharedCamera(host, &b.backdrop)
	repaint := func(string) {
		b.flipped = false
		b.paint()
	}
	b.kind = kit.NewSegments([]string{encodesTab, texturesTab}, func(string) {
		b.wiped = -1
		b.loadMore()
		repaint("")
	})
	b.mode = kit.NewSegments([]string{sideBySide, wipeMode}, repaint)
	b.channel = kit.NewSegments([]string{"Colour", "Alpha", "Difference"}, repaint)
	b.gain = kit.NewSelect([]string{"×4", "×8", "×16", "×64"}, repaint)
	b.gain.PlaceHolder = "×64" // It gives the list its width.
	b.gain.Selected = "×8"
	b.amplify = kit.Row(look.Tight, kit.Caption("Boost"), kit.Outlined(b.gain))
	b.ground = kit.Row(0, b.backdrop.Control())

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
	b.layout = &paneLayout{upper: [2]*pane{b.panes[0], b.panes[2]}, lower: [2]*pane{b.panes[1], b.panes[3]}}
	b.grid = container.New(b.layout, b.panes[0].content, b.panes[2].content, b.panes[1].content, b.panes[3].content)
	b.tools = kit.Flow(look.Tight, b.mode, b.channel, kit.Spring(), b.ground, b.amplify)
	b.tuner = newTuner(host, b.showTrial)
	b.textures = newTextures(host, b.paint)
	b.content = kit.Column(look.Gap, b.tools, b.tuner.content, b.textures.content, kit.Grow(container.NewStack(b.grid, b.wipe.content)))
	b.rest()
	return b
}

func (b *compareGrid) onGPU() bool { return b.kind.Selected() == texturesTab }

// panesInUse has one for each entry.
func (b *compareGrid) panesInUse() []*pane {
	if b.onGPU() {
		return b.layout.upper[:]
	}
	return b.panes[:]
}

// flip shows the original in each candidate's place, or the candidates again.
// The eye catches a change far better than a difference.
func (b *compareGrid) flip() {
	b.flipped = !b.flipped && b.mode.Selected() == sideBySide
	b.paintPictures()
}

func (b *compareGrid) findEntries() (entries []entry) {
	e := b.encodes
	switch {
	case e.Source == nil:
		return slices.Repeat([]entry{{absent: b.unread}}, len(b.panesInUse()))
	case b.onGPU():
		return b.textures.describe(e, b.picture.Tiers[b.tier], b.path, b.result.Project.Settings.GPU.Formats)
	}
	for i := range e.Candidates {
		entries = append(entries, encodeEntry(e, i, b.path, i == b.tried))
	}
	return entries
}

// wipedEntry returns the one that was chosen, or else the winner.
func (b *compareGrid) wipedEntry() entry {
	if b.wiped >= 0 && b.wiped < len(b.entries) {
		return b.entries[b.wiped]
	}
	return b.entries[max(0, slices.IndexFunc(b.entries, func(e entry) bool { return e.standing == winner }))]
}

func (b *compareGrid) paint() {
	wiping, channel := b.mode.Selected() == wipeMode, channels[b.channel.Selected()]
	b.entries = b.findEntries()
	kit.ShowIf(wiping, b.wipe.content)
	kit.ShowIf(!wiping, b.grid)
	kit.ShowIf(b.onGPU(), b.textures.content)
	kit.ShowIf(!b.onGPU(), b.tuner.content, b.layout.lower[0].content, b.layout.lower[1].content)
	kit.ShowIf(channel == preview.Colour, b.ground)
	kit.ShowIf(channel == preview.Difference, b.amplify)
	kit.ShowIf(b.wipedEntry().picture != nil, b.wiper)
	b.layout.foldable = true
	for i, p := range b.panesInUse() {
		e := b.entries[i]
		p.describe(e, b.onGPU())
		if slices.Contains(b.layout.lower[:], p) && !e.addsNoPicture() {
			b.layout.foldable = false
		}
	}
	b.offerRivals()
	b.wipe.describe(b.wipedEntry(), b.onGPU())
	b.original.describeOriginal(b.encodes, b.picture)
	kit.Arrange(b.tools)
	kit.Arrange(b.content)
	kit.Arrange(b.grid)
	b.paintPictures()
}

// offerRivals lists the entries that can be wiped. One that is still to come has no name.
func (b *compareGrid) offerRivals() {
	var names []string
	for _, e := range b.entries {
		if e.name != "" {
			names = append(names, e.name)
		}
	}
	kit.ShowIf(len(names) > 0, b.rivals)
	if len(names) == 0 {
		return
	}
	rivals := kit.NewSegments(names, func(name string) {
		b.wiped = slices.IndexFunc(b.entries, func(e entry) bool { return e.name == name })
		b.paint()
	})
	rivals.Select(b.wipedEntry().name)
	refocus := kit.HoldFocus(b.host.Window().Canvas(), b.rivals)
	kit.Fill(b.rivals, rivals)
	refocus()
	b.wiper.right.Set(b.wipedEntry().name, look.Ink)
}

func (b *compareGrid) paintPictures() {
	source, wiping := b.encodes.Source, b.mode.Selected() == wipeMode
	scene := preview.Scene{Original: source, Lens: preview.Lens{
		Channel: channels[b.channel.Selected()], Gain: gains[b.gain.Selected], Data: b.picture.Data,
	}}
	if !b.sprite.Empty() {
		scene.Boxes = []preview.Box{{Rect: b.sprite, Colour: spriteInk, Width: 1}}
	}
	for _, p := range b.panes {
		var e entry
		if i := slices.Index(b.panesInUse(), p); i >= 0 && !wiping {
			e = b.entries[i]
		}
		remark := ""
		switch {
		case b.flipped && e.picture != nil:
			e = entry{picture: source}
			remark = "Original: click to flip back"
		case scene.Channel == preview.Difference && e.exact:
			remark = "No difference"
		}
		p.say(remark)
		showScene(p, scene, e)
	}
	wiped := scene
	wiped.Wipe = float64(b.wiper.at)
	if wiping {
		showScene(b.wipe, wiped, b.wipedEntry())
	} else {
		b.wipe.viewer.Say("")
	}
	if scene.Channel == preview.Difference {
		scene.Channel = preview.Colour
	}
	showScene(b.original, scene, entry{picture: source, absent: b.unread})
}

func showScene(p *pane, scene preview.Scene, e entry) {
	if e.picture == nil {
		p.viewer.Say(e.absent)
		return
	}
	scene.Picture = e.picture
	scene.Premultiplied = e.premultiplied
	p.viewer.Set(scene)
}
