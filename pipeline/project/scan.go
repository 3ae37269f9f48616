package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

// File is one publishable file.
type File struct {
	// Path is its key: relative to the project, in NFC, with forward slashes.
	Path string
	// Disk is its absolute path as the file system spells it.
	Disk  string
	Kind  asset.Kind
	Group string
	// SidecarDisk is the absolute path of its sidecar, if it has one.
	SidecarDisk string
	Treatment
}

// Sources is what a scan found.
type Sources struct {
	// Files is sorted by Path.
	Files []File
	// Folders holds every folder of art, empty ones too, spelled as on disk
	// and relative to the project.
	Folders []string
	// Sidecars holds each by the path of the file that it is for, which need not be here.
	Sidecars map[string]SidecarFile
	Problems problem.List
}

// Find returns the file at a project path.
func (s Sources) Find(p string) (File, bool) {
	i, ok := slices.BinarySearchFunc(s.Files, p, func(f File, p string) int { return strings.Compare(f.Path, p) })
	if !ok {
		return File{}, false
	}
	return s.Files[i], true
}

// Scan lists the project's art by name alone, and reads only its sidecars.
func (p *Project) Scan(ctx context.Context) (Sources, error) {
	settings := p.Settings.WithoutSidecars()
	s := &scanner{
		project: p, rules: settings.ruleSet(), placer: settings.Placer(),
		root: Resolve(p.Dir), targets: p.targetFolders(), leftOut: map[string][]string{},
	}
	// Such a target is refused when it is used, and must not hide the art until then.
	s.targets = slices.DeleteFunc(s.targets, func(target string) bool {
		_, holdsProject := Within(s.root, target)
		return holdsProject
	})
	if err := s.folder(ctx, entry{disk: p.Dir, resolved: s.root, mode: fs.ModeDir}, nil); err != nil {
		return Sources{}, err
	}
	slices.SortFunc(s.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	s.dropCollisions()
	if err := s.readSidecars(ctx); err != nil {
		return Sources{}, err
	}
	s.reportLeftOut()
	s.reportWorkingFiles()
	return s.Sources, nil
}

type scanner struct {
	Sources
	project *Project
	rules   ruleSet
	placer  Placer
	// root and targets are resolved.
	root    string
	targets []string
	// leftOut holds the files that are not published, by extension.
	leftOut map[string][]string
	// working holds the working files that are not published.
	working []string
	// sidecars holds the files that are named as sidecars.
	sidecars []entry
}

// entry is a file or folder that the scan has come to.
type entry struct {
	// rel is relative to the project, and spelled as on disk.
	rel string
	// disk is absolute, and resolved is the same with links followed.
	disk, resolved string
	mode           fs.FileMode
	// linked means that it is a link, or lies below one.
	linked bool
}

func (e entry) key() string { return norm.NFC.String(e.rel) }

// rulePath returns the path that rules are tried on.
func (e entry) rulePath() string {
	if e.mode.IsDir() {
		return e.key() + "/"
	}
	return e.key()
}

func (e entry) child(listed fs.DirEntry) entry {
	name := listed.Name()
	return entry{
		rel: path.Join(e.rel, name), disk: filepath.Join(e.disk, name), resolved: filepath.Join(e.resolved, name),
		mode: listed.Type(), linked: e.linked,
	}
}

// folder scans dir. trail holds the resolved folders that led to it.
func (s *scanner) folder(ctx context.Context, dir entry, trail []string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	top := dir.rel == ""
	if !top && s.isOutput(dir.resolved) {
		return nil
	}
	listing, err := os.ReadDir(dir.disk)
	switch {
	case err != nil && top:
		return err
	case err != nil:
		s.report(problem.Unreadable, dir, problem.Error, "The folder cannot be read: "+cause(err)+".", problem.From(err)[0].Fix)
		return nil
	case !top && holdsRelease(dir.disk, listing):
		return nil
	case !top && slices.ContainsFunc(listing, IsExportRecord):
		s.reportHiddenArt(dir)
		return nil
	case !top:
		s.Folders = append(s.Folders, dir.rel)
	}
	trail = append(slices.Clip(trail), dir.resolved)
	exported := sync.OnceValue(func() map[string]bool { return identities(dir, listing) })
	for _, listed := range listing {
		e, ok := s.admit(dir, listed, trail)
		switch {
		case !ok:
		case e.mode.IsDir():
			if err := s.folder(ctx, e, trail); err != nil {
				return err
			}
		case IsFile(e.mode) && IsSidecar(e.rel):
			s.sidecars = append(s.sidecars, e)
		case IsFile(e.mode):
			s.file(e, exported)
		}
	}
	return nil
}

// admit reports whether a name in a folder is looked at, and follows it if it is a link.
func (s *scanner) admit(dir entry, listed fs.DirEntry, trail []string) (entry, bool) {
	e := dir.child(listed)
	switch name := listed.Name(); {
	case Junk(name) || dir.rel == "" && Reserved(name):
		return e, false
	case ConflictCopy(name):
		s.report(problem.ConflictCopy, e, problem.Note, "Passed over: it is a sync client's conflict copy.", "Compare it with the original, and keep one under the original's name.")
		return e, false
	case MayBeLink(e.mode):
		return s.follow(e, trail)
	}
	return e, true
}

// identities returns those of the exported pictures in a folder.
func identities(dir entry, listing []fs.DirEntry) map[string]bool {
	found := map[string]bool{}
	for _, listed := range listing {
		if isExport(listed.Name()) {
			found[Identity(dir.child(listed).key())] = true
		}
	}
	return found
}

// holdsRelease recognises a folder that was once published to, so that its
// files are not taken for art.
func holdsRelease(dir string, entries []fs.DirEntry) bool {
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == format.ManifestPath && !e.IsDir() }) {
		return false
	}
	// Its manifest may be damaged, or from a later Spritekiln.
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "indexes" && e.IsDir() }) {
		return true
	}
	data, err := text.ReadFile(format.ManifestPath, filepath.Join(dir, format.ManifestPath), maxTextFile)
	if err == nil {
		_, err = format.ParseManifest(data)
	}
	return err == nil
}

func (s *scanner) file(e entry, exported func() map[string]bool) {
	key := e.key()
	f := s.placer.place(s.project.Settings.classify(key, e.disk, s.rules.treatment(key)))
	if f.Ignore || IsDiffPage(e.disk) {
		return
	}
	if !f.ofPublishedType() {
		s.leaveOut(e, exported)
		return
	}
	if f.Kind != asset.KindMedia && IsImage(key) && !isExport(key) && exported()[Identity(key)] {
		return
	}
	if f.Kind != asset.KindMedia && IsWorkingFile(key) && !f.WorkingFiles {
		s.working = append(s.working, printable(key))
		return
	}
	if e.linked && !s.allowLink(e) {
		return
	}
	switch fault := NameFault(key); {
	case fault != "":
		s.report(problem.BadName, e, problem.Warning, "Skipped: "+fault+".", "Rename it.")
		return
	case len(format.GroupStem(f.Group)) > maxGroupBytes:
		s.report(problem.BadName, e, problem.Warning, fmt.Sprintf("Skipped: the name of its group is longer than %d bytes.", maxGroupBytes), "Shorten the names of its folders.")
		return
	case !plainExtension.MatchString(extension(key)):
		s.report(problem.BadName, e, problem.Warning, "Skipped: it has an odd extension or none.", "To publish it, "+plainExtensionFix+".")
		return
	case s.project.Settings.namesSheet(key):
		s.report(problem.BadName, e, problem.Warning, "Skipped: it has the name of a packed sheet.", "Rename it, or move it out of atlases.")
		return
	case InAnimations(key) && f.Kind == asset.KindImage:
		s.report(problem.NoUnit, e, problem.Warning, "It is not in a unit's folder, so it is published as a plain image.",
			"Move it to animations/<faction>/<unit>/.")
	}
	s.Files = append(s.Files, f)
}

// dropCollisions leaves out all the files that share a name, since choosing
// one would be a guess.
func (s *scanner) dropCollisions() {
	first := make(map[string]File, len(s.Files))
	collides := map[string]bool{}
	for _, f := range s.Files {
		other, taken := first[Identity(f.Path)]
		if !taken {
			first[Identity(f.Path)] = f
			continue
		}
		collides[f.Path] = true
		collides[other.Path] = true
		how := "capitals or extension"
		if f.Path == other.Path {
			how = "the Unicode form of an accent"
		}
		s.report(problem.SameName, entry{rel: f.Path}, problem.Error, fmt.Sprintf("It has the same name as %s, apart from %s.", other.Path, how),
			"Rename or delete one of them.")
	}
	s.Files = slices.DeleteFunc(s.Files, func(f File) bool { return collides[f.Path] })
}

// cause returns why a file operation failed, without this machine's path.
func cause(err error) string {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err.Error()
	}
	return err.Error()
}

func (s *scanner) report(kind problem.Kind, e entry, severity problem.Severity, fault, fix string) {
	s.add(e, problem.Problem{Severity: severity, Kind: kind, Text: fault, Fix: fix})
}

// add records a problem of an entry, unless the entry is ignored.
func (s *scanner) add(e entry, p problem.Problem) {
	if !s.rules.treatment(e.rulePath()).Ignore {
		p.Path = printable(e.key())
		s.Problems = append(s.Problems, p)
	}
}
