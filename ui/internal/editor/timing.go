package editor

import (
	"fmt"
	"image"
	"math"
	"path"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
	"spritekiln/preview/draft"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/viewer"
)

const (
	looping = "Loop"
	once    = "Play once"
)

// timingTool sets how an animation plays, the grid that cuts it from a sheet, and a unit's footprint.
type timingTool struct {
	view *View
	// footprintOf is the clip whose unit's footprint is shown.
	footprintOf *draft.Clip

	rate, tiles            *field
	grid                   [3]*field
	repeat                 *kit.Segments
	own                    *kit.PushButton
	length, cell           *kit.Text
	shared, uncut          fyne.CanvasObject
	playing, cutting, unit fyne.CanvasObject
	content                fyne.CanvasObject
}

func newTimingTool(v *View) *timingTool {
	t := &timingTool{view: v, length: kit.Caption("").Elastic(), cell: kit.Caption("").Elastic()}
	t.rate = newNumber(v, t.setRate)
	t.tiles = newNumber(v, t.setTiles)
	for i := range t.grid {
		t.grid[i] = newNumber(v, func(n float64) { t.setGrid(i, int(math.Round(n))) })
	}
	t.repeat = kit.NewSegments([]string{looping, once}, t.setLoop)
	t.own = kit.Button("Use the file's own timing", nil, func() { t.set(draft.Rate, nil, "Set %s to its own timing.") })
	t.shared = hint("A rate or a loop that is set here is for all of this file's animations.")
	t.playing = kit.Column(look.Gap, kit.Field("Frames a second", kit.Row(look.Gap, kit.Grow(t.rate.Entry), t.repeat)), t.length, t.own, t.shared,
		hint("Timing changes no pixel, so memory and download stay as they are."))
	t.uncut = hint("If this picture is a sheet of frames, type its columns and rows to make it an animation.")
	t.cutting = kit.Column(look.Gap, kit.Strong("Grid"),
		kit.Row(look.Gap, t.grid[0].labelled("Columns"), t.grid[1].labelled("Rows"), t.grid[2].labelled("Frames")), t.cell, t.uncut)
	t.unit = kit.Column(look.Gap, kit.Strong("Footprint"), kit.Field("Tiles across, for the whole unit", t.tiles.Entry),
		hint("The game can read it. If Settings shrinks units, it also sets their size in memory."))
	t.content = kit.Column(look.Wide, t.playing, t.cutting, t.unit)
	return t
}

func (t *timingTool) figures() []figure { return nil }

func (t *timingTool) show() {
	v := t.view
	clip, frame, take := v.player.clip, v.frame(), v.draft.Take(v.player.clip)
	t.rate.setNumber(take.FPS, true)
	t.showRepeat(take)
	var length time.Duration
	for i := range take.Count {
		length += take.Duration(i)
	}
	text := fmt.Sprintf("%s in %s s", size.Plural(take.Count, "frame"), number(length.Seconds()))
	if take.Durations != nil {
		text += ", each with its own time"
	}
	t.length.SetText(text)
	_, ruled := draft.Get[float64](v.draft, frame, draft.Rate)
	cuts := frame.TakesGrid() && clip.Frames[0].Path == clip.Frames[len(clip.Frames)-1].Path
	changed := showOnly(len(clip.Frames) > 1, t.playing)
	changed = showOnly(ruled && frame.Asset.Millis != nil, t.own) || changed
	changed = showOnly(v.draft.SharesFile(clip), t.shared) || changed
	changed = showOnly(len(clip.Frames) == 1, t.uncut) || changed
	changed = showOnly(cuts, t.cutting) || changed
	if showOnly(clip.Unit != "", t.unit) || changed {
		v.inspector.arrange()
	}
	if clip.Unit != "" && clip != t.footprintOf {
		tiles, _ := v.draft.Tiles(clip)
		t.tiles.setNumber(tiles, true)
		t.footprintOf = clip
	}
	t.showGrid()
}

func (t *timingTool) showRepeat(take preview.Take) {
	want := looping
	if take.Once() {
		want = once
	}
	if t.repeat.Selected() != want {
		t.repeat.Select(want)
	}
}

// gridOf returns the grid of a frame's file, which is one cell if it has none.
func (t *timingTool) gridOf(f draft.Frame) format.Grid {
	grid, has := draft.Get[project.Grid](t.view.draft, f, draft.Grid)
	if !has {
		return format.Grid{Columns: 1, Rows: 1, Frames: 1}
	}
	return format.Grid(grid)
}

func (t *timingTool) showGrid() {
	v, p := t.view, t.view.player
	grid, whole := t.gridOf(v.frame()), v.draft.SheetSize(v.frame())
	for i, n := range [3]int{grid.Columns, grid.Rows, grid.Frames} {
		t.grid[i].setNumber(float64(n), true)
	}
	cell := format.Size{W: whole.W / grid.Columns, H: whole.H / grid.Rows}
	t.cell.SetText(size.Plural(grid.Frames, "frame") + " of " + viewer.Dimensions(cell.W, cell.H) + " px")
	if p.pixels.Sheet == nil {
		p.hideAside()
		return
	}
	scene := p.scene(p.pixels.Sheet, nil)
	for i := range grid.Frames {
		scene.Boxes = append(scene.Boxes, preview.Box{Rect: grid.Cell(i, cell), Colour: otherInk, Width: 1})
	}
	scene.Boxes = append(scene.Boxes, preview.Box{Rect: grid.Cell(min(p.frame, grid.Frames-1), cell), Colour: chosenInk, Width: 2})
	aside := p.showAside("Its sheet, " + viewer.Dimensions(whole.W, whole.H) + " px")
	aside.set(scene, image.Point{}, nil)
}

// set gives a value to every animation that the edit reaches, whole. done has a place for their name.
func (t *timingTool) set(key draft.Key, value any, done string) {
	v := t.view
	v.edit(func(r draft.Reach) string {
		v.draft.SetAll(v.draft.Whole(r.Frames), key, value)
		return fmt.Sprintf(done, r.Name)
	})
	v.player.pause(false)
}

func (t *timingTool) setRate(fps float64) {
	if fps < workspace.MinFPS || fps > workspace.MaxFPS {
		t.view.inspector.refuse(fmt.Sprintf("That was not changed. A rate is from %v to %v frames a second.", workspace.MinFPS, workspace.MaxFPS))
		return
	}
	t.set(draft.Rate, fps, "Set %s to "+number(fps)+" frames a second.")
}

func (t *timingTool) setLoop(choice string) {
	if choice == looping {
		t.set(draft.Loop, true, "Set %s to loop.")
	} else {
		t.set(draft.Loop, false, "Set %s to play once.")
	}
}

// setGrid changes the columns, the rows or the frames. A new shape of grid starts with every cell in use.
func (t *timingTool) setGrid(part, n int) {
	v := t.view
	grid := t.gridOf(v.frame())
	*[3]*int{&grid.Columns, &grid.Rows, &grid.Frames}[part] = n
	if part < 2 {
		grid.Frames = grid.Columns * grid.Rows
	}
	// Other animations have other numbers of frames, so a grid is only ever for this one's sheets.
	r := v.draft.Reach(v.player.clip, v.player.frame, draft.WholeAnimation)
	frames := slices.DeleteFunc(r.Frames, func(f draft.Frame) bool { return !f.TakesGrid() })
	for _, f := range slices.CompactFunc(slices.Clone(frames), func(a, b draft.Frame) bool { return a.Path == b.Path }) {
		if err := (&workspace.Sheet{Path: f.Path, Size: v.draft.SheetSize(f)}).Check(grid); err != nil {
			v.inspector.refuse(path.Base(f.Path) + " was not changed. " + problem.From(err)[0].Text)
			return
		}
	}
	v.edit(func(draft.Reach) string {
		v.draft.SetAll(frames, draft.Grid, project.Grid(grid))
		return fmt.Sprintf("Cut %s into %s, %d × %d.", r.Name, size.Plural(grid.Frames, "frame"), grid.Columns, grid.Rows)
	})
}

func (t *timingTool) setTiles(tiles float64) {
	v := t.view
	if tiles <= 0 {
		v.inspector.refuse("That was not changed. A footprint is a number above 0, such as 2.")
		return
	}
	if now, change := v.draft.Tiles(v.player.clip); now != tiles || v.saver.awaits(v.draft.Result) {
		t.tiles.setNumber(tiles, true)
		v.saver.save(fmt.Sprintf("Set the footprint of %s to %s.", path.Base(v.player.clip.Unit), number(tiles)), change(tiles))
	}
}
