package workspace

import (
	"os"
	"path/filepath"
	"slices"

	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// projectMarks are what Spritekiln leaves in a folder that it has worked on.
var projectMarks = []string{lock.File, project.SettingsFile, project.CacheDir}

// IsProject reports whether a folder has been used as a project.
func IsProject(dir string) bool {
	return slices.ContainsFunc(projectMarks, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// wholeProjects puts a project's folder in the place of its settings or its lock, if
// nothing else was dropped with that.
func wholeProjects(paths []string) []string {
	if len(paths) == 1 && slices.Contains(projectMarks, filepath.Base(paths[0])) {
		return []string{filepath.Dir(paths[0])}
	}
	return paths
}

// Merge agrees to bring in the art of the drop's Projects. Plan refuses it until then.
func (d *Drop) Merge() { d.Projects = nil }

func (d *Drop) unmerged() (problems problem.List) {
	for _, dir := range d.Projects {
		refusal := problem.Refusal(dir, "Nothing was copied: this is another Spritekiln project.", "Open it by itself, or say that its art is to be brought in.")
		problems = append(problems, refusal.Offering(problem.MergeProject))
	}
	return problems
}
