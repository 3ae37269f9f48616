package preview

import (
	"path"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// Clip is one animation of a file.
type Clip struct {
	Name   string
	Frames int
}

// Clips returns a file's animations in its own order. A single sprite has none.
func Clips(s asset.Source) (clips []Clip) {
	for _, a := range s.Assets {
		if a.Baked != nil {
			clips = append(clips, Clip{path.Base(a.Name), a.Baked.Frames})
		}
		sequence, _ := format.SequenceOf(a.Name)
		if a.Sprite == nil || len(s.Assets) == 1 {
			continue
		}
		name := path.Base(sequence)
		i := slices.IndexFunc(clips, func(c Clip) bool { return c.Name == name })
		if i < 0 {
			i = len(clips)
			clips = append(clips, Clip{Name: name})
		}
		clips[i].Frames++
	}
	return clips
}
