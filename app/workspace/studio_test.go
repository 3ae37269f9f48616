package workspace_test

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"spritekiln/app/keys"
	"spritekiln/app/keys/keystest"
	"spritekiln/app/workspace"
	"spritekiln/pipeline/problem"
)

// picture is a small PNG that differs for each shade.
func picture(shade int) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, 12, 12))
	for i := range img.Pix {
		img.Pix[i] = uint8(shade*37+i) | uint8(i%4/3*255)
	}
	var data bytes.Buffer
	_ = png.Encode(&data, img)
	return data.Bytes()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, dir, name string, data []byte) string {
	t.Helper()
	file := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return file
}

type studio struct {
	*workspace.Workspace
	t *testing.T
}

// open makes a project in which the nth name holds picture(n).
func open(t *testing.T, names ...string) studio {
	dir := t.TempDir()
	for i, name := range names {
		write(t, dir, name, picture(i))
	}
	return openAt(t, dir)
}

func openAt(t *testing.T, dir string) studio {
	keystest.Isolate(t)
	w := must(workspace.Open(t.Context(), dir, &keys.Store{}))
	t.Cleanup(w.Close)
	return studio{w, t}
}

// withoutEncoderNote leaves out what a build says where it has only the built-in encoder.
func withoutEncoderNote(problems problem.List) problem.List {
	return slices.DeleteFunc(slices.Clone(problems), func(p problem.Problem) bool { return strings.Contains(p.Text, "built-in encoder") })
}

func (s studio) until(what string, ok func(workspace.State) bool) workspace.State {
	s.t.Helper()
	for timeout := time.After(3 * time.Minute); ; {
		if state := s.State(); ok(state) {
			return state
		}
		select {
		case <-s.Changed():
		case <-timeout:
			s.t.Fatalf("gave up waiting for %s; problems: %v", what, s.State().Problems)
		}
	}
}

func (s studio) settle() workspace.State { return must(s.Settle(context.Background())) }

func (s studio) publish() *workspace.Publication {
	s.t.Helper()
	return s.publishWith(workspace.Request{})
}

func (s studio) publishWith(r workspace.Request) *workspace.Publication {
	s.t.Helper()
	p := s.Publish(s.t.Context(), r)
	if !p.Live() {
		s.t.Fatalf("not published: %v", p.Problems)
	}
	return p
}

func (s studio) drop(folder string, choice workspace.Choice, paths ...string) workspace.Receipt {
	plan := must(s.Plan(must(s.Examine(s.t.Context(), paths)), folder))
	for _, clash := range plan.Clashes {
		clash.Choice = choice
	}
	return must(s.Copy(s.t.Context(), plan))
}

func (s studio) undo(step *workspace.Step) {
	s.t.Helper()
	if err := s.Undo(step); err != nil {
		s.t.Fatal(err)
	}
}

func (s studio) item(path string) workspace.Item {
	items := s.settle().Library.Search(path)
	return items[slices.IndexFunc(items, func(item workspace.Item) bool { return item.Path == path })]
}

// wantArt checks every picture outside the hidden and output folders.
func (s studio) wantArt(want map[string]int) {
	s.t.Helper()
	found := 0
	_ = fs.WalkDir(os.DirFS(s.Dir()), ".", func(name string, entry fs.DirEntry, _ error) error {
		if strings.HasPrefix(name, ".spritekiln") || name == "dist" || name == "published" {
			return fs.SkipDir
		} else if entry.IsDir() || strings.HasPrefix(name, "spritekiln.") {
			return nil
		}
		found++
		if shade, ok := want[name]; !ok || !bytes.Equal(must(os.ReadFile(s.Path(name))), picture(shade)) {
			s.t.Errorf("%s is not wanted, or is the wrong picture", name)
		}
		return nil
	})
	if found != len(want) {
		s.t.Errorf("found %d files, want %v", found, want)
	}
}
