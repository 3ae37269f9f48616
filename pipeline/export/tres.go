package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"spritekiln/pipeline/format"
)

// dialect is how one version of Godot spells a text resource.
type dialect struct {
	// format is the number in a file's first line, and texture the class of an image.
	format  int
	texture string
	// id spells the number of a resource within a file.
	id func(int) string
	// margin starts the names of a StyleBoxTexture's borders.
	margin string
	// metadata returns the lines that give a resource these values, which are in Godot's syntax.
	metadata func(values map[string]string) string
	// playback returns an animation's "frames" and "speed", given the texture of each step.
	playback func(a *Animation, textures []string) (frames []string, speed float64)
	// name starts the quoted name of an animation.
	name string
}

// write gives each sprite an AtlasTexture, each nine-slice a StyleBoxTexture too, and each
// folder or unit a SpriteFrames of its animations.
func (d dialect) write(o *output, bundles []*Bundle) error {
	folders := map[string][]*Animation{}
	for _, b := range bundles {
		for _, a := range b.Animations {
			folder, short := format.Common, a.Name
			if slash := strings.LastIndex(a.Name, "/"); slash >= 0 {
				folder, short = a.Name[:slash], a.Name[slash+1:]
			}
			if within, ok := strings.CutPrefix(a.Name, b.Name+"/"); ok && b.Kind == Unit {
				folder, short = b.Name, within
			}
			named := *a
			named.Name = short
			folders[folder] = append(folders[folder], &named)
		}
		if b.Kind == Unit || b.plain() {
			continue
		}
		for _, f := range b.Frames() {
			r := d.resource(f.Name, ".tres")
			o.add(r.path, r.text("AtlasTexture", r.atlasTexture(f)))
			if f.Borders != nil {
				r = d.resource(f.Name, ".stylebox.tres")
				o.add(r.path, r.text("StyleBoxTexture", r.styleBox(f)))
			}
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		r := d.resource(folder, ".frames.tres")
		o.add(r.path, r.text("SpriteFrames", r.spriteFrames(folders[folder])))
	}
	return nil
}

// resource is one .tres file. It names images by relative paths, so it works anywhere in a game.
type resource struct {
	dialect
	path   string
	images []string
	inner  []string
}

func (d dialect) resource(name, extension string) *resource {
	return &resource{dialect: d, path: safePath(name) + extension}
}

func (r *resource) text(class, properties string) string {
	var w strings.Builder
	fmt.Fprintf(&w, "[gd_resource type=%q load_steps=%d format=%d]\n\n", class, len(r.images)+len(r.inner)+1, r.format)
	for i, image := range r.images {
		fmt.Fprintf(&w, "[ext_resource type=%q path=%s id=%s]\n", r.texture, godotString(relative(r.path, image)), r.id(i+1))
	}
	for i, inner := range r.inner {
		fmt.Fprintf(&w, "\n[sub_resource type=\"AtlasTexture\" id=%s]\n%s", r.id(i+1), inner)
	}
	return w.String() + "\n[resource]\n" + properties
}

func (r *resource) image(p *Page) string {
	if !slices.Contains(r.images, p.Image) {
		r.images = append(r.images, p.Image)
	}
	return "ExtResource(" + r.id(slices.Index(r.images, p.Image)+1) + ")"
}

func (r *resource) atlasTexture(f *Frame) string {
	text := fmt.Sprintf("atlas = %s\nregion = Rect2(%d, %d, %d, %d)\n", r.image(f.Page), f.X, f.Y, f.W, f.H)
	if f.Trimmed {
		text += fmt.Sprintf("margin = Rect2(%d, %d, %d, %d)\n", f.Offset.X, f.Offset.Y, f.Source.W-f.W, f.Source.H-f.H)
	}
	text += "filter_clip = true\n"
	if values := metadataOf(f); len(values) > 0 {
		text += r.metadata(values)
	}
	return text
}

// metadataOf returns what a texture has no property for.
func metadataOf(f *Frame) map[string]string {
	vector := func(p format.Spot) string { return "Vector2(" + number(p.X) + ", " + number(p.Y) + ")" }
	values := map[string]string{}
	if pivot := f.PivotPixels(); pivot != nil {
		values["pivot"] = vector(*pivot)
	}
	if f.Scale != 1 {
		values["scale"] = godotFloat(f.Scale)
	}
	if len(f.Points) > 0 {
		values["points"] = godotDictionary(format.Convert(f.Points, vector))
	}
	if len(f.Boxes) > 0 {
		values["boxes"] = godotDictionary(format.Convert(f.Boxes, func(b format.Box) string {
			return fmt.Sprintf("Rect2(%s, %s, %s, %s)", number(b.X), number(b.Y), number(b.W), number(b.H))
		}))
	}
	return values
}

func (r *resource) styleBox(f *Frame) string {
	b := f.Borders
	return fmt.Sprintf("texture = %s\nregion_rect = Rect2(%d, %d, %d, %d)\n", r.image(f.Page), f.X, f.Y, f.W, f.H) +
		fmt.Sprintf("%[1]sleft = %[2]d.0\n%[1]stop = %[3]d.0\n%[1]sright = %[4]d.0\n%[1]sbottom = %[5]d.0\n", r.margin, b.Left, b.Top, b.Right, b.Bottom)
}

func (r *resource) spriteFrames(animations []*Animation) string {
	var entries []string
	for _, a := range animations {
		textures := make([]string, len(a.Steps))
		for i, s := range a.Steps {
			// Godot takes a region of no size for the whole image.
			textures[i] = "null"
			if s.W > 0 && s.H > 0 {
				r.inner = append(r.inner, r.atlasTexture(s.Frame))
				textures[i] = "SubResource(" + r.id(len(r.inner)) + ")"
			}
		}
		frames, speed := r.playback(a, textures)
		entries = append(entries, godotDictionary(map[string]string{
			"frames": "[" + strings.Join(frames, ", ") + "]", "loop": fmt.Sprint(a.Loop),
			"name": r.name + godotString(a.Name), "speed": godotFloat(speed),
		}))
	}
	return "animations = [" + strings.Join(entries, ", ") + "]\n"
}

func godotDictionary(values map[string]string) string {
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		lines = append(lines, godotString(key)+": "+values[key])
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n}"
}

func godotFloat(n float64) string {
	text := number(n)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// godotString quotes text. It escapes nothing beyond ASCII, which Godot 3 would misread.
func godotString(text string) string {
	var w strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			w.WriteString(`\` + string(r))
		case r < ' ':
			fmt.Fprintf(&w, `\u%04x`, r)
		default:
			w.WriteRune(r)
		}
	}
	return `"` + w.String() + `"`
}
