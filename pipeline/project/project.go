package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"spritekiln/budget/size"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

const (
	// maxTextFile bounds a file that is written by hand or by a script.
	maxTextFile = 4 * size.MB
	// maxMistakes is how many are worth listing.
	maxMistakes = 50
	keepOneSide = "Keep the lines of one side, and delete the markers."
)

// Project is a folder of art and its settings.
type Project struct {
	// Dir is absolute.
	Dir      string
	Settings Settings
}

// Open reads the settings of the project in dir. Any folder is a project.
func Open(dir string) (*Project, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(abs)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, problem.Problem{
			Severity: problem.Error, Path: dir,
			Text: "There is no folder of that name.", Fix: "Check the path, or make a new project there.",
		}
	}
	data, err := readSettings(abs, maxSettings)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	settings, err := ParseSettings(data)
	if err != nil {
		return nil, err
	}
	return &Project{Dir: abs, Settings: settings}, nil
}

// readSettings refuses a link that leads nowhere. Taken for no settings, it
// would publish all that they ignore.
func readSettings(dir string, limit size.FileBytes) ([]byte, error) {
	file := filepath.Join(dir, SettingsFile)
	data, err := text.ReadFile(SettingsFile, file, limit)
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if _, err := os.Readlink(file); err == nil {
		return nil, problem.Refusal(SettingsFile, "It is a link that leads nowhere.", "Mend the link, or delete it.")
	}
	return nil, err
}

// Path returns the place on disk of a slash-separated path in the project.
func (p *Project) Path(name string) string { return filepath.Join(p.Dir, filepath.FromSlash(name)) }
