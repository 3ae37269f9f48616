package contest

import (
	"context"
	"image"
	"math"

	"golang.org/x/sync/errgroup"

	"spritekiln/budget/size"
)

// maxRaises bounds how often one encoder is run again for want of score.
const maxRaises = 3

// search is one picture's contest. It always works on the entry that could be
// smallest, and ends when none could beat the best that is allowed. What it does
// depends on the files alone, never on which of them were recalled.
type search struct {
	Job
	img     *image.NRGBA
	threads int
	result  Result
	entries []entry
}

// entry is where one encoder stands in a search.
type entry struct {
	encoder
	*Candidate
	options Options
	raises  int
	// forecast is what a sample says that its first file takes at least, or 0.
	forecast size.FileBytes
}

func (e entry) encoded() bool { return e.Bytes > 0 || e.Failure != "" }

// leastBytes returns the smallest that the entry's file could turn out to be. A higher
// quality takes no fewer bytes.
func (e entry) leastBytes() size.FileBytes {
	if e.encoded() {
		return e.Bytes
	}
	return e.forecast
}

// hold loads a job's picture and finds its winner.
func hold(ctx context.Context, job Job, threads int) (Result, error) {
	img, err := job.Load()
	if err != nil {
		return Result{}, err
	}
	s := &search{Job: job, img: img, threads: threads}
	s.result = Result{Transparent: !img.Opaque(), Candidates: make([]Candidate, len(encoders)), Fresh: map[string]Candidate{}}
	for i, e := range encoders {
		options := e.resuming(job.Options, job.Resume)
		s.result.Candidates[i] = Candidate{Name: e.name(options), Format: e.format}
		s.entries = append(s.entries, entry{encoder: e, Candidate: &s.result.Candidates[i], options: options})
	}
	s.forecast()
	for e := s.next(); e != nil && ctx.Err() == nil; e = s.next() {
		s.advance(e)
	}
	s.result.Verdict = Judge(s.result, s.Original, s.Rules)
	if job.Complete {
		s.complete(ctx)
	}
	return s.result, ctx.Err()
}

// forecast tries each encoder that the rules allow on a sample of the picture.
func (s *search) forecast() {
	sample := sampleOf(s.img)
	if sample == nil {
		return
	}
	var workers errgroup.Group
	workers.SetLimit(s.threads)
	for i := range s.entries {
		if e := &s.entries[i]; s.unfinished(e) {
			workers.Go(func() error {
				e.forecast = sample.leastBytes(e.encoder, e.options)
				return nil
			})
		}
	}
	_ = workers.Wait() // None of them fails.
}

// next returns the unfinished entry that could be smallest, or nil if none could win.
func (s *search) next() (next *entry) {
	limit := s.Original - 1
	if winner := Judge(s.result, s.Original, s.Rules).Winner; winner >= 0 {
		limit = s.entries[winner].Bytes
	}
	for i := range s.entries {
		e := &s.entries[i]
		if s.unfinished(e) && e.leastBytes() <= limit && (next == nil || e.leastBytes() < next.leastBytes()) {
			next = e
		}
	}
	return next
}

func (s *search) unfinished(e *entry) bool {
	if e.Failure != "" || s.Rules.bars(e.encoder, s.result.Transparent) {
		return false
	}
	return !e.Measured || s.higherQuality(e) > 0
}

// higherQuality returns the quality at which a measured entry is to be encoded again,
// or 0 if it has the score that it needs or is not to be raised any more.
func (s *search) higherQuality(e *entry) int {
	short := s.Rules.scoreShortfall(*e.Candidate)
	if short.amount() <= 0 || e.quality == nil || e.raises == maxRaises || *e.quality(&e.options) >= e.topQuality {
		return 0
	}
	needed := math.Log((MaxScore-short.value)/max(MaxScore-short.floor, 0.01)) / e.gain
	// It aims past the floor, and further after each miss, since a miss costs a whole encode.
	margin := 1 << e.raises
	return min(*e.quality(&e.options)+int(math.Ceil(needed))+margin, e.topQuality)
}

// advance takes an entry one step on.
func (s *search) advance(e *entry) {
	switch {
	case !e.encoded():
		s.encode(e)
	case !e.Measured:
		s.measure(e)
	default:
		*e.quality(&e.options) = s.higherQuality(e)
		e.raises++
		s.encode(e)
	}
}

func (s *search) encode(e *entry) {
	if s.Recall != nil {
		if c, ok := s.Recall(e.name(e.options)); ok {
			*e.Candidate = c
			return
		}
	}
	*e.Candidate = e.candidate(s.img, e.options, s.threads)
	s.result.Fresh[e.Name] = *e.Candidate
}

func (s *search) measure(e *entry) {
	*e.Candidate, _ = e.measured(s.img, s.Job, s.threads)
	s.result.Fresh[e.Name] = *e.Candidate
}

// complete gives the losers their files and figures. The winner stays the same.
func (s *search) complete(ctx context.Context) {
	for i := range s.entries {
		e := &s.entries[i]
		for !e.Measured && e.Failure == "" && ctx.Err() == nil {
			s.advance(e)
		}
	}
	s.result.Out = Judge(s.result, s.Original, s.Rules).Out
}
