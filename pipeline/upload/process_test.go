package upload_test

import (
	"context"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	"spritekiln/app/cli"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/project"
)

const beKiln = "SPRITEKILN_TEST_BE_KILN"

// TestMain lets the test binary stand in for kiln, as a process to be killed.
func TestMain(m *testing.M) {
	if os.Getenv(beKiln) != "" {
		os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

// kiln returns a publish that is killed when ctx ends.
func (a artist) kiln(ctx context.Context) *exec.Cmd {
	self, err := os.Executable()
	must(a.t, err)
	cmd := exec.CommandContext(ctx, self, "publish", a.dir, "--to", a.target.To, "--endpoint", a.target.Endpoint)
	cmd.Env = append(os.Environ(), beKiln+"=1", "AWS_ACCESS_KEY_ID="+a.keys.ID, "AWS_SECRET_ACCESS_KEY="+a.keys.Secret, "AWS_SESSION_TOKEN=")
	return cmd
}

// wantSoundDist plays the artist's dist as if it were a target.
func (a artist) wantSoundDist(want art) {
	a.t.Helper()
	studioIn(a.t, a.path(project.DistDir)).wantLive(want)
}

func TestAKillAtAnyMomentLeavesAWholeRelease(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		ann, live := s.artist(firstArt()), firstArt()
		began := time.Now()
		must(t, ann.kiln(t.Context()).Run())
		whole, random, killed := time.Since(began), rand.New(rand.NewPCG(6, 6)), 0
		for round := range uint8(10) {
			next := live.with(art{archer: 10 + round, bridge: 30 + round})
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.Float64()*float64(whole)))
			if ann.draw(next).kiln(ctx).Run() != nil && ctx.Err() != nil {
				killed++
			}
			cancel()
			s.wantEither(live, next)
			ann.publish(options{})
			s.wantLive(next)
			ann.wantSoundDist(next)
			live = next
		}
		t.Logf("%d of 10 were killed", killed)
	})
}

func TestAKillJustAfterAnyRequestLeavesAWholeRelease(t *testing.T) {
	start := folderStudio(t).founded().draw(art{archer: 10})
	start.publish(options{DryRun: true})
	for n, killed := int64(1), true; killed; n++ {
		ann := start.fork(t)
		ctx, kill := context.WithCancel(t.Context())
		var count atomic.Int64
		ann.fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if count.Add(1) != n {
				next.ServeHTTP(w, r)
				return
			}
			next.ServeHTTP(httptest.NewRecorder(), r)
			kill()
			<-r.Context().Done()
		})
		out, err := ann.kiln(ctx).CombinedOutput()
		if killed = ctx.Err() != nil; !killed && (err != nil || n < 10) {
			t.Fatalf("it ended by itself before request %d: %v\n%s", n, err, out)
		}
		kill()
		ann.wantEither(firstArt(), firstArt().with(art{archer: 10}))
		ann.draw(art{archer: 11}).publish(options{})
		ann.wantLive(firstArt().with(art{archer: 11}))
	}
}

func TestTwoProcessesOnOneFolderTakeTurns(t *testing.T) {
	s := folderStudio(t)
	ann := s.artist(firstArt())
	runs := []*exec.Cmd{ann.kiln(t.Context()), ann.kiln(t.Context()), ann.kiln(t.Context())}
	for _, run := range runs {
		must(t, run.Start())
	}
	for _, run := range runs {
		must(t, run.Wait())
	}
	s.wantLive(firstArt())
	ann.wantSoundDist(firstArt())
	entries, err := lock.Read(ann.dir)
	if history := s.keysIn("releases/"); err != nil || len(entries) != 6 || entries.Pending().Len() > 0 || len(history) != 1 {
		t.Errorf("the lock has %d entries, and the history is %q: %v", len(entries), history, err)
	}
}
