package upload

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
)

// The folders that a target keeps beside its releases. Art may share them,
// since art is never JSON.
const (
	historyDir = "releases/"
	groupsDir  = "records/"
	shardsDir  = "shards/"
	noticesDir = "prunes/"
)

const recordVersion = 1

var (
	recordName  = regexp.MustCompile(`^[^/]+\.[0-9a-f]{10}\.json$`)
	historyName = regexp.MustCompile(`^` + historyDir + `(\d{6,9})-([0-9a-f]{10})\.`)
)

// record is one release in the history. It is written once all that it names is
// in the bucket, and before the manifest, so whatever is live has a record.
type record struct {
	Version int `json:"version"`
	Number  int `json:"number"`
	// Parent is the record of the release that this one replaced.
	Parent string `json:"parent,omitempty"`
	// Manifest is text, so that a rollback restores the very bytes.
	Manifest string `json:"manifest"`
	// Groups holds the path of each group's entries.
	Groups map[string]string `json:"groups"`
	// Files holds all that the entries do not name: the release's JSON, and Groups.
	Files  map[string]digest.File `json:"files"`
	Undone map[string][]string    `json:"undone,omitempty"`

	Added   int `json:"added"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
}

// file is something to put in the bucket.
type file struct {
	path string
	digest.File
	open func() ([]byte, error)
}

func fileOf(path string, data []byte) file {
	return file{path, digest.FileOf(data), func() ([]byte, error) { return data, nil }}
}

func hashedJSON(stem string, data []byte) file {
	return fileOf(format.Hashed(stem, digest.Of(data), "json"), data)
}

func (r record) file() file {
	data, _ := json.Marshal(r) // Strings and numbers always have a JSON form.
	return hashedJSON(fmt.Sprintf("%s%06d-%s", historyDir, r.Number, digest.Of([]byte(r.Manifest)).Short()), data)
}

// groupFiles returns the entries as one file for each group, so that a publish
// writes, and the next artist reads, only the groups that changed.
func groupFiles(es lock.Entries) map[string]file {
	files := map[string]file{}
	for group, entries := range es.ByGroup() {
		for key, e := range entries {
			e.Live = ""
			entries[key] = e
		}
		files[group] = hashedJSON(groupsDir+format.GroupStem(group), entries.Encode())
	}
	return files
}

// listed is what the listing alone says of a record.
type listed struct {
	path     string
	number   int
	manifest string // its short hash
	time     time.Time
}

// history returns the listed releases, newest first.
func (l listing) history() []listed {
	var all []listed
	for _, path := range l.records(historyDir) {
		if m := historyName.FindStringSubmatch(path); m != nil {
			number, _ := strconv.Atoi(m[1])
			all = append(all, listed{path, number, m[2], l[path].Modified})
		}
	}
	slices.SortFunc(all, func(a, b listed) int {
		return cmp.Or(b.number-a.number, a.time.Compare(b.time), strings.Compare(a.path, b.path))
	})
	return all
}

func (t Target) record(ctx context.Context, path string) (record, error) {
	data, err := t.fetch(ctx, path)
	if err != nil {
		return record{}, err
	}
	var r record
	err = json.Unmarshal(data, &r)
	if r.Version > recordVersion {
		return record{}, format.TooNew(path, r.Version, recordVersion)
	}
	outside := func(p string) bool { return !format.SafePath(p) }
	if err != nil || r.Version < 1 || !strings.Contains(path, "-"+digest.Of([]byte(r.Manifest)).Short()+".") ||
		slices.ContainsFunc(slices.Collect(maps.Keys(r.Files)), outside) {
		return record{}, fmt.Errorf("%s is %w", path, errDamaged)
	}
	return r, nil
}

// entries joins files of entries. Where two have a key, the later wins.
func (t Target) entries(ctx context.Context, paths []string) (lock.Entries, error) {
	parts := make([]lock.Entries, len(paths))
	err := each(ctx, paths, func(ctx context.Context, i int, path string) error {
		data, err := t.fetch(ctx, path)
		if err == nil {
			parts[i], err = lock.Parse(path, data)
		}
		return err
	})
	all := lock.Entries{}
	for _, part := range parts {
		for key, e := range part {
			e.Live = e.Rev
			all[key] = e
		}
	}
	return all, err
}

func (r record) groupPaths() []string { return slices.Sorted(maps.Values(r.Groups)) }

// named returns every file of the release whose entries are es, but its manifest.
func (r record) named(es lock.Entries) map[string]digest.File {
	files := make(map[string]digest.File, len(r.Files)+len(es))
	maps.Copy(files, r.Files)
	for key, e := range es {
		maps.Copy(files, e.Outputs(key))
	}
	return files
}
