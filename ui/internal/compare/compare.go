// Package compare is the Compare view: what each encoder and GPU format does to a picture, and
// which pictures it hurt most.
package compare

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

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
	allTab    = "All pictures"
	reviewTab = "Most damaged"
)

// View is the Compare view.
type View struct {
	*viewer.SharedCamera
	host    view.Host
	result  *pipeline.Result
	lists   lists
	listing view.Task
	scoping view.Task
	// chosen is the path of a sheet, an image or a sprite.
	chosen string

	page      *viewer.Page
	tabs      *kit.Segments
	search    *kit.Entry
	tiers     *viewer.TierMenu
	thumbList *viewer.ThumbList
	grid      *compareGrid
	exactness *exactness
	side      *fyne.Container
}

// New returns the view.
func New(host view.Host) view.View {
	v := &View{host: host, exactness: newExactness(host)}
	v.grid = newCompareGrid(host, v.exactness.content)
	v.SharedCamera = v.grid.camera
	v.thumbList = viewer.NewThumbList(host, v.open)
	v.thumbList.OnOpened = v.edit
	v.tabs = kit.NewSegments([]string{allTab, reviewTab}, func(string) { v.listFromTop() })
	v.search = kit.Search("Find a picture", func(string) { v.listFromTop() })
	v.search.OnSubmitted = func(string) { v.thumbList.Step(fyne.KeyDown) }
	v.tiers = viewer.NewTierMenu(func() { v.open(v.chosen) })
	v.side = kit.Column(look.Gap, kit.Row(0, v.tabs), kit.Grow(v.thumbList.Content), v.grid.original.content)
	body := viewer.Beside(v.side, v.grid.content)
	empty := kit.Empty(look.CompareIcon, "Nothing to compare yet",
		"Each picture is compressed four ways, and the smallest wins. Add some art to see what that does to it.", viewer.ToLibrary(host))
	v.page = viewer.NewPage(view.Compare, empty, body, v.tiers.Content, v.grid.kind, kit.Sized(148, 0, v.search), v.Controls())
	return v
}

// Content implements view.View.
func (v *View) Content() fyne.CanvasObject { return v.page.Content }

// SearchField implements view.Finder.
func (v *View) SearchField() fyne.Focusable { return v.search }

// Key implements view.Keyed: up and down the list, Space for the original, and Enter to edit.
func (v *View) Key(key fyne.KeyName) {
	v.thumbList.Step(key)
	if key == fyne.KeySpace {
		v.grid.flip()
	}
	if kit.IsEnter(key) {
		v.edit()
	}
}

func (v *View) edit() {
	if v.chosen != "" {
		v.host.EditArt(v.chosen)
	}
}

// Update implements view.View.
func (v *View) Update(r *pipeline.Result) {
	if r == nil {
		return
	}
	v.result = r
	view.Run(v.host, &v.listing, func(context.Context) (lists, error) { return listsOf(r), nil }, func(l lists, _ error) {
		v.lists = l
		v.page.Show(len(l.pictures) > 0)
		v.list()
		if preview.ArtAt(r.Catalog, v.chosen).HasPixels() {
			v.open(v.chosen)
		} else if len(l.pictures) > 0 {
			v.open(l.pictures[0].Key)
		} else {
			v.page.Line.SetText("")
			v.grid.rest()
		}
		if v.thumbList.Selected() != v.chosen {
			v.thumbList.Mark(v.chosen)
		}
	})
}

// Reveal implements view.View. A sprite is shown on its sheet.
func (v *View) Reveal(path string) {
	v.chosen = path
	v.search.Text = ""
	v.search.Refresh()
	if !v.listing.Running() {
		v.Update(v.result)
	}
}

// Leave implements view.View.
func (v *View) Leave() {
	v.listing.Stop()
	v.scoping.Stop()
	v.grid.rest()
}

func (v *View) open(key string) {
	v.chosen = key
	r := v.lists.result
	art := preview.ArtAt(r.Catalog, key)
	if !art.HasPixels() {
		return
	}
	tier := v.tiers.Offer(art.Picture.Tiers)
	pixels := art.Picture.Tiers[tier].Size
	line := key + " · " + viewer.Dimensions(pixels.W, pixels.H) + " · click a picture to flip to the original"
	if art.Kind == asset.KindSprite {
		line = preview.NameOf(key) + " · score and errors are this sprite's, sizes are its sheet's"
	}
	v.page.Line.SetText(line)
	v.page.ArrangeControls()
	v.grid.show(r, key, tier)
	v.offer(r, key)
}

// offer points the buttons that change settings at the picture at key.
func (v *View) offer(r *pipeline.Result, key string) {
	art := preview.ArtAt(r.Catalog, key)
	why := r.Winners.Exactness(art.Key)
	if art.Kind == asset.KindSprite {
		why = r.Winners.Exactness(art.Path)
	}
	show := func(scopes []preview.Scope, _ error) {
		v.exactness.show(why, scopes)
		v.grid.tuner.aim(key, scopes)
		kit.Arrange(v.side)
	}
	if key != v.grid.tuner.path {
		show(nil, nil) // Meanwhile, a click would act on the picture before.
	}
	view.Run(v.host, &v.scoping, func(context.Context) ([]preview.Scope, error) {
		return preview.Scopes(r.Catalog, r.Project.Settings, key), nil
	}, show)
}

func (v *View) listFromTop() {
	v.list()
	if items := v.thumbList.Items(); len(items) > 0 && (v.tabs.Selected() == reviewTab || v.search.Typed() != "") {
		v.open(items[0].Key)
	}
	v.thumbList.Mark(v.chosen)
}

func (v *View) list() {
	l, query := viewer.Listing{Items: v.lists.pictures, Notes: "download"}, v.search.Typed()
	switch {
	case v.tabs.Selected() == reviewTab:
		l = viewer.Listing{Items: v.lists.damaged, Heading: ", worst first", Notes: "score"}
		l.Empty = "Nothing is damaged: every winner keeps its picture exactly."
		if v.lists.waiting > 0 {
			l.Heading += fmt.Sprintf(" · %s to come", size.Count(v.lists.waiting))
			l.Empty = "Nothing is damaged so far. Pictures show here as they are compressed."
		}
	case query != "":
		l.Items = v.lists.searchable
	}
	l.Items = viewer.Search(l.Items, query)
	if query != "" {
		l.Empty = fmt.Sprintf("No picture here has “%s” in its name.", query)
	}
	l.Heading = size.Plural(len(l.Items), "picture") + l.Heading
	v.thumbList.Set(v.lists.result, l)
}

// lists holds the list's rows. It is made on a worker.
type lists struct {
	result *pipeline.Result
	// searchable is pictures and then the sprites.
	pictures, searchable, damaged []viewer.Item
	waiting                       int
}

func listsOf(r *pipeline.Result) lists {
	l := lists{result: r}
	var sheets, loose, units, sprites []viewer.Item
	byKind := map[asset.Kind]*[]viewer.Item{asset.KindSheet: &sheets, asset.KindImage: &loose, asset.KindBaked: &units, asset.KindStill: &units}
	pictures := maps.Collect(r.Catalog.Pictures())
	for _, key := range slices.Sorted(maps.Keys(pictures)) {
		p := pictures[key]
		item := itemOf(key, p.Kind)
		item.Caption = viewer.Winner(p.Full())
		item.Note = p.Full().Best().Bytes.String()
		if p.Full().Winner == nil {
			l.waiting++
		}
		*byKind[p.Kind] = append(*byKind[p.Kind], item)
	}
	for _, sheet := range preview.Sheets(r.Catalog) {
		for _, sprite := range sheet.Sprites {
			sprites = append(sprites, itemOf(sprite.Key, asset.KindSprite))
		}
	}
	slices.SortStableFunc(sprites, func(a, b viewer.Item) int { return strings.Compare(a.Caption, b.Caption) })
	l.searchable = slices.Concat(loose, sheets, units, sprites)
	l.pictures = l.searchable[:len(l.searchable)-len(sprites)]
	for _, d := range preview.Rank(r.Winners.Damage()) {
		item := itemOf(d.Path, pictures[d.Path].Kind)
		item.Note, item.Tone = viewer.Score(d.Score)
		l.damaged = append(l.damaged, item)
	}
	return l
}

func itemOf(key string, kind asset.Kind) viewer.Item {
	name, folder := path.Base(preview.NameOf(key)), path.Dir(key)
	if kind == asset.KindBaked || kind == asset.KindStill {
		unit := asset.UnitFolder(key)
		name = path.Base(unit) + " · " + name
		folder = path.Dir(unit)
	}
	return viewer.Item{Key: key, Picture: key, Title: name, Caption: strings.ReplaceAll(folder, "/", " / "), Tone: look.Muted}
}
