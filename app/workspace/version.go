package workspace

import (
	"context"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/target"
	"spritekiln/preview"
)

// Version is one side of a comparison: a file as it is here, or as a release has it.
type Version struct {
	// ID is the same for two versions that are alike, and empty if there is no such file.
	ID   digest.Content
	Kind asset.Kind
	// Picture is nil unless the file is an image. It shows every frame.
	Picture *preview.Subject
}

// VersionHere returns a file of the project as a build found it.
func VersionHere(r *pipeline.Result, path string, id digest.Content) Version {
	file, here := r.Sources.Find(path)
	v := Version{ID: id, Kind: file.Kind}
	if here && id != "" && (file.Kind == asset.KindSprite || file.Kind.HasPicture()) {
		v.Picture = &preview.Subject{Disk: file.Disk, Version: string(id)}
	}
	return v
}

// VersionIn returns a file as a release of a target has it. Its picture is downloaded
// when it is drawn.
func (w *Workspace) VersionIn(t *target.Target, r target.Release, path string) Version {
	v := versionOf(r.Catalog, path, path, w.downloader(t))
	v.ID = r.Versions()[path]
	return v
}

// ReadVersion asks the chosen target for a file as the release with a number has it.
func (w *Workspace) ReadVersion(ctx context.Context, number int, path string) (Version, error) {
	t, release, err := history.Open(ctx, w.dir, w.remote(), number)
	if err != nil {
		return Version{}, err
	}
	return w.VersionIn(t, release, path), nil
}
