package upload_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/internal/s3test"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

type options = pipeline.PublishOptions

// art maps the name of each picture to its shade, which stands for its version.
type art map[string]uint8

const (
	archer = "units/elves/archer"
	druid  = "units/elves/druid"
	scout  = "units/elves/scout"
	miner  = "units/dwarves/miner"
	bridge = "artwork/bridge"
	tower  = "artwork/tower"
)

func firstArt() art { return art{archer: 1, druid: 2, miner: 3, bridge: 4} }

// with returns the art with some changes. Shade 0 takes a picture out.
func (a art) with(changes art) art {
	next := maps.Clone(a)
	maps.Copy(next, changes)
	maps.DeleteFunc(next, func(_ string, shade uint8) bool { return shade == 0 })
	return next
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// studio is a target that artists share.
type studio struct {
	t      testing.TB
	target project.Target
	keys   bucket.Keys
	bucket bucket.Bucket
	fake   *s3test.Fake
}

func folderStudio(t testing.TB) *studio { return studioIn(t, filepath.Join(t.TempDir(), "cdn")) }

func studioIn(t testing.TB, dir string) *studio {
	return &studio{t: t, target: project.Target{To: dir}, bucket: bucket.NewFolder(dir, func(path string) (digest.File, error) {
		data, err := os.ReadFile(path)
		return digest.FileOf(data), err
	})}
}

func s3Studio(t testing.TB, at s3test.Target) *studio {
	return &studio{t: t, target: project.Target{To: at.Address.String(), Endpoint: at.Address.Endpoint}, keys: at.Keys, bucket: at.Open()}
}

func fakeStudio(t testing.TB) *studio {
	fake := s3test.NewFake(t)
	s := s3Studio(t, fake.Target)
	s.fake = fake
	return s
}

func onEveryTarget(t *testing.T, scenario func(*testing.T, *studio)) {
	t.Run("folder", func(t *testing.T) { scenario(t, folderStudio(t)) })
	t.Run("gofakes3", func(t *testing.T) { scenario(t, fakeStudio(t)) })
	t.Run("minio", func(t *testing.T) { scenario(t, s3Studio(t, s3test.NewMinIO(t))) })
}

func (s *studio) remote() pipeline.Remote {
	return pipeline.Remote{Target: &s.target, Keys: func(bucket.Address) (bucket.Keys, error) { return s.keys, nil }}
}

func (s *studio) keysIn(prefix string) (keys []string) {
	s.t.Helper()
	objects, err := s.bucket.List(s.t.Context(), prefix)
	must(s.t, err)
	for _, o := range objects {
		keys = append(keys, o.Key)
	}
	slices.Sort(keys)
	return keys
}

// writes returns the requests since the last call that were not reads.
func (s *studio) writes() []string {
	return slices.DeleteFunc(s.fake.Requests(), func(r string) bool { return r == "LIST" || strings.HasPrefix(r, "GET") || strings.HasPrefix(r, "HEAD") })
}

// fetch fails the test unless a file is there and has the hash in its name.
func (s *studio) fetch(path string) []byte {
	s.t.Helper()
	data, _, err := s.bucket.Get(s.t.Context(), path)
	if sum := sha256.Sum256(data); err != nil || !strings.Contains(path, "."+hex.EncodeToString(sum[:5])+".") {
		s.t.Fatalf("the live release names %s, which is missing or has other bytes: %v", path, err)
	}
	return data
}

// play fetches everything that a player can reach, using none of the code that
// wrote it, and returns what the player sees.
func (s *studio) play() art {
	s.t.Helper()
	seen := art{}
	data, _, err := s.bucket.Get(s.t.Context(), "manifest.json")
	if errors.Is(err, bucket.ErrNotFound) {
		return seen
	}
	var manifest struct{ Groups map[string]string }
	must(s.t, errors.Join(err, json.Unmarshal(data, &manifest)))
	for _, path := range manifest.Groups {
		var index struct {
			Atlases []struct{ Coordinates string }
			Sprites map[string]struct{ File string }
			Images  map[string]struct{ Files map[string]string }
			Media   map[string]string
		}
		must(s.t, json.Unmarshal(s.fetch(path), &index))
		for _, atlas := range index.Atlases {
			s.playSheet(atlas.Coordinates, seen)
		}
		for name, single := range index.Sprites {
			if alone := shadeAt(s.t, s.fetch(single.File), 0, 0); alone != seen[name] {
				s.t.Fatalf("%s is %d alone and %d on its sheet", name, alone, seen[name])
			}
		}
		for name, loose := range index.Images {
			seen[name] = s.playImage(loose.Files)(0, 0)
		}
		for _, file := range index.Media {
			s.fetch(file)
		}
	}
	return seen
}

func (s *studio) playSheet(coordinates string, seen art) {
	s.t.Helper()
	var sheet struct {
		Image       string
		ImageHashes map[string]string
		Frames      map[string]struct{ X, Y int }
	}
	must(s.t, json.Unmarshal(s.fetch(coordinates), &sheet))
	files := map[string]string{}
	for ext, hash := range sheet.ImageHashes {
		files[ext] = strings.TrimSuffix(sheet.Image, "png") + hash + "." + ext
	}
	shade := s.playImage(files)
	for name, frame := range sheet.Frames {
		seen[name] = shade(frame.X, frame.Y)
	}
}

func (s *studio) playImage(files map[string]string) func(x, y int) uint8 {
	s.t.Helper()
	fetched := map[string][]byte{}
	for ext, path := range files {
		fetched[ext] = s.fetch(path)
	}
	return func(x, y int) uint8 { return shadeAt(s.t, fetched["png"], x, y) }
}

func shadeAt(t testing.TB, data []byte, x, y int) uint8 {
	img, err := png.Decode(bytes.NewReader(data))
	must(t, err)
	r, _, _, _ := img.At(x, y).RGBA()
	return uint8(r >> 8)
}

func (s *studio) wantLive(want art) {
	s.t.Helper()
	if got := s.play(); !maps.Equal(got, want) {
		s.t.Fatalf("players see %v, want %v", got, want)
	}
}

// artist is one machine's project folder.
type artist struct {
	*studio
	dir string
}

func (s *studio) artist(a art) artist {
	me := artist{s, s.t.TempDir()}
	me.write(project.SettingsFile, "effort = \"fast\"\n[pack]\nsheet_size = 64\n")
	return me.draw(a)
}

// founded returns an artist who has published firstArt.
func (s *studio) founded() artist {
	s.t.Helper()
	a := s.artist(firstArt())
	a.publish(options{})
	return a
}

func (a artist) path(name string) string { return filepath.Join(a.dir, filepath.FromSlash(name)) }

func (a artist) write(name, content string) {
	must(a.t, os.MkdirAll(filepath.Dir(a.path(name)), 0o777))
	must(a.t, os.WriteFile(a.path(name), []byte(content), 0o666))
}

func (a artist) read(name string) string {
	data, _ := os.ReadFile(a.path(name))
	return string(data)
}

// draw saves pictures, and deletes those of shade 0. One called big fills a sheet.
func (a artist) draw(pictures art) artist {
	for name, shade := range pictures {
		if shade == 0 {
			must(a.t, os.Remove(a.path(name+".png")))
			continue
		}
		side := 12
		if strings.Contains(name, "big") {
			side = 56
		}
		img := image.NewNRGBA(image.Rect(0, 0, side, side))
		for i := range side * side {
			img.SetNRGBA(i%side, i/side, color.NRGBA{R: shade, G: uint8(i % side * 4), B: uint8(i / side * 4), A: 255})
		}
		var data bytes.Buffer
		must(a.t, png.Encode(&data, img))
		a.write(name+".png", data.String())
	}
	return a
}

func (a artist) pullLock(from artist) artist {
	a.write(lock.File, from.read(lock.File))
	return a
}

// clone copies what git would: all but dist and the cache.
func (a artist) clone() artist {
	twin := a.copyTo(a.studio)
	must(a.t, errors.Join(os.RemoveAll(twin.path(project.DistDir)), os.RemoveAll(twin.path(project.CacheDir))))
	return twin
}

func (a artist) copyTo(s *studio) artist {
	twin := artist{s, s.t.TempDir()}
	must(s.t, os.CopyFS(twin.dir, os.DirFS(a.dir)))
	return twin
}

func (a artist) build() {
	a.t.Helper()
	r, err := pipeline.Build(a.t.Context(), a.dir, pipeline.Options{})
	must(a.t, err)
	if r.Problems.Failed() {
		a.t.Fatal(r.Problems)
	}
}

func (a artist) remove(names ...string) {
	a.t.Helper()
	_, err := pipeline.Remove(a.t.Context(), a.dir, names)
	must(a.t, err)
}

// try makes a refusal an error too.
func (a artist) try(o options) (*pipeline.Published, error) {
	if o.Remote.Target == nil {
		o.Remote = a.remote()
	}
	p, err := pipeline.Publish(a.t.Context(), a.dir, o)
	if err == nil && p.Problems.Failed() {
		err = p.Problems
	}
	return p, err
}

func (a artist) publish(o options) *pipeline.Published {
	a.t.Helper()
	p, err := a.try(o)
	must(a.t, err)
	return p
}

// refused expects a publish to fail with some words, and to change nothing.
func (a artist) refused(o options, words ...string) *pipeline.Published {
	a.t.Helper()
	state := func() string { return fmt.Sprint(a.keysIn(""), a.read(lock.File), a.read("dist/manifest.json")) }
	before := state()
	p, err := a.try(o)
	wantWords(a.t, err, words...)
	if state() != before {
		a.t.Error("a refused publish changed the target, the lock or dist")
	}
	return p
}

func wantWords(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(problem.From(err).Error(), word) {
			t.Fatalf("got %v, want a message with %q", err, word)
		}
	}
}

func wantList(t testing.TB, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
