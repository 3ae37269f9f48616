package budget

import (
	"cmp"
	"slices"

	"spritekiln/budget/size"
)

// EitherGPU is the format of a device that may be a phone or a desktop. It is judged as
// each, and gets the verdict of the one that is shorter of memory.
const EitherGPU size.GPUFormat = "either"

// Texture is a tier in one GPU format.
type Texture struct {
	// BlockW and BlockH are 0 if the tier stays as it is, and Stays then says why.
	BlockW, BlockH int
	Download       size.FileBytes
	Stays          string
	// Estimated means that it has not been encoded, so that its block and download are guesses.
	Estimated bool
}

// Formats returns the GPU formats that the device may turn out to draw.
func (d Device) Formats() []size.GPUFormat {
	switch d.GPU {
	case "":
		return nil
	case EitherGPU:
		return slices.Clone(size.GPUFormats)
	}
	return []size.GPUFormat{d.GPU}
}

// cost returns what the tier takes on a device that draws f, which may be no format.
func (t Tier) cost(f size.GPUFormat) Cost {
	decoded := size.Decoded(t.W, t.H)
	texture := t.GPU[f]
	if texture.BlockW == 0 {
		return Cost{decoded, decoded, t.Download}
	}
	return Cost{decoded, size.Blocks(t.W, t.H, texture.BlockW, texture.BlockH), texture.Download}
}

// shortestFirst orders the verdicts of one match on one ceiling, the one with least room first.
func shortestFirst(a, b Verdict) int {
	return cmp.Or(cmp.Compare(b.Over, a.Over), cmp.Compare(a.Scale, b.Scale), b.rank()-a.rank(), cmp.Compare(b.Held, a.Held))
}

// Guess is a tier whose texture is an estimate.
type Guess struct {
	Group, Path string
	Scale       float64
	Format      size.GPUFormat
	Pixels      int64
}

// Guesses returns the estimates that a verdict rests on: those of its own tier, and those
// that ruled out another. Once they are known the tier may move, and rest on others.
func (l *Library) Guesses(m Match, d Device) []Guess {
	groups := l.groupsOf(m)
	var guesses []Guess
	for _, f := range d.Formats() {
		v := judgeAs(groups, m, d, f)
		if !v.Estimated {
			continue
		}
		for _, g := range groups {
			for _, s := range g.sheets {
				guesses = append(guesses, s.guesses(f, v)...)
			}
		}
	}
	return guesses
}

func (s *Sheet) guesses(f size.GPUFormat, v Verdict) (guesses []Guess) {
	inUse := s.at(v.Scale, f).Scale
	for _, t := range s.Tiers {
		ruledOut := t.Scale > inUse && s.round() <= walks
		if t.GPU[f].Estimated && (t.Scale == inUse || ruledOut) {
			guesses = append(guesses, Guess{s.Group, s.Path, t.Scale, f, int64(t.W) * int64(t.H)})
		}
	}
	return guesses
}
