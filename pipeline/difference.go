package pipeline

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/diff"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
	"spritekiln/pipeline/workdir"
)

// Difference is a folder beside a target or another lock. Finding it writes only the cache.
type Difference struct {
	// Before is the other side, and After what a publish would make of it.
	Before, After Side
	Changes       merge.Changes
	// Settings lists those of the project that differ, if SettingsKnown.
	Settings      []diff.Setting
	SettingsKnown bool
	// Unbuilt holds the version here of each file that After is without: one that has a
	// question, or whose sheet cannot be drawn on this machine.
	Unbuilt map[string]digest.Content

	// Live is nil against a lock, and the three lists below are then empty.
	Live      *target.Live
	Behind    []string
	Questions []merge.Question
	// Losses holds the live files that a publish would drop only after a yes.
	Losses []string

	// Problems leaves out what those lists say. With an error, After lacks some art.
	Problems problem.List

	folder *workdir.Folder
	fetch  cache.Fetch
	past   *workdir.Past
}

// Side is a release, as far as it is known.
type Side struct {
	Catalog asset.Catalog
	// Settings has the catalog's sidecars. Where the rest is unknown, it is the folder's.
	Settings project.Settings
}

// DiffTarget plans and builds as a publish does, but goes on past any question.
func DiffTarget(ctx context.Context, dir string, remote target.Remote, report progress.Func) (*Difference, error) {
	t, err := target.Connect(dir, remote, report)
	if err != nil {
		return nil, err
	}
	folder, _, err := workdir.Open(t.Project, t.Store, nil)
	if err != nil {
		return nil, err
	}
	o := PublishOptions{Options: Options{Through: progress.Compress, Preview: true, Progress: report, draft: true}}
	p, err := o.plan(ctx, t, folder, true, nil)
	if err != nil {
		return nil, err
	}
	d := &Difference{
		After: Side{p.Catalog, p.chosen.Settings}, Changes: p.Changes, Unbuilt: map[string]digest.Content{},
		Live: p.Was, Behind: p.Plan.Behind, Questions: p.Plan.Questions, folder: folder, fetch: t.Download,
	}
	for _, q := range d.Questions {
		d.Unbuilt[q.Path] = q.Here
	}
	for _, loss := range p.Removals {
		d.Losses = append(d.Losses, loss.Path)
	}
	ofPlan := p.Plan.Problems()
	listed := make(map[problem.Problem]bool, len(ofPlan))
	for _, told := range ofPlan {
		listed[told] = true
	}
	d.Problems = slices.DeleteFunc(p.Problems, func(found problem.Problem) bool {
		return listed[found] || found.Severity == problem.Error && found.Action == problem.AllowRemovals
	})
	if p.Was.Unrecorded() {
		d.warn("The target has no sound record of its live release, so everything counts as added, and a publish would be refused.")
	}
	var old *project.Settings
	if p.Was.Record.SettingsVersion != "" {
		settings, err := t.ReadSettings(ctx, p.Was.Record)
		if err != nil {
			return nil, err
		}
		old = &settings
	}
	d.setBefore(p.Was.Catalog, old)
	return d, nil
}

// OtherLock is a lock to compare with.
type OtherLock struct {
	Name string
	From io.Reader
	// Dir is its folder, if it has one. A settings file there is taken to be the lock's.
	Dir string
}

// settings returns nil if the lock has none beside it but the project's own.
func (o OtherLock) settings(own *project.Project) (*project.Settings, error) {
	if o.Dir == "" {
		return nil, nil
	}
	path := filepath.Join(o.Dir, project.SettingsFile)
	theirs, err := os.Stat(path)
	ours, _ := os.Stat(own.Path(project.SettingsFile)) // No file is the same as one that is missing.
	if err != nil || os.SameFile(theirs, ours) {
		return nil, nil
	}
	p, err := project.Open(o.Dir)
	if err != nil {
		return nil, problem.From(err).At(path)
	}
	return &p.Settings, nil
}

// DiffLock lays the folder over another lock. It needs no target.
func DiffLock(ctx context.Context, dir string, other OtherLock, report progress.Func) (*Difference, error) {
	before, err := lock.ReadOther(other.Name, other.From)
	if err != nil {
		return nil, err
	}
	p, err := project.Open(dir)
	if err != nil {
		return nil, err
	}
	// Faulty settings over there may be the very thing that this folder mends.
	old, faults := other.settings(p)
	folder, _, err := workdir.Open(p, cache.Open(p.Path(project.CacheDir)), nil)
	if err != nil {
		return nil, err
	}
	var chosen workdir.Selection
	var renames []merge.Rename
	r, err := Options{Through: progress.Compress, Preview: true, Progress: report, draft: true}.run(ctx, folder, func() (workdir.Selection, error) {
		chosen, renames, err = folder.Over(ctx, before.Catalog)
		return chosen, err
	})
	if err != nil {
		return nil, err
	}
	d := &Difference{After: Side{r.Catalog, chosen.Settings}, Unbuilt: heldBack(r, chosen), folder: folder}
	d.Problems = slices.Concat(r.Problems, problem.From(faults).AsWarnings())
	if len(before.Catalog) == 0 {
		d.warn("The other lock is empty, so everything counts as added.")
	}
	d.setBefore(before.Catalog, old)
	was, is := target.VersionsOf(before.Catalog, ""), target.VersionsOf(r.Catalog, "")
	maps.Copy(is, d.Unbuilt)
	if len(d.Settings) > 0 {
		was[project.SettingsFile] = old.Shared().Version()
		is[project.SettingsFile] = p.Settings.Shared().Version()
	}
	d.Changes = merge.Diff(was, is, renames...)
	return d, nil
}

// heldBack returns the changed sprites whose sheets were left as they are, for want of the
// others' pixels. A publish would fetch those.
func heldBack(r *Result, chosen workdir.Selection) map[string]digest.Content {
	groups := map[string]bool{}
	for _, path := range r.Sheets.Held {
		groups[r.Catalog.GroupOf(path)] = true
	}
	held := map[string]digest.Content{}
	for _, f := range chosen.Files {
		built := r.Catalog[f.Group].Sources[f.Path]
		if groups[f.Group] && f.Kind == asset.KindSprite && f.Version != "" && f.Version != built.Version {
			held[f.Path] = f.Version
		}
	}
	return held
}

func (d *Difference) warn(text string) {
	d.Problems = append(d.Problems, problem.Problem{Severity: problem.Warning, Text: text})
}

// setBefore takes nil for settings that are not known.
func (d *Difference) setBefore(c asset.Catalog, settings *project.Settings) {
	d.SettingsKnown = settings != nil
	d.Before = Side{c, d.After.Settings.WithoutSidecars()}
	if d.SettingsKnown {
		d.Before.Settings = *settings
		d.Settings = diff.ProjectSettings(*settings, d.After.Settings, c, d.After.Catalog)
	}
	sidecars := map[string]project.Sidecar{}
	for path, s := range c.Sources() {
		if text := s.SidecarText(); text != "" {
			// One that a later Spritekiln wrote only goes without its marks.
			sidecars[path], _ = project.ParseSidecar(path, []byte(text))
		}
	}
	d.Before.Settings = d.Before.Settings.WithSidecars(sidecars)
}

// Read returns a file of either side, given its path in a release: from the cache, dist or
// the target. It fails with fs.ErrNotExist if none has it.
func (d *Difference) Read(ctx context.Context, path string, f digest.File) ([]byte, error) {
	data, err := d.folder.Read(f)
	if errors.Is(err, fs.ErrNotExist) && d.fetch != nil {
		return d.fetch(ctx, path, f)
	}
	return data, err
}
