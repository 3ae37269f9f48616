package target

import (
	"cmp"
	"encoding/json"
	"strings"

	"spritekiln/pipeline/format"
)

// ImmutableManifest returns a manifest under the name that holds its hash. It sits beside
// manifest.json, so the paths in it lead to the same files.
func ImmutableManifest(manifest []byte) File {
	return HashedJSON(format.Stem(format.ManifestPath), manifest)
}

// ManifestPath returns the path of the release's immutable manifest.
func (l Listed) ManifestPath() string {
	return format.Stem(format.ManifestPath) + "." + l.manifest + ".json"
}

// PinMark returns the file that keeps prunes from this release. It is in the history's
// folder, so that one listing shows both.
func (l Listed) PinMark() File {
	data, _ := json.Marshal(map[string]string{"pinned": l.Path}) // Strings always have a JSON form.
	return HashedJSON(format.HistoryDir+"pin-"+numbered(l.Number, l.manifest), data)
}

// Link is what a game opens to get one release, whichever is live.
type Link struct {
	// Manifest is the path of the release's immutable manifest.
	Manifest string `json:"manifest,omitempty"`
	// ManifestURL is empty if the target has no public URL.
	ManifestURL string `json:"manifestUrl,omitempty"`
}

// String returns the URL, or the path where that is not known.
func (l Link) String() string { return cmp.Or(l.ManifestURL, l.Manifest) }

// LinkTo returns the link to an immutable manifest.
func (t *Target) LinkTo(path string) Link {
	root := t.publicRoot()
	if root == "" {
		return Link{Manifest: path}
	}
	return Link{path, root + "/" + path}
}

// publicRoot returns the public URL without a slash at its end.
func (t *Target) publicRoot() string {
	return strings.TrimSuffix(strings.TrimSuffix(t.Project.Settings.Target.PublicURL, "/"+format.ManifestPath), "/")
}
