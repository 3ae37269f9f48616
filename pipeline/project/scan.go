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
	Treatment
}

// Sources is what a scan found.
type Sources struct {
	// Files is sorted by Path.
	Files []File
	// Folders holds every folder of art, empty ones too, spelled as on disk
	// and relative to the project.
	Folders  []string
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

// Scan lists the project's art by name alone, and reads none of it. It follows
// symbolic links, except those that lead back to where they are.
func (p *Project) Scan(ctx context.Context) (Sources, error) {
	root, err := filepath.EvalSymlinks(p.Dir)
	if err != nil {
		return Sources{}, err
	}
	s := &scanner{project: p}
	if target := p.Settings.Target.To; filepath.IsAbs(target) {
		s.target, _ = filepath.EvalSymlinks(target) // A target that is not there holds nothing to skip.
	} else {
		s.target, _ = filepath.EvalSymlinks(p.Path(target))
	}
	if err := s.folder(ctx, "", []string{root}); err != nil {
		return Sources{}, err
	}
	slices.SortFunc(s.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	s.dropCollisions()
	return s.Sources, nil
}

type scanner struct {
	Sources
	project *Project
	target  string
}

// folder scans rel. trail holds the real paths of rel and of the folders that
// led to it.
func (s *scanner) folder(ctx context.Context, rel string, trail []string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	dir := s.project.Path(rel)
	entries, err := os.ReadDir(dir)
	switch {
	case err != nil && rel == "":
		return err
	case err != nil:
		s.unreadable(rel, err)
		return nil
	case rel != "" && (trail[len(trail)-1] == s.target || holdsRelease(dir, entries)):
		return nil
	case rel != "":
		s.Folders = append(s.Folders, rel)
	}
	exported := exportedStems(entries)
	for _, entry := range entries {
		name, mode := entry.Name(), entry.Type()
		if Junk(name) || rel == "" && Reserved(name) {
			continue
		}
		child, resolved := path.Join(rel, name), ""
		if mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			if resolved, mode = s.follow(child, trail); resolved == "" {
				continue
			}
		} else if mode.IsDir() {
			resolved = filepath.Join(trail[len(trail)-1], name)
		}
		switch {
		case mode.IsDir():
			if err := s.folder(ctx, child, append(slices.Clip(trail), resolved)); err != nil {
				return err
			}
		case !mode.IsRegular():
		case Publishable(name):
			s.file(norm.NFC.String(child), filepath.Join(dir, name))
		case NeedsExport(name) && !exported[Identity(norm.NFC.String(format.Stem(name))+".png")]:
			s.note(child, problem.Note, fmt.Sprintf("A %s file is not published.", extension(name)), "Export it as a PNG beside it.")
		case rel == "" && s.misnamedSettings(name):
			s.note(child, problem.Warning, "It is not read as the settings.", "Rename it to "+SettingsFile+".")
		}
	}
	return nil
}

// misnamedSettings knows the name that Notepad gives the settings, and capitals
// that only some file systems overlook.
func (s *scanner) misnamedSettings(name string) bool {
	if !strings.EqualFold(strings.TrimSuffix(name, ".txt"), SettingsFile) {
		return false
	}
	_, err := os.Stat(s.project.Path(SettingsFile))
	return err != nil
}

// exportedStems is lazy about folders that hold nothing to export.
func exportedStems(entries []fs.DirEntry) map[string]bool {
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return NeedsExport(e.Name()) }) {
		return nil
	}
	stems := map[string]bool{}
	for _, e := range entries {
		stems[Identity(norm.NFC.String(e.Name()))] = true
	}
	return stems
}

// follow returns where a link leads, or "" if it should not be followed.
func (s *scanner) follow(rel string, trail []string) (string, fs.FileMode) {
	resolved, err := filepath.EvalSymlinks(s.project.Path(rel))
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(resolved)
	}
	if err != nil {
		s.note(rel, problem.Warning, "Skipped: it is a link that leads nowhere.", "Mend the link, or delete it.")
		return "", 0
	}
	inside := strings.TrimSuffix(resolved, string(filepath.Separator)) + string(filepath.Separator)
	if slices.ContainsFunc(trail, func(dir string) bool { return dir == resolved || strings.HasPrefix(dir, inside) }) {
		s.note(rel, problem.Warning, "Skipped: it is a link to a folder that holds it.", "Delete the link.")
		return "", 0
	}
	// Windows marks a file that a cloud drive keeps as irregular.
	return resolved, info.Mode().Type() &^ fs.ModeIrregular
}

// holdsRelease recognises a folder that was once published to, so that its
// files are not taken for art.
func holdsRelease(dir string, entries []fs.DirEntry) bool {
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == format.ManifestPath && e.Type().IsRegular() }) {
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

// Classify says what some settings make of the file at a project path.
func (s Settings) Classify(key, disk string) File {
	f := File{Path: key, Disk: disk, Group: format.GroupOf(key), Treatment: s.Treatment(key)}
	category, _, nested := strings.Cut(key, "/")
	inUnit := inAnimations(key) && strings.Count(key, "/") == 3
	switch {
	case inUnit && strings.EqualFold(path.Base(key), UnitFile):
		f.Kind = asset.KindUnit
	case !IsImage(key):
		f.Kind = asset.KindMedia
	case inUnit && strings.EqualFold(format.Stem(path.Base(key)), "still"):
		f.Kind = asset.KindStill
	case inUnit:
		f.Kind = asset.KindBaked
	case nested && s.Packed(category):
		f.Kind = asset.KindSprite
	default:
		f.Kind = asset.KindImage
	}
	return f
}

func inAnimations(key string) bool {
	category, _, nested := strings.Cut(key, "/")
	return nested && strings.EqualFold(category, Animations)
}

func (s *scanner) file(key, disk string) {
	f := s.project.Settings.Classify(key, disk)
	if f.Ignore || extension(key) == ".json" && f.Kind != asset.KindUnit {
		return
	}
	if fault := nameFault(key); fault != "" {
		s.note(key, problem.Warning, "Skipped: "+fault+".", "Rename it.")
		return
	}
	if s.project.Settings.namesSheet(key) {
		s.note(key, problem.Warning, "Skipped: it has the name of a packed sheet.", "Rename it, or move it out of atlases.")
		return
	}
	if inAnimations(key) && f.Kind == asset.KindImage {
		s.note(key, problem.Warning, "It is not in a unit's folder, so it is published as a plain image.",
			"Move it to animations/<faction>/<unit>/, beside a unit.json.")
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
		collides[f.Path], collides[other.Path] = true, true
		how := "capitals or extension"
		if f.Path == other.Path {
			how = "the Unicode form of an accent"
		}
		s.note(f.Path, problem.Error, fmt.Sprintf("It has the same name as %s, apart from %s.", other.Path, how),
			"Rename or delete one of them.")
	}
	s.Files = slices.DeleteFunc(s.Files, func(f File) bool { return collides[f.Path] })
}

func (s *scanner) unreadable(rel string, err error) {
	s.note(rel, problem.Error, "The folder cannot be read: "+cause(err)+".", problem.From(err)[0].Fix)
}

// cause returns why a file operation failed, without this machine's path.
func cause(err error) string {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err.Error()
	}
	return err.Error()
}

func (s *scanner) note(rel string, severity problem.Severity, fault, fix string) {
	if key := norm.NFC.String(rel); !s.project.Settings.Treatment(key).Ignore {
		s.Problems = append(s.Problems, problem.Problem{Severity: severity, Path: printable(key), Text: fault, Fix: fix})
	}
}
