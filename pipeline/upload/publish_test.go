package upload_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
)

func TestARepeatUploadsNothingAndAnEditOnlyItsOwn(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Artist(teamtest.FirstArt())
		first := ann.Publish(options{})
		s.WantLive(teamtest.FirstArt())
		teamtest.WantList(t, first.Receipt.Uploaded, s.KeysIn("")...)
		if again := ann.Publish(options{}); len(again.Receipt.Uploaded)+again.Changes.Len()+again.Plan.Len() > 0 || again.Receipt.Unchanged != len(first.Receipt.Uploaded) || again.Receipt.Number != 1 {
			t.Errorf("a repeat gave %+v", again)
		}
		edit := ann.Draw(art{archer: 9}).Publish(options{})
		s.WantLive(teamtest.FirstArt().With(art{archer: 9}))
		teamtest.WantList(t, edit.Changes.Changed, archer+".png")
		for _, path := range edit.Receipt.Uploaded {
			if !strings.Contains(path, "elves") && !strings.HasPrefix(path, "releases/") && !strings.HasPrefix(path, "manifest.") {
				t.Errorf("an edit of an elf uploaded %s", path)
			}
		}
	})
}

func TestFilesGoBeforeWhatNamesThemWithTheirHeaders(t *testing.T) {
	s := teamtest.InFake(t)
	s.Founded()
	var stages []int
	for _, write := range s.Writes() {
		path := strings.TrimPrefix(write, "PUT ")
		if strings.HasPrefix(path, "POST") || strings.HasPrefix(path, format.UploadsDir) || bucket.IsPartial(path) {
			continue // The probe of the store and the notice of the upload are gone by now.
		}
		stage := 0
		cache := "public, max-age=31536000, immutable"
		if strings.HasSuffix(path, ".json") {
			stage = 1 + slices.IndexFunc([]string{"atlases", "indexes", "records", "manifest", "releases"}, func(p string) bool { return strings.HasPrefix(path, p) })
		}
		if path == "manifest.json" {
			stage, cache = 6, "no-cache"
		}
		stages = append(stages, stage)
		if got, err := s.Bucket.Headers(t.Context(), path); err != nil || got.CacheControl != cache || !strings.HasSuffix(got.ContentType, path[strings.LastIndex(path, ".")+1:]) {
			t.Errorf("%s is stored with %v: %v", path, got, err)
		}
	}
	if !slices.Equal(slices.Compact(slices.Clone(stages)), []int{0, 1, 2, 3, 4, 5, 6}) {
		t.Errorf("wrote in the order %v", stages)
	}
}

func TestOverAThousandFilesTakeOnlyListingsToFindUnchanged(t *testing.T) {
	s := teamtest.InFake(t)
	ann := s.Artist(nil)
	for i := range 1100 {
		ann.Write(fmt.Sprintf("sounds/%d.ogg", i), fmt.Sprint("sound ", i))
	}
	ann.Publish(options{})
	s.Fake.Requests()
	ann.Publish(options{})
	teamtest.WantList(t, s.Fake.Requests(), "GET manifest.json", "LIST", "LIST")
}

func TestADryRunWritesNothingAndSaysWhatARunDoes(t *testing.T) {
	s := teamtest.InFake(t)
	ann := s.Founded().Draw(art{tower: 5, bridge: 6, druid: 0})
	ann.Remove(druid)
	locked := ann.Read(lock.File)
	s.Writes()
	dry := ann.Publish(teamtest.DryRun())
	if writes := s.Writes(); len(writes) > 0 || ann.Read(lock.File) != locked {
		t.Errorf("a dry run made %q, or wrote the lock", writes)
	}
	for _, changes := range []merge.Changes{dry.Changes, dry.Plan.Changes} {
		teamtest.WantList(t, slices.Concat(changes.Added, changes.Changed, changes.Removed), tower+".png", bridge+".png", druid+".png")
	}
	teamtest.WantList(t, ann.Publish(options{}).Receipt.Uploaded, dry.Receipt.Uploaded...)
}

func TestShardsEncodeEachPictureOnceAndAPlainPublishJoinsThem(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Founded()
		more := art{archer: 9}
		for i := range 7 {
			more[fmt.Sprint("artwork/p", i)] = uint8(20 + i)
		}
		ann.Draw(more)
		machine := func() teamtest.Artist {
			twin := ann.CopyTo(s)
			twin.Delete(project.CacheDir, project.DistDir)
			return twin
		}
		total := 0
		for i := range 3 {
			p := machine().Publish(options{Options: pipeline.Options{Shard: compress.Shard{Index: i + 1, Count: 3}}})
			total += p.Summary.Encoded
			if p.Summary.Encoded == len(more) {
				t.Errorf("shard %d did it all", i+1)
			}
			s.WantLive(teamtest.FirstArt())
		}
		p := machine().Publish(options{})
		if total != len(more) || p.Summary.Encoded > 0 || slices.ContainsFunc(p.Receipt.Uploaded, func(path string) bool { return !strings.HasSuffix(path, ".json") }) {
			t.Errorf("the shards encoded %d; the join encoded %d and uploaded %q", total, p.Summary.Encoded, p.Receipt.Uploaded)
		}
		s.WantLive(teamtest.FirstArt().With(more))
	})
}

func TestWhatTheTargetLostOrDamagedIsSentAgain(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Founded()
		teamtest.Must(t, s.Bucket.Delete(t.Context(), s.KeysIn("atlases/units-elves")))
		teamtest.Must(t, s.Bucket.Put(t.Context(), s.KeysIn(miner)[0], []byte("damaged")))
		p := ann.Clone().Publish(options{})
		teamtest.WantWords(t, p.Problems, "was damaged")
		s.WantLive(teamtest.FirstArt())
	})
}

func TestASecondTargetGetsEverything(t *testing.T) {
	other := teamtest.InFake(t)
	teamtest.InFolder(t).Founded().Clone().CopyTo(other).Publish(options{})
	other.WantLive(teamtest.FirstArt())
}

func TestADeletedManifestLosesNobodysWork(t *testing.T) {
	s := teamtest.InFolder(t)
	s.Founded().Draw(art{bridge: 5}).Publish(options{})
	teamtest.Must(t, s.Bucket.Delete(t.Context(), []string{"manifest.json"}))
	s.Artist(art{tower: 6}).Publish(options{})
	s.WantLive(teamtest.FirstArt().With(art{bridge: 5, tower: 6}))
}

func TestAManifestThatIsNotOursIsLeftAlone(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Artist(teamtest.FirstArt())
	for manifest, words := range map[string]string{`{"name": "My web app"}`: "not a Spritekiln manifest", `{"version": 99}`: "version 99"} {
		teamtest.Must(t, s.Bucket.Put(t.Context(), "manifest.json", []byte(manifest)))
		ann.Refused(teamtest.Overwrite(), words)
	}
}

func TestAReleaseWithNoRecordIsReplacedOnlyOnRequest(t *testing.T) {
	s := teamtest.InFolder(t)
	s.Founded()
	teamtest.Must(t, s.Bucket.Delete(t.Context(), s.KeysIn("releases/")))
	bob := s.Artist(art{tower: 5})
	bob.Refused(options{}, "no sound record", "[overwrite]")
	bob.Publish(teamtest.Overwrite())
	s.WantLive(art{tower: 5})
}
