package draft

import (
	"path"
	"slices"

	"spritekiln/budget/size"
)

// Scope is how far an edit reaches from the frame in sight.
type Scope int

// The scopes, narrowest first. For all but baked units, a clip is a whole animation.
const (
	OneFrame Scope = iota
	OneClip
	WholeAnimation
	WholeUnit
	// Selection is the files that the editor was opened on.
	Selection
)

// Reach is the frames that a scope covers.
type Reach struct {
	Scope
	// Label names it in a list, and Name in a sentence.
	Label, Name string
	Frames      []Frame
}

// Reaches returns those of some scopes that differ from one another, from a frame of a
// clip. Each includes that frame.
func (d *Draft) Reaches(c *Clip, frame int, scopes ...Scope) (reaches []Reach) {
	for _, scope := range scopes {
		r := d.Reach(c, frame, scope)
		stillPicture := scope == OneFrame && len(c.Frames) == 1
		if !stillPicture && !slices.ContainsFunc(reaches, r.Same) && (scope != Selection || d.Several()) {
			reaches = append(reaches, r)
		}
	}
	return reaches
}

// Several reports whether the editor was opened on more than one file.
func (d *Draft) Several() bool { return len(d.Files) > 1 }

// Same reports whether two reaches cover the same frames.
func (r Reach) Same(other Reach) bool { return slices.EqualFunc(r.Frames, other.Frames, sameFrame) }

// Covers reports whether the reach has every frame of a clip.
func (r Reach) Covers(c *Clip) bool {
	i := slices.IndexFunc(r.Frames, func(f Frame) bool { return sameFrame(f, c.Frames[0]) })
	return i >= 0 && slices.EqualFunc(r.Frames[i:min(len(r.Frames), i+len(c.Frames))], c.Frames, sameFrame)
}

// Holds reports whether the files of some frames are all open.
func (d *Draft) Holds(frames []Frame) bool {
	return !slices.ContainsFunc(frames, func(f Frame) bool { return d.numbers[f.Path] == nil })
}

// SharesFile reports whether a clip's file has other clips too.
func (d *Draft) SharesFile(c *Clip) bool {
	return slices.ContainsFunc(d.Clips, func(other *Clip) bool { return other != c && other.Frames[0].Path == c.Frames[0].Path })
}

func sameFrame(a, b Frame) bool { return a.Asset.Name == b.Asset.Name && a.index == b.index }

// Reach returns what one scope covers, from a frame of a clip.
func (d *Draft) Reach(c *Clip, frame int, scope Scope) Reach {
	r := Reach{Scope: scope, Name: c.Name}
	clips := 0
	for _, other := range d.Clips {
		had := len(r.Frames)
		for i, f := range other.Frames {
			if other == c && i == frame || d.covers(scope, c, other, f) {
				r.Frames = append(r.Frames, f)
			}
		}
		if len(r.Frames) > had {
			clips++
		}
	}
	frames := " (" + size.Plural(len(r.Frames), "frame") + ")"
	switch {
	case scope == Selection:
		r.Name = size.Plural(len(d.Files), "file")
		r.Label = "All " + size.Plural(len(d.Files), "selected file")
	case len(r.Frames) == 1 && len(c.Frames) == 1:
		r.Label = "This picture"
	case scope == OneFrame:
		r.Name = "frame " + size.Count(frame+1) + " of " + c.Name
		r.Label = "This frame only"
	case scope == WholeUnit && c.Unit != "":
		r.Name = path.Base(c.Unit)
		r.Label = "The whole unit"
	case clips > 1:
		r.Name = c.Frames[0].Asset.Baked.Animation
		r.Label = "This animation (" + size.Plural(clips, "view") + ")"
	case d.first(func(other *Clip) bool { return other != c && other.Animation == c.Animation }) != nil:
		r.Label = "This view" + frames
	default:
		r.Label = "This animation" + frames
	}
	return r
}

func (d *Draft) covers(scope Scope, from, c *Clip, f Frame) bool {
	switch scope {
	case OneClip:
		return c == from
	case WholeAnimation:
		return c.Animation == from.Animation
	case WholeUnit:
		return c == from || c.Unit != "" && c.Unit == from.Unit
	case Selection:
		return d.selected(f)
	}
	return false
}

// Whole adds the other frames of every animation that some frames are in.
func (d *Draft) Whole(frames []Frame) (all []Frame) {
	names := map[string]bool{}
	for _, f := range frames {
		names[f.Asset.Name] = true
	}
	animations := map[string]bool{}
	for _, c := range d.Clips {
		if slices.ContainsFunc(c.Frames, func(f Frame) bool { return names[f.Asset.Name] }) {
			animations[c.Animation] = true
		}
	}
	for _, c := range d.Clips {
		if animations[c.Animation] && len(c.Frames) > 1 {
			all = append(all, c.Frames...)
		}
	}
	return all
}

// FilesOf returns the paths of some frames, each once and in order.
func FilesOf(frames []Frame) []string {
	paths := make([]string, len(frames))
	for i, f := range frames {
		paths[i] = f.Path
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
