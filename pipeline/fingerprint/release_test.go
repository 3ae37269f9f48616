package fingerprint_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

func TestDistHoldsTheReleaseUnderItsHashes(t *testing.T) {
	s := projecttest.Village(t)
	s.Write("artwork/map.psd", "layers")
	s.Run(pipeline.Options{})
	s.Save("artwork/map.png", projecttest.Blot(40, 30, 30, 0))
	s.Save("units/elves/a.png", projecttest.Blot(41, 30, 30, 0))
	s.Run(pipeline.Options{})

	files := s.Tree("dist")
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
		if !slices.Contains(slices.Collect(maps.Values(files)), s.Tree(source)[source]) {
			t.Errorf("%s is not published as it is", source)
		}
	}
}

func TestAMixedLockIsNeverReleased(t *testing.T) {
	s := projecttest.Village(t)
	s.Run(pipeline.Options{})
	older, err := lock.Read(s.Dir)
	s.Must(err)
	s.Save("units/elves/a.png", projecttest.Blot(30, 48, 48, 3))
	s.Run(pipeline.Options{})
	before := s.Tree("dist")
	mixed, err := lock.Read(s.Dir)
	s.Must(err)
	mixed.Catalog["units/elves"].Sources["units/elves/a.png"], _ = older.Catalog.Source("units/elves/a.png")
	s.Must(lock.Write(s.Dir, mixed))
	s.Delete("units", project.CacheDir)
	r := s.Run(pipeline.Options{})
	projecttest.WantProblem(t, r.Problems, problem.Error, "units/elves", "two builds")
	if !maps.Equal(s.Tree("dist"), before) {
		t.Error("dist changed")
	}
}
