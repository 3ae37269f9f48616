package workdir

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/git"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
	"spritekiln/pipeline/target"
)

// Sync is a scanned folder beside one state of a target.
type Sync struct {
	Input merge.Input
	// Withheld holds paths whose changes here are left for a later publish.
	Withheld []string
	// Plan is set by Select.
	Plan merge.Plan

	// settings are those that the release is made with.
	settings        project.Settings
	confirmRemovals bool

	folder   *Folder
	live     *target.Live
	base     *base
	removals map[string]asset.Removal
	held     held
	// firstSettings is set if the target has none to merge with.
	firstSettings merge.Here
	// artInGit means that git tracks some of the folder's art.
	artInGit bool
}

// Sync gathers the evidence on every path: from the base, the lock, git and the cache.
func (f *Folder) Sync(ctx context.Context, live *target.Live) (*Sync, error) {
	b, err := readBase(f.Project, live.Target.Address, live.Origin)
	if err != nil {
		return nil, err
	}
	repo := git.Open(ctx, f.Project.Dir)
	s := &Sync{folder: f, live: live, base: b, removals: f.removals(ctx, func() *git.Repo { return repo })}
	s.Input = merge.Input{Live: live.Sources(), Seen: b.Seen}
	for path, sent := range b.Sending {
		if s.Input.Live[path].Version == sent.Live {
			b.set(path, &sent)
		}
	}
	clear(b.Sending)
	s.Input.Here = f.here(b, s.removals, live.Origin, func(path string) bool { return s.Input.Live[path].Version != "" })
	s.held = f.heldNow(s.removals)
	if repo != nil {
		s.addGit(ctx, repo)
	}
	_, ownTarget := target.NameIn(f.Project.Dir, live.Target.Address)
	for path, here := range s.Input.Here {
		if here.Git == nil && here.Version != s.Input.Live[path].Version {
			here.History = revisionsOf(s.held[path])
			here.Base = cmp.Or(here.Base, impliedBase(path, here, s.Input.Live[path], ownTarget))
			s.Input.Here[path] = here
		}
	}
	s.weighSidecars(repo != nil && repo.Shallow)
	s.markUnseenSidecars()
	if live.Record.SettingsVersion == "" {
		s.firstSettings = s.Input.Here[project.SettingsFile]
		delete(s.Input.Here, project.SettingsFile)
	}
	return s, ctx.Err()
}

// here lists the folder's files, its settings, its sidecars and its removals. isLive says
// whether the target has a version of a sidecar.
func (f *Folder) here(b *base, removals map[string]asset.Removal, origin string, isLive func(path string) bool) map[string]merge.Here {
	all := make(map[string]merge.Here, len(f.files))
	add := func(path string, version digest.Content) {
		here := merge.Here{Version: version, Base: b.of(path), Locked: f.lock.Shared[path].On(origin)}
		here.LockedTurn = f.lock.Shared[path].TurnOn(origin)
		if removal, ok := removals[path]; ok {
			here.Removal = &removal
		}
		all[path] = here
	}
	for path := range removals {
		add(path, "")
	}
	for _, file := range f.files {
		// A file that cannot be read is an error, which stops the publish anyway.
		if file.Version != "" {
			add(file.Path, file.Version)
		}
	}
	for path, version := range f.sidecarVersions(isLive) {
		add(path, version)
	}
	add(project.SettingsFile, f.Project.Settings.Shared().Version())
	return all
}

// addGit asks git about the paths that differ from the target. If it cannot answer
// there is less evidence, and so perhaps a question.
func (s *Sync) addGit(ctx context.Context, repo *git.Repo) {
	working := map[string]digest.Content{}
	for path, here := range s.Input.Here {
		indexed, listed := repo.Files[path]
		_, isSidecar := asset.SidecarOf(path)
		s.artInGit = s.artInGit || indexed && path != project.SettingsFile && !isSidecar
		switch {
		case here.Version == s.Input.Live[path].Version:
		case here.Version == "" || listed && here.Removal == nil || path == project.SettingsFile || isSidecar && !s.folder.has(path):
			working[path] = here.Version
		default:
			here.Untracked = true
			s.Input.Here[path] = here
		}
	}
	if len(working) == 0 {
		return
	}
	known := func(path string) bool {
		_, ok := s.Input.Live[path]
		return ok
	}
	evidence, err := s.folder.gitEvidence(ctx, repo, working, known)
	if err != nil {
		return
	}
	for path, found := range evidence {
		here := s.Input.Here[path]
		if live := s.Input.Live[path]; live.Version == "" && len(live.Removals) > 0 {
			found.MissedRemoval = !slices.ContainsFunc(live.Removals, func(id string) bool { return repo.EverHeld(ctx, lock.File, id) })
		}
		if n := len(found.history); !found.Committed && n > 1 {
			s.held.startWith(path, found.history[n-2].Version())
		}
		found.Returned = s.held.hasReturned(path)
		here.Git = &found.Git
		here.History = found.history
		s.Input.Here[path] = here
	}
}

// impliedBase stands in for a base that was never recorded, where git has nothing to say.
func impliedBase(path string, here merge.Here, live merge.Live, ownTarget bool) *merge.Base {
	isSettings := path == project.SettingsFile
	switch {
	case live.Version == "":
		return nil
	// Settings travel with the lock, and nobody else publishes to a folder inside the project.
	case (isSettings || ownTarget) && here.Locked.Is(live.Version):
		return live.Base()
	// Someone who has set nothing has changed nothing.
	case isSettings && here.Version == project.Defaults().Shared().Version():
		return inCommon(here.Version)
	}
	return nil
}

// named returns the paths here or on the target that some names stand for.
func (s *Sync) named(names []string) ([]string, error) {
	kinds := s.live.Catalog.Kinds()
	kinds[project.SettingsFile] = ""
	for _, file := range s.folder.files {
		kinds[file.Path] = file.Kind
	}
	// To keep one's repaint is not to undo a teammate's pivot.
	behind := merge.Run(s.Input).Behind
	return s.withSidecars(kinds, names, func(path string) bool { return slices.Contains(behind, path) })
}

// Select plans the publish, and returns what its release is made from: the files
// that it takes from this folder, over what the target has. Nothing comes from the
// lock but finished work.
func (s *Sync) Select(ctx context.Context, consent *Consent) (Selection, error) {
	f, live := s.folder, s.live
	if err := consent.bind(s); err != nil {
		return Selection{}, err
	}
	s.Input.Answers = consent.Answers
	s.confirmRemovals = consent.ConfirmRemovals
	s.Plan = merge.Run(s.offered())
	s.settings = f.Project.Settings
	files := slices.DeleteFunc(slices.Clone(f.files), func(file source.File) bool { return !s.Plan.Current[file.Path] && file.Version != "" })
	carried := live.Catalog.Without(s.Plan.Removed)
	if err := s.followSidecars(carried); err != nil {
		return Selection{}, err
	}
	treatAs(files, s.settings, f.Project.Settings.Sidecar)
	if s.followsLiveSettings() {
		newer, err := live.Target.ReadSettings(ctx, live.Record)
		if err != nil {
			return Selection{}, err
		}
		s.settings = s.settings.Following(newer, slices.Collect(maps.Keys(live.Versions())))
		reclassify(files, s.settings)
	}
	finished, err := live.Finished(ctx)
	f.lookIn(f.lock.Catalog, live.Catalog)
	return Selection{
		Settings: s.settings, Files: files, Carried: carried, Built: f.lock.Catalog,
		Known: s.known(finished), Fetch: live.Target.Download, MayDrop: s.mayDrop,
		Undecided: len(s.Plan.Questions)+len(s.unconfirmed()) > 0,
		Problems:  slices.Concat(f.Sources.Problems, s.Plan.Problems(), f.absentNotes(carried)),
	}, err
}

func (s *Sync) followsLiveSettings() bool {
	return s.live.Record.SettingsVersion != "" && !s.Plan.Current[project.SettingsFile]
}

func reclassify(files []source.File, settings project.Settings) {
	for i, file := range files {
		if next := settings.Classify(file.Path, file.Disk); (next.Kind == asset.KindUnit) == (file.Kind == asset.KindUnit) {
			files[i].File = next
		}
	}
}

// known offers only pictures whose files are all to be had, so that what the target
// has lost is made again. One that was built here and not published comes first,
// since it may have been encoded again on purpose.
func (s *Sync) known(finished []asset.Catalog) func(group, key string) []asset.Picture {
	return func(group, key string) (pictures []asset.Picture) {
		for _, c := range finished {
			pictures = append(pictures, c[group].Pictures[key])
		}
		if locked := s.folder.lock.Catalog[group].Pictures[key]; locked.Published {
			pictures = append(pictures, locked)
		} else {
			pictures = slices.Insert(pictures, 0, locked)
		}
		for i, p := range pictures {
			// A lost texture is made again by itself, and the winner stays.
			pictures[i] = p.EditTextures(func(tier asset.Tier, t *asset.Texture) bool {
				return t.Variant == nil || s.canSendFile(tier.Path(key, *t.Variant), t.Variant.File)
			})
		}
		return slices.DeleteFunc(pictures, func(p asset.Picture) bool { return !s.canSend(key, p) })
	}
}

func (s *Sync) canSendFile(path string, f digest.File) bool {
	return s.live.Listing.Holds(path, f) || s.folder.Store.Has(f)
}

func (s *Sync) canSend(key string, p asset.Picture) bool {
	for path, f := range p.Files(key) {
		if !s.canSendFile(path, f) {
			return false
		}
	}
	return len(p.Tiers) > 0
}

// Estimate plans a publish without asking the target, as if nobody else had
// published since this folder did.
func (f *Folder) Estimate(address target.Address) (merge.Plan, error) {
	b, err := readBase(f.Project, address, "")
	if err != nil {
		return merge.Plan{}, err
	}
	removals := f.removals(context.Background(), func() *git.Repo { return nil })
	locked := target.VersionsOf(f.lock.Catalog, "")
	wasLive := func(path string) bool { return b.Sources[path].Live != "" }
	in := merge.Input{Here: f.here(b, removals, b.Origin, wasLive), Live: map[string]merge.Live{}, Seen: true}
	for path, here := range in.Here {
		switch {
		case here.Base != nil:
		case here.Locked.Is(here.Version) || path == project.SettingsFile:
			here.Base = inCommon(here.Version)
		case locked[path] != "" && len(f.lock.Shared[path]) > 0:
			here.Base = inCommon(locked[path])
		default:
			continue
		}
		here.Locked = ""
		in.Here[path] = here
		in.Live[path] = merge.Live{Version: here.Base.Live, Past: asset.Past{Turn: here.Base.Turn}}
	}
	return merge.Run(in), nil
}
