package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"spritekiln/assets/sample"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Create makes an empty project in a new folder.
func Create(dir string) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return problem.Problem{
			Text: "There is already a folder called " + filepath.Base(dir) + " in " + filepath.Dir(dir) + ".",
			Fix:  "Choose another name, or open that folder: any folder of art is a project.",
		}
	}
	return project.Init(dir)
}

// CreateSample draws the sample project in dir, unless it has been already.
func CreateSample(dir string) error {
	if hasSettings(dir) {
		return nil
	}
	return AddSample(dir)
}

// AddSample makes dir a project that holds the sample's art. Whatever is there is kept,
// so only new settings get the sample's device.
func AddSample(dir string) error {
	kept := hasSettings(dir)
	err := sample.Write(dir)
	if err == nil {
		err = project.Init(dir)
	}
	if err != nil || kept {
		return err
	}
	// The watch is there to show the budget's advice, so the limit leaves it out of the check.
	return project.Edit(dir, project.SetDevice(project.Device{Name: sample.Device, CeilingMB: sample.CeilingMB}),
		project.SetLimit("Phones", "devices", []string{"2 GB phone"}), project.SetLimit("Phones", "min_tier", 1))
}

func hasSettings(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, project.SettingsFile))
	return !errors.Is(err, fs.ErrNotExist)
}

// FolderOf returns the project that dropped paths stand for: one folder, or the
// settings or lock in one.
func FolderOf(paths []string) (string, error) {
	if name := filepath.Base(paths[0]); name == project.SettingsFile || name == lock.File {
		return filepath.Dir(paths[0]), nil
	}
	if info, err := os.Stat(paths[0]); err == nil && info.IsDir() && len(paths) == 1 {
		return paths[0], nil
	}
	return "", problem.Problem{
		Severity: problem.Note, Text: "Drop one folder of art here to open it as a project.",
		Fix: "Or make a new project, and then drop these on its zones.",
	}
}
