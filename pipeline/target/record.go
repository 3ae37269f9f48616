package target

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
)

// RecordVersion is the format of the records that are written.
const RecordVersion = 2

var (
	recordName = regexp.MustCompile(`^[^/]+\.[0-9a-f]{10}\.json$`)
	// numberedName is that of a release's record, and of a rollback from it.
	numberedName = regexp.MustCompile(`^(\d{6,9})-([0-9a-f]{10})\.`)
)

// ErrDamaged marks a record that is missing, or is not what its name says.
var ErrDamaged = errors.New("missing or damaged")

func damaged(path string) error { return fmt.Errorf("%s is %w", path, ErrDamaged) }

// IsRecord reports whether a path is the team's, and never fetched by a player.
func IsRecord(path string) bool {
	_, name, _ := strings.Cut(path, "/")
	return format.InTeamFolder(path) && recordName.MatchString(name)
}

// Record is one release in the history. It is written once all that it names is
// in the bucket, and before the manifest, so whatever is live has a record.
type Record struct {
	Version int `json:"version"`
	Number  int `json:"number"`
	// Origin tells this target's line of releases from every other's.
	Origin string `json:"origin,omitempty"`
	// Parent is the record of the release that this one replaced.
	Parent  string `json:"parent,omitempty"`
	Message string `json:"message,omitempty"`
	// Proven identifies the store that was shown to honour conditional writes.
	Proven digest.Recipe `json:"proven,omitempty"`
	// Manifest is text, so that a rollback restores the very bytes.
	Manifest string `json:"manifest"`
	// Groups holds the path of each group's sources and pictures.
	Groups map[string]string `json:"groups"`
	// Settings is the path of the settings that it was made with.
	Settings        string         `json:"settings,omitempty"`
	SettingsVersion digest.Content `json:"settingsVersion,omitempty"`
	// Documents holds all that the groups do not name: the release's JSON, and the
	// files of Groups and Settings.
	Documents map[string]digest.File `json:"files"`
	// Undone1 is where version 1 kept what had been rolled back.
	Undone1 map[string][]string `json:"undone,omitempty"`

	Added   int `json:"added"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
}

// File is something to put in the bucket.
type File struct {
	Path string
	digest.File
	Open func(context.Context) ([]byte, error)
}

// FileOf returns a file whose bytes are at hand.
func FileOf(path string, data []byte) File {
	return File{path, digest.FileOf(data), func(context.Context) ([]byte, error) { return data, nil }}
}

// HashedJSON returns a JSON file under its hashed name.
func HashedJSON(stem string, data []byte) File {
	return FileOf(format.Hashed(stem, digest.Of(data), "json"), data)
}

// File returns the record as it is stored.
func (r Record) File() File {
	data, _ := json.Marshal(r) // Strings and numbers always have a JSON form.
	return HashedJSON(format.HistoryDir+numbered(r.Number, digest.Of([]byte(r.Manifest)).Short()), data)
}

func numbered(number int, manifest string) string { return fmt.Sprintf("%06d-%s", number, manifest) }

// GroupPaths returns the paths of its groups' records, in order.
func (r Record) GroupPaths() []string { return slices.Sorted(maps.Values(r.Groups)) }

// Listed is what the listing alone says of a record.
type Listed struct {
	Path   string
	Number int
	Time   time.Time
	// manifest is the short hash of the release's manifest.
	manifest string
}

// RollbackMark returns the file that a rollback writes before it leaves this release.
// Without one, a release that was rolled back looks like one that was never live.
func (l Listed) RollbackMark() File {
	data, _ := json.Marshal(map[string]string{"left": l.Path}) // Strings always have a JSON form.
	return HashedJSON(format.RollbacksDir+numbered(l.Number, l.manifest), data)
}

// history returns the listed releases, newest first.
func (l Listing) history() (all []Listed) {
	for _, path := range l.Records(format.HistoryDir) {
		if m := numberedName.FindStringSubmatch(path[len(format.HistoryDir):]); m != nil {
			number, _ := strconv.Atoi(m[1])
			all = append(all, Listed{path, number, l.Objects[path].Modified, m[2]})
		}
	}
	slices.SortFunc(all, func(a, b Listed) int {
		return cmp.Or(b.Number-a.Number, a.Time.Compare(b.Time), strings.Compare(a.Path, b.Path))
	})
	return all
}

// ReadRecord returns a release's record. It refuses one of a newer format.
func (t *Target) ReadRecord(ctx context.Context, path string) (Record, error) {
	var r Record
	err := t.readJSON(ctx, path, &r)
	if r.Version > RecordVersion {
		return Record{}, format.TooNew(path, r.Version, RecordVersion)
	}
	if err != nil {
		return Record{}, err
	}
	outside := func(p string) bool { return !format.SafePath(p) }
	fitsName := strings.Contains(path, "-"+digest.Of([]byte(r.Manifest)).Short()+".")
	if r.Version < 1 || !fitsName || slices.ContainsFunc(slices.Collect(maps.Keys(r.Documents)), outside) {
		return Record{}, damaged(path)
	}
	return r, nil
}

func (t *Target) readJSON(ctx context.Context, path string, into any) error {
	data, err := t.read(ctx, path)
	if err == nil && json.Unmarshal(data, into) != nil {
		return damaged(path)
	}
	return err
}

func cacheKey(path string) digest.Recipe { return digest.RecipeOf("target record", path) }

// read returns one of the team's files, from the cache if it has been read before.
func (t *Target) read(ctx context.Context, path string) ([]byte, error) {
	var data []byte
	if t.Store.Load(cacheKey(path), &data) && format.MatchesName(path, data) {
		return data, nil
	}
	data, _, err := t.Bucket.Get(ctx, path)
	if errors.Is(err, bucket.ErrNotFound) || err == nil && !format.MatchesName(path, data) {
		return nil, damaged(path)
	}
	if err != nil {
		return nil, err
	}
	return data, t.Store.Save(cacheKey(path), data)
}

// Put stores a file. A record is also cached, since the next run will want it.
func (t *Target) Put(ctx context.Context, f File) error {
	data, err := f.Open(ctx)
	if err == nil && IsRecord(f.Path) {
		err = t.Store.Save(cacheKey(f.Path), data)
	}
	if err != nil {
		return err
	}
	return t.Bucket.Put(ctx, f.Path, data)
}
