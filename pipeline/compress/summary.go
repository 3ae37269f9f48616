package compress

import (
	"cmp"
	"math"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress/contest"
)

// Summary counts a release, with the parts of it that are not on this machine.
type Summary struct {
	Sprites           int               `json:"sprites"`
	Sheets            int               `json:"sheets"`
	SheetDecodedBytes size.DecodedBytes `json:"sheetDecodedBytes"`
	// Images counts all that goes through the contest: sheets, loose images,
	// baked sheets and stills. The byte counts are of these.
	Images        int            `json:"images"`
	OriginalBytes size.FileBytes `json:"originalBytes"`
	WinnerBytes   size.FileBytes `json:"winnerBytes"`
	// SourceBytes is the artists' own files of those images, each counted once.
	SourceBytes size.FileBytes `json:"sourceBytes"`
	// Winners counts images by the name of the winning candidate.
	Winners map[string]int `json:"winners"`
	// MinScore is the lowest score of a lossy winner, or of a sprite or frame on one. It
	// is 100 if there is none.
	MinScore float64 `json:"minScore"`
	// MeanPSNR is the mean over the lossy winners, and 0 if there is none.
	MeanPSNR      float64 `json:"meanPsnr"`
	MaxAlphaError float64 `json:"maxAlphaError"`
	// Encoded counts the images that this run encoded.
	Encoded int    `json:"encoded"`
	Encoder string `json:"encoder"`
	// GPU has an entry for each format that the release has.
	GPU map[size.GPUFormat]*TextureSummary `json:"gpu,omitempty"`
	// EncodedTextures counts those that this run encoded, with any that missed their floor.
	EncodedTextures int `json:"encodedTextures,omitempty"`
}

// Summarise counts a catalog, of whose images a run has encoded so many.
func Summarise(c asset.Catalog, encoded int) Summary {
	s := Summary{Winners: map[string]int{}, MinScore: contest.MaxScore, Encoded: encoded, Encoder: contest.CurrentEncoder().String()}
	for _, g := range c {
		for _, bytes := range g.SourceBytes() {
			s.SourceBytes += bytes
		}
	}
	// PSNR is added in hundredths, since whole numbers add up the same in any order.
	var lossy, hundredths int64
	for _, p := range c.Pictures() {
		if p.Kind == asset.KindSheet {
			s.Sheets++
			s.Sprites += len(p.Sprites)
			s.SheetDecodedBytes += p.Full().Memory()
		}
		for _, tier := range p.Tiers {
			best := tier.Best()
			s.Images++
			s.OriginalBytes += tier.Original.Bytes
			s.WinnerBytes += best.Bytes
			if tier.Winner != nil {
				s.Winners[best.Encode]++
			}
			if best.Damage != nil {
				lossy++
				hundredths += int64(math.Round(best.Damage.PSNR * 100))
				s.MaxAlphaError = max(s.MaxAlphaError, best.Damage.AlphaMax)
				s.MinScore = min(s.MinScore, cmp.Or(best.Damage.Score, contest.MaxScore))
			}
		}
	}
	s.GPU = summariseTextures(c)
	s.MeanPSNR = float64(hundredths/max(lossy, 1)) / 100
	return s
}
