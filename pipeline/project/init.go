package project

import (
	"bytes"
	_ "embed" // For the settings template.
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spritekiln/pipeline/internal/atomicfile"
)

//go:embed template.toml
var settingsTemplate []byte

// Init makes dir a project with the usual folders, commented settings and a
// .gitignore. It keeps whatever is there already.
func Init(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	present, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	has := func(name string) bool {
		return slices.ContainsFunc(present, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), name) })
	}
	for _, folder := range append(Defaults().Pack.Categories, Animations, Blend, Artwork) {
		if !has(folder) {
			err = errors.Join(err, os.Mkdir(filepath.Join(dir, folder), 0o777))
		}
	}
	if !has(SettingsFile) {
		err = errors.Join(err, atomicfile.Write(filepath.Join(dir, SettingsFile), newSettings()))
	}
	return errors.Join(err, ignoreOutput(filepath.Join(dir, ".gitignore")))
}

// ignoreOutput adds the folders that Spritekiln writes to a .gitignore. It only
// appends, and leaves a link alone, as git does not read one.
func ignoreOutput(file string) error {
	if _, err := os.Readlink(file); err == nil {
		return nil
	}
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	listed := strings.Split(string(data), "\n")
	missing := ""
	for _, folder := range []string{DistDir, CacheDir, DefaultTarget} {
		if !slices.ContainsFunc(listed, func(line string) bool { return strings.Trim(line, "/ \r") == folder }) {
			missing += "/" + folder + "/\n"
		}
	}
	if missing == "" {
		return nil
	}
	if len(data) > 0 && data[len(data)-1] != '\n' {
		missing = "\n" + missing
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(missing)
	return errors.Join(err, f.Close())
}

// newSettings is the template with working files on. They are off by default, since an
// older project may hold some that were never meant to go out.
func newSettings() []byte {
	return bytes.Replace(settingsTemplate, []byte("# working_files = false"), []byte("working_files = true"), 1)
}
