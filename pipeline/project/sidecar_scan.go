package project

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

// SidecarFile is a sidecar that a scan found.
type SidecarFile struct {
	Sidecar
	// Read is false if it is ignored, faulty or another program's.
	Read bool
	// Problems are among the scan's only if its file is here.
	Problems problem.List
}

// SaidBySidecars returns what each sidecar says, by the path of its file.
func (s Sources) SaidBySidecars() map[string]Sidecar {
	said := make(map[string]Sidecar, len(s.Sidecars))
	for file, found := range s.Sidecars {
		said[file] = found.Sidecar
	}
	return said
}

// readSidecars reads those that the scan has come to, and treats their files as they say.
func (s *scanner) readSidecars(ctx context.Context) error {
	if len(s.sidecars) == 0 {
		return nil
	}
	found := make([]*SidecarFile, len(s.sidecars))
	reader := &sidecarReader{rules: s.rules}
	err := parallel.Each(ctx, len(found), func(i int) error {
		found[i] = reader.read(s.sidecars[i])
		return nil
	})
	if err != nil {
		return err
	}
	files := make(map[string]*File, len(s.Files))
	for i := range s.Files {
		files[format.Fold(s.Files[i].Path)] = &s.Files[i]
	}
	s.Sidecars = make(map[string]SidecarFile, len(found))
	for i, e := range s.sidecars {
		if found[i] != nil {
			s.addSidecar(e, *found[i], files[format.Fold(format.Stem(e.rel))])
		}
	}
	settings := s.project.Settings.WithoutSidecars().WithSidecars(s.SaidBySidecars())
	rules, placer := settings.ruleSet(), settings.Placer()
	for _, f := range files {
		if f.SidecarDisk != "" || InAnimations(f.Path) {
			treated := placer.place(settings.classify(f.Path, f.Disk, rules.treatment(f.Path)))
			treated.SidecarDisk = f.SidecarDisk
			*f = treated
		}
	}
	return nil
}

// addSidecar records a sidecar. f is its file, or nil if the scan has no such file.
func (s *scanner) addSidecar(e entry, found SidecarFile, f *File) {
	switch {
	case f == nil:
		s.Sidecars[format.Stem(e.key())] = found
	case f.SidecarDisk != "":
		s.report(problem.SameName, e, problem.Error, "It has the same name as "+printable(filepath.Base(f.SidecarDisk))+", apart from capitals or accents.", "Keep one of them.")
	case f.Kind == asset.KindMedia:
		s.report(problem.IdleSidecar, e, problem.Note, "It has no effect, since a rule publishes its file unchanged.", "Delete it, or that rule.")
	default:
		f.SidecarDisk = e.disk
		s.Sidecars[f.Path] = found
		s.Problems = append(s.Problems, found.Problems...)
	}
}

type sidecarReader struct {
	rules ruleSet
	// parsed holds each sound Sidecar by its bytes, since the sprites of a set often have one pivot.
	parsed sync.Map
}

// read returns nil for the sidecar of a file that is ignored.
func (r *sidecarReader) read(e entry) *SidecarFile {
	name := e.key()
	file := format.Stem(name)
	own := r.rules.treatment(name)
	switch {
	case r.rules.treatment(file).Ignore:
		return nil
	case own.Ignore:
		return &SidecarFile{}
	case e.linked && !own.FollowLinks && isLink(e.disk):
		return &SidecarFile{Problems: problem.List{linkedSidecar(name)}}
	}
	data, err := text.ReadFile(name, e.disk, MaxSidecarBytes)
	if _, failed := errors.AsType[*fs.PathError](err); failed {
		err = problem.Refusal(name, "It cannot be read: "+cause(err)+".", problem.From(err)[0].Fix)
	}
	var sidecar Sidecar
	if err == nil {
		sidecar, err = r.parse(file, data)
	}
	problems := problem.From(err)
	for i := range problems {
		problems[i].Path = printable(name)
	}
	return &SidecarFile{sidecar, err == nil, problems}
}

func (r *sidecarReader) parse(file string, data []byte) (Sidecar, error) {
	// These are all that ParseSidecar makes of a file's path.
	type key struct {
		data                  string
		baked, unit, unitFile bool
	}
	k := key{string(data), InAnimations(file), standsForUnit(file), isUnitFile(file)}
	if known, ok := r.parsed.Load(k); ok {
		return known.(Sidecar), nil
	}
	sidecar, err := ParseSidecar(file, data)
	if err == nil {
		r.parsed.Store(k, sidecar)
	}
	return sidecar, err
}

// isLink reports whether a file is itself a link, and not only below one.
func isLink(disk string) bool {
	_, err := os.Readlink(disk)
	return err == nil
}

func linkedSidecar(name string) problem.Problem {
	return problem.Refusal(name, "It is a link, or lies beyond one that leads out of the project.",
		"Put a copy in its place, or have the link followed.").Of(problem.OutsideLink).Offering(problem.FollowLink)
}
