package serve

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"path"

	"spritekiln/assets"
	"spritekiln/assets/loader"
	"spritekiln/budget"
)

// playDir can share the root with a project's own "play" folder, because the
// page's files have no hash in their names.
const playDir = "play/"

//go:embed page
var embedded embed.FS

// Windows takes these from its registry, where .js is sometimes plain text.
var pageTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
}

// importMap is the page's one inline script. It leads the Pixi adapter to the engine.
const importMap = `{"imports": {"pixi.js": "./pixi.js"}}`

// setup is what the page needs that is not in the release.
type setup struct {
	Title    string          `json:"title"`
	Devices  []budget.Device `json:"devices"`
	Networks []network       `json:"networks"`
	// NoPixi says why the page cannot run on PixiJS, if it cannot.
	NoPixi string `json:"noPixi,omitempty"`
}

// routePage adds the page, and beside it the loader as a game would have it.
func (s *Server) routePage(mux *http.ServeMux) {
	hash := sha256.Sum256([]byte(importMap))
	// PixiJS makes functions from text to feed its shaders.
	policy := "default-src 'self'; script-src 'self' 'unsafe-eval' 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
	route := func(name, contentType string, content func() []byte) {
		mux.HandleFunc("GET /"+playDir+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			send(w, r, contentType, "no-cache", content())
		})
	}
	mux.HandleFunc("GET /"+playDir+"pixi.js", s.servePixi)
	route("icon.png", "image/png", func() []byte { return assets.Icon })
	route("setup.json", "application/json", s.setup)
	// Nothing that is embedded can fail to be read.
	page, _ := fs.Sub(embedded, "page")
	for _, files := range []fs.FS{page, loader.Files()} {
		_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
			if contentType, ok := pageTypes[path.Ext(name)]; ok {
				data, _ := fs.ReadFile(files, name)
				if name == "index.html" {
					name = "{$}"
				}
				route(name, contentType, func() []byte { return data })
			}
			return nil
		})
	}
}

func (s *Server) setup() []byte {
	_, o := s.current()
	_, noPixi := findPixi(o.Dir)
	data, _ := json.Marshal(setup{o.Title, o.Devices, networks, noPixi})
	return data
}

func (s *Server) servePixi(w http.ResponseWriter, r *http.Request) {
	_, o := s.current()
	file, advice := findPixi(o.Dir)
	data, err := os.ReadFile(file)
	if err != nil {
		http.Error(w, cmp.Or(advice, "PixiJS could not be read."), http.StatusNotFound)
		return
	}
	send(w, r, pageTypes[".js"], "no-cache", data)
}
