package serve

import (
	"embed"
	"encoding/json"
	"io/fs"
	"net/http"
	"path"

	"spritekiln/assets"
	"spritekiln/assets/loader"
	"spritekiln/budget"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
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

// setup is what the page needs that is not in the release.
type setup struct {
	Title string `json:"title"`
	// Release changes when the manifest does.
	Release string          `json:"release"`
	Devices []budget.Device `json:"devices"`
}

// routePage adds the page, and beside it the loader as a game would have it.
func (s *Server) routePage(mux *http.ServeMux) {
	route := func(name, contentType string, content func() []byte) {
		mux.HandleFunc("GET /"+playDir+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", "default-src 'self'")
			send(w, r, contentType, "no-cache", content())
		})
	}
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
	files, o := s.current()
	manifest, _ := files.read(format.ManifestPath)
	data, _ := json.Marshal(setup{o.Title, digest.Of(manifest).Short(), o.Devices})
	return data
}
