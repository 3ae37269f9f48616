package project

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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

// Edit changes the spritekiln.toml in dir and keeps its comments, layout, line
// endings and encoding. It starts from the template if there is no file. Unless
// the result is valid, nothing is written.
func Edit(dir string, changes ...Change) error {
	_, err := EditWithUndo(dir, changes...)
	return err
}

// EditWithUndo is Edit, and returns the function that puts the file back as it was.
// That is nil if nothing was written.
func EditWithUndo(dir string, changes ...Change) (undo func() error, err error) {
	editing.Lock()
	defer editing.Unlock()
	before, err := readOrTemplate(dir)
	if err != nil {
		return nil, err
	}
	after, _, err := edit(before, changes)
	if err != nil || bytes.Equal(before, after) {
		return nil, err
	}
	// An edit of a long file takes long enough for a save or a pull to land.
	if now, err := readOrTemplate(dir); err != nil || !bytes.Equal(now, before) {
		return nil, cmp.Or(err, error(errChanged))
	}
	file := Resolve(filepath.Join(dir, SettingsFile))
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		before = nil
	}
	if err := replaceFile(file, after); err != nil {
		return nil, err
	}
	return func() error { return revert(file, after, before) }, nil
}

// revert puts the settings back, unless that would lose a later change. Given nil for
// before, it deletes the file.
func revert(file string, after, before []byte) error {
	editing.Lock()
	defer editing.Unlock()
	switch now, _ := os.ReadFile(file); {
	case !bytes.Equal(now, after):
		return problem.Problem{
			Severity: problem.Warning, Path: SettingsFile, Text: "It was left as it is, because it has changed again since.",
			Fix: "Check that it says what you want.",
		}
	case before == nil:
		return os.Remove(file)
	}
	return replaceFile(file, before)
}

var errChanged = problem.Refusal(SettingsFile, "It has just been changed elsewhere, and was left as it is.", "Look at it again, and repeat the change.")

func readOrTemplate(dir string) ([]byte, error) {
	data, err := readSettings(dir, maxTextFile)
	if errors.Is(err, fs.ErrNotExist) {
		return settingsTemplate, nil
	}
	return data, err
}

// replaceFile keeps a file's permissions, and refuses one that is read-only,
// which is how Perforce and others mark a file that is not checked out.
func replaceFile(file string, data []byte) error {
	info, err := os.Stat(file)
	if err != nil {
		return atomicfile.Write(file, data)
	}
	if info.Mode().Perm()&0o222 == 0 {
		return problem.Refusal(SettingsFile, "It is read-only.", "Check it out, or make it writable.")
	}
	if err := atomicfile.Write(file, data); err != nil {
		return err
	}
	_ = os.Chmod(file, info.Mode().Perm()) // Some disks keep no permissions.
	return nil
}

// With returns the settings as Edit would leave them, and touches no file.
func (s Settings) With(changes ...Change) (Settings, error) {
	data, err := toml.Marshal(s)
	if err != nil {
		return Settings{}, err
	}
	_, changed, err := edit(data, changes)
	return changed, err
}

func edit(data []byte, changes []Change) ([]byte, Settings, error) {
	plain, err := text.Decode(SettingsFile, data)
	if err != nil {
		return nil, Settings{}, err
	}
	if err := toml.Unmarshal(plain, new(map[string]any)); err != nil {
		return nil, Settings{}, syntaxProblem(plain, err)
	}
	d := newDocument(string(plain))
	for _, c := range changes {
		if err := c.apply(d); err != nil {
			return nil, Settings{}, err
		}
	}
	edited, err := encodingOf(data).NewEncoder().Bytes([]byte(d.text))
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
