package project

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

const (
	// ExportRecord starts the name of the record that an export leaves in its out folder.
	ExportRecord = ".spritekiln-export-"
	// MaxExportRecord is the size of the largest that is read.
	MaxExportRecord = 100 * size.MB
)

// IsExportRecord reports whether an entry of a folder is the record of an export.
func IsExportRecord(e fs.DirEntry) bool {
	return strings.HasPrefix(e.Name(), ExportRecord) && path.Ext(e.Name()) == ".json" && !e.IsDir()
}

// reportHiddenArt warns of art that was put in an out folder, where nothing is published.
func (s *scanner) reportHiddenArt(out entry) {
	hidden := s.notExported(out)
	if len(hidden) == 0 {
		return
	}
	s.Problems = append(s.Problems, problem.Problem{
		Severity: problem.Warning, Path: printable(hidden[0]),
		Text: fmt.Sprintf("Not published: %s in %s, which is an export's folder (%s).",
			size.Plural(len(hidden), "file"), printable(out.key()), printable(problem.FirstFew(hidden))),
		Fix: "Move art out of that folder. If the files are the game's own, give the folder a rule with ignore = true.",
	})
}

// notExported returns the files in and below a folder that could be art, and that no record lists.
func (s *scanner) notExported(dir entry) (keys []string) {
	listing, _ := os.ReadDir(dir.disk) // The export reports a folder that cannot be read.
	for _, listed := range listing {
		e := dir.child(listed)
		switch {
		case Junk(listed.Name()) || s.rules.treatment(e.rulePath()).Ignore:
		case e.mode.IsDir():
			keys = append(keys, s.notExported(e)...)
		case Publishable(e.key()):
			keys = append(keys, e.key())
		}
	}
	// Records are read last, since an export that is running lists a file before it writes it.
	exported := exportedFiles(dir, listing)
	return slices.DeleteFunc(keys, func(key string) bool { return exported[format.Fold(key)] })
}

// exportedFiles returns the folded keys of the files that a folder's records list.
func exportedFiles(dir entry, listing []fs.DirEntry) map[string]bool {
	exported := map[string]bool{}
	for _, listed := range listing {
		if !IsExportRecord(listed) {
			continue
		}
		var record struct{ Files, Before map[string]string }
		// One that cannot be read lists nothing, and the next export says what is wrong with it.
		data, _ := text.ReadFile(listed.Name(), dir.child(listed).disk, MaxExportRecord)
		_ = json.Unmarshal(data, &record)
		for _, files := range []map[string]string{record.Files, record.Before} {
			for file := range files {
				exported[format.Fold(path.Join(dir.key(), file))] = true
			}
		}
	}
	return exported
}

// CheckOutFolder refuses a folder where an export would hide art from a scan, or
// be mixed with a release. It must be absolute.
func (p *Project) CheckOutFolder(folder string, sources Sources) error {
	refuse := func(fault string) error {
		return problem.Refusal("", fmt.Sprintf("The folder %s %s.", folder, fault), "Export to a folder of its own, such as one in the game.")
	}
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return problem.Refusal(folder, "It is a file, and an export needs a folder.", "Name a folder, which need not exist yet.")
	}
	root, out := Resolve(p.Dir), Resolve(folder)
	if _, holds := Within(root, out); holds {
		return refuse("holds the project itself")
	}
	inside, _ := Within(out, root)
	top, _, _ := strings.Cut(format.Lower(inside), "/")
	inTarget := slices.ContainsFunc(p.targetFolders(), func(target string) bool {
		_, within := Within(out, target)
		return within
	})
	switch {
	case Reserved(top) || inTarget:
		return refuse("is where Spritekiln keeps releases or its own files")
	case slices.Contains(slices.Concat(p.Settings.Pack.Categories, []string{Animations, Artwork, Blend}), top):
		return refuse("is among the project's art")
	}
	checked := map[string]bool{}
	for _, f := range sources.Files {
		dir := filepath.Dir(f.Disk)
		if checked[dir] {
			continue
		}
		checked[dir] = true
		if _, holds := Within(Resolve(dir), out); holds {
			return refuse("holds the project's art, such as " + f.Path)
		}
	}
	return nil
}
