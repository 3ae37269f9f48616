package workdir

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
	"spritekiln/pipeline/upload"
)

// Outcome is a release as the target is to know it.
type Outcome struct {
	Settings upload.Settings
	// Versions and Past are by path, and take in the settings.
	Versions map[string]digest.Content
	Past     map[string]asset.Past
}

// Outcome describes the release that the plan gave.
func (s *Sync) Outcome(c asset.Catalog) (o Outcome) {
	shared := s.settings.Shared()
	o.Settings.Version = shared.Version()
	if s.followsLiveSettings() {
		o.Settings.Version = s.live.Record.SettingsVersion
	}
	o.Versions = target.VersionsOf(c, o.Settings.Version)
	o.Settings.TOML = shared.Covering(slices.Collect(maps.Keys(o.Versions))).TOML()
	o.Past = s.Plan.Past(o.Versions)
	if first := s.firstSettings; first.Git != nil {
		alone := merge.Run(merge.Input{Here: map[string]merge.Here{project.SettingsFile: first}})
		maps.Copy(o.Past, alone.Past(map[string]digest.Content{project.SettingsFile: first.Version}))
	}
	return o
}

// NoteSending records what is about to go live. Otherwise a run that was killed just
// after the swap would leave its own work looking like someone else's.
func (s *Sync) NoteSending(o Outcome) error {
	sending := s.base.clone()
	for path, version := range o.Versions {
		if version != s.Input.Live[path].Version {
			sending.Sending[path] = *s.baseAfter(o, path)
		}
	}
	for _, path := range s.Plan.Removed {
		sending.Sending[path] = *s.baseAfter(o, path)
	}
	if len(sending.Sending) == 0 {
		return nil
	}
	s.base.Sending = sending.Sending
	return sending.write(s.folder.Project)
}

// Record writes the base, the lock and dist, once the release is live. It returns
// only warnings and notes, since nothing can now make the publish a failure.
func (s *Sync) Record(ctx context.Context, o Outcome, release *fingerprint.Release, origin string) problem.List {
	removals := withoutSourcesOf(s.removals, release.Catalog)
	next := s.nextLock(o, release.Catalog, origin)
	next.Removals = removals
	err := errors.Join(s.recordBase(o, origin), s.folder.writeHeld(s.held), s.folder.writeLock(next, s.folder.ownAmong(removals)))
	notes, distErr := s.folder.writeDist(ctx, release)
	for _, failure := range slices.Concat(problem.From(err), problem.From(distErr)) {
		failure.Text = "The release is live, but this folder is not up to date with it. " + failure.Text
		notes = append(notes, failure)
	}
	return notes.AsWarnings()
}

func (s *Sync) recordBase(o Outcome, origin string) error {
	next := s.base.clone()
	next.Origin, next.Seen = origin, true
	clear(next.Sending)
	// A file that both sides now lack is in common too.
	for path := range s.base.Sources {
		if !s.folder.has(path) && o.Versions[path] == "" {
			next.set(path, s.baseAfter(o, path))
		}
	}
	for path, here := range s.Input.Here {
		if here.Version == o.Versions[path] {
			next.set(path, s.baseAfter(o, path))
		}
	}
	// A file that is behind is no change of ours, and a later edit of it is a question.
	for _, path := range s.Plan.Behind {
		version := s.Input.Here[path].Version
		_, yielded := slices.BinarySearch(s.Plan.Yielded, path)
		if !yielded && s.base.Sources[path].Here != version {
			next.set(path, &merge.Base{Here: version, Live: version, Turn: o.Past[path].Turn - 1})
		}
	}
	if _, merged := s.Input.Here[project.SettingsFile]; !merged {
		next.set(project.SettingsFile, s.baseAfter(o, project.SettingsFile))
	}
	if reflect.DeepEqual(next, s.base) {
		return nil
	}
	return errors.Join(next.write(s.folder.Project), countPublish(s.folder.Project))
}

// baseAfter is the base of a path that is the same here and in the release.
func (s *Sync) baseAfter(o Outcome, path string) *merge.Base {
	common := merge.Live{Version: o.Versions[path], Past: o.Past[path]}.Base()
	if git := s.Input.Here[path].Git; git != nil {
		common.Elsewhere = git.Elsewhere
	} else if old := s.base.Sources[path]; old.Live == common.Live {
		common.Elsewhere = old.Elsewhere
	}
	return common
}

// nextLock is the release, with what the lock had of art that is live only elsewhere.
func (s *Sync) nextLock(o Outcome, released asset.Catalog, origin string) lock.Contents {
	old, next := s.folder.lock, lock.Empty()
	next.Catalog = released.MarkPublished(true)
	for name, g := range old.Catalog {
		if elsewhere := s.liveElsewhere(g, o); len(elsewhere) > 0 {
			next.Catalog[name] = keeping(next.Catalog[name], g, elsewhere)
		}
	}
	maps.Copy(next.Shared, old.Shared)
	for path, version := range o.Versions {
		here, isHere := s.Input.Here[path]
		_, isSidecar := asset.SidecarOf(path)
		switch {
		case here.Version == version, !isHere && !isSidecar && (!s.artInGit || path == project.SettingsFile):
			next.Shared[path] = next.Shared[path].With(origin, asset.RevisionOf(version, o.Past[path].Again), o.Past[path].Turn)
		// Where git tracks art, a line is the base of the file beside it, and so must
		// not name a version that this folder never had.
		case next.Shared[path].On(origin) == "":
			next.Shared[path] = next.Shared[path].With(origin, asset.Absent, 0)
		}
	}
	// Otherwise a file that is put back would look as if it had come with an older lock.
	for _, path := range s.Plan.Removed {
		if o.Versions[path] == "" && !s.artInGit {
			next.Shared[path] = next.Shared[path].With(origin, asset.Absent, o.Past[path].Turn)
		}
	}
	return next
}

// liveElsewhere returns the sources of one of the lock's groups that another target
// has been given, and that this target has never had.
func (s *Sync) liveElsewhere(g asset.Group, o Outcome) (paths []string) {
	for path := range g.Sources {
		_, isHere := s.Input.Here[path]
		_, hadIt := o.Past[path]
		if len(s.folder.lock.Shared[path]) > 0 && o.Versions[path] == "" && !isHere && !hadIt {
			paths = append(paths, path)
		}
	}
	return paths
}

// keeping adds some of an old group's sources to a new one. Sprites cannot be parted
// from their sheets, so with any of those the old atlas stays in place of the new.
func keeping(next, old asset.Group, paths []string) asset.Group {
	next = next.Clone()
	isSprite := func(path string) bool { return old.Sources[path].First().Sprite != nil }
	if slices.ContainsFunc(paths, isSprite) {
		maps.DeleteFunc(next.Sources, func(_ string, s asset.Source) bool { return s.First().Sprite != nil })
		maps.DeleteFunc(next.Pictures, func(_ string, p asset.Picture) bool { return p.Kind == asset.KindSheet })
		paths = slices.Concat(paths, old.Sheets(), slices.DeleteFunc(slices.Collect(maps.Keys(old.Sources)), func(path string) bool { return !isSprite(path) }))
	}
	for _, key := range paths {
		if source, ok := old.Sources[key]; ok {
			next.Sources[key] = source
		}
		for _, key := range append(old.Sources[key].PictureKeys(key), key) {
			if picture, ok := old.Pictures[key]; ok {
				next.Pictures[key] = picture
			}
		}
	}
	next.DropUnused()
	return next
}
