package format

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"

	"spritekiln/pipeline/problem"
)

var contentTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp", ".avif": "image/avif",
	".apng": "image/apng", ".gif": "image/gif", ".bmp": "image/bmp", ".tif": "image/tiff", ".tiff": "image/tiff",
	".svg": "image/svg+xml", ".ico": "image/vnd.microsoft.icon", ".jxl": "image/jxl", ".ktx": "image/ktx", ".ktx2": "image/ktx2",

	".woff2": "font/woff2", ".woff": "font/woff", ".ttf": "font/ttf", ".otf": "font/otf",

	".ogg": "audio/ogg", ".oga": "audio/ogg", ".opus": "audio/ogg", ".mp3": "audio/mpeg", ".m4a": "audio/mp4",
	".wav": "audio/wav", ".flac": "audio/flac", ".aac": "audio/aac", ".weba": "audio/webm",
	".mp4": "video/mp4", ".m4v": "video/mp4", ".webm": "video/webm", ".ogv": "video/ogg", ".mov": "video/quicktime",

	".glb": "model/gltf-binary", ".gltf": "model/gltf+json",

	".json": "application/json", ".tmj": "application/json", ".tsj": "application/json", ".ldtk": "application/json",
	".xml": "application/xml", ".tmx": "application/xml", ".tsx": "application/xml", ".plist": "application/xml",
	".txt": "text/plain", ".fnt": "text/plain", ".atlas": "text/plain", ".csv": "text/csv", ".vtt": "text/vtt",
	".css": "text/css", ".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm",
}

// ContentType returns the Content-Type of a published file. It does not ask
// the system, whose answer differs between machines. HTML is left as a
// download, so that no project file becomes a page on the game's site.
func ContentType(p string) string {
	return cmp.Or(contentTypes[path.Ext(p)], "application/octet-stream")
}

// CacheControl returns the Cache-Control of a published file.
func CacheControl(p string) string {
	if p == ManifestPath {
		return "no-cache"
	}
	return "public, max-age=31536000, immutable"
}

// TooNew is the refusal of a file written in a later format than this
// program knows.
func TooNew(file string, found, known int) problem.Problem {
	return problem.Problem{
		Severity: problem.Error, Path: file,
		Text: fmt.Sprintf("It is in format version %d, and this Spritekiln reads up to version %d.", found, known),
		Fix:  "Update Spritekiln.",
	}
}

// ParseManifest reads a manifest. It refuses a newer format, and any path that
// leaves the release.
func ParseManifest(data []byte) (Manifest, error) {
	var m Manifest
	err := json.Unmarshal(data, &m)
	if m.Version > Version {
		return Manifest{}, TooNew(ManifestPath, m.Version, Version)
	}
	foreign := problem.Problem{
		Severity: problem.Error, Path: ManifestPath, Text: "It is not a Spritekiln manifest.",
		Fix: "Publish to a folder or prefix of its own, or move that file away.",
	}
	if err != nil || m.Version < 1 || m.Groups == nil {
		return Manifest{}, foreign
	}
	for _, index := range m.Groups {
		if !SafePath(index) {
			foreign.Text = fmt.Sprintf("It names %q, which is outside the release.", index)
			return Manifest{}, foreign
		}
	}
	return m, nil
}
