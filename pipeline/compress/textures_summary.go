package compress

import (
	"fmt"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
)

// TextureSummary counts a release's images in one GPU format.
type TextureSummary struct {
	// Textures counts the images that have a file in it. The figures below are of these.
	Textures int `json:"textures"`
	// Bytes is their download, and WinnerBytes that of the same images' winners.
	Bytes       size.FileBytes `json:"bytes"`
	WinnerBytes size.FileBytes `json:"winnerBytes"`
	// HeldBytes is their memory, and DecodedBytes their w × h × 4.
	HeldBytes    size.DecodedBytes `json:"heldBytes"`
	DecodedBytes size.DecodedBytes `json:"decodedBytes"`
	// Blocks counts them by the name of their encode, such as "astc-6x6".
	Blocks map[string]int `json:"blocks"`
	// MinScore and MaxAlphaError are as in Summary.
	MinScore      float64 `json:"minScore"`
	MaxAlphaError float64 `json:"maxAlphaError"`
	// Unserved holds the keys of the pictures that stay as they are, by the reason. A smaller
	// tier with a reason of its own is listed with its scale, as in "artwork/map.png@0.5x".
	Unserved map[asset.Unserved][]string `json:"unserved"`
}

func summariseTextures(c asset.Catalog) map[size.GPUFormat]*TextureSummary {
	summaries := map[size.GPUFormat]*TextureSummary{}
	for key, p := range c.Pictures() {
		for _, tier := range p.Tiers {
			for f := range tier.GPU {
				if summaries[f] == nil {
					summaries[f] = &TextureSummary{Blocks: map[string]int{}, MinScore: contest.MaxScore, Unserved: map[asset.Unserved][]string{}}
				}
				summaries[f].add(key, p, tier, f)
			}
		}
	}
	for _, s := range summaries {
		for reason, keys := range s.Unserved {
			s.Unserved[reason] = slices.Compact(slices.Sorted(slices.Values(keys)))
		}
	}
	return summaries
}

func (s *TextureSummary) add(key string, p asset.Picture, tier asset.Tier, f size.GPUFormat) {
	t := tier.GPU[f]
	if t.Variant == nil {
		if t.Unserved != p.Full().GPU[f].Unserved {
			key = fmt.Sprintf("%s@%gx", key, tier.Scale)
		}
		s.Unserved[t.Unserved] = append(s.Unserved[t.Unserved], key)
		return
	}
	s.Textures++
	s.Bytes += t.Variant.Bytes
	s.WinnerBytes += tier.Best().Bytes
	s.HeldBytes += tier.Held(f)
	s.DecodedBytes += tier.Memory()
	s.Blocks[t.Variant.Encode]++
	if damage := t.Variant.Damage; damage != nil {
		s.MinScore = min(s.MinScore, damage.Score)
		s.MaxAlphaError = max(s.MaxAlphaError, damage.AlphaMax)
	}
}
