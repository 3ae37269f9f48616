package source

import (
	"image"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/project"
)

// DecodeClip returns the frames that an animated file gives to one view of a unit. There are
// none if the file no longer has that view.
func DecodeClip(f project.File, data []byte, view asset.Baked) ([]*image.NRGBA, error) {
	read, err := codec.ReadSource(data, f.Data)
	if err != nil {
		return nil, err
	}
	folder := asset.UnitFolder(f.Path)
	for _, clip := range clipsOf(read) {
		if clip.Name != "" && project.SheetKey(folder, project.ClipView(f.Path, clip.Name, folder)) != project.SheetKey(folder, view) {
			continue
		}
		frames := make([]*image.NRGBA, len(clip.Frames))
		for n, i := range clip.Frames {
			frames[n] = read.Frames[i].Image
		}
		return frames, nil
	}
	return nil, nil
}
