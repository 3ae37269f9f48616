package target

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Release is a record with the sources and pictures that it names.
type Release struct {
	Record  Record
	Catalog asset.Catalog
	Past    map[string]asset.Past
}

// ReadRelease returns all that a record stands for.
func (t *Target) ReadRelease(ctx context.Context, r Record) (Release, error) {
	contents, err := t.ReadGroups(ctx, r.GroupPaths())
	return Release{r, contents.Catalog, contents.Past}, err
}

// ReadGroups joins records in the lock's format, no two of which share a group.
func (t *Target) ReadGroups(ctx context.Context, paths []string) (lock.Contents, error) {
	parts := make([]lock.Contents, len(paths))
	err := Each(ctx, paths, func(ctx context.Context, i int, path string) error {
		data, err := t.read(ctx, path)
		if err == nil {
			parts[i], err = lock.Parse(path, data)
		}
		return err
	})
	all := lock.Empty()
	for _, part := range parts {
		maps.Copy(all.Catalog, part.Catalog)
		maps.Copy(all.Past, part.Past)
	}
	all.Catalog = all.Catalog.MarkPublished(true)
	return all, err
}

// GroupFiles returns a file for each group, so that a publish writes, and the next
// artist reads, only the groups that changed.
func GroupFiles(c asset.Catalog, past map[string]asset.Past) map[string]File {
	groups := map[string]lock.Contents{}
	of := func(group string) lock.Contents {
		if _, ok := groups[group]; !ok {
			groups[group] = lock.Empty()
		}
		return groups[group]
	}
	for name, g := range c.MarkPublished(false) {
		of(name).Catalog[name] = g
	}
	for path, p := range past {
		of(c.GroupOf(path)).Past[path] = p
	}
	files := make(map[string]File, len(groups))
	for name, contents := range groups {
		files[name] = HashedJSON(format.RecordsDir+format.GroupStem(name), contents.Encode())
	}
	return files
}

// Files returns every file of the release but its manifest and its record.
func (r Release) Files() map[string]digest.File {
	files := maps.Collect(r.Catalog.Files())
	maps.Copy(files, r.Record.Documents)
	return files
}

// Versions returns the version of each source and sidecar, and of the settings, by path.
func (r Release) Versions() map[string]digest.Content {
	return VersionsOf(r.Catalog, r.Record.SettingsVersion)
}

// VersionsOf returns the versions in a catalog, with that of its settings if it is known.
func VersionsOf(c asset.Catalog, settings digest.Content) map[string]digest.Content {
	versions := c.Versions()
	for path, s := range c.Sources() {
		if s.Sidecar != nil {
			versions[asset.SidecarPath(path)] = asset.SidecarVersion(*s.Sidecar)
		}
	}
	if settings != "" {
		versions[project.SettingsFile] = settings
	}
	return versions
}

// ChangesTo returns what some versions would change in the release. Settings that
// are recorded for the first time are nobody's change.
func (r Release) ChangesTo(versions map[string]digest.Content, known ...merge.Rename) merge.Changes {
	before := r.Versions()
	if before[project.SettingsFile] == "" || versions[project.SettingsFile] == "" {
		before[project.SettingsFile] = versions[project.SettingsFile]
	}
	return merge.Diff(before, versions, known...)
}

// Sources returns the release as a merge sees it.
func (r Release) Sources() map[string]merge.Live {
	sources := map[string]merge.Live{}
	for path, past := range r.Past {
		sources[path] = merge.Live{Past: past}
	}
	for path, version := range r.Versions() {
		sources[path] = merge.Live{Version: version, Past: r.Past[path]}
	}
	return sources
}

type settingsRecord struct {
	TOML string `json:"toml"`
}

// SettingsFile returns the record of the settings that a release is made with.
func SettingsFile(shared []byte) File {
	data, _ := json.Marshal(settingsRecord{string(shared)}) // A string always has a JSON form.
	return HashedJSON(format.RecordsDir+"settings", data)
}

// ReadSettings returns the settings that a release was made with.
func (t *Target) ReadSettings(ctx context.Context, r Record) (project.Settings, error) {
	var stored settingsRecord
	err := t.readJSON(ctx, r.Settings, &stored)
	if err != nil && !errors.Is(err, ErrDamaged) {
		return project.Settings{}, err
	}
	settings, unknown := project.ParseSettings([]byte(stored.TOML))
	if err != nil || unknown != nil {
		return settings, problem.Refusal(project.SettingsFile, "The target has newer settings, which cannot be read.",
			"Take the team's newest settings file, and update Spritekiln.").Offering(problem.Overwrite)
	}
	return settings, nil
}

// Download returns the bytes of a published file, or fs.ErrNotExist if the target
// lacks it or holds other bytes.
func (t *Target) Download(ctx context.Context, path string, f digest.File) ([]byte, error) {
	data, _, err := t.Bucket.Get(ctx, path)
	if errors.Is(err, bucket.ErrNotFound) || err == nil && digest.Of(data) != f.Hash {
		return nil, fmt.Errorf("the target has lost %s: %w", path, fs.ErrNotExist)
	}
	return data, err
}
