package outdir

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

const recordVersion = 1

// record lists what one project has exported to a folder in one format.
type record struct {
	Version int `json:"version"`
	// Project is the name of the project's folder, and Place the way to it from the out folder.
	Project string `json:"project"`
	Place   string `json:"place,omitempty"`
	Format  string `json:"format"`
	// Marked means that its images have the format in their names.
	Marked bool `json:"marked,omitempty"`
	// Files holds each file's hash by its path.
	Files map[string]digest.Content `json:"files"`
	// Before is the same for the files that an unfinished export was replacing or removing.
	Before map[string]digest.Content `json:"before,omitempty"`

	name string
	// hashes holds those of Files and Before, by folded path.
	hashes map[string][]digest.Content
}

// newRecord tells projects apart by where they are from the out folder, which
// moving or cloning the two together does not change.
func newRecord(dir, projectDir, formatName string) *record {
	projectDir = project.Resolve(projectDir)
	place, _ := filepath.Rel(project.Resolve(dir), projectDir) // There is none from another drive.
	r := &record{Version: recordVersion, Project: filepath.Base(projectDir), Place: filepath.ToSlash(place), Format: formatName}
	r.name = project.ExportRecord + formatName + "-" + digest.Of([]byte(cmp.Or(r.Place, projectDir))).Short() + ".json"
	return r
}

// inPlace reports whether the record's project is still where it was, from the out folder dir.
func (r *record) inPlace(dir string) bool {
	folder := filepath.Join(project.Resolve(dir), filepath.FromSlash(r.Place))
	_, err := os.Stat(folder)
	return err == nil && r.Place != "" && filepath.Base(folder) == r.Project
}

func readRecords(dir string) (records []*record, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !project.IsExportRecord(entry) {
			continue
		}
		r, err := readRecord(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, err
}

func readRecord(disk string) (*record, error) {
	data, err := text.ReadFile(disk, disk, project.MaxExportRecord)
	if err != nil {
		return nil, err
	}
	r := &record{name: filepath.Base(disk), hashes: map[string][]digest.Content{}}
	err = json.Unmarshal(data, r)
	if r.Version > recordVersion {
		return nil, format.TooNew(disk, r.Version, recordVersion)
	}
	if err != nil {
		return nil, problem.Refusal(disk, "This record of an export cannot be read.", "Restore it, or delete it and export again.")
	}
	for _, files := range []map[string]digest.Content{r.Files, r.Before} {
		for file, hash := range files {
			if !format.SafePath(file) || !fs.ValidPath(file) {
				return nil, problem.Refusal(disk, fmt.Sprintf("It names %q, which is outside its folder.", file), "Delete it, and export again.")
			}
			r.hashes[format.Fold(file)] = append(r.hashes[format.Fold(file)], hash)
		}
	}
	return r, nil
}

func (r *record) encode() []byte {
	data, _ := json.MarshalIndent(r, "", "\t") // It holds only text.
	return append(data, '\n')
}

// wrote reports whether a file is as this export left it.
func (r *record) wrote(file string, found content) bool {
	return slices.ContainsFunc(r.hashes[format.Fold(file)], found.is)
}

// hasMostOf reports whether over half of the record's images are among some.
func (r *record) hasMostOf(images []File) bool {
	wanted := make(map[digest.Content]bool, len(images))
	for _, f := range images {
		wanted[f.Hash] = true
	}
	lead := 0
	for file, hash := range r.Files {
		switch {
		case wanted[hash]:
			lead++
		case project.IsImage(file):
			lead--
		}
	}
	return lead > 0
}

// content is what is at a path now. The zero value is nothing.
type content struct {
	exists bool
	// plain is false for a folder or a link, which has no hash.
	plain, empty bool
	// unix is the hash with the line ends that git may have changed put back.
	hash, unix digest.Content
}

func contentOf(file string, data []byte) content {
	c := content{exists: true, plain: true, empty: len(data) == 0, hash: digest.Of(data)}
	if !project.IsImage(file) && bytes.Contains(data, []byte("\r\n")) {
		c.unix = digest.Of(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
	}
	return c
}

func (c content) is(hash digest.Content) bool {
	return hash != "" && (hash == c.hash || hash == c.unix)
}
