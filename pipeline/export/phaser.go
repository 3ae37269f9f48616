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
		atlas, anims := Phaser("atlases/"+format.GroupStem(a.Group), a.Sheets, a.Sequences, a.Settings.FPS)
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
	Image     string      `json:"image"`
	Original  string      `json:"original"`
	NormalMap string      `json:"normalMap,omitempty"`
	Size      format.Size `json:"size"`
	Scale     int         `json:"scale"`
	Frames    []frame     `json:"frames"`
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
}

const repeatForever = -1

// Phaser returns a Phaser 3 multiatlas, whose image paths run from the
// release's root, and its looping animations. These expect the atlas under the
// last part of stem as its key: "units-dwarves" for "atlases/units-dwarves".
func Phaser(stem string, sheets []Sheet, sequences map[string][]string, fps float64) (atlas, anims File) {
	textures := make([]phaserTexture, len(sheets))
	for i, sheet := range sheets {
		textures[i] = phaserTextureOf(sheet)
	}
	list := []phaserAnim{}
	for _, name := range slices.Sorted(maps.Keys(sequences)) {
		if len(pagesOf(sheets, sequences[name])) == 0 {
			continue
		}
		anim := phaserAnim{Key: name, Type: "frame", FrameRate: fps, Repeat: repeatForever}
		for _, sprite := range sequences[name] {
			anim.Frames = append(anim.Frames, phaserFrame{Texture: path.Base(stem), Frame: sprite})
		}
		list = append(list, anim)
	}
	return fileOf(stem+".phaser", phaserAtlas{Textures: textures}), fileOf(stem+".phaser-anims", phaserAnims{Anims: list})
}

func phaserTextureOf(sheet Sheet) phaserTexture {
	texture := phaserTexture{
		Image: escape(sheet.Image), Original: escape(sheet.Original), NormalMap: escape(sheet.Normals),
		Size: sheet.Coordinates.Size, Scale: 1,
	}
	for _, name := range slices.Sorted(maps.Keys(sheet.Coordinates.Frames)) {
		f := frameOf(sheet.Coordinates.Frames[name])
		f.Filename = name
		texture.Frames = append(texture.Frames, f)
	}
	return texture
}
