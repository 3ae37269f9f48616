// Package git asks a repository what it knows of the files in a folder. It only
// reads, through the git program.
package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/internal/console"
)

// Repo is a folder in a work tree. Its paths are relative to that folder, in NFC.
type Repo struct {
	// Shallow means that the start of the history is missing.
	Shallow bool
	// Files holds those that git does not ignore, and whether each is in the index.
	Files map[string]bool

	dir, prefix string
	// committed holds every path in the history, once that has been read.
	committed map[string]bool
}

// Change is one commit's new content for a path.
type Change struct {
	// Commit rises from the oldest commit to the newest.
	Commit int
	Path   string
	// Blob is empty for a deletion.
	Blob string
}

// Open returns nil unless dir is in a work tree that has a commit, and git can be run on it.
func Open(ctx context.Context, dir string) *Repo {
	if !underDotGit(dir) {
		return nil
	}
	r := &Repo{dir: dir, Files: map[string]bool{}}
	about, err := r.command(ctx, "rev-parse", "--is-shallow-repository", "--show-prefix", "--verify", "HEAD").Output()
	if err != nil {
		return nil
	}
	lines := strings.Split(string(about), "\n")
	r.Shallow, r.prefix = lines[0] == "true", lines[1]
	listed, err := r.fields(ctx, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil
	}
	for _, line := range listed {
		tag, path, _ := strings.Cut(line, " ")
		r.Files[norm.NFC.String(path)] = tag != "?"
	}
	return r
}

// underDotGit spares other folders a call to git, which on macOS may offer to install it.
func underDotGit(dir string) bool {
	if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
		return true
	}
	parent := filepath.Dir(dir)
	return parent != dir && underDotGit(parent)
}

// command turns off the settings by which a repository could have git run a program.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	safe := []string{"-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "protocol.allow=never", "-c", "diff.relative=false"}
	cmd := exec.CommandContext(ctx, "git", append(safe, args...)...)
	cmd.Dir = r.dir
	console.Hide(cmd)
	return cmd
}

func (r *Repo) fields(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.command(ctx, args...).Output()
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 }), err
}

// LooksAfter reports whether a file is in the index, or is back at a path that an
// earlier commit had, and is not ignored.
func (r *Repo) LooksAfter(ctx context.Context, path string) bool {
	indexed, listed := r.Files[path]
	if indexed || !listed {
		return indexed
	}
	if r.committed == nil {
		r.committed = map[string]bool{}
		changes, _ := r.History(ctx) // What git cannot tell is no evidence.
		for _, c := range changes {
			r.committed[c.Path] = true
		}
	}
	return r.committed[path]
}

// Head returns the blob of each file in the current commit.
func (r *Repo) Head(ctx context.Context) (map[string]string, error) {
	lines, err := r.fields(ctx, "ls-tree", "-r", "-z", "HEAD")
	blobs := make(map[string]string, len(lines))
	for _, line := range lines {
		about, path, _ := strings.Cut(line, "\t")
		blobs[norm.NFC.String(path)] = about[strings.LastIndex(about, " ")+1:]
	}
	return blobs, err
}

// History returns the changes that led to the current commit, oldest first.
func (r *Repo) History(ctx context.Context) ([]Change, error) { return r.log(ctx, "HEAD") }

// Elsewhere returns the changes that other branches, stashes and abandoned commits have.
func (r *Repo) Elsewhere(ctx context.Context) ([]Change, error) {
	return r.log(ctx, "--all", "--reflog", "--not", "HEAD")
}

func (r *Repo) log(ctx context.Context, revisions ...string) (changes []Change, err error) {
	// With -c a merge counts only where it made something that neither side had.
	args := []string{"log", "--raw", "-c", "-z", "--root", "--no-abbrev", "--no-renames", "--no-color", "--full-history", "--date-order", "--reverse", "--format=%H"}
	fields, err := r.fields(ctx, append(append(args, revisions...), "--", ".")...)
	commit := 0
	for i := 0; i+1 < len(fields); i++ {
		about := strings.Fields(fields[i])
		if len(about) < 2 {
			commit++
			continue
		}
		i++
		c := Change{commit, norm.NFC.String(strings.TrimPrefix(fields[i], r.prefix)), about[len(about)-2]}
		if strings.Trim(c.Blob, "0") == "" {
			c.Blob = ""
		}
		changes = append(changes, c)
	}
	return changes, err
}

// EverHeld reports whether a file held some text in a commit that led to the current one.
// What git cannot tell is no evidence.
func (r *Repo) EverHeld(ctx context.Context, path, text string) bool {
	args := []string{"log", "-1", "--no-textconv", "--no-ext-diff", "--full-history", "--format=%H", "-S" + text, "HEAD", "--", path}
	commit, _ := r.command(ctx, args...).Output()
	return len(commit) > 0
}

// Read calls each with the content of every one of some blobs that the repository has.
func (r *Repo) Read(ctx context.Context, blobs []string, each func(i int, data []byte)) error {
	cmd := r.command(ctx, "cat-file", "--batch=%(objectsize)")
	cmd.Stdin = strings.NewReader(strings.Join(append(blobs, ""), "\n"))
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	out := bufio.NewReader(pipe)
	var data bytes.Buffer
	for i := range blobs {
		var size int64
		header, _ := out.ReadString('\n') // If git has stopped, Wait says why.
		if _, err := fmt.Sscanf(header, "%d\n", &size); err != nil {
			continue // It is missing, as in a partial clone.
		}
		data.Reset()
		if _, err := io.CopyN(&data, out, size+1); err == nil {
			each(i, data.Bytes()[:size])
		}
	}
	return cmd.Wait()
}
