package pipeline_test

import (
	"os"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/lock"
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
