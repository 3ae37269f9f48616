package upload_test

import (
	"context"
	"encoding/json"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	"spritekiln/pipeline"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
)

const orderVariable = "SPRITEKILN_TEST_PUBLISH"

// order tells another process what to publish.
type order struct {
	Dir        string
	Target     project.Target
	ID, Secret string
}

// TestMain lets the test binary publish as a process of its own, which can be killed.
func TestMain(m *testing.M) {
	text := os.Getenv(orderVariable)
	if text == "" {
		os.Exit(m.Run())
	}
	if err := obey(text); err != nil {
		log.Fatal(err)
	}
}

func obey(text string) error {
	var o order
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		return err
	}
	team := teamtest.Team{Settings: o.Target, Keys: target.Keys{ID: o.ID, Secret: o.Secret}}
	p, err := pipeline.Publish(context.Background(), o.Dir, options{Remote: team.Remote()})
	if err == nil && !p.Live {
		return p.Problems
	}
	return err
}

// publisher returns a process that publishes, and is killed when ctx ends.
func publisher(ctx context.Context, a teamtest.Artist) *exec.Cmd {
	self, err := os.Executable()
	a.Must(err)
	text, err := json.Marshal(order{a.Dir, a.Settings, a.Keys.ID, a.Keys.Secret})
	a.Must(err)
	cmd := exec.CommandContext(ctx, self)
	cmd.Env = append(os.Environ(), orderVariable+"="+string(text))
	return cmd
}

// wantSoundDist plays the artist's dist as if it were a target.
func wantSoundDist(a teamtest.Artist, want art) {
	a.T.Helper()
	teamtest.At(a.T, a.Path(project.DistDir)).WantLive(want)
}

func TestAKillAtAnyMomentLeavesAWholeRelease(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		live := teamtest.FirstArt()
		ann := s.Artist(live)
		began := time.Now()
		teamtest.Must(t, publisher(t.Context(), ann).Run())
		whole := time.Since(began)
		random := rand.New(rand.NewPCG(6, 6))
		killed := 0
		for round := range uint8(10) {
			next := live.With(art{archer: 10 + round, bridge: 30 + round})
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.Float64()*float64(whole)))
			if publisher(ctx, ann.Draw(next)).Run() != nil && ctx.Err() != nil {
				killed++
			}
			cancel()
			s.WantEither(live, next)
			ann.Publish(options{})
			s.WantLive(next)
			wantSoundDist(ann, next)
			live = next
		}
		t.Logf("%d of 10 were killed", killed)
	})
}

func TestAKillJustAfterAnyRequestLeavesAWholeRelease(t *testing.T) {
	rewind := checkpoint(teamtest.InFake(t).Founded().Draw(art{archer: 10}))
	for n, killed := int64(1), true; killed; n++ {
		ann := rewind()
		ctx, kill := context.WithCancel(t.Context())
		var count atomic.Int64
		ann.Fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if count.Add(1) != n {
				next.ServeHTTP(w, r)
				return
			}
			next.ServeHTTP(httptest.NewRecorder(), r)
			kill()
			<-r.Context().Done()
		})
		out, err := publisher(ctx, ann).CombinedOutput()
		killed = ctx.Err() != nil
		if !killed && (err != nil || n < 10) {
			t.Fatalf("it ended by itself before request %d: %v\n%s", n, err, out)
		}
		kill()
		ann.Fake.Intercept(nil)
		ann.WantEither(teamtest.FirstArt(), teamtest.FirstArt().With(art{archer: 10}))
		ann.Draw(art{archer: 11}).Publish(options{})
		ann.WantLive(teamtest.FirstArt().With(art{archer: 11}))
	}
}

func TestTwoProcessesOnOneFolderTakeTurns(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Artist(teamtest.FirstArt())
	runs := []*exec.Cmd{publisher(t.Context(), ann), publisher(t.Context(), ann), publisher(t.Context(), ann)}
	for _, run := range runs {
		teamtest.Must(t, run.Start())
	}
	for _, run := range runs {
		teamtest.Must(t, run.Wait())
	}
	s.WantLive(teamtest.FirstArt())
	wantSoundDist(ann, teamtest.FirstArt())
	locked, err := lock.Read(ann.Dir)
	sources := len(locked.Catalog.Versions())
	if history := s.KeysIn("releases/"); err != nil || sources != 4 || len(locked.Shared[archer+".png"]) != 1 || len(history) != 1 {
		t.Errorf("the lock has %d sources, and the history is %q: %v", sources, history, err)
	}
}
