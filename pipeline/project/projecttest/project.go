// Package projecttest gives tests a project to draw art in and to build.
package projecttest

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

// Project is a folder whose art a test draws.
type Project struct {
	T   testing.TB
	Dir string
}

// New returns an empty project that lasts as long as its test.
func New(t testing.TB) Project { return Project{t, t.TempDir()} }

// Must ends the test on an error.
func (p Project) Must(err error) {
	p.T.Helper()
	if err != nil {
		p.T.Fatal(err)
	}
}

// Path returns where a project path is on the disk.
func (p Project) Path(name string) string { return filepath.Join(p.Dir, filepath.FromSlash(name)) }

// Write saves a file, with its folders.
func (p Project) Write(name, content string) {
	p.T.Helper()
	p.Must(os.MkdirAll(filepath.Dir(p.Path(name)), 0o777))
	p.Must(os.WriteFile(p.Path(name), []byte(content), 0o666))
}

// Read returns a file's content, which is empty if there is no such file.
func (p Project) Read(name string) string {
	data, _ := os.ReadFile(p.Path(name))
	return string(data)
}

// Delete deletes files and folders, if they are there.
func (p Project) Delete(names ...string) {
	p.T.Helper()
	for _, name := range names {
		p.Must(os.RemoveAll(p.Path(name)))
	}
}

// Dist returns a file of the built release.
func (p Project) Dist(path string) []byte {
	p.T.Helper()
	data, err := os.ReadFile(p.Path(project.DistDir + "/" + path))
	p.Must(err)
	return data
}

// Built returns all that a build writes outside the cache.
func (p Project) Built() map[string]string { return p.Tree(project.DistDir, lock.File) }

// Save writes a picture as a PNG.
func (p Project) Save(path string, img image.Image) {
	p.T.Helper()
	var data bytes.Buffer
	p.Must((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, img))
	p.Write(path, data.String())
}

// Set edits the settings.
func (p Project) Set(changes ...project.Change) {
	p.T.Helper()
	p.Must(project.Edit(p.Dir, changes...))
}

// Pack previews the first stage.
func (p Project) Pack() *pipeline.Result {
	p.T.Helper()
	r, err := pipeline.Build(p.T.Context(), p.Dir, pipeline.Options{Through: progress.Pack, Preview: true})
	p.Must(err)
	return r
}

// Run builds, and leaves bad art for the test to find in the result.
func (p Project) Run(o pipeline.Options) *pipeline.Result {
	p.T.Helper()
	r, err := pipeline.Build(p.T.Context(), p.Dir, o)
	p.Must(err)
	return r
}

// Build runs every stage, and returns a group's index as a game would read it.
func (p Project) Build(group string) (*pipeline.Result, format.Index) {
	p.T.Helper()
	r, err := pipeline.Build(p.T.Context(), p.Dir, pipeline.Options{})
	p.Must(err)
	if r.Release == nil {
		p.T.Fatal(r.Problems)
	}
	var manifest format.Manifest
	var index format.Index
	p.Must(json.Unmarshal(p.Dist(format.ManifestPath), &manifest))
	p.Must(json.Unmarshal(p.Dist(manifest.Groups[group]), &index))
	return r, index
}

// Tree returns the content of every file at or under some paths.
func (p Project) Tree(paths ...string) map[string]string {
	p.T.Helper()
	files, root := map[string]string{}, os.DirFS(p.Dir)
	for _, path := range paths {
		p.Must(fs.WalkDir(root, path, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(root, path)
			files[path] = string(data)
			return err
		}))
	}
	return files
}

// WantProblem fails the test unless a problem with a fix says some words of a path.
func WantProblem(t testing.TB, problems problem.List, severity problem.Severity, path, words string) {
	t.Helper()
	if !slices.ContainsFunc(problems, func(p problem.Problem) bool {
		return p.Severity == severity && p.Path == path && strings.Contains(p.Text, words) && p.Fix != ""
	}) {
		t.Errorf("want a %s for %s that says %q and has a fix, got:\n%v", severity, path, words, problems)
	}
}

// Link makes a symbolic link, and skips the test on a system that will not.
func (p Project) Link(name, to string) {
	p.T.Helper()
	p.Must(os.MkdirAll(filepath.Dir(p.Path(name)), 0o777))
	err := os.Symlink(to, p.Path(name))
	if _, missing := os.Lstat(p.Path(name)); missing != nil {
		p.T.Skip("no symbolic link was made:", err)
	}
}
