// Package lock reads and writes spritekiln.lock, the team's record of what each
// source gave. A target keeps its records in the same format.
package lock

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/atomicfile"
	"spritekiln/pipeline/internal/text"
)

// File is the lock's name in a project.
const File = "spritekiln.lock"

const (
	version = 2
	// maxBytes holds about a million sources.
	maxBytes = 1000 * size.MB
	// picturePrefix starts the key of a picture's line. No path holds a colon.
	picturePrefix = "picture:"
)

// Contents is all that a lock or a record holds. Its other maps are by path.
type Contents struct {
	Catalog asset.Catalog
	// Shared and Removals are kept in a lock, and Past in a record.
	Shared   map[string]asset.Shared
	Removals map[string]asset.Removal
	Past     map[string]asset.Past
}

// Empty returns contents that are ready to be filled.
func Empty() Contents {
	return Contents{asset.Catalog{}, map[string]asset.Shared{}, map[string]asset.Removal{}, map[string]asset.Past{}}
}

// pathLine is all that the file says of one path.
type pathLine struct {
	asset.Source
	// Group is set only where it is not the one that the path gives.
	Group   string        `json:"group,omitempty"`
	Removal asset.Removal `json:"removed,omitzero"`
	Shared  asset.Shared  `json:"live,omitempty"`
	Past    asset.Past    `json:"past,omitzero"`
}

// Read returns the lock of the project in dir, which is empty if it has none.
func Read(dir string) (Contents, error) {
	data, err := text.ReadFile(File, filepath.Join(dir, File), maxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return Empty(), nil
	}
	if err != nil {
		return Contents{}, err
	}
	c, err := Parse(File, data)
	clear(c.Past) // Version 1 kept it in the lock too.
	return c, err
}

// Write replaces the lock of the project in dir.
func Write(dir string, c Contents) error {
	return atomicfile.Write(filepath.Join(dir, File), c.Encode())
}

// Encode returns one line for each path and each picture. The version comes last
// so that every other line ends in a comma, and adding one changes no other.
func (c Contents) Encode() []byte {
	lines := map[string]any{}
	for _, paths := range [][]string{keys(c.Catalog.Versions()), keys(c.Shared), keys(c.Removals), keys(c.Past)} {
		for _, path := range paths {
			if lines[path] == nil {
				lines[path] = c.lineOf(path)
			}
		}
	}
	for key, p := range c.Catalog.Pictures() {
		lines[picturePrefix+key] = p
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	put := func(value any, then string) {
		if err := encoder.Encode(value); err != nil {
			panic(fmt.Sprintf("lock: a line has no JSON form: %v", err))
		}
		out.Truncate(out.Len() - len("\n"))
		out.WriteString(then)
	}
	out.WriteString("{\n")
	for _, key := range slices.Sorted(maps.Keys(lines)) {
		put(key, ": ")
		put(lines[key], ",\n")
	}
	fmt.Fprintf(&out, "\"version\": %d\n}\n", version)
	return out.Bytes()
}

func (c Contents) lineOf(path string) pathLine {
	group := c.Catalog.GroupOf(path)
	line := pathLine{Source: c.Catalog[group].Sources[path], Removal: c.Removals[path], Shared: c.Shared[path], Past: c.Past[path]}
	if group != format.GroupOf(path) {
		line.Group = group
	}
	return line
}

func keys[V any](m map[string]V) []string { return slices.Collect(maps.Keys(m)) }
