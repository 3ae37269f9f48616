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
	// MinScore and MinPSNR are the floors for the whole picture, or 0. An encode that is
	// short of a score is made again at a higher quality.
	MinScore, MinPSNR float64
	// RegionMinScore and RegionMinPSNR are the floors for each of the Job's regions.
	RegionMinScore, RegionMinPSNR []float64
}

// Verdict is the outcome of a contest under some Rules.
type Verdict struct {
	// Winner is an index into the candidates, or -1 for the original.
	Winner int `json:"winner"`
	// Out says for each candidate why it failed or the rules bar it, or is "".
	// A candidate that is merely larger than the winner is not out.
	Out []string `json:"out"`
}

// Judge picks the smallest measured candidate that the rules allow, if it is
// strictly smaller than the original. Between equal sizes the less damaged wins,
// and then the earlier. It needs no candidate's Data.
func Judge(r Result, original size.FileBytes, rules Rules) Verdict {
	v := Verdict{Winner: -1, Out: make([]string, len(r.Candidates))}
	for i, c := range r.Candidates {
		v.Out[i] = rules.objection(c, r.Transparent)
		if v.Out[i] == "" && c.Measured && c.Bytes < original && (v.Winner < 0 || c.beats(r.Candidates[v.Winner])) {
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
	return c.LowestScore > other.LowestScore
}

// gates reports whether a format must be lossless to be trusted with the picture's alpha.
func (r Rules) gates(format string, transparent bool) bool {
	return r.Data && transparent && format == "avif"
}

// bars reports whether no file of an encoder's could be allowed.
func (r Rules) bars(e encoder, transparent bool) bool {
	return !e.exact && (r.Lossless || r.gates(e.format, transparent))
}

func (r Rules) objection(c Candidate, transparent bool) string {
	switch {
	case c.Failure != "":
		return c.Failure
	case !c.Measured:
		return ""
	case r.gates(c.Format, transparent) && (!c.Exact || !c.meantLossless()):
		return "This picture's alpha is data, which lossy AVIF cannot be trusted with."
	case r.Lossless && (!c.Exact || !c.meantLossless()):
		return "This picture is kept exact, and this encode is not lossless."
	case c.Exact:
		return ""
	case r.Data && (c.Hidden.RMS > maxHiddenRMS || c.Hidden.Max > maxHiddenError):
		return "It wipes colour under transparent pixels, which is part of a data image."
	case len(c.Regions) < max(len(r.RegionMinScore), len(r.RegionMinPSNR)):
		return "There is a quality floor for a sprite that was not measured."
	}
	return r.Shortfall(c)
}

// Shortfall says which floor a measured candidate misses, or is "".
func (r Rules) Shortfall(c Candidate) string {
	if s := r.scoreShortfall(c); s.amount() > 0 {
		return fmt.Sprintf("%s score is %.1f, and the floor is %g.", s.whose, s.shown(), s.floor)
	}
	if s := worstShortfall(c, func(d Damage) float64 { return d.PSNR }, r.MinPSNR, r.RegionMinPSNR); s.amount() > 0 {
		return fmt.Sprintf("%s quality is %.1f dB, and a rule asks for at least %g dB.", s.whose, s.shown(), s.floor)
	}
	return ""
}

// shortfall is one figure beside its floor.
type shortfall struct {
	whose        string
	value, floor float64
}

func (s shortfall) amount() float64 { return s.floor - s.value }

// shown rounds down, so that a near miss does not read as the floor itself.
func (s shortfall) shown() float64 { return math.Floor(s.value*10) / 10 }

func (r Rules) scoreShortfall(c Candidate) shortfall {
	return worstShortfall(c, func(d Damage) float64 { return d.Score }, r.MinScore, r.RegionMinScore)
}

// worstShortfall finds the picture or region whose figure is furthest under its floor.
func worstShortfall(c Candidate, figure func(Damage) float64, floor float64, regionFloors []float64) shortfall {
	worst := shortfall{"Its", figure(c.Damage), floor}
	for i, floor := range regionFloors {
		if s := (shortfall{"One sprite's", figure(c.Regions[i]), floor}); s.amount() > worst.amount() {
			worst = s
		}
	}
	return worst
}
