package contest

import "slices"

// Partial returns a Result that has only a winner, in its place, or with nil not even
// that. The other candidates are empty.
func Partial(winner *Candidate) Result {
	r := Result{Candidates: make([]Candidate, len(encoders))}
	r.Out = make([]string, len(encoders))
	r.Winner = -1
	if winner != nil {
		r.Winner = slices.IndexFunc(encoders, func(e encoder) bool { return e.format == winner.Format && e.exact == winner.meantLossless() })
		r.Candidates[r.Winner] = *winner
	}
	return r
}
