package export

import (
	"encoding/json"
	"slices"
	"strconv"

	"spritekiln/pipeline/format"
)

var jsonFormat = Format{Name: "json", For: "PixiJS, Phaser, Unity's importers and most others", write: eachBundle(writeJSON)}

// hashPage is TexturePacker's JSON hash, with the keys that PixiJS and Phaser add to it.
type hashPage struct {
	Frames     map[string]hashFrame `json:"frames"`
	Animations map[string][]string  `json:"animations,omitempty"`
	Meta       hashMeta             `json:"meta"`
}

type hashFrame struct {
	pixiSprite
	// Pivot is Anchor, under the name that most importers know.
	Pivot  *anchor      `json:"pivot,omitempty"`
	Sliced bool         `json:"scale9Enabled,omitempty"`
	Middle *format.Rect `json:"scale9Borders,omitempty"`
}

type hashMeta struct {
	App       string      `json:"app"`
	Image     string      `json:"image"`
	NormalMap string      `json:"normalMap,omitempty"`
	Format    string      `json:"format"`
	Size      format.Size `json:"size"`
	Scale     string      `json:"scale"`
	// These are as in pixiMeta.
	Related   []string                 `json:"related_multi_packs"`
	Sequences map[string][]string      `json:"sequences,omitempty"`
	Timing    map[string]format.Timing `json:"timing,omitempty"`
}

// writeJSON gives each page a file. A group's first page names the others. A unit's
// pages stand alone, so that a game need load only the directions that it shows.
func writeJSON(o *output, b *Bundle) error {
	pages := make(map[*Page]*hashPage, len(b.Pages))
	for _, p := range b.Pages {
		pages[p] = hashPageOf(p)
	}
	first := b.Pages[0]
	for _, p := range b.Pages[1:] {
		if b.Kind == Sprites {
			pages[first].Meta.Related = append(pages[first].Meta.Related, relative(first.Stem, p.Stem+".json"))
		}
	}
	var anims phaserAnims
	for _, a := range b.Animations {
		own, names := a.Steps[0].Page, a.frameNames()
		if !slices.ContainsFunc(a.Steps, func(s Step) bool { return s.Page != own }) {
			pages[own].Animations[a.Name] = names
		}
		lister := pages[first]
		if b.Kind == Unit {
			lister = pages[own]
		}
		lister.Meta.Sequences[a.Name] = names
		lister.Meta.Timing[a.Name] = a.timing()
		anim := phaserAnimOf(a.Name, "", names, a.timing())
		for i, s := range a.Steps {
			anim.Frames[i].Texture = s.Page.Stem
		}
		anims.Anims = append(anims.Anims, anim)
	}
	for _, p := range slices.Backward(b.Pages) {
		if err := o.addJSON(p.Stem+".json", pages[p]); err != nil {
			return err
		}
	}
	if len(anims.Anims) == 0 {
		return nil
	}
	return o.addJSON(b.Stem+".anims.json", anims)
}

func (o *output) addJSON(path string, content any) error {
	data, err := json.MarshalIndent(content, "", "\t")
	o.add(path, string(data)+"\n")
	return err
}

func hashPageOf(p *Page) *hashPage {
	sheet := Sheet{Coordinates: format.Coordinates{Frames: map[string]format.Frame{}}}
	for _, f := range p.Frames {
		sheet.Coordinates.Frames[f.Name] = f.published()
	}
	scale, _ := scaleOf(sheet)
	page := &hashPage{Frames: map[string]hashFrame{}, Animations: map[string][]string{}, Meta: hashMeta{
		App: "Spritekiln", Image: relative(p.Stem, p.Image), Format: "RGBA8888", Size: p.Size, Scale: strconv.FormatFloat(scale, 'f', -1, 64),
		Related: []string{}, Sequences: map[string][]string{}, Timing: map[string]format.Timing{},
	}}
	if p.Normals != "" {
		page.Meta.NormalMap = relative(p.Stem, p.Normals)
	}
	for name, sprite := range pixiPageOf(sheet).Frames {
		f := sheet.Coordinates.Frames[name]
		sprite.Scale = f.Scale // Phaser hands a game only what is on the frame.
		page.Frames[name] = hashFrame{pixiSprite: sprite, Pivot: sprite.Anchor, Sliced: f.Borders != nil, Middle: middleOf(f)}
	}
	return page
}

// published returns the frame as a release has it.
func (f *Frame) published() format.Frame {
	placed := format.Frame{Rect: f.Rect}
	placed.Points, placed.Boxes, placed.Borders = f.Points, f.Boxes, f.Borders
	if f.Trimmed {
		placed.Source, placed.Offset = &f.Source, &f.Offset
	}
	if f.Pivot != nil {
		placed.Anchor = &[2]float64{f.Pivot.X, f.Pivot.Y}
	}
	if f.Scale != 1 {
		placed.Scale = f.Scale
	}
	return placed
}

func (a *Animation) frameNames() (names []string) {
	for _, s := range a.Steps {
		names = append(names, s.Name)
	}
	return names
}

func (a *Animation) timing() format.Timing {
	timing := format.Timing{FPS: a.FPS}
	if !a.Loop {
		timing.Loop = new(false)
	}
	for _, s := range a.Steps {
		if !a.Even {
			timing.Durations = append(timing.Durations, int(s.Millis))
		}
	}
	return timing
}
