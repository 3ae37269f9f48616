package upload_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"spritekiln/pipeline/internal/s3test"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

// army is some groups of 200 sprites.
func army(groups int) art {
	a := art{}
	for i := range groups * 200 {
		a[fmt.Sprintf("units/f%d/unit%d-a", i/200, i)] = uint8(1 + i%200)
	}
	return a
}

func BenchmarkUnchangedPublishOf20000Files(b *testing.B) {
	s := teamtest.InFake(b)
	ann := s.Artist(army(100))
	ann.Publish(options{})
	for b.Loop() {
		s.Fake.Requests()
		ann.Publish(options{})
		requests := s.Fake.Requests()
		b.ReportMetric(float64(len(requests)), "requests")
		teamtest.WantList(b, slices.Compact(requests), "GET manifest.json", "LIST")
	}
}

// BenchmarkFirstUploadBesideRclone sends one built project to empty buckets in
// MinIO: the one in SPRITEKILN_BENCH_DIR, or else 2,000 sprites. It reports the
// median of each program's whole run.
func BenchmarkFirstUploadBesideRclone(b *testing.B) {
	if _, err := exec.LookPath("rclone"); err != nil {
		b.Skip(err)
	}
	ann := teamtest.Artist{Project: projecttest.Project{T: b, Dir: os.Getenv("SPRITEKILN_BENCH_DIR")}, Team: teamtest.InFolder(b)}
	if ann.Dir == "" {
		ann = ann.Artist(army(10))
	} else {
		ann = ann.CopyTo(ann.Team)
	}
	ann.MustBuild()
	peers := map[string]func() *exec.Cmd{
		"kiln":     func() *exec.Cmd { return publisher(b.Context(), ann) },
		"rclone":   func() *exec.Cmd { return rclone(ann) },
		"rclone32": func() *exec.Cmd { return rclone(ann, "--transfers=32", "--checkers=32") },
	}
	seconds := map[string][]float64{}
	for b.Loop() {
		for name, command := range peers {
			ann.Team = teamtest.InBucket(b, s3test.NewMinIO(b))
			began := time.Now()
			if out, err := command().CombinedOutput(); err != nil {
				b.Fatalf("%s: %v\n%s", name, err, out)
			}
			seconds[name] = append(seconds[name], time.Since(began).Seconds())
			b.Logf("%s: %d files in %.2f s", name, len(ann.KeysIn("")), seconds[name][len(seconds[name])-1])
		}
	}
	for name, runs := range seconds {
		slices.Sort(runs)
		b.ReportMetric(runs[len(runs)/2], name+"-s")
	}
}

// rclone copies dist to the target. It is given its keys, and reads no settings.
func rclone(a teamtest.Artist, flags ...string) *exec.Cmd {
	to := ":s3:" + strings.TrimPrefix(a.Settings.To, "s3://")
	cmd := exec.CommandContext(a.T.Context(), "rclone", append([]string{"copy", "--checksum", "--config=", a.Path(project.DistDir), to}, flags...)...)
	cmd.Env = []string{
		"RCLONE_S3_PROVIDER=Minio", "RCLONE_S3_ENV_AUTH=false", "RCLONE_S3_ENDPOINT=" + a.Settings.Endpoint, "HOME=" + a.T.TempDir(),
		"RCLONE_S3_ACCESS_KEY_ID=" + a.Keys.ID, "RCLONE_S3_SECRET_ACCESS_KEY=" + a.Keys.Secret,
	}
	return cmd
}
