package workspace

import (
	"context"
	"slices"
	"sync"
	"time"

	"spritekiln/pipeline"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

const (
	// slowPack is how long a pack may go on before its progress is shown, and
	// new files are listed without it.
	slowPack = 600 * time.Millisecond
	// breather leaves the cores to the window while it shows what is new.
	breather = 400 * time.Millisecond
)

// Refresh drops the background build and starts another. Finished work is in
// the cache, so little is lost.
func (w *Workspace) Refresh() { w.update(w.restart) }

// saved is Refresh for a change on disk. Most are packed in a moment, so the
// window is not asked to draw before there is something to show.
func (w *Workspace) saved() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.nextRound(&w.state)
}

func (w *Workspace) restart(s *State) {
	w.previous = nil
	w.nextRound(s)
}

func (w *Workspace) nextRound(s *State) {
	w.cancelRound()
	w.round, w.cancelRound = context.WithCancel(w.ctx)
	if s.Activity == Idle {
		w.settled = make(chan struct{})
	}
	s.Activity, s.Progress = Packing, Progress{}
	nudge(w.wake)
}

// Settle returns the state once the background build is idle.
func (w *Workspace) Settle(ctx context.Context) (State, error) {
	for {
		w.mu.Lock()
		s, settled := w.state, w.settled
		w.mu.Unlock()
		if s.Activity == Idle {
			return s, nil
		}
		select {
		case <-ctx.Done():
			return s, ctx.Err()
		case <-settled:
		}
	}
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
			if err != nil {
				s.setProblems(problem.From(err), s.Reported)
			}
			if s.Activity != Idle && !s.Publishing() {
				s.Activity = Idle
				close(w.settled)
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
	s := b.State()
	// A bucket is asked only at the user's word, since its keyring may prompt.
	if a, err := pipeline.AddressOf(r.Project); s.History == nil && err == nil && a.IsFolder() {
		b.ReadHistory(ctx)
	}
	if s.Paused || s.Publishing() || !s.playing && !awaitsEncoding(r.Entries) {
		return nil
	}
	b.show(ctx, func(s *State) { s.Activity, s.Progress = Encoding, Progress{} })
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(breather):
	}
	through := progress.Compress
	if s.playing {
		through = progress.Fingerprint
	}
	if r, err = b.preview(ctx, through, progress.Compress); err == nil {
		b.adopt(ctx, r)
	}
	return err
}

// pack lists the files apart only if packing them is slow or fails.
func (b *builder) pack(ctx context.Context) (r *pipeline.Result, err error) {
	packed := make(chan struct{})
	go func() {
		defer close(packed)
		r, err = b.preview(ctx, progress.Pack, progress.Pack)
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

func (b *builder) preview(ctx context.Context, through, metered progress.Stage) (*pipeline.Result, error) {
	var timer clock
	began := time.Now()
	b.mu.Lock()
	o := pipeline.Options{Through: through, Preview: true, Aside: true, Previous: b.previous}
	b.mu.Unlock()
	o.Progress = func(e progress.Event) {
		if e.Stage == metered && (metered != progress.Pack || time.Since(began) > slowPack) {
			b.show(ctx, func(s *State) { s.Progress = timer.read(e, time.Now()) })
		}
	}
	return pipeline.Build(ctx, b.dir, o)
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
	b.watcher.follow(sources)
}

func (b *builder) adopt(ctx context.Context, r *pipeline.Result) {
	if ctx.Err() != nil {
		return
	}
	var library *Library
	var listing sync.WaitGroup
	listing.Go(func() { library = newLibrary(r.Project.Settings, r.Sources, r.Entries) })
	pending, everything := r.Pending(), r.Entries.Since(nil)
	if s := b.State(); s.History.restored() != nil && s.Project.Settings.Target == r.Project.Settings.Target {
		pending = r.PendingOn(s.History.restored())
	}
	listing.Wait()
	b.show(ctx, func(s *State) {
		publishedElsewhere := s.History.blank() && s.Result != nil && !s.Result.Locked.Equal(r.Locked)
		if publishedElsewhere || s.Project.Settings.Target != r.Project.Settings.Target {
			s.History = nil
		}
		if b.server != nil {
			b.server.SetRelease(r.Release)
			b.server.SetDevices(pipeline.Devices(r.Project.Settings))
		}
		s.Project, s.Library, s.Result, s.pending, s.everything, b.listed = r.Project, library, r, pending, everything, r.Sources
		s.setProblems(r.Problems, s.Reported)
		b.previous = r
	})
	b.watcher.follow(r.Sources)
}

func awaitsEncoding(entries lock.Entries) bool {
	for _, e := range entries {
		if e.Encoded() && slices.ContainsFunc(e.Pictures(), func(p lock.Picture) bool { return p.Winner == "" }) {
			return true
		}
	}
	return false
}
