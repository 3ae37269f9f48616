package advice

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/compress/gpu"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

// How many pixels may be encoded, in all formats together.
const (
	// Little is what is worth waiting for without being asked.
	Little = 20_000_000
	// Unlimited is for one who has asked.
	Unlimited = math.MaxInt64
)

// Effort says how much may be encoded to replace estimates.
type Effort struct {
	Pixels int64
	// Background leaves half of the cores free.
	Background bool
	Progress   progress.Func
}

// Sizes is a build with what is known of its GPU textures. It never changes, so any
// goroutine may use it.
type Sizes struct {
	// Library counts a texture that has not been encoded by an estimate.
	Library *budget.Library
	// Formats are those that Library counts.
	Formats []size.GPUFormat

	result   *pipeline.Result
	winners  *compress.Winners
	settings project.Settings
	catalog  asset.Catalog
}

// SizesOf counts a build in the formats of its settings, and in any others.
func SizesOf(r *pipeline.Result, others ...size.GPUFormat) *Sizes {
	formats := slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Project.Settings.GPU.Formats, others))))
	return Sizes{Formats: formats, result: r, winners: r.Winners, settings: r.Project.Settings}.knowing(r.Catalog)
}

func (s Sizes) knowing(c asset.Catalog) *Sizes {
	s.catalog = c
	s.Library = libraryOf(c, s.estimates(c, s.Formats, s.Formats))
	return &s
}

// Certain returns a library with no estimates. A picture whose texture is not known
// counts as w × h × 4, and stays as Unencoded.
func (s *Sizes) Certain() *budget.Library {
	estimates := s.estimates(s.catalog, s.Formats, s.Formats)
	return libraryOf(s.catalog, func(key string, p asset.Picture, t asset.Tier) map[size.GPUFormat]budget.Texture {
		textures := estimates(key, p, t)
		for f, texture := range textures {
			if texture.Estimated {
				textures[f] = budget.Texture{Stays: Unencoded}
			}
		}
		return textures
	})
}

// Measure learns the textures that some verdicts rest on: from the cache, and by encoding
// into it if the effort allows for all that are left. It asks for the verdicts again as
// it learns, since a match may then move to another tier. The problems say what could
// not be encoded.
func (s *Sizes) Measure(ctx context.Context, verdicts func(*budget.Library) budget.Grid, e Effort) (*Sizes, problem.List, error) {
	var problems problem.List
	recalled, encoded := map[budget.Guess]bool{}, map[budget.Guess]bool{}
	for {
		guesses := guessesOf(s.Library, verdicts(s.Library))
		guesses = slices.DeleteFunc(guesses, func(g budget.Guess) bool { return encoded[g] })
		request := compress.TextureRequest{Background: e.Background, Progress: e.Progress}
		request.RecallOnly = slices.ContainsFunc(guesses, func(g budget.Guess) bool { return !recalled[g] })
		tried := recalled
		if !request.RecallOnly {
			tried = encoded
			e.Pixels -= pixelsOf(guesses)
		}
		if len(guesses) == 0 || e.Pixels < 0 {
			return s, problems, nil
		}
		for _, g := range guesses {
			tried[g] = true
		}
		catalog, failures, err := s.find(ctx, guesses, request)
		if err != nil {
			return nil, nil, err
		}
		s = s.knowing(catalog)
		problems = append(problems, failures...)
		if failures.Failed() {
			return s, problems, nil
		}
	}
}

// guessesOf returns those that a grid's verdicts rest on, each once.
func guessesOf(l *budget.Library, grid budget.Grid) []budget.Guess {
	guesses := map[budget.Guess]bool{}
	for _, v := range slices.Concat(grid...) {
		if !v.Estimated {
			continue
		}
		for _, g := range l.Guesses(v.Match, v.Device) {
			guesses[g] = true
		}
	}
	return slices.Collect(maps.Keys(guesses))
}

func pixelsOf(guesses []budget.Guess) (pixels int64) {
	for _, g := range guesses {
		pixels += g.Pixels
	}
	return pixels
}

// find returns the catalog with what a request finds of some textures.
func (s *Sizes) find(ctx context.Context, guesses []budget.Guess, request compress.TextureRequest) (asset.Catalog, problem.List, error) {
	wanted := map[budget.Guess]bool{}
	for _, g := range guesses {
		wanted[budget.Guess{Path: g.Path, Scale: g.Scale, Format: g.Format}] = true
	}
	catalog := asset.Catalog{}
	for name, g := range s.catalog {
		catalog[name] = asset.Group{Sources: g.Sources, Pictures: maps.Clone(g.Pictures)}
	}
	var problems problem.List
	for _, f := range s.Formats {
		request.Format = f
		request.Wants = func(key string, t asset.Tier) bool { return wanted[budget.Guess{Path: key, Scale: t.Scale, Format: f}] }
		found, failures, err := s.winners.Textures(ctx, request)
		if err != nil {
			return nil, nil, err
		}
		problems = append(problems, failures...)
		for key, p := range found.Pictures() {
			pictures := catalog[p.Group].Pictures
			pictures[key] = withTexturesOf(pictures[key], p)
		}
	}
	return catalog, problems, nil
}

// withTexturesOf returns a picture with the textures of another copy of it, as well as its own.
func withTexturesOf(p, other asset.Picture) asset.Picture {
	return p.WithTextures(func(tier int, f size.GPUFormat) (asset.Texture, bool) {
		own, tried := p.Tiers[tier].GPU[f]
		found, nowTried := other.Tiers[tier].GPU[f]
		return cmp.Or(own, found), tried || nowTried
	})
}

// lacking says what this machine needs to encode a format, or is empty if it has that.
func lacking(f size.GPUFormat) string {
	err := gpu.Available(f)
	if err == nil {
		return ""
	}
	p := problem.From(err)[0]
	return p.Text + " " + p.Fix
}
