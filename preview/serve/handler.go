package serve

import (
	"bytes"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
)

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", s.serveRelease)
	mux.HandleFunc("GET /"+eventsPath, s.serveEvents)
	for _, n := range networks {
		mux.Handle("GET "+n.Root, http.StripPrefix(n.Root, n.slowed(s.serveRelease)))
		mux.HandleFunc("GET "+n.Root+eventsPath, s.serveEvents)
	}
	mux.HandleFunc("OPTIONS /", s.preflight)
	mux.Handle("GET /{$}", http.RedirectHandler("/"+playDir, http.StatusFound))
	s.routePage(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A site that points its own name at this machine must not see unreleased art.
		if !loopback(&url.URL{Host: r.Host}) {
			http.Error(w, "Spritekiln answers only at "+s.url, http.StatusForbidden)
			return
		}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		mux.ServeHTTP(w, r)
	})
}

func loopback(u *url.URL) bool {
	host := strings.ToLower(u.Hostname())
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}

func (s *Server) serveRelease(w http.ResponseWriter, r *http.Request) {
	files, _ := s.current()
	path := strings.TrimPrefix(r.URL.Path, "/")
	s.allowOrigin(w, r)
	if files.release == nil {
		http.Error(w, "There is no release until the art's errors are mended. They are at "+s.PlayURL(), http.StatusServiceUnavailable)
		return
	}
	if path == format.ManifestPath {
		w.Header().Set(liveHeader, files.immutable)
		w.Header().Set("Access-Control-Expose-Headers", liveHeader)
	}
	data, err := files.read(path)
	switch {
	case errors.Is(err, errUnknown):
		http.Error(w, "That is not in the release.", http.StatusNotFound)
	case errors.Is(err, fs.ErrNotExist):
		http.Error(w, "That file is not on this machine.", http.StatusNotFound)
	case err != nil:
		http.Error(w, "That file could not be read from the cache.", http.StatusInternalServerError)
	default:
		send(w, r, format.ContentType(path), format.CacheControl(path), data)
	}
}

// preflight lets an engine send headers of its own.
func (s *Server) preflight(w http.ResponseWriter, r *http.Request) {
	s.allowOrigin(w, r)
	w.Header().Set("Access-Control-Allow-Headers", "*")
	w.WriteHeader(http.StatusNoContent)
}

func (s *Server) allowOrigin(w http.ResponseWriter, r *http.Request) {
	_, o := s.current()
	origin := r.Header.Get("Origin")
	w.Header().Set("Vary", "Origin")
	if u, err := url.Parse(origin); err == nil && loopback(u) || slices.Contains(o.Origins, origin) {
		w.Header().Set("Access-Control-Allow-Origin", origin)
	}
}

// send answers ranges and revalidations too.
func send(w http.ResponseWriter, r *http.Request, contentType, cacheControl string, data []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", cacheControl)
	w.Header().Set("ETag", `"`+digest.Of(data).Short()+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}
