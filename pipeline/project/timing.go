package project

import (
	"cmp"
	"math"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// Sequence is an animation of packed sprites.
type Sequence struct {
	// Frames holds their names in order.
	Frames []string
	format.Timing
}

// Sequences returns a group's animations of packed sprites, by name. A clip of one
// frame is one, and a numbered file alone is not.
func (s Settings) Sequences(g asset.Group) map[string]Sequence {
	rules := s.ruleSet()
	type frame struct {
		path string
		asset.Asset
	}
	found := map[string][]frame{}
	for path, a := range g.Assets() {
		if name, _ := format.SequenceOf(a.Name); a.Sprite != nil && name != "" && !rules.treatment(path).Variants {
			found[name] = append(found[name], frame{path, a})
		}
	}
	sequences := make(map[string]Sequence, len(found))
	for name, frames := range found {
		slices.SortFunc(frames, func(a, b frame) int { return format.ByNumber(a.Name, b.Name) })
		var sequence Sequence
		own := asset.Playback{Once: frames[0].Once}
		for _, f := range frames {
			sequence.Frames = append(sequence.Frames, f.Name)
			own.Millis = append(own.Millis, f.Millis...)
		}
		if len(own.Millis) != len(frames) {
			own.Millis = nil
		}
		sequence.Timing = rules.treatment(frames[0].path).timing(own)
		if len(frames) > 1 || own.Millis != nil {
			sequences[name] = sequence
		}
	}
	return sequences
}

// BakedTiming returns how a baked sheet plays, given the path of its source and its
// unit.json, which may be nil. It always has a rate.
func (s Settings) BakedTiming(path string, a asset.Asset, unit *asset.Unit) format.Timing {
	timing := s.Treatment(path).timing(a.Playback)
	if unit != nil {
		timing.FPS = cmp.Or(timing.FPS, unit.Animations[a.Baked.Animation].FPS)
	}
	timing.FPS = cmp.Or(timing.FPS, asset.DefaultFPS)
	return timing
}

// timing lays the rules over what a file says.
func (t Treatment) timing(own asset.Playback) (timing format.Timing) {
	if loops := *cmp.Or(t.Loop, new(!own.Once)); !loops {
		timing.Loop = new(false)
	}
	total := 0
	for _, millis := range own.Millis {
		total += millis
	}
	timing.FPS = t.FPS
	if t.FPS > 0 || total == 0 {
		return timing
	}
	timing.FPS = math.Round(1e6*float64(len(own.Millis))/float64(total)) / 1000
	if slices.Min(own.Millis) != slices.Max(own.Millis) {
		timing.Durations = own.Millis
	}
	return timing
}
