package pipeline_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image/color"
	"image/jpeg"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"spritekiln/pipeline"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
)

// village is a project with a little of everything.
func village(t *testing.T) studio {
	s := newStudio(t)
	s.write("spritekiln.toml", smallSheets)
	for i, path := range []string{"units/elves/a.png", "units/elves/b.png", "icons/coin.png", "artwork/map.png", "blend/height.png"} {
		s.save(path, blot(uint64(i), 48, 48, 3))
	}
	var photo bytes.Buffer
	s.must(jpeg.Encode(&photo, blot(9, 64, 64, 0), nil))
	s.write("artwork/photo.jpg", photo.String())
	s.write("sounds/horn.ogg", "toot")
	return s
}

func (s studio) release() map[string]string { return s.tree("dist", lock.File) }

func TestDistHoldsTheReleaseUnderItsHashes(t *testing.T) {
	s := village(t)
	s.write("artwork/map.psd", "layers")
	s.run(pipeline.Options{})
	s.save("artwork/map.png", blot(40, 30, 30, 0))
	s.save("units/elves/a.png", blot(41, 30, 30, 0))
	s.run(pipeline.Options{})

	files := s.tree("dist")
	var documents strings.Builder
	for path, content := range files {
		if strings.HasSuffix(path, ".json") {
			documents.WriteString(content)
		}
	}
	delete(files, "dist/manifest.json")
	hashed := regexp.MustCompile(`\.([0-9a-f]{10})\.(png|jpg|avif|webp|json|ogg)$`)
	for path, content := range files {
		hash := fmt.Sprintf("%.5x", sha256.Sum256([]byte(content)))
		if m := hashed.FindStringSubmatch(path); m == nil || m[1] != hash {
			t.Errorf("%s has the hash %s", path, hash)
		}
		if !strings.Contains(documents.String(), hash) {
			t.Errorf("nothing names %s", path)
		}
	}
	for _, source := range []string{"artwork/photo.jpg", "sounds/horn.ogg", "units/elves/a.png"} {
		if !slices.Contains(slices.Collect(maps.Values(files)), s.tree(source)[source]) {
			t.Errorf("%s is not published as it is", source)
		}
	}
}

func TestTheSameArtGivesTheSameBytesAndIsNotChanged(t *testing.T) {
	one, other := village(t), village(t)
	art := []string{"units", "icons", "artwork", "blend", "sounds", "spritekiln.toml"}
	before := one.tree(art...)
	first := one.run(pipeline.Options{})
	other.run(pipeline.Options{})
	again := one.run(pipeline.Options{})
	if first.Summary.Encoded != 5 || again.Summary.Encoded != 0 {
		t.Errorf("encoded %d and then %d, want 5 and 0", first.Summary.Encoded, again.Summary.Encoded)
	}
	if !maps.Equal(one.release(), other.release()) {
		t.Error("two builds of the same art differ")
	}
	if !maps.Equal(one.tree(art...), before) {
		t.Error("the art was changed")
	}
	if forced := one.run(pipeline.Options{Reencode: true}); forced.Summary.Encoded != 5 {
		t.Errorf("Reencode encoded %d", forced.Summary.Encoded)
	}
}

func TestAnUnreadableImageLeavesTheReleaseAlone(t *testing.T) {
	s := village(t)
	s.run(pipeline.Options{})
	before, whole := s.release(), s.tree("artwork")["artwork/map.png"]
	s.write("units/elves/cut.png", whole[:len(whole)/2])
	s.write("sounds/drum.ogg", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n")
	s.save("artwork/new.png", blot(20, 40, 40, 0))

	r := s.run(pipeline.Options{})
	wantProblem(t, r.Problems, problem.Error, "units/elves/cut.png", "")
	wantProblem(t, r.Problems, problem.Error, "sounds/drum.ogg", "Git LFS pointer")
	if r.Release != nil || r.Summary.Encoded != 1 || !maps.Equal(s.release(), before) {
		t.Fatalf("encoded %d, and the release may have changed", r.Summary.Encoded)
	}
	s.remove("units/elves/cut.png")
	s.remove("sounds/drum.ogg")
	if r, index := s.build("artwork/common"); r.Summary.Encoded != 0 || len(index.Images) != 3 {
		t.Errorf("once mended it encoded %d, and published %v", r.Summary.Encoded, index.Images)
	}
}

func TestAFileStillBeingSavedIsReadAgain(t *testing.T) {
	s := village(t)
	const path = "artwork/map.png"
	whole, saved := s.tree(path)[path], false
	s.write(path, whole[:len(whole)/2])
	r := s.run(pipeline.Options{Progress: func(e progress.Event) {
		// The half has just been read.
		if e.Detail == path && !saved {
			saved = true
			s.write(path, whole)
		}
	}})
	if !saved || r.Release == nil {
		t.Error(r.Problems)
	}
}

func TestADamagedCacheIsAMiss(t *testing.T) {
	s := village(t)
	s.run(pipeline.Options{})
	want := s.release()
	for _, damage := range []func(string) string{
		func(content string) string { return content[:len(content)/2] },
		func(content string) string { return strings.Repeat("x", len(content)) },
	} {
		for _, part := range []string{".spritekiln/objects", ".spritekiln/records", "dist/atlases"} {
			for path, content := range s.tree(part) {
				s.write(path, damage(content))
			}
			if part != "dist/atlases" {
				s.remove("dist")
			}
			if r := s.run(pipeline.Options{}); !maps.Equal(s.release(), want) {
				t.Fatalf("after damage to %s the release differs: %v", part, r.Problems)
			}
		}
	}
}

func TestAnInterruptedBuildCarriesOn(t *testing.T) {
	clean, events := village(t), 0
	clean.run(pipeline.Options{Progress: func(progress.Event) { events++ }})
	for stop := range events {
		s, seen, encoded := village(t), 0, 0
		ctx, cancel := context.WithCancel(t.Context())
		_, err := pipeline.Build(ctx, s.dir, pipeline.Options{Progress: func(e progress.Event) {
			if e.Stage == progress.Compress {
				encoded = e.Done
			}
			if seen++; seen > stop {
				cancel()
			}
		}})
		cancel()
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("stopped at event %d: %v", stop, err)
		}
		if r := s.run(pipeline.Options{}); r.Summary.Encoded > 5-encoded || !maps.Equal(s.release(), clean.release()) {
			t.Fatalf("stopped at event %d with %d encoded, the next run encoded %d or differs", stop, encoded, r.Summary.Encoded)
		}
	}
}

func TestEntriesWithNoLocalFileSurvive(t *testing.T) {
	s := village(t)
	before := s.run(pipeline.Options{}).Entries
	for _, path := range []string{"units", "icons", "artwork", "blend", "sounds", "dist", ".spritekiln"} {
		s.remove(path)
	}
	s.save("buildings/orcs/hut.png", blot(3, 20, 20, 0))
	r, _ := s.build("units/elves")
	for key, e := range before {
		if !r.Entries[key].Same(e) {
			t.Errorf("%s did not survive", key)
		}
	}
	wantProblem(t, r.Problems, problem.Note, "dist", "other machines made")
}

func TestAMixedLockIsNeverReleased(t *testing.T) {
	s := village(t)
	entries := s.run(pipeline.Options{}).Entries
	before := s.tree("dist")
	entries["units/elves/a.png"].Frame.X += 2
	s.must(lock.Write(s.dir, entries))
	s.remove("units")
	r := s.run(pipeline.Options{})
	wantProblem(t, r.Problems, problem.Error, "atlases/units-elves-0.png", "two builds")
	if !maps.Equal(s.tree("dist"), before) {
		t.Error("dist changed")
	}
}

func TestAnothersDistIsNotSwept(t *testing.T) {
	s := village(t)
	s.write("dist/index.html", "the game")
	_, err := pipeline.Build(t.Context(), s.dir, pipeline.Options{})
	wantProblem(t, problem.From(err), problem.Error, "dist", "index.html")
	if got := s.tree("dist"); len(got) != 1 {
		t.Errorf("dist holds %d files", len(got))
	}
}

func TestRulesChooseAmongEncodesAlreadyMade(t *testing.T) {
	s := village(t)
	hazy := blot(5, 96, 96, 0)
	for i := 3; i < len(hazy.Pix); i += 4 {
		hazy.Pix[i] = 128 + hazy.Pix[i-3]/2
	}
	hazy.SetNRGBA(0, 0, color.NRGBA{R: 255})
	s.save("artwork/hazy.png", hazy)
	s.save("blend/hazy.png", hazy)
	const sheet = "atlases/units-elves-0.png"
	r := s.run(pipeline.Options{})
	if r.Entries[sheet].Quality == nil || r.Entries["artwork/hazy.png"].Winner != "avif-q60" || r.Entries["blend/hazy.png"].Winner == "avif-q60" {
		t.Fatalf("winners are %v", r.Summary.Winners)
	}
	if damage, ok := r.Damage()["units/elves/a.png"]; !ok || damage.Colour.Max == 0 {
		t.Errorf("a sprite on a lossy sheet has the damage %+v", damage)
	}
	for _, rule := range []string{"lossless = true", "min_psnr = 70"} {
		s.write("spritekiln.toml", smallSheets+"[[rules]]\npath = \"units/elves/a\"\n"+rule)
		r = s.run(pipeline.Options{})
		if q := r.Entries[sheet].Quality; q != nil && q.PSNR < 70 || r.Entries["artwork/hazy.png"].Quality == nil || r.Summary.Encoded != 0 {
			t.Errorf("with %s the sheet's quality is %+v, and %d were encoded", rule, q, r.Summary.Encoded)
		}
		c, err := r.Compare(t.Context(), sheet)
		s.must(err)
		if c.Out[0] == "" || len(c.Candidates[0].Data) == 0 {
			t.Errorf("with %s lossy AVIF is not shown as out: %q", rule, c.Out)
		}
	}
}

func TestTheCacheLimitSparesTheRelease(t *testing.T) {
	s := village(t)
	s.write("spritekiln.toml", smallSheets+"[cache]\nlimit_mb = 1\n")
	stale := ".spritekiln/objects/00/" + strings.Repeat("0", 32)
	s.run(pipeline.Options{})
	s.write(stale, strings.Repeat("x", 2_000_000))
	// It is the newest, so everything else that can go goes first.
	s.must(os.Chtimes(filepath.Join(s.dir, stale), time.Time{}, time.Now().Add(time.Hour)))
	want := s.release()
	s.run(pipeline.Options{})
	if _, err := os.Stat(filepath.Join(s.dir, stale)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the stale file: %v", err)
	}
	s.remove("dist")
	if r := s.run(pipeline.Options{}); r.Summary.Encoded != 0 || !maps.Equal(s.release(), want) {
		t.Errorf("after a trim it encoded %d, or the release differs", r.Summary.Encoded)
	}
}

func TestALargeLooseImageWarns(t *testing.T) {
	s := newStudio(t)
	s.save("artwork/long.png", blot(1, 4097, 1, 0))
	s.save("artwork/fine.png", blot(1, 4096, 1, 0))
	r := s.pack()
	if wantProblem(t, r.Problems, problem.Warning, "artwork/long.png", "4,097"); len(r.Problems) != 1 {
		t.Error(r.Problems)
	}
}
