package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

var godotFormat = Format{Name: "godot", For: "Godot 4", write: godot4.write, safeName: withoutNul}

var godot4 = dialect{
	format: 3, texture: "Texture2D", margin: "texture_margin_", name: "&",
	id: func(n int) string { return fmt.Sprintf(`"%d"`, n) },
	metadata: func(values map[string]string) string {
		var w strings.Builder
		for _, key := range slices.Sorted(maps.Keys(values)) {
			fmt.Fprintf(&w, "metadata/%s = %s\n", key, values[key])
		}
		return w.String()
	},
	// A frame's duration is a multiple of the time that the speed gives.
	playback: func(a *Animation, textures []string) (frames []string, speed float64) {
		for i, s := range a.Steps {
			frames = append(frames, godotDictionary(map[string]string{"duration": godotFloat(s.Millis * a.FPS / 1000), "texture": textures[i]}))
		}
		return frames, a.FPS
	},
}
