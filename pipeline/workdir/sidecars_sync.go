package workdir

import (
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
)

// A sidecar is merged under its own path, so one artist may repaint a sprite while
// another moves its pivot.

// sidecarVersions returns those that the folder knows, by the sidecars' paths. One that says
// nothing is there only where the other side, which had asks about, has had one.
func (f *Folder) sidecarVersions(had func(path string) bool) map[string]digest.Content {
	versions := make(map[string]digest.Content, len(f.Sources.Sidecars))
	add := func(file string) {
		path := asset.SidecarPath(file)
		if sidecar, known := f.sidecar(file); known && (sidecar.Text != "" || had(path)) {
			versions[path] = asset.SidecarVersion(sidecar.Text)
		}
	}
	for file := range f.Sources.Sidecars {
		add(file)
	}
	for _, file := range f.files {
		if file.SidecarDisk == "" && had(asset.SidecarPath(file.Path)) {
			add(file.Path)
		}
	}
	return versions
}

// weighSidecars settles what the lack of a sidecar, here or on the target, is evidence of.
func (s *Sync) weighSidecars(shallow bool) {
	for path, here := range s.Input.Here {
		live := s.Input.Live[path]
		switch _, isSidecar := asset.SidecarOf(path); {
		case !isSidecar:
			continue
		// Art is often passed on without its sidecar, so only a base or a commit shows a deletion.
		case here.Version == asset.NoSidecar && (here.Git == nil || len(here.History) < 2):
			// A folder that has had the live one may have deleted it, and is asked.
			mayHaveHad := slices.ContainsFunc(s.held[path], asset.RevisionOf(live.Version, 0).Is) || shallow && here.Locked.Is(live.Version)
			if here.Git == nil {
				here.History = nil
			}
			here.Base = s.base.of(path)
			if here.Base == nil && !mayHaveHad {
				here.Base = inCommon(asset.NoSidecar)
			}
		// The target's left with an earlier file of this name, and this is no copy of it.
		case here.Base == nil && live.Version == "" && !live.Replaced.Is(here.Version):
			here.Base = live.Base()
		}
		s.Input.Here[path] = here
	}
}

// markUnseenSidecars finds the removals and renames that would lose what someone else has
// since put in a sidecar.
func (s *Sync) markUnseenSidecars() {
	for file, removal := range s.removals {
		path, here := asset.SidecarPath(file), s.Input.Here[file]
		live := s.Input.Live[path].Version
		// A lock may have been pulled without the sidecar, which a rename would then leave behind.
		pulled := s.folder.lock.Shared[path].On(s.live.Origin).Is(live) && (removal.To == "" || s.folder.has(asset.SidecarPath(removal.To)))
		seen := s.base.Sources[path].Live == live || pulled
		movedAlong := s.Input.Here[asset.SidecarPath(removal.To)].Version == live
		// To remove art that was never here is to remove it whatever its sidecar says.
		unmet := removal.To == "" && s.base.of(file) == nil
		here.SidecarMovedOn = live != "" && live != asset.NoSidecar && !seen && !movedAlong && !unmet
		s.Input.Here[file] = here
	}
}

// withSidecars returns the paths that some names stand for in a catalog of kinds. A name for
// art stands for its sidecar too, unless apart says so of the sidecar's path while the art
// itself differs from the live one. A sidecar's own path stands for it alone.
func (s *Sync) withSidecars(kinds map[string]asset.Kind, names []string, apart func(path string) bool) (paths []string, err error) {
	var art []string
	for _, name := range names {
		file, isSidecar := asset.SidecarOf(name)
		if !isSidecar {
			art = append(art, name)
			continue
		}
		files, err := Named(s.folder.Project, kinds, []string{file})
		if err != nil {
			return nil, err
		}
		paths = append(paths, asset.SidecarPath(files[0]))
	}
	files, err := Named(s.folder.Project, kinds, art)
	for _, file := range files {
		paths = append(paths, file)
		here, isHere := s.Input.Here[file]
		differs := isHere && !here.Matches(s.Input.Live[file].Version)
		if path := asset.SidecarPath(file); project.IsSidecar(path) && (!differs || !apart(path)) {
			paths = append(paths, path)
		}
	}
	return asset.Union(paths, nil), err
}

// ToFetch returns the paths that some names stand for in a release, or without names those that
// are behind. It leaves out what is here already. To take a teammate's repaint does not
// cost a change of the sidecar that waits to be published.
func (s *Sync) ToFetch(r target.Release, names []string) ([]string, error) {
	plan := merge.Run(s.Input)
	kinds, versions := r.Catalog.Kinds(), r.Versions()
	waits := func(path string) bool {
		return r.Record.Number == s.live.Record.Number && plan.Current[path] && s.Input.Here[path].Version != versions[path]
	}
	paths, err := s.withSidecars(kinds, names, waits)
	if len(names) == 0 {
		paths = plan.Behind
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		if file, isSidecar := asset.SidecarOf(path); isSidecar {
			return kinds[file] == "" || s.hasSidecar(file, r)
		}
		return kinds[path] == "" || s.Has(path, versions[path])
	}), err
}

// hasSidecar reports whether the folder says of a file what a release does.
func (s *Sync) hasSidecar(file string, r target.Release) bool {
	wanted, _ := r.Catalog.Source(file)
	if own, known := s.folder.sidecar(file); known {
		return own.Text == wanted.SidecarText()
	}
	live, _ := s.live.Catalog.Source(file)
	return wanted.SidecarText() == "" && live.SidecarText() == "" && !s.folder.has(asset.SidecarPath(file))
}

// followSidecars gives the release's settings the sidecars that the plan chose.
func (s *Sync) followSidecars(carried asset.Catalog) error {
	sidecars, err := s.folder.sidecarsOver(carried, func(path string) bool { return s.Plan.Current[path] })
	s.settings = s.settings.WithoutSidecars().WithSidecars(sidecars)
	return err
}
