package workdir

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/atomicfile"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
)

const (
	stateVersion = 1
	removalsFile = project.BaseDir + "/removals.json"
)

// stateFile is the form of each file in project.BaseDir, which holds what only this
// working folder knows. It is apart from the cache, which is safe to delete.
type stateFile[T any] struct {
	Version int `json:"version"`
	State   T   `json:"state"`
}

// readState leaves into as it is if there is no such file.
func readState[T any](p *project.Project, name string, into *T) error {
	data, err := os.ReadFile(p.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	file := stateFile[*T]{State: into}
	err = json.Unmarshal(data, &file)
	if file.Version > stateVersion {
		return format.TooNew(name, file.Version, stateVersion)
	}
	if err != nil {
		return problem.Refusal(name, "It is damaged.", "Delete it. The next publish asks about whatever it can no longer tell.")
	}
	return nil
}

func writeState[T any](p *project.Project, name string, state T) error {
	data, err := json.Marshal(stateFile[T]{stateVersion, state})
	if err == nil {
		err = hideFromGit(p.Path(project.BaseDir))
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(p.Path(name), data)
}

// hideFromGit makes a folder that git ignores, whatever the project's .gitignore says.
func hideFromGit(dir string) error {
	file := filepath.Join(dir, ".gitignore")
	if _, err := os.Stat(file); err == nil {
		return nil
	}
	return atomicfile.Write(file, []byte("*\n"))
}

func readRemovals(p *project.Project) (map[string]asset.Removal, error) {
	removals := map[string]asset.Removal{}
	return removals, readState(p, removalsFile, &removals)
}

func writeRemovals(p *project.Project, removals map[string]asset.Removal) error {
	return writeState(p, removalsFile, removals)
}

// base is what a folder last had in common with one target. Its maps are by path.
type base struct {
	Target string `json:"target"`
	Origin string `json:"origin"`
	// Seen means that the folder has published to the target.
	Seen    bool                  `json:"seen"`
	Sources map[string]merge.Base `json:"paths"`
	// Sending holds the changes of a publish that may have been killed once it was live.
	Sending map[string]merge.Base `json:"sending,omitempty"`
}

func baseFile(name string) string {
	return path.Join(project.BaseDir, "target-"+digest.Of([]byte(name)).Short()+".json")
}

// readBase returns the base for an address. A folder target that has been moved is
// known by its origin, which may be empty.
func readBase(p *project.Project, address target.Address, origin string) (*base, error) {
	name, _ := target.NameIn(p.Dir, address)
	b := &base{}
	err := readState(p, baseFile(name), b)
	if err == nil && b.Target == "" && origin != "" {
		b, err = movedBase(p, origin)
	}
	if err != nil {
		return nil, err
	}
	b.Target = name
	return b.clone(), nil
}

func movedBase(p *project.Project, origin string) (*base, error) {
	names, _ := fs.Glob(os.DirFS(p.Dir), project.BaseDir+"/target-*.json") // The pattern is sound.
	for _, name := range names {
		b := &base{}
		if err := readState(p, name, b); err != nil {
			return nil, err
		}
		if _, err := os.Stat(b.Target); b.Origin == origin && filepath.IsAbs(b.Target) && errors.Is(err, fs.ErrNotExist) {
			return b, nil
		}
	}
	return &base{}, nil
}

func (b *base) write(p *project.Project) error { return writeState(p, baseFile(b.Target), b) }

// clone returns a copy in which no map is nil.
func (b *base) clone() *base {
	c := *b
	c.Sources = copyOf(b.Sources)
	c.Sending = copyOf(b.Sending)
	return &c
}

func copyOf[V any](m map[string]V) map[string]V { return maps.Collect(maps.All(m)) }

func (b *base) of(path string) *merge.Base {
	common, ok := b.Sources[path]
	if !ok {
		return nil
	}
	return &common
}

// set records what a path has in common, or with nil forgets it.
func (b *base) set(path string, common *merge.Base) {
	if common == nil {
		delete(b.Sources, path)
		return
	}
	b.Sources[path] = *common
}

func inCommon(version digest.Content) *merge.Base { return &merge.Base{Here: version, Live: version} }
