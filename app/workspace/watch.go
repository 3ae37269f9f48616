package workspace

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

const (
	// settle is how long the folder must be quiet before it is read. A file whose
	// save pauses for longer is read too soon, and again after its last write.
	settle = 80 * time.Millisecond
	// longestWait keeps a long copy from holding everything else back.
	longestWait = 2 * time.Second
)

// watcher reports changes to a project's art, settings and lock.
type watcher struct {
	dir    string
	events *fsnotify.Watcher
}

// follow watches the root and the given folders, and reports whether any is
// new: what was written there before the watch began has been missed.
func (w *watcher) follow(folders []string) (added bool, err error) {
	known := map[string]bool{}
	for _, dir := range w.events.WatchList() {
		known[resolved(dir)] = true
	}
	for _, folder := range append([]string{""}, folders...) {
		dir := filepath.Join(w.dir, filepath.FromSlash(folder))
		if known[resolved(dir)] {
			continue
		}
		switch failure := w.events.Add(dir); {
		case failure == nil:
			added = true
		case !errors.Is(failure, fs.ErrNotExist):
			err = failure
		}
	}
	return added, err
}

// resolved lets a folder that is reached by two paths count as one.
func resolved(dir string) string {
	target, _ := filepath.EvalSymlinks(dir) // A folder that is gone is of no interest.
	return target
}

// run calls changed each time that changes have settled.
func (w *watcher) run(ctx context.Context, changed func()) {
	defer w.events.Close()
	var due <-chan time.Time
	var first time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-due:
			due = nil
			changed()
			continue
		case <-w.events.Errors: //nolint:errcheck // Events were lost, so anything may have changed.
		case e := <-w.events.Events:
			if !w.matters(e) {
				continue
			}
		}
		if due == nil {
			first = time.Now()
		}
		due = time.After(min(settle, longestWait-time.Since(first)))
	}
}

func (w *watcher) matters(e fsnotify.Event) bool {
	name := filepath.Base(e.Name)
	if project.Junk(name) || filepath.Dir(e.Name) == w.dir && project.Reserved(name) {
		return false
	}
	if project.Publishable(name) || name == project.SettingsFile || name == lock.File {
		return e.Op != fsnotify.Chmod
	}
	// Anything else may be a folder, or a file that calls for a hint.
	return e.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename)
}

func unwatched(err error) problem.Problem {
	return problem.Problem{
		Severity: problem.Warning, Text: "Changes to the folder may not show by themselves: " + err.Error() + ".",
		Fix: "Choose Refresh in the View menu after you save, or raise the system's limit on watched folders.",
	}
}
