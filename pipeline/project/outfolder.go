package project

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
)

// ExportRecord starts the name of the record that an export leaves in its out folder.
const ExportRecord = ".spritekiln-export-"

// holdsExport recognises an out folder, so that its files are not taken for art.
func holdsExport(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return strings.HasPrefix(e.Name(), ExportRecord) && !e.IsDir()
	})
}

// CheckOutFolder refuses a folder where an export would hide art from a scan, or
// be mixed with a release. It must be absolute.
func (p *Project) CheckOutFolder(folder string, sources Sources) error {
	refuse := func(fault string) error {
		return problem.Refusal("", fmt.Sprintf("The folder %s %s.", folder, fault), "Export to a folder of its own, such as one in the game.")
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
