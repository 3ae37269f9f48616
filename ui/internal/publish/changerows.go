package publish

import (
	"path"
	"strings"

	"fyne.io/fyne/v2"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/merge"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// changeRows is a list in the making: its lines, and the files that they open.
type changeRows struct {
	rows  []changeRow
	files []fileChange
}

type changeRow struct {
	text string
	tone look.Tone
	// first is the place of its file, or of a renamed folder's first.
	first int
}

func (l *changeRows) add(text string, tone look.Tone, files ...fileChange) {
	l.rows = append(l.rows, changeRow{text, tone, len(l.files)})
	l.files = append(l.files, files...)
}

// lines shows the rows where they open nothing.
func (l *changeRows) lines() fyne.CanvasObject {
	var texts []string
	var tones []look.Tone
	for _, row := range l.rows {
		texts = append(texts, row.text)
		tones = append(tones, row.tone)
	}
	return kit.Lines(texts, 8, tones...)
}

// rowsOf puts removals and renames first, since they are the ones not to miss.
func rowsOf(c merge.Changes, when when) (rows changeRows) {
	c = c.Apart()
	for _, name := range c.Removed {
		rows.add("–  "+name, look.Bad, fileChange{"Removed", name, "", when})
	}
	for _, moved := range c.Moved {
		rows.add("→  "+renameText(moved), look.Accent, filesOf(moved, c.Renamed, when)...)
	}
	for _, name := range c.Changed {
		if c.OnlySettings(name) {
			rows.add("~  "+name+" (settings)", look.Warn, fileChange{"Settings changed", name, name, when})
		} else {
			rows.add("~  "+name, look.Warn, fileChange{"Changed", name, name, when})
		}
	}
	for _, name := range c.Added {
		rows.add("+  "+name, look.Good, fileChange{"Added", "", name, when})
	}
	return rows
}

// renameText names a folder that both paths are in only once.
func renameText(r merge.Rename) string {
	text := r.From + " to " + r.To
	if path.Dir(r.From) == path.Dir(r.To) {
		text = r.From + " to " + path.Base(r.To)
	}
	if r.Files > 0 {
		text += " (" + size.Plural(r.Files, "file") + ")"
	}
	return text
}

// filesOf returns a renamed file, or each file of a renamed folder.
func filesOf(moved merge.Rename, renamed []merge.Rename, when when) (files []fileChange) {
	if moved.Files == 0 {
		renamed = []merge.Rename{moved}
	}
	for _, r := range renamed {
		if r == moved || strings.HasPrefix(r.From, moved.From+"/") {
			files = append(files, fileChange{"Renamed", r.From, r.To, when})
		}
	}
	return files
}

// addHeld adds a file that a publish leaves as it is. A sidecar is shown by its picture.
func (l *changeRows) addHeld(word, name string, here bool) {
	text, to := name, ""
	if file, ok := asset.SidecarOf(name); ok {
		name, text = file, file+" (settings)"
	}
	if here {
		to = name
	}
	l.add(text, look.Ink, fileChange{word, name, to, held})
}

func heldRows(word string, names []string) (rows changeRows) {
	for _, name := range names {
		rows.addHeld(word, name, true)
	}
	return rows
}
