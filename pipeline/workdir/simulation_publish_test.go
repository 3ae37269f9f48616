package workdir_test

import (
	"fmt"
	"maps"
	"slices"

	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/workdir"
)

const ciName = "CI"

func (w *world) wrong(kind, path, format string, args ...any) {
	w.t.Helper()
	w.counts.add("WRONG: " + kind)
	w.t.Fatalf("%s: %s: %s", kind, path, fmt.Sprintf(format, args...))
}

// checkServed returns what a player gets from a target, which must be what the model says.
func (w *world) checkServed(name string) map[string]int {
	got := w.play(name).contents
	for _, path := range simulatedPaths {
		if want := contentOf(w.targets[name].live[path]); got[path] != want {
			w.wrong("the target is not as it was left", path, "%s serves %d, want %d", name, got[path], want)
		}
	}
	return got
}

func (w *world) publish(a *artist) { w.publishFrom(a, pick(w, []string{staging, staging, production})) }

// publishFromCI publishes from a fresh clone, with nobody to answer a question.
func (w *world) publishFromCI(*artist) {
	to := pick(w, targetNames)
	// Without art, a clone has nothing to give to an empty target.
	if !w.artInGit && len(w.targets[to].live) == 0 {
		return
	}
	dir := fmt.Sprint(ciName, w.next())
	if w.random.IntN(4) == 0 {
		w.publishFrom(w.join("shallow "+ciName, w.origin.clone(dir, "--depth=1"), w.pushed["main"]), to)
		return
	}
	w.publishFrom(w.join(ciName, w.cloneOrigin(dir), w.pushed["main"]), to)
}

func (w *world) publishFrom(a *artist, to string) {
	w.counts.add("publishes")
	w.note(a, "publishes to %s", to)
	before := w.play(to).manifest
	answers := merge.Answers{}
	p := a.try(to, workdir.Consent{})
	if !p.Live {
		if w.play(to).manifest != before {
			w.wrong("a refusal changed the target", to, "%v", p.Problems)
		}
		if len(p.Plan.Questions) == 0 {
			w.wrong("a publish was refused with nothing to answer", to, "%v", p.Problems)
		}
		w.countQuestions(a, to, p.Plan.Questions)
		if len(w.artists) > 0 && !slices.Contains(w.artists, a) || w.random.IntN(8) == 0 {
			return
		}
		for _, q := range p.Plan.Questions {
			answers[q.Path] = merge.Answer{Live: q.Live, Keep: pick(w, []merge.Side{merge.Mine, merge.Theirs})}
			w.note(a, "  keeps %s of %s", answers[q.Path].Keep, q.Path)
		}
		p = a.publishWith(to, workdir.Consent{Answers: answers})
	}
	a.meet()
	after := w.play(to).contents
	w.note(a, "  release %d: %v", p.Receipt.Number, after)
	for _, path := range simulatedPaths {
		w.judge(a, to, path, after[path], answers[path].Keep)
		a.saved[path] = a.files[path]
	}
	w.targets[to].releases[p.Receipt.Number] = maps.Clone(w.targets[to].live)
}

func (w *world) standing(a *artist, to, path string) standing {
	s := standing{live: w.targets[to].live[path], common: a.common[to][path], had: w.targets[to].had}
	if !a.files[path].deleted {
		s.here = a.files[path].revision
	}
	committed := a.head()[path].revision
	s.inGit = committed != nil && committed.line[s.live] && w.committed[s.live] && a.head()[path].ancestors[s.live]
	return s
}

// removalsOf returns the removals in the team's lock that are meant for a revision.
func (w *world) removalsOf(r *revision, to, path string) []*revision {
	return slices.DeleteFunc(slices.Clone(w.removals[path]), func(removal *revision) bool {
		return w.targets[to].had[removal] || !removal.follows(r)
	})
}

// owes reports whether a folder has to see a revision through. A teammate's removal is
// known only from the lock, which may have lost it.
func (w *world) owes(a *artist, r *revision) bool {
	return r.content != gone || w.remover[r.made] == a || w.artInGit && !w.dropped[r.made]
}

// judge checks one path of a release that went live, and brings the model up to date.
func (w *world) judge(a *artist, to, path string, got int, answer merge.Side) {
	target, s := w.targets[to], w.standing(a, to, path)
	was := contentOf(s.live)
	wrong := func(kind string) {
		w.wrong(kind, path, "%s had %d and serves %d; the folder has %d", to, was, got, a.files[path].onDisk())
	}
	isHere := s.here != nil && got == s.here.content
	switch {
	case answer == merge.Theirs && got != was, answer == merge.Mine && got != a.files[path].onDisk() && got != gone:
		wrong("an answer was not followed")
	case got == was && isHere:
		if s.live != nil {
			target.settle(s.here)
		}
	case got == was && answer == merge.Theirs:
		// The change is set aside, and may be asked about again.
	case got == was:
		isRemoved := s.here != nil && got == gone && len(w.removalsOf(s.here, to, path)) > 0
		if s.here != nil && w.owes(a, s.here) && !s.mayKeep() && !isRemoved {
			wrong("a change made here is not live")
		}
	case isHere && answer == merge.Mine:
		s.here = prefer(s.here, s.live)
		a.files[path] = file{revision: s.here}
		target.put(path, s.here)
	case isHere && s.live == nil && got == bare:
		// Like a file's removal, the deletion of a sidecar is nothing to a target that never had it.
		target.put(path, s.here.first())
	case isHere && s.mayReplace():
		// What was made from it is newer still, though it once had the live content.
		maps.DeleteFunc(target.had, func(r *revision, _ bool) bool { return r.line[s.here] })
		target.put(path, s.here)
	case got == gone && len(w.removalsOf(s.live, to, path)) == 1:
		target.put(path, w.removalsOf(s.live, to, path)[0])
	case got == gone && (answer == merge.Mine || len(w.removalsOf(s.live, to, path)) > 0):
		target.put(path, revise(gone, append(w.removalsOf(s.live, to, path), s.live)...))
	case got == gone:
		wrong("someone's work was removed unasked")
	case !isHere:
		wrong("art is live that neither the folder nor the target had")
	case was == gone || s.had[s.here.made] && s.here.line[s.live]:
		wrong("a rollback or a removal was undone unasked")
	default:
		wrong("someone's work was replaced unasked")
	}
	if isHere {
		a.common[to][path] = s.here
	}
	// A removal ends once its folder is told that a target keeps the file.
	if s.here != nil && s.here.content == gone && got != gone {
		w.dropped[s.here.made] = true
		if w.remover[s.here.made] == a {
			delete(w.remover, s.here.made)
		}
	}
}

func (w *world) countQuestions(a *artist, to string, questions []merge.Question) {
	due := false
	for _, q := range questions {
		s := w.standing(a, to, q.Path)
		w.note(a, "  is asked of %s: %s", q.Path, q.Reason)
		w.counts.add("questions")
		if s.here != nil && s.here.content != contentOf(s.live) && s.inConflict() {
			due = true
			continue
		}
		where := w.mode()
		if q.Path == settings {
			where = "settings"
		}
		if !slices.Contains(w.artists, a) {
			where += ", " + a.name
		}
		w.note(a, "  NEEDLESS %s, %s", where, q.Reason)
		w.counts.add("questions with nobody in conflict")
		w.counts.add(fmt.Sprintf("questions with nobody in conflict: %s: %s", where, q.Reason))
	}
	if !due {
		w.counts.add("publishes stopped with nobody in conflict")
	}
}
