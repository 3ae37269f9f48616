package workdir_test

import "cmp"

// The model says what artists expect to be live. It follows their intent, which the
// merge has to infer, and it shares no code with the merge.

// gone is the content of a removal, and of a path that a target lacks.
const gone = 0

// revision is one act on one path. Two may have the same content, as a revert does.
type revision struct {
	content int
	// made is the act that gave the content. It is the revision itself, unless this one
	// only chose it over another, as a git merge or a fetch does.
	made *revision
	// line holds the revision and all that it was made from.
	line map[*revision]bool
	// inGitAs is set if it was committed over the same content. Git then has no trace of
	// it, and shows other folders that earlier revision.
	inGitAs *revision
}

func revise(content int, parents ...*revision) *revision {
	r := &revision{content: content}
	r.made = r
	r.line = map[*revision]bool{r: true}
	for _, parent := range parents {
		if parent == nil {
			continue
		}
		for earlier := range parent.line {
			r.line[earlier] = true
		}
	}
	return r
}

// prefer is the revision of someone who had both, and kept one.
func prefer(kept, dropped *revision) *revision {
	if kept == nil || dropped == nil || kept.line[dropped] {
		return kept
	}
	r := revise(kept.content, kept, dropped)
	r.made = kept.made
	return r
}

// first returns the revision that r's line starts from.
func (r *revision) first() *revision {
	for step := range r.line {
		if len(step.line) == 1 {
			return step
		}
	}
	return r
}

func contentOf(r *revision) int {
	if r == nil {
		return gone
	}
	return r.content
}

// follows reports whether r was made from other's content, at or after the point where
// their lines part. Then nothing of other is lost to r.
func (r *revision) follows(other *revision) bool {
	if other == nil {
		return true
	}
	for step := range r.line {
		if step.content == other.content && step.knowsAllShared(r, other) {
			return true
		}
	}
	return false
}

func (r *revision) knowsAllShared(a, b *revision) bool {
	for shared := range a.line {
		if b.line[shared] && !r.line[shared] {
			return false
		}
	}
	return true
}

// served is what a target is meant to serve.
type served struct {
	live map[string]*revision
	// had holds every revision that was live.
	had map[*revision]bool
	// releases holds live as it was at each release.
	releases map[int]map[string]*revision
}

func (s *served) put(path string, r *revision) {
	s.live[path] = r
	s.settle(r)
}

func (s *served) settle(r *revision) {
	if r != nil {
		s.had[r] = true
		s.had[r.made] = true
	}
}

// standing is one path of a folder, beside a target that serves something else.
type standing struct {
	here, live *revision
	// common is what the folder held when it last agreed with the target.
	common *revision
	// inGit means that the live revision is in the history of the folder's commit.
	inGit bool
	had   map[*revision]bool
}

// mayReplace reports whether a publish may put the folder's revision live unasked.
func (s standing) mayReplace() bool {
	switch {
	case s.had[s.here]:
		return false
	case s.had[s.here.made]:
		// It was live and was replaced. Only a later choice of it over the live one counts.
		return s.live != nil && s.here.line[s.live] && !s.here.made.line[s.live]
	case s.here.follows(s.live):
		return true
	}
	// Rule 2: changed here, and live is the same as the base.
	return s.common != nil && s.here.line[s.common] && s.common.content == s.live.content && !s.live.line[s.here]
}

// mayKeep reports whether a publish may leave the live revision unasked, and exit 0.
func (s standing) mayKeep() bool {
	switch {
	case s.had[s.here.made], s.mayKeepAsGitShowsIt(), s.removedByAnother():
		return true
	case s.live != nil && (s.live.follows(s.here) || s.live.line[s.here.made]):
		return true
	case s.inGit && s.here.line[s.live] && (s.common == nil || !s.common.line[s.live]):
		// Rule 3: git shows that someone went back from the live one.
		return false
	}
	// Rule 2: the same as the base.
	return s.common != nil && s.common.content == s.here.content
}

// removedByAnother reports whether someone else's removal that covers this one was carried out.
func (s standing) removedByAnother() bool {
	ours := s.here.made
	for other := range s.had {
		same := ours.content == gone && other.content == gone && (other.line[ours] || len(other.line) == len(ours.line))
		for step := range ours.line {
			same = same && (step == ours || other.line[step])
		}
		if same {
			return true
		}
	}
	return false
}

func (s standing) mayKeepAsGitShowsIt() bool {
	hadLive := s.common != nil && s.common.content == contentOf(s.live)
	s.here = cmp.Or(s.here.inGitAs, s.here.made.inGitAs)
	return s.here != nil && !hadLive && s.mayKeep()
}

// inConflict reports whether two people's wishes clash, so that a question is due. That
// takes in an edit of a revision that was rolled back.
func (s standing) inConflict() bool {
	if s.mayKeep() {
		return false
	}
	for step := range s.here.line {
		if s.had[step] && step.content != contentOf(s.live) && (s.live == nil || !s.live.line[step]) {
			return true
		}
	}
	return !s.mayReplace()
}
