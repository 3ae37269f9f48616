package pipeline

import (
	"math"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/lock"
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
	// Winners counts images by the name of the winning candidate.
	Winners map[string]int `json:"winners"`
	// MeanPSNR is the mean over the lossy winners, and 0 if there is none.
	MeanPSNR      float64 `json:"meanPsnr"`
	MaxAlphaError float64 `json:"maxAlphaError"`
	// Encoded counts the images that this run encoded.
	Encoded int    `json:"encoded"`
	Encoder string `json:"encoder"`
}

func summarise(entries lock.Entries, encoded int) Summary {
	s := Summary{Winners: map[string]int{}, Encoded: encoded, Encoder: contest.CurrentEncoder().String()}
	var lossy, hundredths int64
	for _, e := range entries {
		switch {
		case e.Removed:
		case e.Kind == lock.Sprite:
			s.Sprites++
		case e.Kind == lock.Sheet:
			s.Sheets++
			s.SheetDecodedBytes += e.Decoded()
		}
		if !e.Encoded() {
			continue
		}
		for _, p := range e.Pictures() {
			original, _ := p.Original()
			s.Images++
			s.OriginalBytes += original.Bytes
			s.WinnerBytes += p.Best().Bytes
			if p.Winner != "" {
				s.Winners[p.Winner]++
			}
			if p.Quality != nil {
				// Whole numbers add up the same in any order.
				lossy, hundredths = lossy+1, hundredths+int64(math.Round(p.Quality.PSNR*100))
				s.MaxAlphaError = max(s.MaxAlphaError, p.Quality.AlphaMax)
			}
		}
	}
	s.MeanPSNR = float64(hundredths/max(lossy, 1)) / 100
	return s
}
