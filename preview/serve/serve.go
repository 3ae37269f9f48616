// Package serve stands in for the CDN on loopback. Beside the release it has a
// page that plays a mock match through the browser loader.
package serve

import (
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"spritekiln/budget"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/problem"
)

// Options says how to serve.
type Options struct {
	// Port is any free one when it is 0.
	Port int
	// Title heads the page. It is usually the project's name.
	Title string
	// Dir is the project's folder, above which PixiJS may be found for the page.
	Dir string
	// Devices fills the page's picker, in place of the budget's presets.
	Devices []budget.Device
	// Origins lists sites, such as "https://staging.example.com", whose pages
	// may read the release. Pages on loopback always may.
	Origins []string
}

// Server serves one project. Its methods may be called from any goroutine.
type Server struct {
	options Options
	url     string
	http    *http.Server

	mu     sync.Mutex
	served servedFiles
	errors problem.List
	// changed is closed and replaced when served or errors is.
	changed chan struct{}
}

// Start serves the release until Close. With none, it serves the page, which waits for one.
func Start(release *fingerprint.Release, o Options) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(o.Port)))
	if err != nil {
		return nil, err
	}
	if len(o.Devices) == 0 {
		o.Devices = budget.Devices()
	}
	s := &Server{options: o, url: "http://" + listener.Addr().String() + "/", changed: make(chan struct{})}
	s.SetRelease(release)
	s.http = &http.Server{Handler: s.handler(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.http.Serve(listener) }() // It ends only with Close.
	return s, nil
}

// URL returns the root of the release, which a game gives to the loader.
func (s *Server) URL() string { return s.url }

// PlayURL returns the address of the mock match.
func (s *Server) PlayURL() string { return s.url + playDir }

// SetRelease switches the manifest to a later build of the same project, and tells
// running games. What earlier builds made stays, so that a match in progress can finish;
// only an artist's own file that was overwritten is gone. It ignores nil, which is what
// a failed build has.
func (s *Server) SetRelease(release *fingerprint.Release) {
	if release == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.served = s.served.with(release)
	s.announce()
}

// SetDevices replaces Options.Devices from the next match on.
func (s *Server) SetDevices(devices []budget.Device) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.options.Devices = devices
}

// Close stops the server and drops its connections.
func (s *Server) Close() error { return s.http.Close() }

func (s *Server) current() (servedFiles, Options) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.served, s.options
}
