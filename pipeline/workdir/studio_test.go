package workdir_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
	"spritekiln/pipeline/workdir"
)

const (
	archer   = "units/elves/archer.png"
	mage     = "units/elves/mage.png"
	grunt    = "units/orcs/grunt.png"
	title    = "artwork/title.png"
	horn     = "sounds/horn.ogg"
	drum     = "sounds/drum.ogg"
	settings = project.SettingsFile
	lockFile = "spritekiln.lock"

	staging    = "staging"
	production = "production"
)

// The content of a file is a number: a picture's colour, a sound's text, the
// anchor that the settings give, or a sidecar's point.
const (
	red = iota + 1
	blue
	green
	yellow
)

// TestMain keeps git, in the tests and in the product, from the machine's configuration.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			_ = os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1", "XDG_CONFIG_HOME": os.DevNull,
		"GIT_AUTHOR_NAME": "artist", "GIT_AUTHOR_EMAIL": "artist@example.invalid",
		"GIT_COMMITTER_NAME": "artist", "GIT_COMMITTER_EMAIL": "artist@example.invalid",
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// studio is a scratch folder for working folders and targets.
type studio struct {
	t    *testing.T
	root string
	// seconds is git's clock, which ticks once a command, so that a seed repeats exactly.
	seconds int
}

func newStudio(t *testing.T) *studio { return &studio{t: t, root: t.TempDir()} }

func (s *studio) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *studio) remote(name string) target.Remote {
	return target.Remote{Target: &project.Target{To: filepath.Join(s.root, name)}}
}

// wantLive checks what a player gets from a target at some paths.
func (s *studio) wantLive(name string, want map[string]int) {
	s.t.Helper()
	live := s.play(name).contents
	for path, content := range want {
		if live[path] != content {
			s.t.Errorf("%s serves %d as %s, want %d", name, live[path], path, content)
		}
	}
}

// folder is someone's working folder.
type folder struct {
	*studio
	dir string
	// env is added to git's environment.
	env []string
}

func (s *studio) folder(name string) *folder {
	f := &folder{studio: s, dir: filepath.Join(s.root, name)}
	s.check(os.MkdirAll(f.dir, 0o777))
	return f
}

// repository starts a folder in which git ignores what Spritekiln writes, and some patterns.
func (s *studio) repository(name string, ignored ...string) *folder {
	f := s.folder(name)
	f.git("init", "--template=", "--initial-branch=main")
	f.ignore(ignored...)
	return f
}

func (f *folder) ignore(patterns ...string) {
	f.write(".gitignore", strings.Join(append(patterns, "dist/", project.CacheDir+"/", ""), "\n"))
}

func (f *folder) clone(name string, flags ...string) *folder {
	c := f.folder(name)
	c.git(slices.Concat([]string{"clone", "--template="}, flags, []string{"file://" + filepath.ToSlash(f.dir), "."})...)
	return c
}

func (f *folder) copy(name string) *folder {
	c := f.folder(name)
	f.check(os.CopyFS(c.dir, os.DirFS(f.dir)))
	return c
}

func (f *folder) move(name string) {
	dir := filepath.Join(f.root, name)
	f.check(os.Rename(f.dir, dir))
	f.dir = dir
}

func (f *folder) tryGit(args ...string) (string, error) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		f.t.Skip("git is not installed")
	}
	f.seconds++
	date := fmt.Sprintf("%d +0000", 1_700_000_000+f.seconds)
	cmd := exec.Command("git", append([]string{"-c", "maintenance.auto=false", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir = f.dir
	cmd.Env = slices.Concat(os.Environ(), f.env, []string{"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date})
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, out)
	}
	return string(out), err
}

func (f *folder) git(args ...string) string {
	f.t.Helper()
	out, err := f.tryGit(args...)
	f.check(err)
	return out
}

func (f *folder) commit() {
	f.t.Helper()
	f.git("add", "--all")
	f.git("commit", "--allow-empty", "--message=Save")
}

func (f *folder) pull(from *folder) {
	f.t.Helper()
	f.git("pull", "--no-rebase", "--no-edit", from.dir, "main")
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

func (f *folder) write(name, data string) {
	f.check(os.MkdirAll(filepath.Dir(f.path(name)), 0o777))
	f.check(os.WriteFile(f.path(name), []byte(data), 0o666))
}

// take copies files from another folder.
func (f *folder) take(from *folder, names ...string) {
	for _, name := range names {
		data, err := os.ReadFile(from.path(name))
		f.check(err)
		f.write(name, string(data))
	}
}

func (f *folder) delete(name string) { f.check(os.RemoveAll(f.path(name))) }

const (
	settingsForm = "effort = \"fast\"\n[[rules]]\npath = \"units\"\nanchor = [0.%04d, 1]\n"
	soundForm    = "sound %d"
	sidecarForm  = "points.at = [%d, 0]\n"
)

func (f *folder) paint(name string, content int) {
	switch {
	case project.IsSidecar(name) && content == bare:
		f.delete(name)
	case project.IsSidecar(name):
		f.write(name, fmt.Sprintf(sidecarForm, content))
	case path.Ext(name) == ".png":
		f.write(name, picture(content, 4))
	case name == settings:
		f.write(name, fmt.Sprintf(settingsForm, content))
	default:
		f.write(name, fmt.Sprintf(soundForm, content))
	}
}

func picture(content, side int) string {
	m := image.NewNRGBA(image.Rect(0, 0, side, side))
	m.Pix = bytes.Repeat([]byte{byte(content), byte(content >> 8), 128, 255}, side*side)
	var out bytes.Buffer
	_ = png.Encode(&out, m) // A buffer takes all that it is given.
	return out.String()
}

// content reads back what paint wrote.
func (f *folder) content(name string) (content int) {
	data, err := os.ReadFile(f.path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist) && project.IsSidecar(name):
		return bare
	case errors.Is(err, fs.ErrNotExist):
		return gone
	case name == settings:
		_, err = fmt.Sscanf(string(data), settingsForm, &content)
		f.check(err)
		return content
	case project.IsSidecar(name):
		_, err = fmt.Sscanf(string(data), sidecarForm, &content)
		f.check(err)
		return content
	}
	return f.decode(name, data, image.Point{})
}

func (f *folder) build() {
	f.t.Helper()
	r, err := pipeline.Build(f.t.Context(), f.dir, pipeline.Options{})
	f.check(err)
	if r.Problems.Failed() {
		f.t.Fatal(r.Problems)
	}
}

// remove deletes a file and marks it as removed.
func (f *folder) remove(name string) {
	f.t.Helper()
	f.delete(name)
	_, err := workdir.Remove(f.t.Context(), f.dir, []string{name})
	f.check(err)
}

func (f *folder) try(to string, consent workdir.Consent) *pipeline.Published {
	f.t.Helper()
	p, err := pipeline.Publish(f.t.Context(), f.dir, pipeline.PublishOptions{Remote: f.remote(to), Consent: consent})
	f.check(err)
	return p
}

// publish must go live with no question.
func (f *folder) publish(to string) *pipeline.Published {
	f.t.Helper()
	return f.publishWith(to, workdir.Consent{})
}

func (f *folder) publishWith(to string, consent workdir.Consent) *pipeline.Published {
	f.t.Helper()
	p := f.try(to, consent)
	if !p.Live {
		f.t.Fatalf("the publish was refused: %v", p.Problems)
	}
	return p
}

// wantQuestions checks that a publish asks just these questions, and changes nothing.
func (f *folder) wantQuestions(to string, want map[string]merge.Reason) *pipeline.Published {
	f.t.Helper()
	before := f.play(to)
	p := f.try(to, workdir.Consent{})
	got := map[string]merge.Reason{}
	for _, q := range p.Plan.Questions {
		got[q.Path] = q.Reason
	}
	if p.Live || !maps.Equal(got, want) || f.play(to).manifest != before.manifest {
		f.t.Fatalf("live is %t, with the questions %v; want a refusal with %v", p.Live, got, want)
	}
	return p
}

func (f *folder) rollBack(on string) { f.rollBackTo(on, 0) }

func (f *folder) rollBackTo(on string, number int) {
	f.t.Helper()
	_, err := history.Rollback(f.t.Context(), f.dir, f.remote(on), number)
	f.check(err)
}

func (f *folder) promote(from, to string) *history.Promoted {
	f.t.Helper()
	p, err := history.Promote(f.t.Context(), f.dir, history.PromoteOptions{From: f.remote(from), To: f.remote(to)})
	f.check(err)
	return p
}
