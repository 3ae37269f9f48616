package pipeline_test

import (
	"context"
	"net/http"
	"os"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
)

func TestTheDefaultTargetIsTheProjectsPublishedFolder(t *testing.T) {
	ann := teamtest.InFolder(t).Artist(teamtest.FirstArt())
	for range 2 {
		p, err := pipeline.Publish(t.Context(), ann.Dir, options{})
		teamtest.Must(t, err)
		if manifest := ann.Read("published/manifest.json"); manifest == "" || manifest != ann.Read("dist/manifest.json") || len(p.Sources.Files) != 4 {
			t.Fatalf("published %q from %v", manifest, p.Sources.Files)
		}
	}
}

func TestATargetThatWouldHarmTheProjectIsRefused(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Artist(teamtest.FirstArt())
	for to, words := range map[string]string{".": "holds the project", "..": "holds the project", "dist/x": "builds write", "units": "holds art"} {
		s.Settings.To = to
		ann.Refused(options{}, words)
	}
}

func TestAnUnreadableImageLeavesTheReleaseAndKeepsTheRestCached(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded().Draw(art{tower: 5})
	ann.Write("artwork/broken.png", "\x89PNG\r\n\x1a\nnot really")
	if p := ann.Refused(options{}, "artwork/broken.png"); p.Summary.Encoded != 1 {
		t.Errorf("encoded %d beside the broken one", p.Summary.Encoded)
	}
	if p := ann.Draw(art{"artwork/broken": 0}).Publish(options{}); p.Summary.Encoded != 0 {
		t.Errorf("encoded %d again", p.Summary.Encoded)
	}
	s.WantLive(teamtest.FirstArt().With(art{tower: 5}))
}

func TestAFreshCloneEncodesNothing(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Founded()
		for name, bob := range map[string]teamtest.Artist{"with the lock": ann.Clone(), "without": s.Artist(teamtest.FirstArt())} {
			if p := bob.Publish(options{}); p.Summary.Encoded+len(p.Receipt.Uploaded) > 0 || bob.Read(lock.File) != ann.Read(lock.File) {
				t.Errorf("%s: encoded %d and uploaded %q", name, p.Summary.Encoded, p.Receipt.Uploaded)
			}
		}
		if p := ann.Clone().Publish(options{Options: pipeline.Options{Reencode: true}}); p.Summary.Encoded != 3 {
			t.Errorf("Reencode encoded %d", p.Summary.Encoded)
		}
	})
}

func TestWhatAnotherEncoderPublishedIsKeptUntilReencoded(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Artist(art{bridge: 4})
	ann.MustBuild()
	const key = bridge + ".png"
	foreign := []byte("as another encoder wrote it")
	locked, err := lock.Read(ann.Dir)
	ann.Must(err)
	picture, _ := locked.Catalog.Picture(key)
	picture.Tiers[0].Winner = &asset.Variant{Format: "avif", Encode: "avif-q60", File: digest.FileOf(foreign)}
	ann.Must(lock.Write(ann.Dir, locked))
	s.Put(picture.Full().Best().Path(bridge), string(foreign))
	ann.Publish(options{})

	bob := ann.Clone()
	if p := bob.Publish(options{}); p.Summary.Encoded+len(p.Receipt.Uploaded) > 0 || bob.Picture(p.Result, key).Full().Best().File != digest.FileOf(foreign) {
		t.Errorf("encoded %d and uploaded %q", p.Summary.Encoded, p.Receipt.Uploaded)
	}
	_, err = pipeline.Build(t.Context(), bob.Dir, pipeline.Options{Reencode: true})
	teamtest.Must(t, err)
	if p := bob.Publish(options{}); p.Receipt.Number != 2 || bob.Picture(p.Result, key).Full().Best().File == digest.FileOf(foreign) {
		t.Errorf("release %d kept the other encoder's file", p.Receipt.Number)
	}
	if p := ann.Publish(options{}); p.Receipt.Number != 2 {
		t.Error("the first machine put its own encode back")
	}
}

func TestConflictMarkersInTheLockAreNamed(t *testing.T) {
	ann := teamtest.InFolder(t).Founded()
	ann.Write(lock.File, strings.Replace(ann.Read(lock.File), "\n", "\n<<<<<<< HEAD\n", 1))
	ann.Refused(options{}, "spritekiln.lock:2", "conflict markers")
}

func TestATargetThatCannotBeReachedFailsBeforeEncoding(t *testing.T) {
	s := teamtest.InFake(t)
	ann := s.Artist(teamtest.FirstArt())
	teamtest.Must(t, target.TestConnection(t.Context(), ann.Dir, s.Remote()))
	s.Settings.To = "s3://absent/game"
	remote := s.Remote()
	remote.Retry = bucket.RetryPolicy{Tries: 1}
	teamtest.WantWords(t, target.TestConnection(t.Context(), ann.Dir, remote), `no bucket named "absent"`)
	ann.Refused(options{Remote: remote}, `no bucket named "absent"`)
	if _, err := os.Stat(ann.Path(project.CacheDir + "/objects")); err == nil {
		t.Error("it built first")
	}
}

func TestAFailureAfterTheSwapIsOnlyAWarning(t *testing.T) {
	for name, fail := range map[string]func(a teamtest.Artist, cancel func()){
		"dist cannot be written": func(a teamtest.Artist, _ func()) {
			a.Delete(project.DistDir)
			a.Write(project.DistDir, "in the way")
		},
		"the lock cannot be written": func(a teamtest.Artist, _ func()) {
			a.Delete(lock.File)
			a.Write(lock.File+"/file", "in the way")
		},
		"the base cannot be written": func(a teamtest.Artist, _ func()) {
			a.Delete(project.BaseDir)
			a.Write(project.BaseDir, "in the way")
		},
		"it is cancelled": func(_ teamtest.Artist, cancel func()) { cancel() },
		"the store stops answering": func(a teamtest.Artist, _ func()) {
			a.Fake.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
				w.WriteHeader(http.StatusServiceUnavailable)
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := teamtest.InFake(t)
			ann := s.Founded().Draw(art{bridge: 5})
			if strings.Contains(name, "store") {
				s.Settings.PublicURL = s.Settings.Endpoint + "/art/game"
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			remote := s.Remote()
			remote.Retry.Tries = 1
			p, err := pipeline.Publish(ctx, ann.Dir, options{Remote: remote, Options: pipeline.Options{Progress: func(e progress.Event) {
				if e.Stage == progress.Upload && e.Detail == format.ManifestPath {
					fail(ann, cancel)
				}
			}}})
			teamtest.Must(t, err)
			if !p.Live || p.Problems.Failed() || p.Problems.Count(problem.Warning) == 0 {
				t.Errorf("live is %v, with %v", p.Live, p.Problems)
			}
			s.Fake.Intercept(nil)
			s.WantLive(teamtest.FirstArt().With(art{bridge: 5}))
		})
	}
}

func TestAStrictPublishStopsBeforeTheUpload(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Founded().Draw(art{bridge: 5})
	ann.Set(project.SetRule("icnos", "trim", false))
	if p := ann.Publish(options{Strict: true}); p.Live || len(p.Receipt.Uploaded) > 0 {
		t.Errorf("it uploaded %q in spite of %v", p.Receipt.Uploaded, p.Problems)
	}
	s.WantLive(teamtest.FirstArt())
}
