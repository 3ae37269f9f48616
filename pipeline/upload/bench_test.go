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
	"spritekiln/pipeline/project"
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
	s := fakeStudio(b)
	ann := s.artist(army(100))
	ann.publish(options{})
	for b.Loop() {
		s.fake.Requests()
		ann.publish(options{})
		requests := s.fake.Requests()
		b.ReportMetric(float64(len(requests)), "requests")
		wantList(b, slices.Compact(requests), "GET manifest.json", "LIST")
	}
}

// BenchmarkFirstUploadBesideRclone sends one built project to empty buckets in
// MinIO: the one in SPRITEKILN_BENCH_DIR, or else 2,000 sprites. It reports the
// median of each program's whole run.
func BenchmarkFirstUploadBesideRclone(b *testing.B) {
	if _, err := exec.LookPath("rclone"); err != nil {
		b.Skip(err)
	}
	ann := artist{folderStudio(b), os.Getenv("SPRITEKILN_BENCH_DIR")}
	if ann.dir == "" {
		ann = ann.artist(army(10))
	} else {
		ann = ann.copyTo(ann.studio)
	}
	ann.build()
	peers := map[string]func() *exec.Cmd{
		"kiln":     func() *exec.Cmd { return ann.kiln(b.Context()) },
		"rclone":   func() *exec.Cmd { return ann.rclone() },
		"rclone32": func() *exec.Cmd { return ann.rclone("--transfers=32", "--checkers=32") },
	}
	seconds := map[string][]float64{}
	for b.Loop() {
		for name, command := range peers {
			ann.studio = s3Studio(b, s3test.NewMinIO(b))
			began := time.Now()
			if out, err := command().CombinedOutput(); err != nil {
				b.Fatalf("%s: %v\n%s", name, err, out)
			}
			seconds[name] = append(seconds[name], time.Since(began).Seconds())
			b.Logf("%s: %d files in %.2f s", name, len(ann.keysIn("")), seconds[name][len(seconds[name])-1])
		}
	}
	for name, runs := range seconds {
		slices.Sort(runs)
		b.ReportMetric(runs[len(runs)/2], name+"-s")
	}
}

// rclone copies dist to the target. It is given its keys, and reads no settings.
func (a artist) rclone(flags ...string) *exec.Cmd {
	to := ":s3:" + strings.TrimPrefix(a.target.To, "s3://")
	cmd := exec.CommandContext(a.t.Context(), "rclone", append([]string{"copy", "--checksum", "--config=", a.path(project.DistDir), to}, flags...)...)
	cmd.Env = []string{
		"RCLONE_S3_PROVIDER=Minio", "RCLONE_S3_ENV_AUTH=false", "RCLONE_S3_ENDPOINT=" + a.target.Endpoint, "HOME=" + a.t.TempDir(),
		"RCLONE_S3_ACCESS_KEY_ID=" + a.keys.ID, "RCLONE_S3_SECRET_ACCESS_KEY=" + a.keys.Secret,
	}
	return cmd
}
