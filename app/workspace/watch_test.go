package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"spritekiln/pipeline/project"
)

type watchedProject struct {
	*watcher
	t *testing.T
}

func watchProject(t *testing.T, files ...string) watchedProject {
	p := watchedProject{&watcher{dir: t.TempDir()}, t}
	for _, file := range files {
		p.save(file, "first")
	}
	p.watcher = newWatcher(p.dir, p.scan())
	t.Cleanup(func() { p.unwatch() })
	return p
}

func (p watchedProject) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p watchedProject) save(file, content string) {
	p.check(os.MkdirAll(filepath.Dir(p.disk(file)), 0o777))
	p.check(os.WriteFile(p.disk(file), []byte(content), 0o666))
}

func (p watchedProject) scan() project.Sources {
	sources, err := (&project.Project{Dir: p.dir, Settings: project.Defaults()}).Scan(p.t.Context())
	p.check(err)
	return sources
}

func TestASaveThatSendsNoEventIsNoticed(t *testing.T) {
	p := watchProject(t, "units/elves/a.png")
	p.unwatch()
	p.save("units/elves/a.png", "saved elsewhere")
	ctx, noticed := context.WithTimeout(t.Context(), time.Minute)
	defer noticed()
	p.run(ctx, noticed)
	if !errors.Is(ctx.Err(), context.Canceled) {
		t.Error("it was not noticed")
	}
}

func TestASaveSendsAnEventAndAClosedProjectCanBeDeleted(t *testing.T) {
	p := watchProject(t, "a.png")
	for _, file := range []string{"a.png", "é.png"} {
		p.save(file, "saved")
		p.awaitEvent(file)
	}
	quiet := watchProject(t)
	quiet.unwatch()
	p.check(os.Remove(quiet.dir))
	// On Windows, a folder that is still open keeps its name until it is closed.
	p.check(os.Mkdir(quiet.dir, 0o777))
}

func TestOnlyWhatABuildReadsCountsAsAChange(t *testing.T) {
	p := watchProject(t, "a.png", "build.log", project.SettingsFile)
	for file, want := range map[string]bool{
		"a.png": true, "new.ttf": true, project.SettingsFile: true,
		"build.log": false, "a.png.tmp": false, "dist/a.png": false, ".spritekiln/a": false,
	} {
		p.save(file, "saved again")
		if p.compareAll(t.Context()) != want {
			t.Errorf("%s: changed is not %v", file, want)
		}
	}
}

func TestRenamedAndRemadeFoldersComeToRestAndAreStillWatched(t *testing.T) {
	p := watchProject(t, "units/elves/archers/a.png")
	p.check(os.Rename(p.disk("units/elves"), p.disk("units/drow")))
	if !p.compareAll(t.Context()) {
		t.Fatal("the new name was not noticed")
	}
	if runtime.GOOS == "windows" && os.Getenv("WINEPREFIX") != "" {
		t.Skip("no events come from such subfolders under Wine, where the poll stands in")
	}
	wantEvent := func(file string) {
		t.Helper()
		p.adopt(p.scan())
		p.compareAll(t.Context())
		if p.adopt(p.scan()) || p.compareAll(t.Context()) {
			t.Fatal("it finds changes for ever")
		}
		p.save(file, "saved")
		p.awaitEvent(file)
	}
	wantEvent("units/drow/archers/b.png")
	p.check(os.RemoveAll(p.disk("units/drow/archers")))
	p.check(os.Mkdir(p.disk("units/drow/archers"), 0o777))
	p.awaitEvent("units/drow/archers")
	wantEvent("units/drow/archers/c.png")
}

func (p watchedProject) awaitEvent(file string) {
	p.t.Helper()
	for timeout := time.After(time.Minute); ; {
		select {
		case e := <-p.events:
			if p.note(e.Path(), map[string]bool{}) && filepath.Base(e.Path()) == filepath.Base(file) {
				return
			}
		case <-timeout:
			p.t.Fatalf("no event came for %s", file)
		}
	}
}

// BenchmarkPoll times what an idle window does every few seconds, on the art in SPRITEKILN_BENCH_DIR.
func BenchmarkPoll(b *testing.B) {
	p, err := project.Open(os.Getenv("SPRITEKILN_BENCH_DIR"))
	if err != nil || os.Getenv("SPRITEKILN_BENCH_DIR") == "" {
		b.Skip("set SPRITEKILN_BENCH_DIR to a folder of art")
	}
	sources, err := p.Scan(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	w := newWatcher(p.Dir, sources)
	defer w.unwatch()
	for b.Loop() {
		w.compareAll(b.Context())
	}
}
