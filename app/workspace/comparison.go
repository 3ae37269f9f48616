package workspace

import (
	"cmp"
	"context"
	"image"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/diff"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
	"spritekiln/preview"
)

// Comparison is a file as a release has it, beside the same as a build made it. Both
// pictures are the published ones, so that like is set against like.
type Comparison struct {
	diff.Change
	Old, New Version
	// GPU has a line for each format that changes the figures.
	GPU []GPUChange
	// Number is that of the release, or 0 if nothing has been published.
	Number int
	// Unasked means that the target has not answered, so only New is known.
	Unasked bool
	// ReadSettings is set for the project's settings, whose live ones are still to be downloaded.
	ReadSettings func(context.Context) ([]diff.Setting, error)
}

// GPUChange is what [diff.OnGPU] gives for one format.
type GPUChange struct {
	Format        size.GPUFormat
	Before, After diff.Weight
	// Pending means that the build still lacks some textures, so After may change.
	Pending bool
}

func gpuChanges(live asset.Catalog, r *pipeline.Result, from, to string) (changes []GPUChange) {
	plainBefore, plainAfter := diff.OnGPU("", live, r.Catalog, from, to)
	for _, f := range size.GPUFormats {
		c := GPUChange{Format: f}
		c.Before, c.After = diff.OnGPU(f, live, r.Catalog, from, to)
		c.Pending = plainAfter.Memory > 0 && slices.Contains(r.Project.Settings.GPU.Formats, f) && LacksTextures(r.Catalog, f)
		if c.Pending || c.Before != plainBefore || c.After != plainAfter {
			changes = append(changes, c)
		}
	}
	return changes
}

// LacksTextures reports whether some picture is still to be tried in a GPU format.
func LacksTextures(c asset.Catalog, f size.GPUFormat) bool {
	for _, p := range c.Pictures() {
		if !p.Tried([]size.GPUFormat{f}) {
			return true
		}
	}
	return false
}

// CompareWithLive sets the file that is live at from against the one that is here at to.
// Either path may be empty. The state must have a Result.
func (w *Workspace) CompareWithLive(s State, from, to string) Comparison {
	if s.History == nil || s.History.live == nil {
		c := w.compare(&target.Live{}, s.Result, from, to)
		c.Unasked = true
		return c
	}
	return w.compare(s.History.live, s.Result, from, to)
}

// ComparePublished is CompareWithLive for what a publish has already changed.
func (w *Workspace) ComparePublished(p *pipeline.Published, from, to string) Comparison {
	return w.compare(p.Was, p.Result, from, to)
}

func (w *Workspace) compare(live *target.Live, r *pipeline.Result, from, to string) Comparison {
	c := Comparison{Change: diff.File(live.Catalog, r.Catalog, from, to), Number: live.Record.Number}
	c.GPU = gpuChanges(live.Catalog, r, from, to)
	if cmp.Or(from, to) == project.SettingsFile {
		c.Old.ID = live.Record.SettingsVersion
		c.New.ID = r.Project.Settings.Shared().Version()
		if c.Old.ID != "" {
			c.ReadSettings = func(ctx context.Context) ([]diff.Setting, error) { return settingsSince(ctx, live, r) }
		}
		return c
	}
	c.Old = versionOf(live.Catalog, from, c.Before.Shown, w.downloader(live.Target))
	c.New = versionOf(r.Catalog, to, c.After.Shown, func(_ string, f digest.File) ([]byte, error) { return r.Read(f) })
	if _, here := r.Sources.Find(to); here && c.New.ID == "" {
		// No build takes a file that a removal keeps out.
		c.New = VersionHere(r, to, "unbuilt")
	}
	return c
}

func settingsSince(ctx context.Context, live *target.Live, r *pipeline.Result) ([]diff.Setting, error) {
	old, err := live.Target.ReadSettings(ctx, live.Record)
	if err != nil {
		return nil, err
	}
	return diff.ProjectSettings(old, r.Project.Settings, live.Catalog, r.Catalog), nil
}

func (w *Workspace) downloader(t *target.Target) func(string, digest.File) ([]byte, error) {
	return func(path string, f digest.File) ([]byte, error) { return t.Download(w.ctx, path, f) }
}

// versionOf returns a file of a catalog, shown by its path or by one of its many pictures.
func versionOf(c asset.Catalog, path, shown string, read func(string, digest.File) ([]byte, error)) Version {
	source, _ := c.Source(path)
	v := Version{ID: source.Version, Kind: source.First().Kind}
	art := preview.ArtAt(c, shown)
	if v.ID == "" || !art.HasPixels() {
		return v
	}
	subject := preview.PublishedSubject(c, shown, read)
	if baked := art.Asset.Baked; baked != nil {
		subject.Crop = image.Rectangle{}
		if frames := art.Picture.Full().Frames(baked.Grid); art.Asset.Frame > 0 && art.Asset.Frame <= len(frames) {
			subject.Crop = frames[art.Asset.Frame-1]
		}
	}
	v.Picture = &subject
	return v
}
