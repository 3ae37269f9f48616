package workspace

import (
	"context"
	"slices"
	"time"

	"spritekiln/budget/advice"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

const (
	// slowPack is how long a pack may go on before its progress is shown, and
	// new files are listed without it. Both take the cores from the pack, so it is
	// longer than a save takes in a large project.
	slowPack = time.Second
	// drawDelay leaves the cores to the window while it shows what is new.
	drawDelay = 400 * time.Millisecond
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
	w.suspendCheck()
	w.round, w.cancelRound = context.WithCancel(w.ctx)
	if s.Activity == Idle {
		w.settled = make(chan struct{})
	}
	s.Activity = Packing
	s.Progress = Progress{}
	nudge(w.wake)
}

// Settle returns the state once the background build is idle.
func (w *Workspace) Settle(ctx context.Context) (State, error) {
	for {
		w.mu.Lock()
		s := w.state
		settled := w.settled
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
			if err != nil && s.Checking {
				w.recheck(s)
			}
			if w.server != nil {
				w.server.SetProblems(s.found)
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
func (w *Workspace) show(round context.Context, change func(*State)) {
	w.update(func(s *State) {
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
	// The outlook may have to wait for git or a drive. The next save does not wait for it.
	planned := make(chan struct{})
	b.workers.Go(func() {
		defer close(planned)
		b.lookAhead(ctx, r)
	})
	err = b.encode(ctx, r)
	select {
	case <-planned:
	case <-ctx.Done():
	}
	return err
}

func (b *builder) encode(ctx context.Context, packed *pipeline.Result) error {
	s := b.State()
	if s.Paused || s.Publishing() || !s.playing && !awaitsEncoding(packed) {
		return nil
	}
	b.show(ctx, func(s *State) {
		s.Activity = Encoding
		s.Progress = Progress{}
	})
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(drawDelay):
	}
	through := progress.Compress
	if s.playing {
		through = progress.Fingerprint
	}
	r, err := b.preview(ctx, through, progress.Compress)
	if err == nil {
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
	awaited := b.state.playing && b.server == nil
	o := pipeline.Options{Through: through, Preview: true, Background: !awaited, Previous: b.previous}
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
	var catalog asset.Catalog
	if state.Result != nil {
		// What has just left the folder was most likely moved, and the build will tell.
		var left []string
		for _, f := range state.Result.Sources.Files {
			if _, here := sources.Find(f.Path); !here {
				left = append(left, f.Path)
			}
		}
		catalog = state.Result.Catalog.Without(left)
	}
	library := newLibrary(state.Project.Settings, sources, catalog)
	b.show(ctx, func(s *State) {
		s.Library = library
		b.listed = sources
	})
	b.watcher.follow(sources)
}

func (b *builder) adopt(ctx context.Context, r *pipeline.Result) {
	if ctx.Err() != nil {
		return
	}
	library := newLibrary(r.Project.Settings, r.Sources, r.Catalog)
	b.show(ctx, func(s *State) {
		if b.server != nil {
			b.server.SetRelease(r.Release)
			b.server.SetDevices(advice.Devices(r.Project.Settings))
		}
		b.retarget(s, r.Project, s.TargetName)
		s.Library = library
		s.Result = r
		s.setProblems(r.Problems, s.Reported)
		b.listed = r.Sources
		b.previous = r
	})
	b.watcher.follow(r.Sources)
}

func awaitsEncoding(r *pipeline.Result) bool {
	for _, p := range r.Catalog.Pictures() {
		if !p.Encoded() || !p.Tried(r.Project.Settings.GPU.Formats) {
			return true
		}
	}
	return false
}
