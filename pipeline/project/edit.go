package project

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"spritekiln/pipeline/internal/atomicfile"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

// editing keeps two edits in one process from losing one another.
var editing sync.Mutex

// Edit changes the spritekiln.toml in dir and sidecars, and keeps their comments, layout,
// line endings and encoding. The settings start from the template if there is no file.
// Unless every result is valid, nothing is written.
func Edit(dir string, changes ...Change) error {
	_, err := EditWithUndo(dir, changes...)
	return err
}

// EditWithUndo is Edit, and returns the function that puts the files back as they were.
// That is nil if nothing was written.
func EditWithUndo(dir string, changes ...Change) (undo func() error, err error) {
	editing.Lock()
	defer editing.Unlock()
	toSettings, byFile := sortChanges(changes)
	rewrites, err := rewriteSidecars(dir, byFile)
	if err == nil && len(toSettings) > 0 {
		var settings rewrite
		settings, err = rewriteSettings(dir, toSettings)
		rewrites = append(rewrites, settings)
	}
	rewrites = slices.DeleteFunc(rewrites, func(r rewrite) bool { return bytes.Equal(r.before, r.after) })
	if err != nil || len(rewrites) == 0 {
		return nil, err
	}
	for i, r := range rewrites {
		if err := r.apply(); err != nil {
			return nil, errors.Join(err, revert(rewrites[:i]))
		}
	}
	return func() error {
		editing.Lock()
		defer editing.Unlock()
		return revert(rewrites)
	}, nil
}

// sortChanges parts those to the settings from those to each file's sidecar.
func sortChanges(changes []Change) (toSettings []Change, byFile map[string][]Change) {
	byFile = map[string][]Change{}
	for _, c := range changes {
		if c.File == "" {
			toSettings = append(toSettings, c)
		} else {
			byFile[c.File] = append(byFile[c.File], c)
		}
	}
	return toSettings, byFile
}

// rewrite is a file's bytes before an edit and after it. They are nil where there is no file.
type rewrite struct {
	name, disk    string
	before, after []byte
}

func rewriteSettings(dir string, changes []Change) (rewrite, error) {
	r := rewrite{name: SettingsFile, disk: Resolve(filepath.Join(dir, SettingsFile))}
	start, err := readSettings(dir, maxTextFile)
	r.before = start
	if errors.Is(err, fs.ErrNotExist) {
		start, err = settingsTemplate, nil
	}
	if err == nil {
		r.after, _, err = edit(start, changes)
	}
	if bytes.Equal(start, r.after) {
		r.after = r.before
	}
	return r, err
}

// holds reports whether the file has these bytes now.
func (r rewrite) holds(data []byte) bool {
	now, _ := os.ReadFile(r.disk) // A file that cannot be read holds none.
	return bytes.Equal(now, data)
}

// apply checks the file again, since a long edit takes long enough for a save or a pull to land.
func (r rewrite) apply() error {
	if !r.holds(r.before) {
		return changedElsewhere(r.name)
	}
	return r.write(r.after)
}

// revert puts files back, apart from any where that would lose a later change.
func revert(rewrites []rewrite) error {
	var errs []error
	for _, r := range rewrites {
		if r.holds(r.before) { // An earlier try got this far.
			continue
		}
		if r.holds(r.after) {
			errs = append(errs, r.write(r.before))
			continue
		}
		errs = append(errs, problem.Problem{
			Severity: problem.Warning, Path: r.name, Text: "It was left as it is, because it has changed again since.",
			Fix: "Check that it says what you want.",
		})
	}
	return errors.Join(errs...)
}

func changedElsewhere(file string) error {
	return problem.Refusal(file, "It has just been changed elsewhere, and was left as it is.", "Look at it again, and repeat the change.")
}

// write keeps a file's permissions, and refuses one that is read-only,
// which is how Perforce and others mark a file that is not checked out.
func (r rewrite) write(data []byte) error {
	info, err := os.Stat(r.disk)
	switch {
	case err != nil:
		return atomicfile.Write(r.disk, data)
	case info.Mode().Perm()&0o222 == 0:
		return problem.Refusal(r.name, "It is read-only.", "Check it out, or make it writable.")
	case data == nil:
		return atomicfile.Remove(r.disk)
	}
	if err := atomicfile.Write(r.disk, data); err != nil {
		return err
	}
	_ = os.Chmod(r.disk, info.Mode().Perm()) // Some disks keep no permissions.
	return nil
}

// With returns the settings as Edit would leave them, and touches no file.
func (s Settings) With(changes ...Change) (Settings, error) {
	toSettings, byFile := sortChanges(changes)
	sidecars := map[string]Sidecar{}
	for file, changes := range byFile {
		var err error
		_, sidecars[file], err = editSidecar(file, []byte(s.Sidecar(file).Text), changes)
		if err != nil {
			return Settings{}, err
		}
	}
	data, err := toml.Marshal(s)
	if err != nil {
		return Settings{}, err
	}
	_, changed, err := edit(data, toSettings)
	return changed.WithSidecarsOf(s).WithSidecars(sidecars), err
}

func edit(data []byte, changes []Change) ([]byte, Settings, error) {
	edited, err := editText(SettingsFile, data, changes, Change.apply)
	if err != nil {
		return nil, Settings{}, err
	}
	settings, err := ParseSettings(edited)
	if err != nil {
		return nil, Settings{}, err
	}
	before, _ := ParseSettings(data) // The edit may be what mends them.
	return edited, settings, checkDefaultKept(before, settings)
}

// editText returns a TOML file's bytes with some changes made, in the encoding that it had.
func editText(file string, data []byte, changes []Change, apply func(Change, *document) error) ([]byte, error) {
	plain, err := text.Decode(file, data)
	if err != nil {
		return nil, err
	}
	if err := toml.Unmarshal(plain, new(map[string]any)); err != nil {
		return nil, syntaxProblem(file, plain, err)
	}
	d := newDocument(string(plain))
	for _, c := range changes {
		if err := apply(c, d); err != nil {
			return nil, err
		}
	}
	return encodingOf(data).NewEncoder().Bytes([]byte(d.text))
}

func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}
