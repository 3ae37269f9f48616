package memory

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"spritekiln/budget"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

const pairingWidth = 116

// pairings is the grid of every match on every device, hardest first.
type pairings struct {
	picked     func(budget.Verdict)
	grid, rows budget.Grid
	current    budget.Verdict
	query      string

	header  *fyne.Container
	list    *kit.List
	content fyne.CanvasObject
}

func newPairings(picked func(budget.Verdict)) *pairings {
	p := &pairings{picked: picked, header: kit.Row(look.Tight)}
	p.list = kit.NewList(func() int { return len(p.rows) }, func() fyne.CanvasObject { return newPairingRow(p) },
		func(i int, o fyne.CanvasObject) { o.(*pairingRow).set(p.rows[i]) })
	p.list.Cursor = kit.Cursor{Current: p.row, OnMove: func(to int) { p.pick(p.rows[to][p.column()]) }, OnKey: p.key}
	p.content = table(p.header, p.list)
	return p
}

func (p *pairings) set(grid budget.Grid, devices []budget.Device, current budget.Verdict) {
	p.grid = grid
	p.current = current
	cells := []fyne.CanvasObject{kit.Sized(pairingWidth, 0, kit.Inset(look.Gap, 0, kit.Caption("Hardest first")))}
	for _, d := range devices {
		line := func(text string, tone look.Tone) *kit.Text {
			return kit.Caption(text).In(tone).Elastic().Aligned(fyne.TextAlignCenter)
		}
		// A name takes two lines, since in a narrow window its column is as wide as a word or two.
		words := strings.Fields(d.Name)
		half := (len(words) + 1) / 2
		cells = append(cells, kit.Grow(kit.Column(-2,
			line(strings.Join(words[:half], " "), look.Ink), line(strings.Join(words[half:], " "), look.Ink), line(d.CeilingText(), look.Muted))))
	}
	kit.Fill(p.header, append(cells, kit.Sized(look.Tight, 0, kit.Spring()))...)
	p.refresh()
}

func (p *pairings) filter(query string) {
	p.query = query
	p.refresh()
	p.list.ScrollToTop()
}

func (p *pairings) refresh() {
	p.rows = slices.DeleteFunc(slices.Clone(p.grid), func(row []budget.Verdict) bool { return !strings.Contains(row[0].Match.String(), p.query) })
	p.list.Refresh()
}

func (p *pairings) showing(v budget.Verdict) bool {
	return v.Device == p.current.Device && slices.Equal(v.Match.Factions, slices.Sorted(slices.Values(p.current.Match.Factions)))
}

// row is that of the match on show, or -1.
func (p *pairings) row() int {
	return slices.IndexFunc(p.rows, func(row []budget.Verdict) bool { return slices.ContainsFunc(row, p.showing) })
}

// column is that of the device on show.
func (p *pairings) column() int {
	return max(0, slices.IndexFunc(p.grid[0], func(v budget.Verdict) bool { return v.Device == p.current.Device }))
}

func (p *pairings) pick(v budget.Verdict) {
	p.current = v
	p.list.Refresh()
	p.picked(v)
}

// key steps from device to device.
func (p *pairings) key(key fyne.KeyName) bool {
	step := map[fyne.KeyName]int{fyne.KeyLeft: -1, fyne.KeyRight: 1}[key]
	if step == 0 || len(p.rows) == 0 {
		return false
	}
	row := p.rows[max(0, p.row())]
	p.pick(row[max(0, min(len(row)-1, p.column()+step))])
	return true
}

type pairingRow struct {
	widget.BaseWidget
	grid  *pairings
	name  *kit.Text
	cells []*pairingCell
	line  *fyne.Container
}

func newPairingRow(p *pairings) *pairingRow {
	r := &pairingRow{grid: p, name: kit.Body("").Elastic(), line: kit.Panes(look.Tight)}
	r.ExtendBaseWidget(r)
	return r
}

func (r *pairingRow) set(verdicts []budget.Verdict) {
	if len(r.cells) != len(verdicts) {
		objects := []fyne.CanvasObject{kit.Sized(pairingWidth, 0, kit.Inset(look.Gap, 0, r.name))}
		r.cells = nil
		for range verdicts {
			cell := newPairingCell(r.grid)
			r.cells = append(r.cells, cell)
			objects = append(objects, kit.Grow(cell.press))
		}
		kit.Fill(r.line, append(objects, kit.Sized(look.Tight, 0, kit.Spring()))...)
	}
	r.name.SetText(verdicts[0].Match.String())
	for i, v := range verdicts {
		r.cells[i].set(v, r.grid.showing(v))
	}
}

func (r *pairingRow) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(kit.Sized(0, 38, r.line))
}

type pairingCell struct {
	verdict      budget.Verdict
	word, figure *kit.Text
	wash         *kit.Panel
	press        *kit.Cell
}

func newPairingCell(p *pairings) *pairingCell {
	c := &pairingCell{word: kit.Strong("").Aligned(fyne.TextAlignCenter).Elastic(), figure: kit.Caption("").Aligned(fyne.TextAlignCenter).Elastic()}
	c.wash = kit.NewPanel(look.Good, 7, kit.Inset(look.Tight, 2, kit.Column(0, c.word, c.figure)))
	c.wash.Faint = true
	c.press = kit.NewCell(c.wash, func() {
		kit.Focus(p.list)
		p.pick(c.verdict)
	})
	return c
}

func (c *pairingCell) set(v budget.Verdict, current bool) {
	word, tone := standing(v.Outcome)
	c.verdict = v
	c.wash.Fill = tone
	c.wash.Stroke = ""
	if current {
		c.wash.Stroke = tone
	}
	c.word.Set(word, tone)
	c.figure.SetText(weight(v))
	c.wash.Refresh()
}

// weight is what a match takes, with the tier if that is not full size.
func weight(v budget.Verdict) string {
	if v.Scale != 1 {
		return fmt.Sprintf("%s at %.3g%%", held(v), v.Scale*100)
	}
	return held(v)
}

// held marks an estimate with a tilde.
func held(v budget.Verdict) string {
	if v.Estimated {
		return "~" + v.Held.String()
	}
	return v.Held.String()
}
