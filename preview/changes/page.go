package changes

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // For the page's template.
	"fmt"
	"html/template"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/project"
)

const (
	maxCards = 300
	// maxCardBytes bounds all the cards together.
	maxCardBytes = 16 * size.MB
	// pageRows is the most rows of a list, beside the pictures.
	pageRows = 500
)

//go:embed page.html
var pageText string

var pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
	"times": func(a, b int) int { return a * b },
	"next":  func(n int) int { return n + 1 },
	"minus": func(n float64) float64 { return -n },
	"view":  func(r row, i int) any { return map[string]any{"Row": r, "Pane": r.Panes[i], "Index": i} },
	"marks": func(r row, all []mark) any { return map[string]any{"Reach": r.Reach, "Marks": all} },
}).Parse(pageText))

// subject is a file whose pictures may be shown.
type subject struct {
	card
	sides [2]version
}

// Page returns one page of HTML that needs no other file and has no script. It has the
// report's figures, and as many of the pictures as it has room for.
func (r *Report) Page(ctx context.Context) ([]byte, error) {
	f := newFinder(ctx, r.found)
	subjects := r.subjects(f)
	// Each kind of change gets its turn, so that thousands of one do not crowd out the rest.
	turns := map[string]int{}
	order := make([][2]int, len(subjects))
	for i, s := range subjects {
		order[i] = [2]int{turns[s.Word], i}
		turns[s.Word]++
	}
	slices.SortFunc(order, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	cards := make([]template.HTML, len(subjects))
	room, shown := maxCardBytes, 0
	for _, turn := range order[:min(len(order), maxCards)] {
		s := subjects[turn[1]]
		s.fill(f, fmt.Sprint("p", turn[1]), s.sides)
		var text bytes.Buffer
		if err := pageTemplate.ExecuteTemplate(&text, "card", s.card); err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		if text.Len() <= room {
			cards[turn[1]] = template.HTML(text.String())
			room -= text.Len()
			shown++
		} else if room < maxCardBytes/8 {
			break
		}
	}
	leftOut := ""
	if shown < len(subjects) {
		leftOut = fmt.Sprintf("To keep this page small, it shows the pictures of %s, and leaves out those of %s.",
			size.Plural(shown, "file"), size.Count(len(subjects)-shown))
	}
	out := bytes.NewBufferString(project.DiffPageStart)
	err := pageTemplate.Execute(out, map[string]any{"Outline": r.outline(true).atMost(pageRows), "Cards": cards, "LeftOut": leftOut})
	return out.Bytes(), err
}

// subjects returns the files that have pictures, with those to decide first.
func (r *Report) subjects(finder *finder) (all []subject) {
	d := r.found
	add := func(c card, from, to string, labels [2]string) {
		was, _ := d.Before.Catalog.Source(from)
		is, _ := d.After.Catalog.Source(to)
		if kind := cmp.Or(is.First().Kind, was.First().Kind, d.After.Settings.Classify(to, "").Kind); kind == asset.KindSprite || kind.HasPicture() {
			all = append(all, subject{c, [2]version{
				{label: labels[0], side: d.Before, path: from, id: was.Version},
				{label: labels[1], side: d.After, path: to, id: cmp.Or(d.Unbuilt[to], is.Version)},
			}})
		}
	}
	for _, q := range r.Conflicts {
		from, to := q.Path, q.Path
		if q.Live == "" {
			from = ""
		}
		if q.Here == "" {
			to = ""
		}
		if project.IsImage(q.Path) {
			add(card{Word: "to decide", Title: say("%s", name(q.Path))}, from, to, [2]string{"Live", "Here"})
		}
	}
	for _, f := range r.Files {
		from, to := f.paths()
		if details := f.details(); f.Change != Renamed || len(details) > 0 {
			add(card{Word: string(f.Change), Title: f.title(), Details: details}, from, to, [2]string{"Before", "After"})
		}
	}
	for _, path := range r.reshaped(finder) {
		add(card{Word: "by the settings", Title: say("%s", name(path))}, path, path, [2]string{"Before", "After"})
	}
	return all
}

// reshaped returns the files that have not changed, and that the settings give another size or other marks.
func (r *Report) reshaped(f *finder) (paths []string) {
	d := r.found
	if d.SettingsKnown && len(d.Settings) == 0 {
		return nil
	}
	sameShapes := func(a, b reel) bool { return slices.EqualFunc(a.frames, b.frames, frame.shapedAs) }
	for path, is := range d.After.Catalog.Sources() {
		was, _ := d.Before.Catalog.Source(path)
		unchanged := was.Version == is.Version && was.SidecarText() == is.SidecarText() && d.Unbuilt[path] == ""
		if unchanged && !slices.EqualFunc(f.cut(d.Before, path, nil), f.cut(d.After, path, nil), sameShapes) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
