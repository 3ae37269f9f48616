package pack

import (
	"image"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

// AtlasMemory returns what a group's sheets would take if they were laid out afresh, with
// some sprites, given by name, trimmed to other boxes. It draws nothing.
func AtlasMemory(made asset.Group, settings project.Settings, boxes map[string]format.Rect) (memory size.DecodedBytes) {
	g := &group{run: &run{Options: Options{Settings: settings, Repack: true}}, made: made, cache: &packCache{}}
	all := g.sprites()
	pairAsPlaced(made, all)
	for name, box := range boxes {
		all[name].Sprite = new(*all[name].Sprite)
		all[name].Box = box
	}
	sheets, _ := g.layOut(all)
	for _, sheet := range sheets {
		memory += size.Decoded(sheet.W, sheet.H)
		if len(twinOf(sheet, all).Sprites) > 0 {
			memory += size.Decoded(sheet.W, sheet.H)
		}
	}
	return memory
}

// pairAsPlaced gives each sprite the normal map that has its place on a twin sheet.
func pairAsPlaced(made asset.Group, all sprites) {
	for _, key := range made.Sheets() {
		normals := map[format.Rect]*sprite{}
		for name, at := range made.Pictures[format.TwinPath(key)].Sprites {
			if s := all[name]; s != nil {
				s.isTwin = true
				normals[at.Rect] = s
			}
		}
		for name, at := range made.Pictures[key].Sprites {
			if s := all[name]; s != nil {
				s.normals = normals[at.Rect]
			}
		}
	}
}

// BakedMemory returns what the baked sheet at key would take at its largest, with some frames,
// counted from 0, trimmed to other boxes. It is 0 for a sheet that was not made here.
func (s *Sheets) BakedMemory(key string, boxes map[int]image.Rectangle) size.DecodedBytes {
	for _, u := range s.units {
		i := slices.IndexFunc(u.sheets, func(b *baked) bool { return b.Path == key })
		if i < 0 {
			continue
		}
		trial := *u.sheets[i]
		trial.measured.Frames = slices.Clone(trial.measured.Frames)
		for frame, box := range boxes {
			trial.measured.Frames[frame] = box
		}
		return trial.shapes(s.settings, u.factorOf(&trial, s.settings))[0].Memory()
	}
	return 0
}
