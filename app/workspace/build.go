package workspace

import (
	"context"
	"slices"
	"time"

	"spritekiln/pipeline"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

// slowPack is how long a pack may keep new files from showing in the library.
const slowPack = 400 * time.Millisecond

// Refresh drops the background build and starts another. Finished work is in
// the cache, so little is lost.
func (w *Workspace) Refresh() {
	w.update(func(s *State) {
		w.cancelRound()
		w.round, w.cancelRound = context.WithCancel(w.ctx)
		s.Activity, s.Progress = Packing, Progress{}
	})
	nudge(w.wake)
}

// Pause stops encoding in the background, or starts it again.
func (w *Workspace) Pause(paused bool) {
	w.update(func(s *State) { s.Paused = paused })
	w.Refresh()
}

func (w *Workspace) buildOnDemand(listed project.Sources) {
	b := &builder{Workspace: w, listed: listed}
	for {
		select {
		case <-w.ctx.Done():
			return
		case <-w.wake:
		}
		w.mu.Lock()
		round := w.round
		w.mu.Unlock()
		err := b.build(round)
		b.show(round, func(s *State) {
			if s.Activity = Idle; err != nil {
				s.setProblems(problem.From(err), s.Reported)
			}
		})
	}
}

// builder runs previews, which write only the cache: the lock and dist change
// when the artist publishes, and not before.
type builder struct {
	*Workspace
	// listed is what the library was last made from.
	listed project.Sources
}

// show changes the state, unless a later round has begun.
func (b *builder) show(round context.Context, change func(*State)) {
	b.update(func(s *State) {
		if round.Err() == nil {
			change(s)
		}
	})
}

func (b *builder) build(ctx context.Context) error {
	r, err := b.pack(ctx)
	if err != nil {
		return err
	}
	b.adopt(ctx, r)
	if s := b.State(); s.Paused || !awaitsEncoding(r.Entries) {
		return nil
	}
	b.show(ctx, func(s *State) { s.Activity, s.Progress = Encoding, Progress{} })
	if r, err = b.preview(ctx, progress.Compress); err == nil {
		b.adopt(ctx, r)
	}
	return err
}

// pack lists the files apart only if packing them is slow or fails.
func (b *builder) pack(ctx context.Context) (r *pipeline.Result, err error) {
	packed := make(chan struct{})
	go func() {
		defer close(packed)
		r, err = b.preview(ctx, progress.Pack)
	}()
	select {
	case <-packed:
		if err != nil {
			b.list(ctx)
		}
	case <-time.After(slowPack):
		b.list(ctx)
		<-packed
	}
	return r, err
}

func (b *builder) preview(ctx context.Context, stage progress.Stage) (*pipeline.Result, error) {
	var timer clock
	return pipeline.Build(ctx, b.dir, pipeline.Options{Through: stage, Preview: true, Progress: func(e progress.Event) {
		if e.Stage == stage {
			b.show(ctx, func(s *State) { s.Progress = timer.read(e, time.Now()) })
		}
	}})
}

func (b *builder) list(ctx context.Context) {
	state := b.State()
	sources, err := state.Project.Scan(ctx)
	samePath := func(a, b project.File) bool { return a.Path == b.Path }
	// The pack reports a folder that cannot be read.
	if err != nil || slices.Equal(sources.Folders, b.listed.Folders) && slices.EqualFunc(sources.Files, b.listed.Files, samePath) {
		return
	}
	var entries lock.Entries
	if state.Result != nil {
		entries = state.Result.Entries
	}
	library := newLibrary(state.Project.Settings, sources, entries)
	b.show(ctx, func(s *State) { s.Library, b.listed = library, sources })
	b.follow(sources)
}

func (b *builder) adopt(ctx context.Context, r *pipeline.Result) {
	library, pending := newLibrary(r.Project.Settings, r.Sources, r.Entries), r.Entries.Pending()
	b.show(ctx, func(s *State) {
		s.Project, s.Library, s.Result, s.Pending, b.listed = r.Project, library, r, pending, r.Sources
		s.setProblems(r.Problems, s.Reported)
	})
	b.follow(r.Sources)
}

// follow watches the folders. A new one is read again, for what was written
// there before the watch began.
func (w *Workspace) follow(sources project.Sources) {
	if w.watcher == nil {
		return
	}
	added, err := w.watcher.follow(sources.Folders)
	if err != nil && w.ctx.Err() == nil {
		w.Report(unwatched(err))
	}
	if added {
		w.Refresh()
	}
}

func awaitsEncoding(entries lock.Entries) bool {
	for _, e := range entries {
		if e.Encoded() && slices.ContainsFunc(e.Pictures(), func(p lock.Picture) bool { return p.Winner == "" }) {
			return true
		}
	}
	return false
}
