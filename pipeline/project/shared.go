package project

import (
	"reflect"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"spritekiln/pipeline/digest"
)

// Shared is the part of the settings that decides what a release is made of. It is
// merged like a source, so that a stale settings file does not undo a teammate's
// change. Its TOML form is its version, so a new setting must be left out when unset.
type Shared struct {
	Effort     string            `toml:"effort"`
	Pack       sharedPack        `toml:"pack"`
	Compress   CompressSettings  `toml:"compress"`
	Animations AnimationSettings `toml:"animations"`
	GPU        GPUSettings       `toml:"gpu,omitempty"`
	Export     ExportSettings    `toml:"export"`
	Rules      []Rule            `toml:"rules,omitempty"`
}

// sharedPack is PackSettings with the later ones left out while they are at their defaults.
type sharedPack struct {
	Categories    []string  `toml:"categories"`
	SheetSize     int       `toml:"sheet_size"`
	SingleSprites bool      `toml:"single_sprites"`
	PowerOfTwo    *bool     `toml:"power_of_two,omitempty"`
	Padding       *int      `toml:"padding,omitempty"`
	Tiers         []float64 `toml:"tiers,omitempty"`
}

func (p PackSettings) shared() sharedPack {
	usual := Defaults().Pack
	shared := sharedPack{Categories: p.Categories, SheetSize: p.SheetSize, SingleSprites: p.SingleSprites}
	if p.PowerOfTwo != usual.PowerOfTwo {
		shared.PowerOfTwo = &p.PowerOfTwo
	}
	if p.Padding != usual.Padding {
		shared.Padding = &p.Padding
	}
	if len(p.Tiers) > 1 {
		shared.Tiers = p.Tiers
	}
	return shared
}

// Shared leaves out the settings and rules that concern only this folder.
func (s Settings) Shared() Shared {
	shared := Shared{Effort: s.Effort, Pack: s.Pack.shared(), Compress: s.Compress, Animations: s.Animations, GPU: s.GPU, Export: s.Export}
	for _, r := range s.Rules {
		r.Ignore, r.FollowLinks, r.WorkingFiles, r.Dismiss = nil, nil, nil, nil
		if !reflect.DeepEqual(r, Rule{Path: r.Path}) || r.maps() {
			shared.Rules = append(shared.Rules, r)
		}
	}
	return shared
}

// TOML returns the settings as a settings file.
func (s Shared) TOML() []byte {
	data, _ := toml.Marshal(s) // They were read from TOML.
	return data
}

// Version identifies what the settings say.
func (s Shared) Version() digest.Content { return digest.Of(s.TOML()) }

// Covering keeps only the rules that fit one of some paths. A target is public, and
// any other rule may name art that is not.
func (s Shared) Covering(paths []string) Shared {
	s.Rules = slices.DeleteFunc(slices.Clone(s.Rules), func(r Rule) bool { return !slices.ContainsFunc(paths, r.Matches) })
	return s
}

// Following returns the settings with the shared part of newer ones, which were
// recorded for some paths. Its own rules for any other art stay.
func (s Settings) Following(newer Settings, paths []string) Settings {
	own := slices.DeleteFunc(s.Shared().Rules, func(r Rule) bool { return slices.ContainsFunc(paths, r.Matches) })
	s.Effort = newer.Effort
	s.Pack = newer.Pack
	s.Compress = newer.Compress
	s.Animations = newer.Animations
	s.GPU = newer.GPU
	s.Export = newer.Export
	s.Rules = slices.Concat(newer.Rules, own)
	return s
}
