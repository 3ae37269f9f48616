package contest

import (
	"fmt"
	"math"

	"spritekiln/budget/size"
)

// Hidden colour counts as wiped beyond these errors, which a lossy encode that
// tries to keep it stays within.
const (
	maxHiddenRMS   = 6
	maxHiddenError = 48
)

// Rules say which candidates may win.
type Rules struct {
	// Data means that a shader reads the channels as numbers.
	Data bool
	// Lossless admits exact candidates only.
	Lossless bool
	// MinPSNR is the floor for the whole picture, or 0.
	MinPSNR float64
	// RegionMinPSNR is the floor for each of the Job's regions, or 0.
	RegionMinPSNR []float64
}

// Verdict is the outcome of a contest under some Rules.
type Verdict struct {
	// Winner is an index into the candidates, or -1 for the original.
	Winner int `json:"winner"`
	// Out says for each candidate why it failed or the rules bar it, or is "".
	// A candidate that is merely larger than the winner is not out.
	Out []string `json:"out"`
}

// Judge picks the smallest candidate that the rules allow, if it is strictly
// smaller than the original. Between equal sizes the less damaged wins, and
// then the earlier. It needs no candidate's Data.
func Judge(r Result, original size.FileBytes, rules Rules) Verdict {
	v := Verdict{Winner: -1, Out: make([]string, len(r.Candidates))}
	for i, c := range r.Candidates {
		v.Out[i] = rules.objection(c, r.Transparent)
		if v.Out[i] == "" && c.Bytes < original && (v.Winner < 0 || c.beats(r.Candidates[v.Winner])) {
			v.Winner = i
		}
	}
	return v
}

func (c Candidate) beats(other Candidate) bool {
	switch {
	case c.Bytes != other.Bytes:
		return c.Bytes < other.Bytes
	case c.Exact != other.Exact:
		return c.Exact
	}
	return c.PSNR > other.PSNR
}

func (r Rules) objection(c Candidate, transparent bool) string {
	switch {
	case c.Failure != "":
		return c.Failure
	case r.Data && transparent && c.Format == "avif" && (!c.Exact || !c.meantLossless()):
		return "This picture's alpha is data, which lossy AVIF cannot be trusted with."
	case c.Exact:
		return ""
	case r.Data && (c.Hidden.RMS > maxHiddenRMS || c.Hidden.Max > maxHiddenError):
		return "It wipes colour under transparent pixels, which is part of a data image."
	case r.Lossless:
		return "A rule keeps this picture lossless, and this encode is not exact."
	case c.PSNR < r.MinPSNR:
		return "Its quality is " + shortfall(c.PSNR, r.MinPSNR)
	}
	for i, floor := range r.RegionMinPSNR {
		if floor > 0 && i >= len(c.Regions) {
			return "A rule sets a quality floor for a sprite that was not measured."
		}
		if floor > 0 && c.Regions[i].PSNR < floor {
			return "One sprite's quality is " + shortfall(c.Regions[i].PSNR, floor)
		}
	}
	return ""
}

// shortfall rounds down, so that a near miss does not read as the floor itself.
func shortfall(psnr, floor float64) string {
	return fmt.Sprintf("%.1f dB, and a rule asks for at least %g dB.", math.Floor(psnr*10)/10, floor)
}
