package export

import (
	"maps"
	"path"
	"slices"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

var phaserExporter = exporter{
	wanted: func(s project.ExportSettings) bool { return s.Phaser },
	write: func(a Atlas, listed *format.Exports) ([]File, problem.List) {
		atlas, anims := Phaser("atlases/"+format.GroupStem(a.Group), a)
		listed.Phaser, listed.PhaserAnims = atlas.Path, anims.Path
		return []File{atlas, anims}, nil
	},
}

// phaserAtlas is the multiatlas form, the only one in which Phaser follows the
// file's own image names.
type phaserAtlas struct {
	Textures []phaserTexture `json:"textures"`
}

type phaserTexture struct {
	Image     string         `json:"image"`
	Original  string         `json:"original"`
	NormalMap string         `json:"normalMap,omitempty"`
	Size      format.Size    `json:"size"`
	Scale     int            `json:"scale"`
	Frames    []phaserSprite `json:"frames"`
}

type phaserSprite struct {
	frame
	// Middle is the part of a nine-slice that is inside its borders.
	Middle *format.Rect `json:"scale9Borders,omitempty"`
}

type phaserAnims struct {
	Anims []phaserAnim `json:"anims"`
}

type phaserAnim struct {
	Key       string        `json:"key"`
	Type      string        `json:"type"`
	Frames    []phaserFrame `json:"frames"`
	FrameRate float64       `json:"frameRate"`
	Repeat    int           `json:"repeat"`
}

type phaserFrame struct {
	Texture string `json:"key"`
	Frame   string `json:"frame"`
	// Duration, in milliseconds, replaces the time that the frame rate gives.
	Duration int `json:"duration,omitempty"`
}

const repeatForever = -1

// Phaser returns a Phaser 3 multiatlas, whose image paths run from the
// release's root, and its animations. These expect the atlas under the
// last part of stem as its key: "units-dwarves" for "atlases/units-dwarves".
func Phaser(stem string, a Atlas) (atlas, anims File) {
	// Phaser gives the nth normal map to the nth texture, so those that have one go first.
	var lit, unlit []phaserTexture
	sheets := withoutTwins(a.Sheets)
	for _, sheet := range sheets {
		if sheet.Normals != "" {
			lit = append(lit, phaserTextureOf(sheet))
		} else {
			unlit = append(unlit, phaserTextureOf(sheet))
		}
	}
	list := []phaserAnim{}
	for _, name := range slices.Sorted(maps.Keys(a.Sequences)) {
		if len(pagesOf(sheets, a.Sequences[name])) > 0 {
			list = append(list, phaserAnimOf(name, path.Base(stem), a.Sequences[name], a.timing(name)))
		}
	}
	atlas = fileOf(stem+".phaser", phaserAtlas{Textures: slices.Concat(lit, unlit)})
	return atlas, fileOf(stem+".phaser-anims", phaserAnims{Anims: list})
}

// withoutTwins leaves out the sheets that are another's normal map. Phaser would hold each twice.
func withoutTwins(sheets []Sheet) []Sheet {
	return slices.DeleteFunc(slices.Clone(sheets), func(twin Sheet) bool {
		return slices.ContainsFunc(sheets, func(s Sheet) bool { return s.Normals == twin.Image })
	})
}

func phaserAnimOf(name, texture string, sprites []string, timing format.Timing) phaserAnim {
	anim := phaserAnim{Key: name, Type: "frame", FrameRate: timing.FPS}
	if timing.Loop == nil || *timing.Loop {
		anim.Repeat = repeatForever
	}
	for i, sprite := range sprites {
		shown := phaserFrame{Texture: texture, Frame: sprite}
		if i < len(timing.Durations) {
			shown.Duration = timing.Durations[i]
		}
		anim.Frames = append(anim.Frames, shown)
	}
	return anim
}

func phaserTextureOf(sheet Sheet) phaserTexture {
	texture := phaserTexture{
		Image: escape(sheet.Image), Original: escape(sheet.Original), NormalMap: escape(sheet.Normals),
		Size: sheet.Coordinates.Size, Scale: 1,
	}
	for _, name := range slices.Sorted(maps.Keys(sheet.Coordinates.Frames)) {
		f := sheet.Coordinates.Frames[name]
		sprite := phaserSprite{frame: frameOf(f), Middle: middleOf(f)}
		sprite.Filename = name
		texture.Frames = append(texture.Frames, sprite)
	}
	return texture
}

func middleOf(f format.Frame) *format.Rect {
	b := f.Borders
	if b == nil {
		return nil
	}
	return &format.Rect{X: b.Left, Y: b.Top, W: f.W - b.Left - b.Right, H: f.H - b.Top - b.Bottom}
}
