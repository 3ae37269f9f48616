// Package compare is the Compare view: what each encoder did to a picture, and
// which pictures it hurt most.
package compare

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/stage"
	"spritekiln/ui/internal/view"
)

const (
	allTab    = "All pictures"
	reviewTab = "Most damaged"
)

// Below these a picture's damage can be seen if it is looked for, and at a glance.
const (
	fairPSNR = 36
	poorPSNR = 30
)

// View is the Compare view.
type View struct {
	*stage.Rig
	host    view.Host
	result  *pipeline.Result
	lists   lists
	listing view.Task
	// chosen is the path of a sheet, an image or a sprite.
	chosen string

	page   *stage.Page
	tabs   *kit.Segments
	search *kit.Entry
	shelf  *stage.Shelf
	bench  *bench
	keep   *keep
}

// New returns the view.
func New(host view.Host) view.View {
	v := &View{host: host, keep: newKeep(host)}
	v.bench = newBench(host, v.keep.content)
	v.Rig, v.shelf = v.bench.rig, stage.NewShelf(host, v.open)
	v.tabs = kit.NewSegments([]string{allTab, reviewTab}, func(string) { v.listFromTop() })
	v.search = kit.Search("Find a picture", func(string) { v.listFromTop() })
	v.search.OnSubmitted = func(string) { v.shelf.Step(fyne.KeyDown) }
	const gap = look.Gap + look.Tight
	side := kit.Column(gap, kit.Row(0, v.tabs), kit.Grow(v.shelf.Content), v.bench.original.content)
	body := kit.Panes(gap, kit.Sized(stage.ShelfWidth, 0, side), kit.Grow(v.bench.content))
	empty := kit.Empty(look.CompareIcon, "Nothing to compare yet",
		"Each picture is compressed four ways, and the smallest wins. Add some art to see what that does to it.", stage.ToLibrary(host))
	v.page = stage.NewPage(view.Compare, empty, body, kit.Sized(220, 0, v.search), v.Controls())
	return v
}

// Content implements view.View.
func (v *View) Content() fyne.CanvasObject { return v.page.Content }

// SearchField implements view.Finder.
func (v *View) SearchField() fyne.Focusable { return v.search }

// Key implements view.Keyed: up and down the list, and Space for the original.
func (v *View) Key(key fyne.KeyName) {
	if v.shelf.Step(key); key == fyne.KeySpace {
		v.bench.flip()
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
		if e, ok := r.Entries.Current(v.chosen); ok && hasContest(e) {
			v.open(v.chosen)
		} else if len(l.pictures) > 0 {
			v.open(l.pictures[0].Key)
		} else {
			v.page.Line.SetText("")
			v.bench.rest()
		}
		if v.shelf.Selected() != v.chosen {
			v.shelf.Mark(v.chosen)
		}
	})
}

// Reveal implements view.View. A sprite is shown on its sheet.
func (v *View) Reveal(path string) {
	v.chosen, v.search.Text = path, ""
	v.search.Refresh()
	if !v.listing.Running() {
		v.Update(v.result)
	}
}

// Leave implements view.View.
func (v *View) Leave() {
	v.listing.Stop()
	v.bench.rest()
}

func hasContest(e lock.Entry) bool { return e.Encoded() || e.Kind == lock.Sprite }

func (v *View) open(key string) {
	v.chosen = key
	r := v.lists.result
	e := r.Entries[key]
	line := key + " · " + stage.Dimensions(e.Size.W, e.Size.H) + " · click an encode to flip to the original"
	if e.Kind == lock.Sprite {
		line = fmt.Sprintf("%s · errors are this sprite's, sizes are those of %s", format.Stem(key), path.Base(format.Stem(e.Sheet)))
	}
	v.page.Line.SetText(line)
	v.bench.show(r, key)
	v.keep.show(r, key)
}

func (v *View) listFromTop() {
	v.list()
	if items := v.shelf.Items(); len(items) > 0 && (v.tabs.Selected() == reviewTab || v.search.Typed() != "") {
		v.open(items[0].Key)
	}
	v.shelf.Mark(v.chosen)
}

func (v *View) list() {
	l, query := stage.Listing{Items: v.lists.pictures, Notes: "download"}, v.search.Typed()
	switch {
	case v.tabs.Selected() == reviewTab:
		l = stage.Listing{Items: v.lists.damaged, Heading: ", worst first", Notes: "quality"}
		if l.Empty = "Nothing is damaged: every winner keeps its picture exactly."; v.lists.waiting > 0 {
			l.Heading += fmt.Sprintf(" · %s to come", size.Count(v.lists.waiting))
			l.Empty = "Nothing is damaged so far. Pictures show here as they are compressed."
		}
	case query != "":
		l.Items = v.lists.searchable
	}
	if l.Items = stage.Search(l.Items, query); query != "" {
		l.Empty = fmt.Sprintf("No picture here has “%s” in its name.", query)
	}
	l.Heading = size.Plural(len(l.Items), "picture") + l.Heading
	v.shelf.Set(v.lists.result, l)
}

// lists holds the shelf's rows. It is made on a worker.
type lists struct {
	result *pipeline.Result
	// searchable is pictures and then the sprites.
	pictures, searchable, damaged []stage.Item
	waiting                       int
}

func listsOf(r *pipeline.Result) lists {
	l := lists{result: r}
	var sheets, loose, units, sprites []stage.Item
	for _, key := range r.Entries.Keys() {
		e := r.Entries[key]
		if e.Removed || !hasContest(e) {
			continue
		}
		item := itemOf(key, e)
		if e.Kind != lock.Sprite {
			item.Caption, item.Note = stage.Winner(e.Picture), e.Best().Bytes.String()
			if e.Winner == "" {
				l.waiting++
			}
		}
		list := map[lock.Kind]*[]stage.Item{lock.Sheet: &sheets, lock.Image: &loose, lock.Baked: &units, lock.Still: &units, lock.Sprite: &sprites}[e.Kind]
		*list = append(*list, item)
	}
	l.searchable = slices.Concat(loose, sheets, units, sprites)
	l.pictures = l.searchable[:len(l.searchable)-len(sprites)]
	for _, d := range preview.Rank(r.Damage()) {
		item := itemOf(d.Path, r.Entries[d.Path])
		item.Note, item.Tone = fmt.Sprintf("%.1f dB", d.PSNR), toneOf(d.PSNR)
		l.damaged = append(l.damaged, item)
	}
	return l
}

func itemOf(key string, e lock.Entry) stage.Item {
	name, folder := path.Base(format.Stem(key)), path.Dir(key)
	if e.Kind == lock.Baked || e.Kind == lock.Still {
		name, folder = path.Base(folder)+" · "+name, path.Dir(folder)
	}
	return stage.Item{Key: key, Picture: key, Title: name, Caption: strings.ReplaceAll(folder, "/", " / "), Tone: look.Muted}
}

func toneOf(psnr float64) look.Tone {
	switch {
	case psnr < poorPSNR:
		return look.Bad
	case psnr < fairPSNR:
		return look.Warn
	}
	return look.Muted
}
