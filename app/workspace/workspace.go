// Package workspace is an open project. It copies art in, watches the folder,
// builds in the background, publishes, and keeps the state that a window shows.
//
// Methods that take a context or return an error use the disk or the network.
// The others return at once. All are safe from any goroutine.
package workspace

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"spritekiln/app/check"
	"spritekiln/app/keys"
	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/preview/serve"
)

// Activity is what the background build is doing.
type Activity int

// The activities. Sheets come first, and their encodes follow. A publish is
// always followed by a pack, so there is no Idle during one.
const (
	Idle Activity = iota
	Packing
	Encoding
)

// State is the project at one moment. Nothing that it points to ever changes.
type State struct {
	// Project has the last settings that could be read.
	Project *project.Project
	Library *Library
	// Result is nil until the first build has packed.
	Result *pipeline.Result
	// Publication is nil until the first publish.
	Publication *Publication
	// TargetName is the named target that is published to, or "" for the settings' default.
	TargetName string
	// Outlook is nil until it has been worked out. It follows Result by a moment.
	Outlook *Outlook
	// History is nil until the target has been asked.
	History *History

	// Check is nil until a build has been checked. While Checking, it is of an earlier Result.
	Check    *check.Report
	Checking bool

	// Problems is the build's, the check's and those in Reported, worst first.
	Problems problem.List
	// Reported holds the failures of what the user asked for, until dismissed.
	Reported problem.List

	Activity Activity
	Progress Progress
	// Paused means that encodes wait for a publish.
	Paused bool
	// Undo is the latest change that can be taken back, and Redo the latest that was. Either may be nil.
	Undo, Redo *Step

	found   problem.List
	playing bool
}

// Workspace is an open project.
type Workspace struct {
	dir     string
	keys    *keys.Store
	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
	watcher *watcher
	changed chan struct{}
	wake    chan struct{}

	// changing lets one change to the project's files run at a time.
	changing     sync.Mutex
	done, undone []*Step

	mu    sync.Mutex
	state State
	// round is the context of the latest background build.
	round                      context.Context
	cancelRound, cancelPublish context.CancelFunc
	// cancelCheck is nil unless builds are checked.
	cancelCheck context.CancelFunc
	// asks counts the readings of the history, and answered is the latest that has ended.
	asks, answered int
	// previous is the result that the next build may take unchanged groups from.
	previous *pipeline.Result
	// settled is closed while the background build is idle.
	settled chan struct{}
	server  *serve.Server
}

// Open lists the art in dir, and starts to watch and build it. Settings that
// cannot be read are a problem in the state, not an error.
func Open(ctx context.Context, dir string, store *keys.Store) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	p, err := project.Open(dir)
	if err != nil && problem.From(err)[0].Path != project.SettingsFile {
		return nil, err
	} else if err != nil {
		p = &project.Project{Dir: dir, Settings: project.Defaults()}
	}
	sources, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	w := newWorkspace(p, sources)
	w.keys = store
	w.watcher = newWatcher(dir, sources)
	w.workers.Go(func() { w.watcher.run(w.ctx, w.saved) })
	w.Refresh()
	w.workers.Go(func() { w.buildOnDemand(sources) })
	return w, nil
}

// Visit opens a project only to add art to it. Nothing is watched or built.
func Visit(ctx context.Context, dir string) (*Workspace, error) {
	p, err := project.Open(dir)
	if err != nil {
		return nil, err
	}
	sources, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	return newWorkspace(p, sources), nil
}

func newWorkspace(p *project.Project, sources project.Sources) *Workspace {
	p.Settings = p.Settings.WithSidecars(sources.SaidBySidecars())
	w := &Workspace{
		dir: p.Dir, changed: make(chan struct{}, 1), wake: make(chan struct{}, 1),
		cancelRound: func() {}, cancelPublish: func() {},
	}
	w.ctx, w.stop = context.WithCancel(context.Background())
	w.state = State{Project: p, Library: newLibrary(p.Settings, sources, nil)}
	return w
}

// Close stops the background work, and waits for it to end.
func (w *Workspace) Close() {
	w.stop()
	w.workers.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.server != nil {
		_ = w.server.Close() // It only reads.
	}
}

// Dir returns the project's folder, which is absolute.
func (w *Workspace) Dir() string { return w.dir }

// Path returns the place on disk of a path in the project.
func (w *Workspace) Path(name string) string { return filepath.Join(w.dir, filepath.FromSlash(name)) }

// State returns the project as it is now.
func (w *Workspace) State() State {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.state
}

// Changed yields once for any number of changes to the state.
func (w *Workspace) Changed() <-chan struct{} { return w.changed }

func (w *Workspace) update(change func(*State)) {
	w.mu.Lock()
	before := w.state.Result
	change(&w.state)
	if w.state.Result != before {
		w.recheck(&w.state)
	}
	w.mu.Unlock()
	nudge(w.changed)
}

func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Report adds a failure to the problems.
func (w *Workspace) Report(err error) {
	w.update(func(s *State) { s.setProblems(s.found, slices.Concat(s.Reported, problem.From(err))) })
}

// Dismiss takes reported failures off the list.
func (w *Workspace) Dismiss(problems ...problem.Problem) {
	w.update(func(s *State) { s.dismiss(problems) })
}

func (s *State) dismiss(problems problem.List) {
	s.setProblems(s.found, slices.DeleteFunc(slices.Clone(s.Reported), func(p problem.Problem) bool { return slices.Contains(problems, p) }))
}

// setProblems hands the build any reported problem that it finds too, so that
// it goes by itself once it is mended.
func (s *State) setProblems(found, reported problem.List) {
	reported = slices.DeleteFunc(reported.Sorted(), func(p problem.Problem) bool { return slices.Contains(found, p) })
	s.found = found
	s.Reported = reported
	var checked problem.List
	if s.Check != nil {
		checked = s.Check.Problems
	}
	s.Problems = slices.Concat(found, checked, reported).Sorted()
}

// Blocked reports whether the build has errors, which stop a publish.
func (s State) Blocked() bool { return s.found.Failed() }

// Empty reports whether a build has found no art, here or in the release.
func (s State) Empty() bool { return s.Result != nil && len(s.Result.Catalog) == 0 }
