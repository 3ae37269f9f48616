package preview

import (
	"context"
	"image"
)

// Reel is a take that is ready to play.
type Reel struct {
	// Frames has a scene for each frame, cut from its published sheet.
	Frames []Scene
	// Thumbnails has a small picture of each, all framed alike.
	Thumbnails []*image.RGBA
}

// Reel decodes the sheets of a take. side is that of the thumbnails.
func (p *Pictures) Reel(ctx context.Context, store Store, t Take, side int) (Reel, error) {
	var reel Reel
	window := Cut{From: t.Extents, Size: t.Extents.Size()}
	for _, cut := range t.Frames() {
		sheet, err := p.Load(ctx, store, cut.File)
		if err != nil {
			return Reel{}, err
		}
		reel.Frames = append(reel.Frames, Scene{Picture: sheet, Cut: &cut})
		reel.Thumbnails = append(reel.Thumbnails, centred(window.Draw(cut.Draw(sheet)), side, 2))
	}
	return reel, nil
}
