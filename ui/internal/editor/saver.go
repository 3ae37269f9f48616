package editor

import (
	"context"
	"time"

	"spritekiln/pipeline"
	"spritekiln/pipeline/project"
	"spritekiln/preview/draft"
)

// saver writes edits in the order that they were made, each as one step of Undo. The draft
// shows an edit at once, and the saver keeps older builds from putting it back.
type saver struct {
	view *View
	// done is the sentence for the drag or the held key that is under way.
	done string
	// writing counts the edits that are on their way, and last is closed once they are written.
	writing int
	last    chan struct{}
	// stale is the latest build that began before the last of them.
	stale *pipeline.Result
}

// awaits reports whether a build lacks some edit.
func (s *saver) awaits(r *pipeline.Result) bool { return s.writing > 0 || r == s.stale }

// try changes the draft as a part of a drag or a held key, which finish then saves.
// change returns the sentence that confirms it.
func (v *View) try(change func(draft.Reach) string) {
	if v.draft == nil {
		return
	}
	v.opening.Stop()
	v.inspector.refuse("")
	v.saver.done = change(v.inspector.reachOfEdit())
	v.show()
}

// drag is try for a change that is measured from where a drag began.
func (v *View) drag(change func(draft.Reach) string) {
	v.try(func(r draft.Reach) string {
		v.draft.Revert()
		return change(r)
	})
}

// edit changes the draft, and saves that.
func (v *View) edit(change func(draft.Reach) string) {
	v.saver.finish()
	v.try(change)
	v.saver.finish()
}

// finish saves what has been tried or typed. A click on a button leaves the focus in a
// field, whose text must not wait to be taken for the next picture's.
func (s *saver) finish() {
	v := s.view
	for _, f := range v.fields {
		f.OnLeft()
	}
	if v.draft == nil || !v.draft.Edited() {
		return
	}
	s.save(s.done, v.draft.Changes()...)
	v.player.keepInSight()
}

// wait lets the edits on their way be written, for a publish that follows to have them. That
// takes a moment, unless a long import has the project, which must not hold up the window.
func (s *saver) wait() {
	const longest = 2 * time.Second
	if s.writing > 0 {
		select {
		case <-s.last:
		case <-time.After(longest):
		}
	}
}

// cancel takes back what has been tried.
func (s *saver) cancel() {
	if v := s.view; v.draft != nil {
		v.draft.Revert()
		v.show()
		v.follow()
	}
}

func (s *saver) save(done string, changes ...project.Change) {
	v := s.view
	if len(changes) == 0 {
		v.follow()
		return
	}
	v.opening.Stop()
	earlier, written := s.last, make(chan struct{})
	s.last = written
	s.writing++
	ws := v.host.Workspace()
	v.host.Go(func(context.Context) (func(), error) {
		defer close(written)
		if earlier != nil {
			<-earlier
		}
		step, err := ws.Edit(done, changes...)
		before := ws.State().Result
		return func() {
			s.writing--
			if step != nil {
				v.host.Done(done, step)
			} else if err == nil {
				v.host.Say("That is set by a rule in Settings, or inside the file itself, so it stays.")
			}
			if step != nil && v.draft != nil {
				s.stale = before
			}
			v.follow()
		}, err
	})
}
