package export

import (
	"slices"
	"strconv"
)

var godot3Format = Format{Name: "godot3", For: "Godot 3", write: godot3.write, safeName: withoutNul}

var godot3 = dialect{
	format: 2, texture: "Texture", margin: "margin_", id: strconv.Itoa, playback: repeatFrames,
	metadata: func(values map[string]string) string { return "__meta__ = " + godotDictionary(values) + "\n" },
}

const (
	// shortestTick is in milliseconds. A screen shows nothing finer.
	shortestTick = 10
	// mostTicks bounds the frames of an animation that has one very long one.
	mostTicks = 2000
)

// repeatFrames holds a frame for longer by listing it again, as Godot 3 has one time for all frames.
func repeatFrames(a *Animation, textures []string) (frames []string, speed float64) {
	if a.Even {
		return textures, a.FPS
	}
	common := 0
	for _, s := range a.Steps {
		for rest := int(s.Millis); rest > 0; {
			common, rest = rest, common%rest
		}
	}
	tick := max(float64(common), shortestTick, a.Millis()/mostTicks)
	elapsed := 0.0
	for i, s := range a.Steps {
		elapsed += s.Millis
		frames = append(frames, slices.Repeat(textures[i:i+1], max(1, nearest(elapsed/tick)-len(frames)))...)
	}
	return frames, 1000 / tick
}
