// Package draft is the art that is open in the sprite editor: its animations and frames,
// what is set on each, and the changes of sidecars that an edit comes to. It knows no toolkit.
package draft

import (
	"cmp"
	"image"
	"maps"
	"path"
	"slices"
	"strings"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/preview"
)

// Draft is some art as a build found it, with the edits that have been made since.
type Draft struct {
	Result *pipeline.Result
	// Clips holds what was asked for, with the rest of its files, animations and units.
	Clips []*Clip
	// Files lists the files that were asked for, and Absent those that are not on this computer.
	Files, Absent []string

	// asked holds the names of the assets that were asked for.
	asked  map[string]bool
	values map[slot]map[Key]any
	// numbers lists the slots of each file's frames.
	numbers map[string][]int
	// before holds what each value was, for those that Changes has not yet given out.
	before map[place]any
}

// Clip is what plays as one: a still picture, an animation of sprites, or one view of a baked animation.
type Clip struct {
	// Key stays the same from one build to the next, and Picture is the key of a thumbnail.
	Key, Picture string
	Name, Place  string
	Kind         asset.Kind
	// Animation is shared by the views of a baked animation, and Unit is their folder.
	Animation, Unit string
	Frames          []Frame

	timing format.Timing
}

// Frame is one picture of a clip.
type Frame struct {
	// Path is its file's.
	Path  string
	Asset asset.Asset
	// Size is in the artist's own pixels, untrimmed.
	Size image.Point

	// index is its place on a baked sheet, and number its place in a file of many frames, from 1.
	index, number int
}

// Open finds the art that some keys stand for: files, sprites, sheets, animations, groups or folders.
func Open(r *pipeline.Result, keys []string) *Draft {
	d := &Draft{Result: r, asked: map[string]bool{}, values: map[slot]map[Key]any{}, numbers: map[string][]int{}, before: map[place]any{}}
	wanted := wantedBy(r.Catalog, keys)
	for name, g := range r.Catalog {
		files := map[string]bool{}
		for file, a := range g.Assets() {
			if hasFrames(a) && (wanted[name] || isWanted(wanted, file, a)) {
				files[file] = true
				d.asked[a.Name] = true
			}
		}
		if len(files) > 0 {
			d.add(g, files)
		}
	}
	slices.Sort(d.Files)
	slices.SortFunc(d.Clips, func(a, b *Clip) int {
		return cmp.Or(cmp.Compare(a.Unit, b.Unit), cmp.Compare(a.Animation, b.Animation), cmp.Compare(a.Key, b.Key))
	})
	return d
}

func hasFrames(a asset.Asset) bool {
	return a.Kind == asset.KindSprite || a.Kind == asset.KindImage || a.Kind == asset.KindBaked
}

// wantedBy adds the sprites of a sheet, and the unit of a still or a unit.json.
func wantedBy(c asset.Catalog, keys []string) map[string]bool {
	wanted := map[string]bool{}
	for _, key := range keys {
		wanted[key] = true
		source, isSource := c.Source(key)
		kind := source.First().Kind
		if !isSource {
			picture, _ := c.Picture(key)
			kind = picture.Kind
			for name := range picture.Sprites {
				wanted[name] = true
			}
		}
		if kind == asset.KindUnit || kind == asset.KindStill {
			wanted[asset.UnitFolder(key)] = true
		}
	}
	delete(wanted, "")
	return wanted
}

func isWanted(wanted map[string]bool, file string, a asset.Asset) bool {
	for folder := file; folder != "." && folder != "/"; folder = path.Dir(folder) {
		if wanted[folder] {
			return true
		}
	}
	return wanted[a.Name] || wanted[a.Picture] || wanted[a.Animation()] || a.Baked != nil && wanted[asset.UnitFolder(file)]
}

// add opens some of a group's files, and whatever plays with them.
func (d *Draft) add(g asset.Group, files map[string]bool) {
	here := func(f Frame) bool {
		_, found := d.Result.Sources.Find(f.Path)
		return found
	}
	for file := range files {
		if here(Frame{Path: file}) {
			d.Files = append(d.Files, file)
		} else {
			d.Absent = append(d.Absent, file)
			delete(files, file)
		}
	}
	clips := slices.Concat(d.spriteClips(g), d.bakedClips(g))
	units := map[string]bool{}
	for _, c := range clips {
		c.Frames = slices.DeleteFunc(c.Frames, func(f Frame) bool { return !here(f) })
		if c.touches(files) {
			units[c.Unit] = c.Unit != ""
			maps.Copy(files, c.files())
		}
	}
	exact := d.Result.Project.Settings.Exactness(g)
	for _, c := range clips {
		if len(c.Frames) > 0 && (units[c.Unit] || c.touches(files)) {
			d.Clips = append(d.Clips, c)
			d.read(c, exact)
		}
	}
}

func (c *Clip) touches(files map[string]bool) bool {
	return slices.ContainsFunc(c.Frames, func(f Frame) bool { return files[f.Path] })
}

func (c *Clip) files() map[string]bool {
	files := map[string]bool{}
	for _, f := range c.Frames {
		files[f.Path] = true
	}
	return files
}

// spriteClips returns the group's sequences, and a clip for each other sprite and loose image.
func (d *Draft) spriteClips(g asset.Group) (clips []*Clip) {
	settings := d.Result.Project.Settings
	frames := map[string]Frame{}
	for file, a := range g.Assets() {
		if a.Kind == asset.KindSprite || a.Kind == asset.KindImage {
			frames[a.Name] = newFrame(g, file, a, 0)
		}
	}
	add := func(key, name string, timing format.Timing, names ...string) {
		first := frames[names[0]]
		c := &Clip{
			Key: key, Animation: key, Picture: preview.SpriteKey(g, first.Path, names[0]), Kind: first.Asset.Kind,
			Name: path.Base(name), Place: spaced(path.Dir(name)), timing: timing,
		}
		c.timing.FPS = cmp.Or(timing.FPS, settings.Export.FPS)
		for _, name := range names {
			c.Frames = append(c.Frames, frames[name])
			delete(frames, name)
		}
		clips = append(clips, c)
	}
	// A sequence may have the name of a sprite beside it.
	for name, sequence := range settings.Sequences(g) {
		add(name+"/", name, sequence.Timing, sequence.Frames...)
	}
	for name := range frames {
		add(name, name, format.Timing{}, name)
	}
	return clips
}

func (d *Draft) bakedClips(g asset.Group) (clips []*Clip) {
	units := map[string]*asset.Unit{}
	for file, a := range g.Assets() {
		if a.Unit != nil {
			units[asset.UnitName(file)] = a.Unit
		}
	}
	for key, owner := range g.Owners() {
		if owner.Baked == nil {
			continue
		}
		view, first := owner.Baked, owner.Paths[0]
		c := &Clip{
			Key: key, Picture: key, Kind: asset.KindBaked, Unit: asset.UnitFolder(first), Place: spaced(asset.UnitName(first)),
			Name:   strings.Join(strings.Fields(view.Animation+" "+strings.ToUpper(view.Direction)+" "+view.Angle), " "),
			timing: d.Result.Project.Settings.BakedTiming(first, owner.Asset, units[asset.UnitName(first)]),
		}
		c.Animation = c.Unit + "/" + view.Animation
		if owner.Frame == 0 {
			for i := range view.Frames {
				c.Frames = append(c.Frames, newFrame(g, first, owner.Asset, i))
			}
		} else {
			for _, file := range owner.Paths {
				a := g.Sources[file].First()
				c.Frames = append(c.Frames, newFrame(g, file, a, a.Frame-1))
			}
			slices.SortFunc(c.Frames, func(a, b Frame) int { return a.index - b.index })
		}
		clips = append(clips, c)
	}
	return clips
}

func spaced(folder string) string {
	return strings.ReplaceAll(strings.TrimPrefix(folder, "."), "/", " / ")
}

// Start returns the first clip that was asked for, and its first frame that was.
func (d *Draft) Start() (clip *Clip, frame int) {
	for _, c := range d.Clips {
		if i := slices.IndexFunc(c.Frames, d.wasAsked); i >= 0 {
			return c, i
		}
	}
	return nil, 0
}

func (d *Draft) wasAsked(f Frame) bool { return d.asked[f.Asset.Name] && d.selected(f) }

func (d *Draft) selected(f Frame) bool {
	_, found := slices.BinarySearch(d.Files, f.Path)
	return found
}

// Clip returns the one with a key, or nil.
func (d *Draft) Clip(key string) *Clip { return d.first(func(c *Clip) bool { return c.Key == key }) }

// Find returns the clip that stands where one of an earlier draft did, or nil.
func (d *Draft) Find(old *Clip) *Clip {
	files := old.files()
	return cmp.Or(d.Clip(old.Key), d.first(func(c *Clip) bool { return c.touches(files) }))
}

func (d *Draft) first(fits func(*Clip) bool) *Clip {
	if i := slices.IndexFunc(d.Clips, fits); i >= 0 {
		return d.Clips[i]
	}
	return nil
}
