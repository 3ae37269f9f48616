package workdir

import (
	"maps"
	"path/filepath"
	"strconv"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// sidecar returns what the folder says of a file's sidecar. That is nothing for art that is
// here without one. It is not known if neither is here, or if the sidecar was not read.
func (f *Folder) sidecar(file string) (_ project.Sidecar, known bool) {
	if found, ok := f.Sources.Sidecars[file]; ok {
		return found.Sidecar, found.Read
	}
	_, here := f.file(file)
	return project.Sidecar{}, here
}

// has reports whether a source or a sidecar is in the folder.
func (f *Folder) has(path string) bool {
	if file, ok := asset.SidecarOf(path); ok {
		_, found := f.Sources.Sidecars[file]
		return found
	}
	_, here := f.file(path)
	return here
}

// sidecarsOver returns the sidecars of a catalog's sources, with the folder's own in their
// place wherever mine, given a sidecar's path, says so.
func (f *Folder) sidecarsOver(c asset.Catalog, mine func(path string) bool) (map[string]project.Sidecar, error) {
	all := make(map[string]project.Sidecar, len(f.Sources.Sidecars))
	for file := range f.Sources.Sidecars {
		if own, known := f.sidecar(file); known && mine(asset.SidecarPath(file)) {
			all[file] = own
		}
	}
	parsed := map[string]project.Sidecar{}
	for file, s := range c.Sources() {
		text := s.SidecarText()
		if text == "" {
			continue
		}
		if _, known := f.sidecar(file); known && mine(asset.SidecarPath(file)) {
			continue
		}
		if _, ok := parsed[text]; !ok {
			sidecar, err := project.ParseSidecar(file, []byte(text))
			if err != nil {
				return nil, problem.Refusal(file, "It was published with settings that cannot be read.", "Update Spritekiln.")
			}
			parsed[text] = sidecar
		}
		all[file] = parsed[text]
	}
	return all, nil
}

// treatAs has files treated as some settings say, where their sidecars are not those that
// they were treated by.
func treatAs(files []source.File, settings project.Settings, was func(file string) project.Sidecar) {
	differs := func(file string) bool { return settings.Sidecar(file).Text != was(file).Text }
	for i, file := range files {
		if differs(file.Path) || project.InAnimations(file.Path) && differs(project.UnitPath(file.Path)) {
			reclassify(files[i:i+1], settings)
		}
	}
}

// sidecarVersion returns the version of a sidecar with these bytes. Faulty ones match none
// that was published.
func sidecarVersion(file string, data []byte) digest.Content {
	sidecar, err := project.ParseSidecar(file, data)
	if problem.From(err).Failed() {
		return digest.Of(data)
	}
	return asset.SidecarVersion(sidecar.Text)
}

// sidecarSpelling returns the path of a sidecar as the disk has it, or would.
func (f *Folder) sidecarSpelling(path string) string {
	owner, _ := asset.SidecarOf(path)
	if file, here := f.Sources.Find(owner); here {
		disk := file.SidecarDisk
		if disk == "" {
			disk = asset.SidecarPath(file.Disk)
		}
		rel, _ := filepath.Rel(f.Project.Dir, disk) // The scan joined the two.
		return filepath.ToSlash(rel)
	}
	return project.NewSpelling(f.Project.Dir).Of(path)
}

// SidecarNotes tells of the sidecars, and the parts of them, that are for nothing here or in
// a catalog. It also gives the faults of those whose art is only in the catalog.
func (f *Folder) SidecarNotes(c asset.Catalog) (problems problem.List) {
	for file, found := range f.Sources.Sidecars {
		_, here := f.file(file)
		s, built := c.Source(file)
		switch {
		case !found.Read && found.Problems == nil: // It is ignored.
		case !here && !built:
			problems = append(problems, problem.Problem{
				Severity: problem.Note, Kind: problem.IdleSidecar, Path: asset.SidecarPath(file),
				Text: "It is named as a sidecar, but its file is not among the art, so it has no effect.",
				Fix:  "Put its file back beside it, or delete it.", Action: problem.Discard,
			})
		case !here && found.Problems != nil:
			problems = append(problems, found.Problems...)
		case built && len(found.Frames) > 0:
			problems = append(problems, idleFrames(file, found.Sidecar, s)...)
		}
	}
	return problems
}

// idleFrames warns of the tables for frames that a source does not have.
func idleFrames(file string, sidecar project.Sidecar, s asset.Source) (problems problem.List) {
	idle := maps.Clone(sidecar.Frames)
	for _, a := range s.Assets {
		frames := 1
		if a.Baked != nil {
			frames = a.Baked.Frames
		}
		for i := range frames {
			delete(idle, strconv.Itoa(a.FileFrame(i)))
		}
	}
	for frame := range idle {
		problems = append(problems, problem.Problem{
			Severity: problem.Warning, Kind: problem.IdleFrame, Path: file, Entry: "frames." + frame,
			Text: "Its sidecar has settings for frame " + frame + ", which it does not publish.",
			Fix:  "Frames count from 1, as the file has them. Put the frame back, or delete those settings.", Action: problem.DeleteKey,
		})
	}
	return problems
}
