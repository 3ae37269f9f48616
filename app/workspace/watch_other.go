//go:build !windows

package workspace

import (
	"path/filepath"

	"github.com/rjeczalik/notify"
)

// watchFolders sends the system's events for some folders until stop is called.
func watchFolders(dirs []string, events chan<- notify.EventInfo) (stop func()) {
	for _, dir := range dirs {
		if watchWholeTree {
			dir = filepath.Join(dir, "...")
		}
		_ = notify.Watch(dir, events, notify.All) // The poll covers a folder that cannot be watched.
	}
	return func() { notify.Stop(events) }
}
