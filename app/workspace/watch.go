package workspace

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rjeczalik/notify"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
)

const (
	// quietTime is how long the folder must be quiet before it is read. A file whose
	// save pauses for longer is read too soon, and again after its last write.
	quietTime = 80 * time.Millisecond
	// longestWait keeps a long copy from holding everything else back.
	longestWait = 2 * time.Second

	// The pause between two polls is pollFactor times as long as a poll takes,
	// within these bounds, so that an idle window keeps no core or drive busy.
	shortestPoll = 3 * time.Second
	longestPoll  = 30 * time.Second
	pollFactor   = 100

	// watchWholeTree is true where the system can watch a tree through its top.
	// That leaves subfolders renamable on Windows, and opens no file on macOS.
	watchWholeTree = runtime.GOOS == "windows" || runtime.GOOS == "darwin"
)

// watcher reports changes to a project's art, settings and lock. It compares
// listings of the folders: at once where the system sends an event, and every
// few seconds in any case, since a network drive sends none.
type watcher struct {
	dir string
	// latest is the newest scan, and scanned tells run of it.
	latest  atomic.Pointer[project.Sources]
	scanned chan struct{}
	events  chan notify.EventInfo

	sources project.Sources
	// listings holds each folder as it was last seen, by its path in the project.
	listings map[string]listing
	// folders holds the project's paths of each folder, by its resolved, folded path.
	folders map[string][]string
	// watched is what the system has been asked to watch.
	watched []string
	// unwatch ends that.
	unwatch func()
}

// listing is the names in a folder. A subfolder's stamp is zero.
type listing map[string]stamp

type stamp struct{ size, modified int64 }

// newWatcher notes the folders as they are now, so it must come before the first build.
func newWatcher(dir string, sources project.Sources) *watcher {
	w := &watcher{dir: dir, scanned: make(chan struct{}, 1), events: make(chan notify.EventInfo, 4096), unwatch: func() {}}
	w.adopt(sources)
	w.compareAll(context.Background())
	return w
}

// follow tells the watcher which folders and files the project now has.
func (w *watcher) follow(sources project.Sources) {
	w.latest.Store(&sources)
	nudge(w.scanned)
}

// run calls changed each time that changes have settled.
func (w *watcher) run(ctx context.Context, changed func()) {
	defer func() { w.unwatch() }()
	poll := time.After(shortestPoll)
	var due <-chan time.Time
	var firstEvent time.Time
	touched := map[string]bool{}
	for {
		differs := false
		select {
		case <-ctx.Done():
			return
		case e := <-w.events:
			if !w.note(e.Path(), touched) {
				continue
			}
			if due == nil {
				firstEvent = time.Now()
			}
			due = time.After(min(quietTime, longestWait-time.Since(firstEvent)))
		case <-due:
			due = nil
			differs = w.compare(ctx, slices.Collect(maps.Keys(touched)))
			clear(touched)
		case <-w.scanned:
			// What was written to a new folder before its watch began has been missed.
			differs = w.adopt(*w.latest.Load()) && w.compareAll(ctx)
		case <-poll:
			began := time.Now()
			differs = due == nil && w.compareAll(ctx)
			poll = time.After(min(max(pollFactor*time.Since(began), shortestPoll), longestPoll))
		}
		if differs {
			changed()
		}
	}
}

// adopt watches the folders of a scan, and reports whether they are other than before.
func (w *watcher) adopt(sources project.Sources) bool {
	same := w.watched != nil && slices.Equal(sources.Folders, w.sources.Folders)
	w.sources = sources
	if same {
		return false
	}
	known := w.listings
	w.listings = map[string]listing{}
	w.folders = map[string][]string{}
	var wanted []string
	for _, folder := range append([]string{""}, sources.Folders...) {
		resolved := project.Resolve(w.disk(folder))
		key := format.Fold(resolved)
		w.listings[folder] = known[folder]
		w.folders[key] = append(w.folders[key], folder)
		holdsIt := func(top string) bool {
			_, ok := project.Within(resolved, top)
			return ok
		}
		if !watchWholeTree || !slices.ContainsFunc(wanted, holdsIt) {
			wanted = append(wanted, resolved)
		}
	}
	if !slices.Equal(wanted, w.watched) {
		w.watch(wanted)
	}
	return true
}

// watch starts afresh, because a watch follows a renamed folder and keeps its old name.
func (w *watcher) watch(dirs []string) {
	w.unwatch()
	w.watched = dirs
	w.unwatch = sync.OnceFunc(watchFolders(dirs, w.events))
}

// note adds the folders that an event concerns to touched, and reports whether there are any.
func (w *watcher) note(disk string, touched map[string]bool) bool {
	noted := false
	if !watchWholeTree {
		// A folder that is made again under its old name needs a new watch,
		// which it gets after the build that this causes.
		for _, folder := range w.folders[format.Fold(disk)] {
			w.watched = nil
			w.listings[folder] = nil
			touched[folder] = true
			noted = true
		}
	}
	name := filepath.Base(disk)
	for _, folder := range w.folders[format.Fold(filepath.Dir(disk))] {
		if passedOver(folder, name) {
			continue
		}
		// Some disks keep times too coarsely to tell two saves apart.
		if _, listed := w.listings[folder][name]; listed {
			w.listings[folder][name] = stamp{size: -1}
		}
		touched[folder] = true
		noted = true
	}
	return noted
}

func (w *watcher) compareAll(ctx context.Context) bool {
	return w.compare(ctx, slices.Collect(maps.Keys(w.listings)))
}

// compare lists folders again, and reports whether a build would find any changed.
func (w *watcher) compare(ctx context.Context, folders []string) bool {
	differs := false
	for _, folder := range folders {
		before, followed := w.listings[folder]
		if !followed || ctx.Err() != nil {
			continue
		}
		now := w.list(folder)
		w.listings[folder] = now
		differs = differs || before == nil || len(now) != len(before)
		for name, current := range now {
			old, listed := before[name]
			differs = differs || !listed || old != current && w.isRead(path.Join(folder, name))
		}
	}
	return differs
}

func (w *watcher) list(folder string) listing {
	dir := w.disk(folder)
	entries, _ := os.ReadDir(dir) // A folder that is gone is empty.
	names := make(listing, len(entries))
	for _, entry := range entries {
		if !passedOver(folder, entry.Name()) {
			names[entry.Name()] = stampOf(dir, entry)
		}
	}
	return names
}

func stampOf(dir string, entry os.DirEntry) stamp {
	// On Windows this comes with the listing, which spares a network drive a request.
	info, err := entry.Info()
	if project.MayBeLink(entry.Type()) {
		info, err = os.Stat(filepath.Join(dir, entry.Name()))
	}
	if err != nil || info.IsDir() {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

func passedOver(folder, name string) bool {
	return project.Junk(name) || folder == "" && project.Reserved(name)
}

// isRead reports whether a build reads a file's content. Of any other, such as a
// log that grows, it sees only the name.
func (w *watcher) isRead(file string) bool {
	_, published := w.sources.Find(nfc(file))
	ext := strings.ToLower(path.Ext(file))
	return published || project.Publishable(file) || ext == ".toml" || ext == ".lock"
}

func (w *watcher) disk(folder string) string { return filepath.Join(w.dir, filepath.FromSlash(folder)) }
