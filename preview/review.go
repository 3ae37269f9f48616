package preview

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"spritekiln/pipeline/codec"
	"spritekiln/pipeline/contest"
)

// Damaged is a sprite or image that its winner does not keep exactly.
type Damaged struct {
	Path string
	contest.Damage
}

// Rank returns the pictures that lost something, worst first: by error in
// colour as it shows on screen, which a wrong alpha adds to.
func Rank(damage map[string]contest.Damage) []Damaged {
	var ranked []Damaged
	for path, d := range damage {
		if d.Colour.Max > 0 || d.Alpha.Max > 0 {
			ranked = append(ranked, Damaged{path, d})
		}
	}
	slices.SortFunc(ranked, func(a, b Damaged) int {
		return cmp.Or(cmp.Compare(b.Colour.RMS, a.Colour.RMS), cmp.Compare(b.Alpha.Max, a.Alpha.Max), cmp.Compare(a.Path, b.Path))
	})
	return ranked
}

// Encodes is a picture's original and what each candidate made of it.
type Encodes struct {
	Original   *image.NRGBA
	Candidates []*image.NRGBA
}

// DecodeEncodes decodes the very files that would be published. An exact
// candidate shares the original's pixels.
func DecodeEncodes(ctx context.Context, original []byte, candidates []contest.Candidate) (e Encodes, err error) {
	if e.Original, err = codec.Decode(original); err != nil {
		return Encodes{}, err
	}
	for _, c := range candidates {
		if err := ctx.Err(); err != nil {
			return Encodes{}, err
		}
		// The contest has decoded this file already, and found every byte the same.
		picture := e.Original
		if !c.Exact {
			if picture, err = codec.Decode(c.Data); err != nil {
				return Encodes{}, fmt.Errorf("%s: %w", c.Label(), err)
			}
		}
		e.Candidates = append(e.Candidates, picture)
	}
	return e, nil
}
