package upload_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/project"
)

func TestARepeatUploadsNothingAndAnEditOnlyItsOwn(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		ann := s.artist(firstArt())
		first := ann.publish(options{})
		s.wantLive(firstArt())
		wantList(t, first.Uploaded, s.keysIn("")...)
		if again := ann.publish(options{}); len(again.Uploaded)+again.Changes.Len()+again.Pending().Len() > 0 || again.Unchanged != len(first.Uploaded) || again.Number != 1 {
			t.Errorf("a repeat gave %+v", again)
		}
		edit := ann.draw(art{archer: 9}).publish(options{})
		s.wantLive(firstArt().with(art{archer: 9}))
		wantList(t, edit.Changes.Changed, archer+".png")
		for _, path := range edit.Uploaded {
			if !strings.Contains(path, "elves") && !strings.HasPrefix(path, "releases/") && path != "manifest.json" {
				t.Errorf("an edit of an elf uploaded %s", path)
			}
		}
	})
}

func TestFilesGoBeforeWhatNamesThemWithTheirHeaders(t *testing.T) {
	s := fakeStudio(t)
	s.founded()
	var stages []int
	for _, write := range s.writes() {
		path := strings.TrimPrefix(write, "PUT ")
		stage, cache := 0, "public, max-age=31536000, immutable"
		if strings.HasSuffix(path, ".json") {
			stage = 1 + slices.IndexFunc([]string{"atlases", "indexes", "records", "releases", "manifest"}, func(p string) bool { return strings.HasPrefix(path, p) })
		}
		if stages = append(stages, stage); path == "manifest.json" {
			cache = "no-cache"
		}
		if got, err := s.bucket.Headers(t.Context(), path); err != nil || got.CacheControl != cache || !strings.HasSuffix(got.ContentType, path[strings.LastIndex(path, ".")+1:]) {
			t.Errorf("%s is stored with %v: %v", path, got, err)
		}
	}
	if !slices.Equal(slices.Compact(slices.Clone(stages)), []int{0, 1, 2, 3, 4, 5}) {
		t.Errorf("wrote in the order %v", stages)
	}
}

func TestOverAThousandFilesTakeOnlyListingsToFindUnchanged(t *testing.T) {
	s := fakeStudio(t)
	ann := s.artist(nil)
	for i := range 1100 {
		ann.write(fmt.Sprintf("sounds/%d.ogg", i), fmt.Sprint("sound ", i))
	}
	ann.publish(options{})
	s.fake.Requests()
	ann.publish(options{})
	wantList(t, s.fake.Requests(), "GET manifest.json", "LIST", "LIST")
}

func TestTheDefaultTargetIsTheProjectsPublishedFolder(t *testing.T) {
	ann := folderStudio(t).artist(firstArt())
	for range 2 {
		p, err := pipeline.Publish(t.Context(), ann.dir, options{})
		must(t, err)
		if manifest := ann.read("published/manifest.json"); manifest == "" || manifest != ann.read("dist/manifest.json") || len(p.Sources.Files) != 4 {
			t.Fatalf("published %q from %v", manifest, p.Sources.Files)
		}
	}
}

func TestATargetThatWouldHarmTheProjectIsRefused(t *testing.T) {
	s := folderStudio(t)
	ann := s.artist(firstArt())
	for to, words := range map[string]string{".": "holds the project", "..": "holds the project", "dist/x": "builds write", "units": "holds art"} {
		s.target.To = to
		ann.refused(options{}, words)
	}
}

func TestADryRunWritesNothingAndSaysWhatARunDoes(t *testing.T) {
	s := fakeStudio(t)
	ann := s.founded().draw(art{tower: 5, bridge: 6, druid: 0})
	ann.remove(druid)
	locked, _ := ann.read(lock.File), s.writes()
	dry := ann.publish(options{DryRun: true})
	if writes := s.writes(); len(writes) > 0 || ann.read(lock.File) != locked {
		t.Errorf("a dry run made %q, or wrote the lock", writes)
	}
	for _, changes := range []lock.Changes{dry.Changes, dry.Pending()} {
		wantList(t, slices.Concat(changes.Added, changes.Changed, changes.Removed), tower+".png", bridge+".png", druid+".png")
	}
	wantList(t, ann.publish(options{}).Uploaded, dry.Uploaded...)
}

func TestAnUnreadableImageLeavesTheReleaseAndKeepsTheRestCached(t *testing.T) {
	s := folderStudio(t)
	ann := s.founded().draw(art{tower: 5})
	ann.write("artwork/broken.png", "\x89PNG\r\n\x1a\nnot really")
	if p := ann.refused(options{}, "artwork/broken.png"); p.Summary.Encoded != 1 {
		t.Errorf("encoded %d beside the broken one", p.Summary.Encoded)
	}
	if p := ann.draw(art{"artwork/broken": 0}).publish(options{}); p.Summary.Encoded != 0 {
		t.Errorf("encoded %d again", p.Summary.Encoded)
	}
	s.wantLive(firstArt().with(art{tower: 5}))
}

func TestAFreshCloneEncodesNothing(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		ann := s.founded()
		for name, bob := range map[string]artist{"with the lock": ann.clone(), "without": s.artist(firstArt())} {
			if p := bob.publish(options{}); p.Summary.Encoded+len(p.Uploaded) > 0 || bob.read(lock.File) != ann.read(lock.File) {
				t.Errorf("%s: encoded %d and uploaded %q", name, p.Summary.Encoded, p.Uploaded)
			}
		}
		if p := ann.clone().publish(options{Reencode: true}); p.Summary.Encoded != 3 {
			t.Errorf("Reencode encoded %d", p.Summary.Encoded)
		}
	})
}

func TestWhatAnotherEncoderPublishedIsKeptUntilReencoded(t *testing.T) {
	s := folderStudio(t)
	ann := s.artist(art{bridge: 4})
	ann.build()
	entries, err := lock.Read(ann.dir)
	must(t, err)
	e, foreign := entries[bridge+".png"], []byte("as another encoder wrote it")
	e.Format, e.Winner, e.Files = "avif", "avif-q60", map[string]digest.File{"png": e.Files["png"], "avif": digest.FileOf(foreign)}
	entries[bridge+".png"] = e
	must(t, lock.Write(ann.dir, entries))
	must(t, s.bucket.Put(t.Context(), e.Path(bridge+".png", "avif"), foreign))
	ann.publish(options{})

	bob := ann.clone()
	if p := bob.publish(options{}); p.Summary.Encoded+len(p.Uploaded) > 0 || p.Entries[bridge+".png"].Best() != digest.FileOf(foreign) {
		t.Errorf("encoded %d and uploaded %q", p.Summary.Encoded, p.Uploaded)
	}
	_, err = pipeline.Build(t.Context(), bob.dir, pipeline.Options{Reencode: true})
	must(t, err)
	if p := bob.publish(options{}); p.Number != 2 || p.Entries[bridge+".png"].Best() == digest.FileOf(foreign) {
		t.Errorf("release %d kept the other encoder's file", p.Number)
	}
	if p := ann.publish(options{}); p.Number != 2 {
		t.Error("the first machine put its own encode back")
	}
}

func TestShardsEncodeEachPictureOnceAndAPlainPublishJoinsThem(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		ann := s.founded()
		more := art{archer: 9}
		for i := range 7 {
			more[fmt.Sprint("artwork/p", i)] = uint8(20 + i)
		}
		ann.draw(more)
		total := 0
		for i := range 3 {
			p := ann.clone().publish(options{Shard: compress.Shard{Index: i + 1, Count: 3}})
			if total += p.Summary.Encoded; p.Summary.Encoded == len(more) {
				t.Errorf("shard %d did it all", i+1)
			}
			s.wantLive(firstArt())
		}
		p := ann.clone().publish(options{})
		if total != len(more) || p.Summary.Encoded > 0 || slices.ContainsFunc(p.Uploaded, func(path string) bool { return !strings.HasSuffix(path, ".json") }) {
			t.Errorf("the shards encoded %d; the join encoded %d and uploaded %q", total, p.Summary.Encoded, p.Uploaded)
		}
		s.wantLive(firstArt().with(more))
	})
}

func TestWhatTheTargetLostOrDamagedIsSentAgain(t *testing.T) {
	onEveryTarget(t, func(t *testing.T, s *studio) {
		ann := s.founded()
		must(t, s.bucket.Delete(t.Context(), s.keysIn("atlases/units-elves")))
		must(t, s.bucket.Put(t.Context(), s.keysIn(miner)[0], []byte("damaged")))
		p := ann.clone().publish(options{})
		wantWords(t, p.Problems, "was damaged")
		s.wantLive(firstArt())
	})
}

func TestASecondTargetGetsEverything(t *testing.T) {
	other := fakeStudio(t)
	folderStudio(t).founded().clone().copyTo(other).publish(options{})
	other.wantLive(firstArt())
}

func TestADeletedManifestLosesNobodysWork(t *testing.T) {
	s := folderStudio(t)
	s.founded().draw(art{bridge: 5}).publish(options{})
	must(t, s.bucket.Delete(t.Context(), []string{"manifest.json"}))
	s.artist(art{tower: 6}).publish(options{})
	s.wantLive(firstArt().with(art{bridge: 5, tower: 6}))
}

func TestAManifestThatIsNotOursIsLeftAlone(t *testing.T) {
	s := folderStudio(t)
	ann := s.artist(firstArt())
	for manifest, words := range map[string]string{`{"name": "My web app"}`: "not a Spritekiln manifest", `{"version": 99}`: "version 99"} {
		must(t, s.bucket.Put(t.Context(), "manifest.json", []byte(manifest)))
		ann.refused(options{Overwrite: true}, words)
	}
}

func TestAReleaseWithNoRecordIsReplacedOnlyOnRequest(t *testing.T) {
	s := folderStudio(t)
	s.founded()
	must(t, s.bucket.Delete(t.Context(), s.keysIn("releases/")))
	bob := s.artist(art{tower: 5})
	bob.refused(options{}, "no sound record", "--overwrite")
	bob.publish(options{Overwrite: true})
	s.wantLive(art{tower: 5})
}

func TestConflictMarkersInTheLockAreNamed(t *testing.T) {
	ann := folderStudio(t).founded()
	ann.write(lock.File, strings.Replace(ann.read(lock.File), "\n", "\n<<<<<<< HEAD\n", 1))
	ann.refused(options{}, "spritekiln.lock:2", "conflict markers")
}

func TestATargetThatCannotBeReachedFailsBeforeEncoding(t *testing.T) {
	s := fakeStudio(t)
	ann := s.artist(firstArt())
	must(t, pipeline.TestConnection(t.Context(), ann.dir, s.remote()))
	s.target.To = "s3://absent/game"
	remote := s.remote()
	remote.RetryPolicy = bucket.RetryPolicy{Tries: 1}
	wantWords(t, pipeline.TestConnection(t.Context(), ann.dir, remote), `no bucket named "absent"`)
	ann.refused(options{Remote: remote}, `no bucket named "absent"`)
	if _, err := os.Stat(ann.path(project.CacheDir + "/objects")); err == nil {
		t.Error("it built first")
	}
}
