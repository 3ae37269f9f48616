package draft

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
)

// Key is a key of a sidecar. Beside each is the type of its value.
type Key string

// The keys that each frame of a file has its own value of.
const (
	Pivot Key = "anchor" // [2]float64, as fractions
	// Points and Boxes are followed by a name.
	Points Key = "points." // [2]float64
	Boxes  Key = "boxes."  // [4]float64
)

// The keys that all the frames of a file share.
const (
	Borders  Key = "borders"  // [4]int
	Rate     Key = "fps"      // float64, or nil for the file's own timing
	Loop     Key = "loop"     // bool, or nil likewise
	Grid     Key = "grid"     // project.Grid
	Trim     Key = "trim"     // bool
	Scale    Key = "scale"    // float64
	Lossless Key = "lossless" // bool
)

// Tight is a setting of the whole project, and is what trims baked frames. It is a bool.
const Tight Key = "animations.tight"

// Change returns the change that gives the key a value for all of a file.
func (k Key) Change(file string, value any) project.Change {
	if k == Tight {
		return project.Set(string(k), value)
	}
	return project.SetSidecar(file, string(k), value)
}

// Mark splits the key of a point or a box. The kind is empty for any other key.
func (k Key) Mark() (kind Key, name string) {
	for _, kind := range []Key{Points, Boxes} {
		if name, ok := strings.CutPrefix(string(k), string(kind)); ok {
			return kind, name
		}
	}
	return "", ""
}

func (k Key) ofFrame() bool {
	kind, _ := k.Mark()
	return k == Pivot || kind != ""
}

// slot is a frame of a file or, with the number 0, the whole file. Clips may share one.
type slot struct {
	path   string
	number int
}

// place is where one value is.
type place struct {
	slot
	key Key
}

func (f Frame) slot() slot { return slot{f.Path, f.number} }

func (f Frame) place(key Key) place {
	switch {
	case key == Tight:
		return place{key: key}
	case key.ofFrame():
		return place{f.slot(), key}
	}
	return place{slot{f.Path, 0}, key}
}

func newFrame(g asset.Group, file string, a asset.Asset, index int) Frame {
	size := g.Pictures[file].Full().Size
	switch {
	case a.Baked != nil:
		size = a.Baked.Frame
	case a.Scale != 0:
		size = a.Drawn
	case a.Sprite != nil:
		size = a.Sprite.Size
	}
	return Frame{Path: file, Asset: a, Size: size.Point(), index: index, number: a.FileFrame(index)}
}

// read takes a clip's values from the build, whether a sidecar, a rule or the file gives them.
func (d *Draft) read(c *Clip, exact map[string]asset.Exactness) {
	for _, f := range c.Frames {
		file, _ := d.Result.Sources.Find(f.Path)
		put := func(key Key, value any) { d.put(f.place(key), value) }
		if !slices.Contains(d.numbers[f.Path], f.number) {
			d.numbers[f.Path] = append(d.numbers[f.Path], f.number)
		}
		marks := file.Marks(f.Asset, f.index)
		if marks.Anchor != nil {
			put(Pivot, *marks.Anchor)
		} else if c.Kind == asset.KindBaked {
			// As it is published, a frame with no pivot has that of its sheet's first.
			put(Pivot, d.at(c.Frames[0].place(Pivot)))
		}
		for name, p := range marks.Points {
			put(Points+Key(name), [2]float64{p.X, p.Y})
		}
		for name, b := range marks.Boxes {
			put(Boxes+Key(name), [4]float64{b.X, b.Y, b.W, b.H})
		}
		if b := cmp.Or(format.BordersOf(file.Borders), f.Asset.Borders); b != nil {
			put(Borders, [4]int{b.Left, b.Top, b.Right, b.Bottom})
		}
		if file.FPS > 0 {
			put(Rate, file.FPS)
		}
		if file.Loop != nil {
			put(Loop, *file.Loop)
		}
		if grid := gridOf(file, f); grid.Frames > 0 {
			put(Grid, project.Grid(grid))
		}
		put(Trim, file.Trim)
		put(Tight, d.Result.Project.Settings.Animations.Tight)
		put(Scale, cmp.Or(file.Scale, 1))
		put(Lossless, exact[f.Asset.Name].Kept())
	}
}

func (d *Draft) put(at place, value any) {
	if d.values[at.slot] == nil {
		d.values[at.slot] = map[Key]any{}
	}
	d.values[at.slot][at.key] = value
	if value == nil {
		delete(d.values[at.slot], at.key)
	}
}

func (d *Draft) at(p place) any { return d.values[p.slot][p.key] }

// Get returns a frame's value, and whether it has one.
func Get[T any](d *Draft, f Frame, key Key) (value T, ok bool) {
	value, ok = d.at(f.place(key)).(T)
	return value, ok
}

// Shared returns the value that some frames all have, or nil.
func (d *Draft) Shared(frames []Frame, key Key) any {
	value := d.at(frames[0].place(key))
	if slices.ContainsFunc(frames, func(f Frame) bool { return d.at(f.place(key)) != value }) {
		return nil
	}
	return value
}

// Marks returns the keys of a frame's points and then its boxes, by name.
func (d *Draft) Marks(f Frame) []Key {
	var points, boxes []Key
	for _, key := range slices.Sorted(maps.Keys(d.values[f.slot()])) {
		switch kind, _ := key.Mark(); kind {
		case Points:
			points = append(points, key)
		case Boxes:
			boxes = append(boxes, key)
		}
	}
	return append(points, boxes...)
}

// Take returns how a clip plays.
func (d *Draft) Take(c *Clip) preview.Take {
	t := preview.Take{Timing: c.timing, Count: len(c.Frames)}
	if fps, ok := Get[float64](d, c.Frames[0], Rate); ok {
		t.FPS = fps
		t.Durations = nil
	}
	if loop, ok := Get[bool](d, c.Frames[0], Loop); ok {
		t.Loop = &loop
	}
	return t
}

// Set gives each of some frames a value, or with nil takes it away. value is told what the
// frame has, and is asked only once where frames share it.
func (d *Draft) Set(frames []Frame, key Key, value func(f Frame, now any) any) {
	done := make(map[place]bool, len(frames))
	for _, f := range frames {
		at := f.place(key)
		if done[at] {
			continue
		}
		done[at] = true
		if _, edited := d.before[at]; !edited {
			d.before[at] = d.at(at)
		}
		d.put(at, value(f, d.at(at)))
	}
}

// SetAll gives some frames one value.
func (d *Draft) SetAll(frames []Frame, key Key, value any) {
	d.Set(frames, key, func(Frame, any) any { return value })
}

// Rename gives a point or a box another key, in those of some frames that have it.
func (d *Draft) Rename(frames []Frame, from, to Key) {
	d.Set(frames, to, func(f Frame, now any) any { return cmp.Or(d.at(f.place(from)), now) })
	d.SetAll(frames, from, nil)
}

// Edited reports whether anything has been set since Changes was last called.
func (d *Draft) Edited() bool { return len(d.before) > 0 }

// Revert takes back all that has been set since then.
func (d *Draft) Revert() {
	for at, value := range d.before {
		d.put(at, value)
	}
	clear(d.before)
}

// Changes returns what the sidecars must now say, and counts those edits as saved.
func (d *Draft) Changes() (changes []project.Change) {
	changed := map[place]bool{}
	for at, was := range d.before {
		if d.at(at) != was {
			changed[place{slot{at.path, 0}, at.key}] = true
		}
	}
	clear(d.before)
	inOrder := func(a, b place) int { return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.key, b.key)) }
	for _, at := range slices.SortedFunc(maps.Keys(changed), inOrder) {
		changes = append(changes, d.changesAt(at)...)
	}
	return changes
}

// changesAt writes a file's commonest value once, and then only the frames that differ from it.
func (d *Draft) changesAt(file place) []project.Change {
	numbers := d.numbers[file.path]
	if !file.key.ofFrame() || numbers[0] == 0 {
		return []project.Change{file.key.Change(file.path, d.at(file))}
	}
	valueOf := func(number int) any { return d.at(place{slot{file.path, number}, file.key}) }
	counts := map[any]int{}
	var common any
	for _, number := range numbers {
		value := valueOf(number)
		counts[value]++
		if counts[value] > counts[common] {
			common = value
		}
	}
	// A frame cannot do without what its file has.
	if counts[nil] > 0 {
		common = nil
	}
	changes := []project.Change{file.key.Change(file.path, common)}
	for _, number := range numbers {
		own := valueOf(number)
		if own == common {
			own = nil
		}
		changes = append(changes, project.SetSidecar(file.path, "frames."+strconv.Itoa(number)+"."+string(file.key), own))
	}
	return changes
}

// Tiles returns the footprint of a baked clip's unit, and the function that gives the change for another.
func (d *Draft) Tiles(c *Clip) (float64, func(float64) project.Change) {
	settings := d.Result.Project.Settings
	var files []string
	var unit *asset.Unit
	for file, src := range d.Result.Catalog[d.Result.Catalog.GroupOf(c.Frames[0].Path)].Sources {
		if asset.UnitFolder(file) == c.Unit {
			files = append(files, file)
			unit = cmp.Or(unit, src.First().Unit)
		}
	}
	slices.Sort(files)
	return settings.Tiles(files[0], unit), func(tiles float64) project.Change { return settings.SetUnit(files, "tiles", tiles) }
}
