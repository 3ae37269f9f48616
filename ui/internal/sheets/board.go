package sheets

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

// Outlines lie on the art and on any ground, so they do not follow the theme.
var (
	cropInk   = color.NRGBA{R: 0x38, G: 0xb6, B: 0xe8, A: 0x90}
	chosenInk = color.NRGBA{R: 0xff, G: 0x7a, B: 0x1f, A: 0xff}
	faultInk  = color.NRGBA{R: 0xff, G: 0x30, B: 0x40, A: 0xff}
)

const boardHint = "Scroll to zoom"

// board shows one sheet with its crops and figures.
type board struct {
	view *View
	// sheet is at the tier that is shown, and full at its largest.
	sheet, full preview.Sheet
	// sprite is the key of the chosen one, if any.
	sprite string
	// pixels are those of file, or nil while it loads.
	file    digest.File
	pixels  *image.NRGBA
	loading view.Task

	camera                       *viewer.SharedCamera
	viewer                       *viewer.Viewer
	crops                        *kit.Check
	textures                     *kit.Text
	name, format, status         *kit.Text
	size, fill, download, memory *kit.Text
	tiers                        *viewer.TierMenu
	header, tiersRow             *fyne.Container
	content                      fyne.CanvasObject
}

func newBoard(v *View) *board {
	b := &board{
		view: v, camera: viewer.NewSharedCamera(v.host, &v.backdrop),
		name: kit.Heading("").Elastic(), format: kit.Caption("").Elastic(), status: kit.Caption(boardHint).Elastic(),
		size: kit.Strong(""), fill: kit.Strong(""), download: kit.Strong(""), memory: kit.Strong(""),
		textures: kit.Caption("").Elastic(),
	}
	b.viewer = b.camera.NewViewer()
	b.viewer.OnTapped = b.tapped
	b.viewer.OnOpened = b.opened
	b.viewer.OnHovered = b.hovered
	b.crops = kit.NewCheck("Crops", func(bool) { b.paint() })
	b.crops.Checked = true
	b.header = headed(b.name, b.format, v.links(b.compare),
		kit.Stat(b.size, "pixels"), kit.Stat(b.fill, "filled"), kit.Stat(b.download, "download"), kit.Stat(b.memory, "memory"))
	b.tiers = viewer.NewTierMenu(func() {
		b.resume()
		b.closeIn()
	})
	b.tiersRow = kit.Row(look.Gap, b.tiers.Content, kit.Grow(kit.Caption("The game draws a smaller copy at the same size").Optional()))
	b.content = framed(b.header, b.viewer, b.textures, b.tiersRow,
		kit.Row(look.Gap, v.backdrop.Control(), b.crops, kit.Grow(b.status), b.camera.Controls()))
	return b
}

// headed sets a picture's name beside its figures and a button or, in a small window, above them.
func headed(name, format *kit.Text, button fyne.CanvasObject, figures ...fyne.CanvasObject) *fyne.Container {
	const leastName = 200
	rest := kit.Row(look.Margin, append(figures, button)...)
	return kit.Flow(look.Margin, kit.Grow(kit.Sized(leastName, 0, kit.Column(0, name, format))), rest)
}

// links returns the buttons that lead on from a picture.
func (v *View) links(compare func()) fyne.CanvasObject {
	return kit.Row(look.Gap, kit.Button("Edit", theme.DocumentCreateIcon(), v.edit), kit.Button("Compare", look.CompareIcon, compare))
}

// framed puts a picture between a header and some rows of controls.
func framed(header, picture fyne.CanvasObject, controls ...fyne.CanvasObject) fyne.CanvasObject {
	return viewer.Frame(kit.Column(0, kit.Inset(look.Gap+look.Tight, look.Gap+2, header), kit.Grow(picture),
		kit.Pad(look.Gap, kit.Column(look.Gap, controls...))))
}

func (b *board) compare() {
	if b.sprite != "" {
		b.view.host.Show(view.Compare, b.sprite)
	} else {
		b.view.host.Show(view.Compare, b.sheet.Key)
	}
}

// resume follows the chosen sprite, which a new build may have moved to another sheet.
func (b *board) resume() {
	if art := preview.ArtAt(b.view.catalog.result.Catalog, b.sprite); art.Kind == asset.KindSprite {
		b.show(art.Key, b.sprite)
	} else {
		b.show(b.sheet.Key, "")
	}
}

// show shows the sheet at key, or the first if that is gone.
func (b *board) show(key, sprite string) {
	sheets := b.view.catalog.sheets
	kit.ShowIf(len(sheets) > 0, b.header, b.tiersRow, b.textures)
	if len(sheets) == 0 {
		b.rest()
		b.viewer.Say("No sprites are packed.")
		b.view.card.rest()
		return
	}
	b.full = sheets[max(0, slices.IndexFunc(sheets, func(s preview.Sheet) bool { return s.Key == key }))]
	picture, _ := b.view.catalog.result.Catalog.Picture(b.full.Key)
	s := b.full.AtTier(picture, b.tiers.Offer(picture.Tiers))
	kit.ShowIf(len(picture.Tiers) > 1, b.tiersRow)
	if s.Key != b.sheet.Key || s.Scale != b.sheet.Scale {
		b.rest()
		b.camera.ZoomToFit()
	}
	b.sheet = s
	b.name.SetText(sheetName(s))
	b.format.SetText(viewer.Winner(s.Tier))
	showTextures(b.textures, s.Tier)
	b.size.SetText(viewer.Dimensions(s.Size.W, s.Size.H))
	b.fill.SetText(fmt.Sprintf("%.0f%%", b.full.Fill()*100))
	b.download.SetText(s.Best().Bytes.String())
	b.memory.SetText(s.Memory().String())
	b.content.Refresh()
	if s.Best().File != b.file {
		b.load()
	}
	b.choose(sprite)
}

// showTextures gives the memory of each of a tier's GPU textures, and hides the line if it has none.
func showTextures(line *kit.Text, t asset.Tier) {
	var each []string
	for _, f := range size.GPUFormats {
		if texture := t.GPU[f]; texture.Variant != nil {
			each = append(each, fmt.Sprintf("%s as %s", t.Held(f), f.Label(texture.Block.W, texture.Block.H)))
		}
	}
	line.SetText("Memory with GPU textures: " + strings.Join(each, " · "))
	kit.ShowIf(len(each) > 0, line)
}

// load leaves the old picture up meanwhile, so that a saved sprite does not blink.
func (b *board) load() {
	file, key, result, pictures := b.sheet.Best().File, b.sheet.Key, b.view.catalog.result, b.view.pictures
	b.file = file
	b.pixels = nil
	view.Run(b.view.host, &b.loading, func(ctx context.Context) (*image.NRGBA, error) {
		return pictures.Load(ctx, result, file)
	}, func(pixels *image.NRGBA, err error) {
		b.pixels = pixels
		if err != nil {
			b.viewer.Say(viewer.ExplainUnread(b.view.host, key, err))
		}
		b.paint()
	})
}

func (b *board) rest() {
	b.loading.Stop()
	b.file = digest.File{}
	b.pixels = nil
	b.viewer.Say("")
}

func (b *board) choose(key string) {
	sprite, ok := b.full.Find(key)
	b.sprite = sprite.Key
	if ok {
		b.view.card.show(b.full, sprite)
	} else {
		b.view.card.rest()
	}
	b.paint()
}

func (b *board) closeIn() {
	if sprite, ok := b.sheet.Find(b.sprite); ok {
		b.camera.Focus(sprite.From)
	}
}

func (b *board) paint() {
	if b.pixels == nil {
		return
	}
	var boxes, marked []preview.Box
	for _, s := range b.sheet.Sprites {
		if _, faulty := b.view.check.faults[s.Key]; faulty {
			marked = append(marked, preview.Box{Rect: s.From, Colour: faultInk, Width: 2})
		} else if b.crops.Checked {
			boxes = append(boxes, preview.Box{Rect: s.From, Colour: cropInk, Width: 1})
		}
	}
	if s, ok := b.sheet.Find(b.sprite); ok {
		marked = append(marked, preview.Box{Rect: s.From, Colour: chosenInk, Width: 2})
	}
	b.viewer.Set(preview.Scene{Picture: b.pixels, Boxes: append(boxes, marked...)})
}

// tapped chooses a sprite. Another tap goes on to the next that shares its crop.
func (b *board) tapped(pixel image.Point) {
	found, chosen := b.sheet.At(pixel), ""
	if len(found) > 0 {
		chosen = found[(slices.IndexFunc(found, func(s preview.Sprite) bool { return s.Key == b.sprite })+1)%len(found)].Key
	}
	b.choose(chosen)
	if b.view.thumbList.Has(chosen) {
		b.view.thumbList.Mark(chosen)
	}
}

// opened leaves a double-click between the sprites alone.
func (b *board) opened() {
	if b.sprite != "" {
		b.view.edit()
	}
}

func (b *board) hovered(pixel image.Point) {
	text, ring := boardHint, image.Rectangle{}
	if b.pixels != nil && pixel.In(b.pixels.Rect) {
		text = fmt.Sprintf("%d, %d", pixel.X, pixel.Y)
	}
	if found := b.sheet.At(pixel); len(found) > 0 {
		text = path.Base(found[0].Key) + " · " + text
		ring = found[0].From
	}
	b.status.SetText(text)
	b.viewer.Ring(ring)
}
