// Package teamtest gives tests a target, artists who publish to it, and a player
// who reads it.
package teamtest

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/internal/s3test"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
)

// Team is a target that artists share.
type Team struct {
	t        testing.TB
	Settings project.Target
	Keys     bucket.Keys
	Bucket   bucket.Bucket
	// Fake is nil unless the target is the fake server.
	Fake *s3test.Fake
}

// InFolder returns a team whose target is a new folder.
func InFolder(t testing.TB) *Team { return At(t, filepath.Join(t.TempDir(), "cdn")) }

// At returns a team whose target is a given folder.
func At(t testing.TB, dir string) *Team {
	return &Team{t: t, Settings: project.Target{To: dir}, Bucket: bucket.NewFolder(dir, func(path string) (digest.File, error) {
		data, err := os.ReadFile(path)
		return digest.FileOf(data), err
	})}
}

// InBucket returns a team whose target is a bucket.
func InBucket(t testing.TB, at s3test.Target) *Team {
	return &Team{t: t, Settings: project.Target{To: at.Address.String(), Endpoint: at.Address.Endpoint}, Keys: at.Keys, Bucket: at.Open()}
}

// InFake returns a team whose bucket can be watched and made to fail.
func InFake(t testing.TB) *Team {
	fake := s3test.NewFake(t)
	s := InBucket(t, fake.Target)
	s.Fake = fake
	return s
}

// OnEveryTarget runs a scenario on a folder, on the fake and on MinIO.
func OnEveryTarget(t *testing.T, scenario func(*testing.T, *Team)) {
	t.Run("folder", func(t *testing.T) { scenario(t, InFolder(t)) })
	t.Run("gofakes3", func(t *testing.T) { scenario(t, InFake(t)) })
	t.Run("minio", func(t *testing.T) { scenario(t, InBucket(t, s3test.NewMinIO(t))) })
}

// Remote says how to reach the target.
func (s *Team) Remote() target.Remote {
	return target.Remote{Target: &s.Settings, Keys: func(bucket.Address) (bucket.Keys, error) { return s.Keys, nil }}
}

// KeysIn lists the target's files that start with prefix, in order.
func (s *Team) KeysIn(prefix string) (keys []string) {
	s.t.Helper()
	objects, err := s.Bucket.List(s.t.Context(), prefix)
	Must(s.t, err)
	for _, o := range objects {
		keys = append(keys, o.Key)
	}
	slices.Sort(keys)
	return keys
}

// Writes returns the requests since the last call that were not reads.
func (s *Team) Writes() []string {
	return slices.DeleteFunc(s.Fake.Requests(), func(r string) bool { return r == "LIST" || strings.HasPrefix(r, "GET") || strings.HasPrefix(r, "HEAD") })
}

// Before runs something just before the fake first answers a request.
func (s *Team) Before(request string, do func()) {
	var done atomic.Bool
	s.Fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasPrefix(s3test.Describe(r), request) && !done.Swap(true) {
			do()
		}
		next.ServeHTTP(w, r)
	})
}

// Files returns the content of all that the target holds.
func (s *Team) Files() map[string]string {
	s.t.Helper()
	files := map[string]string{}
	for _, key := range s.KeysIn("") {
		data, _, err := s.Bucket.Get(s.t.Context(), key)
		Must(s.t, err)
		files[key] = string(data)
	}
	return files
}

// Put stores a file in the target, as another program would.
func (s *Team) Put(key, content string) {
	s.t.Helper()
	Must(s.t, s.Bucket.Put(s.t.Context(), key, []byte(content)))
}

// Lose deletes the target's files that start with prefix.
func (s *Team) Lose(prefix string) {
	s.t.Helper()
	Must(s.t, s.Bucket.Delete(s.t.Context(), s.KeysIn(prefix)))
}
