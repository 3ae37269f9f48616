package serve

import (
	"encoding/json"
	"fmt"
	"net/http"

	"spritekiln/pipeline/problem"
)

const (
	// eventsPath is beside the manifest. It has no hash, so no file of a release has its name.
	eventsPath = "events"
	// liveHeader is on manifest.json, and names the same release's immutable manifest. It
	// tells the loader that there are events to follow. No CDN sends it.
	liveHeader = "Spritekiln-Live"
	// maxErrors keeps an event small when a whole folder is unreadable.
	maxErrors = 100
)

// status is what a running game is told, at once and whenever it changes.
type status struct {
	// Manifest is the path of the last good release's immutable manifest, or "" before the first.
	Manifest string `json:"manifest"`
	// Errors holds those of the latest build, and ErrorCount counts them all.
	Errors     problem.List `json:"errors"`
	ErrorCount int          `json:"errorCount"`
}

// SetProblems tells running games of the errors among a build's problems, or that there
// are none now.
func (s *Server) SetProblems(problems problem.List) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.errors = nil
	for _, p := range problems {
		if p.Severity == problem.Error {
			s.errors = append(s.errors, p)
		}
	}
	s.announce()
}

// announce wakes every stream. The caller holds mu.
func (s *Server) announce() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// status returns the status as JSON, and a channel that is closed once it may have changed.
func (s *Server) status() (string, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	shown := append(problem.List{}, s.errors[:min(len(s.errors), maxErrors)]...)
	data, _ := json.Marshal(status{s.served.immutable, shown, len(s.errors)}) // Strings and numbers always have a JSON form.
	return string(data), s.changed
}

// serveEvents streams the status as server-sent events.
func (s *Server) serveEvents(w http.ResponseWriter, r *http.Request) {
	s.allowOrigin(w, r)
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	if r.Method == http.MethodHead {
		return
	}
	sent := ""
	for {
		now, changed := s.status()
		if now != sent {
			// JSON has no raw line break, so no file's name can start another event.
			fmt.Fprintf(w, "data: %s\n\n", now)
			_ = http.NewResponseController(w).Flush() // A broken connection ends the context.
			sent = now
		}
		select {
		case <-r.Context().Done():
			return
		case <-changed:
		}
	}
}
