package publish

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// changeList shows some rows at a time. A click, Enter or Space opens one.
type changeList struct {
	changeRows
	// height is the most rows that are in sight.
	height  int
	current int
	open    func(files []fileChange, at int)

	list    *kit.List
	room    *fyne.Container
	content fyne.CanvasObject
}

func newChangeList(height int, open func([]fileChange, int)) *changeList {
	l := &changeList{height: height, current: -1, open: open}
	l.list = kit.NewList(func() int { return len(l.rows) }, func() fyne.CanvasObject { return newChangeLine(l) },
		func(i int, o fyne.CanvasObject) { o.(*changeLine).set(i) })
	l.list.Cursor = kit.Cursor{Current: func() int { return l.current }, OnMove: l.choose, OnKey: l.key}
	l.room = kit.Column(0)
	l.content = kit.NewPanel(look.Well, 7, kit.Pad(look.Tight, l.room))
	return l
}

// set keeps the list itself, and so the focus and the place in it.
func (l *changeList) set(rows changeRows) {
	l.changeRows = rows
	l.current = min(l.current, len(l.rows)-1)
	line := newChangeLine(l).MinSize().Height + theme.Padding()
	kit.Fill(l.room, kit.Sized(0, float32(min(l.height, len(l.rows)))*line-theme.Padding(), l.list))
}

func (l *changeList) choose(row int) {
	l.current = row
	l.list.Refresh()
}

func (l *changeList) key(key fyne.KeyName) bool {
	opens := (kit.IsEnter(key) || key == fyne.KeySpace) && len(l.rows) > 0
	if opens {
		l.openRow(max(0, l.current))
	}
	return opens
}

func (l *changeList) openRow(row int) {
	l.choose(row)
	l.open(l.files, l.rows[row].first)
}

type changeLine struct {
	widget.BaseWidget
	list *changeList
	row  int
	text *kit.Text
	cell *kit.Cell
}

func newChangeLine(l *changeList) *changeLine {
	line := &changeLine{list: l, text: kit.Body("").Elastic()}
	eye := kit.Icon(theme.VisibilityIcon(), look.Muted, 16)
	line.cell = kit.NewCell(kit.Inset(look.Gap, 1, kit.Row(look.Tight, kit.Grow(line.text), eye)), func() {
		kit.Focus(l.list)
		l.openRow(line.row)
	})
	line.ExtendBaseWidget(line)
	return line
}

func (l *changeLine) set(row int) {
	l.row = row
	l.text.Set(l.list.rows[row].text, l.list.rows[row].tone)
	l.cell.SetSelected(row == l.list.current)
}

func (l *changeLine) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(l.cell) }
