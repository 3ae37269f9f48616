package library

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/preview"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/viewer"
)

// cellInk lies on the art, so it does not follow the theme.
var cellInk = color.NRGBA{R: 0x38, G: 0xb6, B: 0xe8, A: 0xff}

// gridForm shows a sheet playing, beside the figures that cut it into frames.
type gridForm struct {
	host  view.Host
	sheet *workspace.Sheet
	// grid and fps are the last figures that were sound.
	grid   format.Grid
	fps    float64
	pixels *image.NRGBA
	frame  int

	loading, ticking view.Task

	backdrop                    viewer.Backdrop
	whole, playing              *viewer.Viewer
	columns, rows, frames, rate *kit.Entry
	counter, verdict            *kit.Text
	ok                          *kit.PushButton
	body                        *fyne.Container
	dialog                      fyne.CanvasObject
}

// newGridForm makes a form whose button gives the sheet its figures, and then calls done.
func newGridForm(host view.Host, sheet *workspace.Sheet, text, verb string, done func()) *gridForm {
	f := &gridForm{host: host, sheet: sheet, counter: kit.Caption("").Aligned(fyne.TextAlignCenter), verdict: kit.Body("").Elastic()}
	grid := cmp.Or(sheet.Grid, format.Grid{Columns: 1, Rows: 1, Frames: 1})
	f.columns = kit.NewEntry(strconv.Itoa(grid.Columns), "")
	f.rows = kit.NewEntry(strconv.Itoa(grid.Rows), "")
	f.frames = kit.NewEntry(strconv.Itoa(grid.Frames), "")
	f.rate = kit.NewEntry(fmt.Sprint(cmp.Or(sheet.FPS, asset.DefaultFPS)), "")
	f.columns.OnChanged = f.useEveryCell
	f.rows.OnChanged = f.useEveryCell
	f.frames.OnChanged = func(string) { f.read() }
	f.rate.OnChanged = f.frames.OnChanged
	shownRate := f.rate.Text
	f.ok = kit.Primary(verb, nil, func() {
		sheet.Grid = f.grid
		// A rate that was left alone needs no rule.
		if f.rate.Typed() != shownRate {
			sheet.FPS = f.fps
		}
		done()
	})
	f.whole = viewer.NewSharedCamera(host, &f.backdrop).NewViewer()
	f.playing = viewer.NewSharedCamera(host, &f.backdrop).NewViewer()
	const side = 190
	label := kit.Caption(viewer.Dimensions(sheet.Size.W, sheet.Size.H)).Aligned(fyne.TextAlignCenter)
	field := func(name string, e *kit.Entry) fyne.CanvasObject { return kit.Grow(kit.Field(name, e)) }
	f.body = kit.Column(look.Wide, kit.NewParagraph(text, look.Muted),
		kit.Row(look.Gap,
			kit.Grow(kit.Column(look.Tight, kit.Sized(0, side, f.whole), label)),
			kit.Column(look.Tight, kit.Sized(side, side, f.playing), f.counter)),
		kit.Row(look.Gap, field("Columns", f.columns), field("Rows", f.rows), field("Frames", f.frames), field("Frames a second", f.rate)),
		f.verdict)
	return f
}

// show opens the form, with some other answers before its own.
func (f *gridForm) show(title string, others ...*kit.PushButton) {
	f.read()
	ask.Dialog(f.host.Window(), title, f.body, append(others, f.ok)...)
	f.dialog = f.host.Window().Canvas().Overlays().Top()
	load := func(context.Context) (*image.NRGBA, error) { return f.sheet.Pixels() }
	view.Run(f.host, &f.loading, load, func(pixels *image.NRGBA, err error) {
		if err != nil {
			f.whole.Say(problem.From(err)[0].Text)
			return
		}
		f.pixels = pixels
		f.read()
	})
}

// whole returns 0 for what is not a number, which no grid allows.
func whole(e *kit.Entry) int {
	n, _ := strconv.ParseInt(e.Typed(), 10, 32)
	return int(n)
}

func (f *gridForm) useEveryCell(string) {
	if cells := whole(f.columns) * whole(f.rows); cells > 0 {
		f.frames.SetText(strconv.Itoa(cells))
	}
	f.read()
}

// read plays the figures that are typed, or says what is wrong with them.
func (f *gridForm) read() {
	grid := format.Grid{Columns: whole(f.columns), Rows: whole(f.rows), Frames: whole(f.frames)}
	fps, _ := strconv.ParseFloat(strings.Replace(f.rate.Typed(), ",", ".", 1), 64) // No number is 0, which is refused.
	err := f.sheet.Check(grid)
	if err == nil && !(fps >= workspace.MinFPS && fps <= workspace.MaxFPS) {
		err = problem.Problem{Text: "Type a rate such as 12."}
	}
	kit.EnableIf(err == nil, f.ok)
	if err != nil {
		f.verdict.Set(problem.From(err)[0].Text, look.Bad)
		return
	}
	f.grid = grid
	f.fps = fps
	f.verdict.Set(size.Plural(grid.Frames, "frame")+" of "+viewer.Dimensions(f.cell().W, f.cell().H)+" px", look.Ink)
	if f.pixels == nil {
		return
	}
	boxes := make([]preview.Box, grid.Frames)
	for i := range boxes {
		boxes[i] = preview.Box{Rect: grid.Cell(i, f.cell()), Colour: cellInk, Width: 1}
	}
	f.whole.Set(preview.Scene{Picture: f.pixels, Boxes: boxes})
	f.play(f.frame % grid.Frames)
}

func (f *gridForm) cell() format.Size {
	return format.Size{W: f.sheet.Size.W / f.grid.Columns, H: f.sheet.Size.H / f.grid.Rows}
}

// play shows a frame, and goes on from it until the dialog is closed.
func (f *gridForm) play(frame int) {
	f.ticking.Stop()
	f.frame = frame
	f.playing.Set(preview.Scene{Picture: f.pixels, Cut: &preview.Cut{From: f.grid.Cell(frame, f.cell()), Size: f.cell().Point()}})
	f.counter.SetText(fmt.Sprintf("%d / %d", frame+1, f.grid.Frames))
	if f.grid.Frames == 1 || !slices.Contains(f.host.Window().Canvas().Overlays().List(), f.dialog) {
		return
	}
	take := preview.Take{Count: f.grid.Frames, Timing: format.Timing{FPS: f.fps}}
	view.Run(f.host, &f.ticking, func(ctx context.Context) (int, error) {
		next, _ := take.Await(ctx, frame, time.Now())
		return next, nil
	}, func(next int, _ error) { f.play(next) })
}
