package project

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

// SetSidecar changes a key of one file's sidecar, such as "anchor", "points.muzzle" or
// "frames.3.boxes.hit". A nil value takes the key out, and a sidecar that is left empty is deleted.
func SetSidecar(file, key string, value any) Change {
	return Change{File: file, Key: key, Value: value}
}

// dottedKey matches a key that needs no quotes.
var dottedKey = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)

func (c Change) applyToSidecar(d *document) error {
	if !dottedKey.MatchString(c.Key) {
		_, name := split(c.Key)
		return badMarkName(name)
	}
	value, err := render(c.Value)
	if err != nil {
		return fmt.Errorf("%s cannot be %v: %w", c.Key, c.Value, err)
	}
	// A grid may have been written as a table, or as dotted keys.
	if old := d.find(c.Key); value == "" || !old.found() || old.kind == unstable.Table {
		d.remove(c.Key)
	}
	if value != "" {
		d.set(c.Key, value)
	}
	for table, _ := split(c.Key); table != "" && len(d.below(table)) == 0; table, _ = split(table) {
		d.remove(table)
	}
	return nil
}

// editSidecar returns the bytes of a file's sidecar after some changes, or nil if nothing is left.
func editSidecar(file string, data []byte, changes []Change) ([]byte, Sidecar, error) {
	if !format.SafePath(file) || !takesSidecar(file) {
		return nil, Sidecar{}, problem.Refusal(printable(file), "It cannot have settings of its own.", "Choose a picture in the project.")
	}
	edited, err := editText(SidecarPath(file), data, changes, Change.applyToSidecar)
	if err != nil {
		return nil, Sidecar{}, err
	}
	sidecar, err := ParseSidecar(file, edited)
	if plain, _ := text.Decode(file, edited); len(bytes.TrimSpace(plain)) == 0 { // It has just been encoded.
		edited = nil
	}
	return edited, sidecar, err
}

// rewriteSidecars works out the edit of each file's sidecar, and writes nothing.
func rewriteSidecars(dir string, byFile map[string][]Change) ([]rewrite, error) {
	if len(byFile) == 0 {
		return nil, nil
	}
	p, err := Open(dir)
	if err != nil {
		return nil, err
	}
	rules, spelling := p.Settings.ruleSet(), NewSpelling(p.Dir)
	var rewrites []rewrite
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		r := rewrite{name: SidecarPath(file), disk: p.Path(spelling.Of(SidecarPath(file)))}
		if format.SafePath(file) {
			err = r.readSidecar(p.Dir, rules.treatment(r.name))
		}
		if err == nil {
			r.after, _, err = editSidecar(file, r.before, byFile[file])
		}
		if err != nil {
			return nil, err
		}
		rewrites = append(rewrites, r)
	}
	return rewrites, nil
}

// readSidecar refuses one that a build would not read, or that a link would put outside the project.
func (r *rewrite) readSidecar(dir string, t Treatment) (err error) {
	if t.Ignore {
		return problem.Refusal(r.name, "A rule ignores it, so a change would have no effect.", "Delete that rule, or narrow it.")
	}
	resolved := Resolve(r.disk)
	if _, inside := Within(resolved, Resolve(dir)); !t.FollowLinks && (!inside || isLink(r.disk)) {
		return linkedSidecar(r.name)
	}
	r.disk = resolved
	r.before, err = text.ReadFile(r.name, r.disk, MaxSidecarBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Spelling finds how the disk spells project paths, whatever their capitals and Unicode form.
// It lists each folder once, so it is for one change.
type Spelling struct {
	dir string
	// names holds each folder's names, by their folded form.
	names map[string]map[string]string
}

// NewSpelling returns the spelling of the project in dir.
func NewSpelling(dir string) Spelling { return Spelling{dir, map[string]map[string]string{}} }

// Of returns a path as the disk has it. A name that is not there stays as it is.
func (s Spelling) Of(path string) string {
	names := strings.Split(path, "/")
	folder := s.dir
	for i, name := range names {
		if _, err := os.Lstat(filepath.Join(folder, name)); err != nil {
			if spelt, ok := s.listing(folder)[format.Fold(name)]; ok {
				names[i] = spelt
			}
		}
		folder = filepath.Join(folder, names[i])
	}
	return strings.Join(names, "/")
}

func (s Spelling) listing(folder string) map[string]string {
	if s.names[folder] == nil {
		s.names[folder] = map[string]string{}
		entries, _ := os.ReadDir(folder) // A folder that is still to be made is empty.
		for _, e := range entries {
			s.names[folder][format.Fold(e.Name())] = e.Name()
		}
	}
	return s.names[folder]
}
