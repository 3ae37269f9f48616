package pipeline_test

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project/projecttest"
)

func TestTheSameArtGivesTheSameBytesAndIsNotChanged(t *testing.T) {
	one, other := projecttest.Village(t), projecttest.Village(t)
	art := []string{"units", "icons", "artwork", "blend", "sounds", "spritekiln.toml"}
	before := one.Tree(art...)
	first := one.Run(pipeline.Options{})
	other.Run(pipeline.Options{})
	again := one.Run(pipeline.Options{})
	if first.Summary.Encoded != 5 || again.Summary.Encoded != 0 {
		t.Errorf("encoded %d and then %d, want 5 and 0", first.Summary.Encoded, again.Summary.Encoded)
	}
	if !maps.Equal(one.Built(), other.Built()) {
		t.Error("two builds of the same art differ")
	}
	if !maps.Equal(one.Tree(art...), before) {
		t.Error("the art was changed")
	}
	if forced := one.Run(pipeline.Options{Reencode: true}); forced.Summary.Encoded != 5 {
		t.Errorf("Reencode encoded %d", forced.Summary.Encoded)
	}
}

func TestAnUnreadableImageLeavesTheReleaseAlone(t *testing.T) {
	s := projecttest.Village(t)
	s.Run(pipeline.Options{})
	before, whole := s.Built(), s.Tree("artwork")["artwork/map.png"]
	s.Write("units/elves/cut.png", whole[:len(whole)/2])
	s.Write("sounds/drum.ogg", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n")
	s.Save("artwork/new.png", projecttest.Blot(20, 40, 40, 0))

	r := s.Run(pipeline.Options{})
	projecttest.WantProblem(t, r.Problems, problem.Error, "units/elves/cut.png", "")
	projecttest.WantProblem(t, r.Problems, problem.Error, "sounds/drum.ogg", "Git LFS pointer")
	if r.Release != nil || r.Summary.Encoded != 1 || !maps.Equal(s.Built(), before) {
		t.Fatalf("encoded %d, and the release may have changed", r.Summary.Encoded)
	}
	s.Delete("units/elves/cut.png")
	s.Delete("sounds/drum.ogg")
	if r, index := s.Build("artwork/common"); r.Summary.Encoded != 0 || len(index.Images) != 3 {
		t.Errorf("once mended it encoded %d, and published %v", r.Summary.Encoded, index.Images)
	}
}

func TestAFileStillBeingSavedIsReadAgain(t *testing.T) {
	s := projecttest.Village(t)
	const path = "artwork/map.png"
	whole, saved := s.Tree(path)[path], false
	s.Write(path, whole[:len(whole)/2])
	r := s.Run(pipeline.Options{Progress: func(e progress.Event) {
		// The half has just been read.
		if e.Detail == path && !saved {
			saved = true
			s.Write(path, whole)
		}
	}})
	if !saved || r.Release == nil {
		t.Error(r.Problems)
	}
}

func TestADamagedCacheIsAMiss(t *testing.T) {
	s := projecttest.Village(t)
	s.Run(pipeline.Options{})
	want := s.Built()
	for _, damage := range []func(string) string{
		func(content string) string { return content[:len(content)/2] },
		func(content string) string { return strings.Repeat("x", len(content)) },
	} {
		for _, part := range []string{".spritekiln/objects", ".spritekiln/records", "dist/atlases"} {
			for path, content := range s.Tree(part) {
				s.Write(path, damage(content))
			}
			if part != "dist/atlases" {
				s.Delete("dist")
			}
			if r := s.Run(pipeline.Options{}); !maps.Equal(s.Built(), want) {
				t.Fatalf("after damage to %s the release differs: %v", part, r.Problems)
			}
		}
	}
}

func TestAnInterruptedBuildCarriesOn(t *testing.T) {
	clean, events := projecttest.Village(t), 0
	clean.Run(pipeline.Options{Progress: func(progress.Event) { events++ }})
	for stop := range events {
		s, seen, encoded := projecttest.Village(t), 0, 0
		ctx, cancel := context.WithCancel(t.Context())
		_, err := pipeline.Build(ctx, s.Dir, pipeline.Options{Progress: func(e progress.Event) {
			if e.Stage == progress.Compress {
				encoded = e.Done
			}
			seen++
			if seen > stop {
				cancel()
			}
		}})
		cancel()
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("stopped at event %d: %v", stop, err)
		}
		if r := s.Run(pipeline.Options{}); r.Summary.Encoded > 5-encoded || !maps.Equal(s.Built(), clean.Built()) {
			t.Fatalf("stopped at event %d with %d encoded, the next run encoded %d or differs", stop, encoded, r.Summary.Encoded)
		}
	}
}

func TestEntriesWithNoLocalFileSurvive(t *testing.T) {
	s := projecttest.Village(t)
	before := s.Run(pipeline.Options{}).Catalog
	for _, path := range []string{"units", "icons", "artwork", "blend", "sounds", "dist", ".spritekiln"} {
		s.Delete(path)
	}
	s.Save("buildings/orcs/hut.png", projecttest.Blot(3, 20, 20, 0))
	r, _ := s.Build("units/elves")
	for key, e := range before {
		if !reflect.DeepEqual(r.Catalog[key], e) {
			t.Errorf("%s did not survive", key)
		}
	}
	projecttest.WantProblem(t, r.Problems, problem.Note, "dist", "other machines made")
}

func TestTheCacheLimitSparesTheRelease(t *testing.T) {
	s := projecttest.Village(t)
	s.Write("spritekiln.toml", projecttest.SmallSheets+"[cache]\nlimit_mb = 1\n")
	stale := ".spritekiln/objects/00/" + strings.Repeat("0", 32)
	s.Run(pipeline.Options{})
	s.Write(stale, strings.Repeat("x", 2_000_000))
	// It is the newest, so everything else that can go goes first.
	s.Must(os.Chtimes(s.Path(stale), time.Time{}, time.Now().Add(time.Hour)))
	want := s.Built()
	s.Run(pipeline.Options{})
	if _, err := os.Stat(s.Path(stale)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the stale file: %v", err)
	}
	s.Delete("dist")
	if r := s.Run(pipeline.Options{}); r.Summary.Encoded != 0 || !maps.Equal(s.Built(), want) {
		t.Errorf("after a trim it encoded %d, or the release differs", r.Summary.Encoded)
	}
}

func TestAnEditThatKeepsSizeAndTimeIsNoticed(t *testing.T) {
	s, file := projecttest.New(t), "sounds/horn.wav"
	s.Write(file, "first")
	disk := s.Path(file)
	info, err := os.Stat(disk)
	s.Must(err)
	before := s.Asset(s.Run(pipeline.Options{}), file).Media
	s.Write(file, "other")
	s.Must(os.Chtimes(disk, info.ModTime(), info.ModTime()))
	after := s.Asset(s.Run(pipeline.Options{}), file).Media
	if after.File == before.File || string(s.Dist(after.Path("sounds/horn"))) != "other" {
		t.Error("the edit was missed")
	}
}
