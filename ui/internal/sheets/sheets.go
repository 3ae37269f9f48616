// Package sheets is the Sheets view: each packed sheet with its crops, and the
// animations, all from the published pixels.
package sheets

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

const (
	sheetsTab     = "Sheets"
	animationsTab = "Animations"
	// pictureLimit keeps two full sheets decoded.
	pictureLimit = 34 * size.MB
)

// View is the Sheets view.
type View struct {
	host     view.Host
	catalog  *catalog
	listing  view.Task
	pictures *preview.Pictures
	// wanted is a path to reveal once the catalog is there.
	wanted string

	page      *viewer.Page
	tabs      *kit.Segments
	search    *kit.Entry
	thumbList *viewer.ThumbList
	side      *fyne.Container
	backdrop  viewer.Backdrop
	board     *board
	card      *card
	player    *player
	check     *check
}

// New returns the view.
func New(host view.Host) view.View {
	v := &View{host: host, pictures: preview.NewPictures(pictureLimit)}
	v.board = newBoard(v)
	v.card = newCard(v)
	v.player = newPlayer(v)
	v.check = newCheck(v)
	v.thumbList = viewer.NewThumbList(host, v.open)
	v.thumbList.OnOpened = v.edit
	v.tabs = kit.NewSegments([]string{sheetsTab, animationsTab}, func(tab string) {
		v.switchTo(tab)
		v.resume()
	})
	v.search = kit.Search("Find a sprite", func(string) { v.searched() })
	v.search.OnSubmitted = func(string) { v.thumbList.Step(fyne.KeyDown) }
	v.side = kit.Column(look.Gap+look.Tight, kit.Grow(v.thumbList.Content), v.card.content)
	body := kit.Column(look.Gap+look.Tight, v.check.notice, kit.Grow(viewer.Beside(v.side, container.NewStack(v.board.content, v.player.content))))
	empty := kit.Empty(look.SheetsIcon, "No sheets yet",
		"Drop sprites on a units, buildings, terrain, portraits or icons zone. They are packed by themselves, and show here.",
		viewer.ToLibrary(host))
	v.page = viewer.NewPage(view.Sheets, empty, body, v.tabs, kit.Sized(180, 0, v.search),
		kit.Button("Check every crop", theme.ConfirmIcon(), v.check.start))
	v.player.content.Hide()
	return v
}

// Content implements view.View.
func (v *View) Content() fyne.CanvasObject { return v.page.Content }

// SearchField implements view.Finder.
func (v *View) SearchField() fyne.Focusable { return v.search }

// Update implements view.View.
func (v *View) Update(r *pipeline.Result) {
	if r == nil {
		return
	}
	shown, stillThere := r.Catalog.Picture(v.board.sheet.Key)
	preload := stillThere && !v.playing() && v.board.sheet.Scale == 1
	pictures := v.pictures
	view.Run(v.host, &v.listing, func(ctx context.Context) (*catalog, error) {
		if preload { // The board asks for it next, and reports any fault.
			go func() { _, _ = pictures.Load(ctx, r, shown.Full().Best().File) }()
		}
		return catalogOf(r), nil
	}, func(c *catalog, _ error) {
		if v.catalog != nil && v.catalog.packing != c.packing {
			v.check.dismiss()
		}
		if v.catalog == nil && len(c.sheets) == 0 && len(c.animations) > 0 {
			v.switchTo(animationsTab)
		}
		v.catalog = c
		v.page.Line.SetText(c.summary)
		v.page.Show(len(c.sheets)+len(c.animations) > 0)
		if wanted := v.wanted; wanted != "" {
			v.wanted = ""
			v.Reveal(wanted)
		} else {
			v.resume()
		}
	})
}

// Reveal implements view.View. A baked sheet, or an animation's name, opens in the player.
func (v *View) Reveal(path string) {
	if v.listing.Running() || v.catalog == nil {
		v.wanted = path
		return
	}
	kind := preview.ArtAt(v.catalog.result.Catalog, path).Kind
	if _, named := v.catalog.animations[path]; kind == asset.KindBaked || kind == "" && named {
		v.play(path)
		return
	}
	v.switchTo(sheetsTab)
	v.open(path)
	v.resume()
}

// Leave implements view.View.
func (v *View) Leave() {
	v.listing.Stop()
	v.check.interrupt()
	v.board.rest()
	v.card.rest()
	v.player.rest()
	v.pictures = preview.NewPictures(pictureLimit)
}

// Key implements view.Keyed: up and down the list, the player's, and Enter to edit.
func (v *View) Key(key fyne.KeyName) {
	v.thumbList.Step(key)
	if v.playing() {
		v.player.key(key)
	}
	if kit.IsEnter(key) {
		v.edit()
	}
}

// edit opens the editor on the animation, on the chosen sprite, or else on all of the sheet.
func (v *View) edit() {
	switch a := v.player.animation; {
	case v.playing() && a.Baked:
		v.host.EditArt(v.player.take.Path)
	case v.playing() && len(a.Keys) > 0:
		v.host.EditArt(a.Keys[min(v.player.frame, len(a.Keys)-1)])
	case !v.playing() && v.board.sheet.Key != "":
		v.host.EditArt(cmp.Or(v.board.sprite, v.board.sheet.Key))
	}
}

// ZoomBy implements view.Zoomer.
func (v *View) ZoomBy(factor float64) { v.camera().ZoomBy(factor) }

// ZoomToFit implements view.Zoomer.
func (v *View) ZoomToFit() { v.camera().ZoomToFit() }

// ZoomToActual implements view.Zoomer.
func (v *View) ZoomToActual() { v.camera().ZoomToActual() }

func (v *View) camera() *viewer.SharedCamera {
	if v.playing() {
		return v.player.camera
	}
	return v.board.camera
}

func (v *View) playing() bool { return v.tabs.Selected() == animationsTab }

func (v *View) switchTo(tab string) {
	v.tabs.Select(tab)
	v.search.Text = ""
	v.search.PlaceHolder = "Find a sprite"
	if v.playing() {
		v.search.PlaceHolder = "Find an animation"
		v.board.rest()
		v.card.rest()
	} else {
		v.player.rest()
	}
	kit.ShowIf(v.playing(), v.player.content)
	kit.ShowIf(!v.playing(), v.board.content, v.card.content)
	v.page.Content.Refresh()
}

// resume shows the same things as before, as the catalog now has them.
func (v *View) resume() {
	if v.playing() {
		v.player.resume()
	} else {
		v.board.resume()
	}
	v.list()
}

// play opens the animation of that name, or that the art at path is part of.
func (v *View) play(path string) {
	v.switchTo(animationsTab)
	key := preview.ArtAt(v.catalog.result.Catalog, path).Key
	v.player.want(cmp.Or(v.catalog.animated[key], v.catalog.animated[path], path), key)
	v.resume()
}

// open shows what a row of the list stands for.
func (v *View) open(key string) {
	switch art := preview.ArtAt(v.catalog.result.Catalog, key); {
	case v.playing():
		v.player.want(key, "")
		v.player.resume()
	case art.Kind == asset.KindSprite:
		v.board.show(art.Key, key)
		v.board.closeIn()
	case art.Kind == asset.KindSheet:
		v.board.show(key, "")
	}
}

// searched shows the first match at once.
func (v *View) searched() {
	v.list()
	if found := v.thumbList.Items(); v.search.Typed() != "" && len(found) > 0 {
		v.open(found[0].Key)
		v.thumbList.Mark(found[0].Key)
	}
}

func (v *View) list() {
	c, query := v.catalog, v.search.Typed()
	l := viewer.Listing{Items: c.sheetItems, Notes: "memory", Empty: "No sprites are packed."}
	noun, selected := "sheet", v.board.sheet.Key
	switch {
	case v.playing():
		l = viewer.Listing{Items: viewer.Search(c.animationItems, query)}
		l.Empty = "No animations yet. Number some sprites, such as walk_1, walk_2 and walk_3, or drop an animated file, a sheet or a folder of frames on an animations zone."
		noun = "animation"
		selected = v.player.name
	case query != "":
		l = viewer.Listing{Items: viewer.Search(c.spriteItems, query)}
		noun = "sprite"
		selected = v.board.sprite
	case len(v.check.items) > 0:
		l = viewer.Listing{Items: v.check.items, Notes: "score", Heading: " to look at"}
		noun = "crop"
		selected = v.board.sprite
	}
	l.Heading = size.Plural(len(l.Items), noun) + l.Heading
	if query != "" {
		l.Empty = fmt.Sprintf("No %s has “%s” in its name.", noun, query)
	}
	v.thumbList.Set(c.result, l)
	if selected != v.thumbList.Selected() {
		v.thumbList.Mark(selected)
	}
}

// nameAndPlace splits a path into a title and a caption.
func nameAndPlace(p string) (name, place string) {
	return path.Base(p), strings.ReplaceAll(path.Dir(p), "/", " / ")
}
