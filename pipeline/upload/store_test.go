package upload_test

import (
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/history"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/internal/s3test"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/target"
)

func TestAStoreWithoutConditionalWritesIsOnlyForASingleWriter(t *testing.T) {
	for does, store := range map[string]s3test.Interceptor{"ignores": s3test.IgnoresConditions, "refuses": s3test.RefusesConditions} {
		t.Run(does, func(t *testing.T) {
			s := teamtest.InFake(t)
			s.Fake.Intercept(store)
			ann := s.Artist(teamtest.FirstArt())
			words := []string{does + " conditional writes", "[single-writer]"}
			teamtest.WantWords(t, target.TestConnection(t.Context(), ann.Dir, s.Remote()), words...)
			ann.Refused(options{}, words...)

			s.Settings.SingleWriter = true
			teamtest.Must(t, target.TestConnection(t.Context(), ann.Dir, s.Remote()))
			ann.Publish(options{})
			ann.Draw(art{bridge: 5}).Publish(options{})
			s.WantLive(teamtest.FirstArt().With(art{bridge: 5}))
			_, err := history.Rollback(t.Context(), ann.Dir, s.Remote(), 0)
			teamtest.Must(t, err)
			s.WantLive(teamtest.FirstArt())

			// What a single writer published proves nothing about the store.
			s.Settings.SingleWriter = false
			ann.Draw(art{bridge: 6}).Refused(options{}, words...)
		})
	}
}

func TestAStoreIsProvenOnce(t *testing.T) {
	s := teamtest.InFake(t)
	probed := func() bool {
		return slices.ContainsFunc(s.Writes(), func(write string) bool { return bucket.IsPartial(strings.TrimPrefix(write, "PUT ")) })
	}
	s.Founded()
	first := probed()
	s.Artist(art{tower: 5}).Publish(options{})
	if second := probed(); !first || second {
		t.Errorf("the first publish probed: %v, and the second: %v", first, second)
	}
}

func TestPublishingWorksOnStoresWithHabitsOfTheirOwn(t *testing.T) {
	for name, store := range map[string]s3test.Interceptor{
		"bare ETags": s3test.WantsBareETags, "Google's signing": s3test.RejectsSignedAcceptEncoding,
		"MD5 on deletes": s3test.WantsMD5OnDeletes, "no deletes": s3test.ForbidsDeletes,
	} {
		t.Run(name, func(t *testing.T) {
			s := teamtest.InFake(t)
			s.Fake.Intercept(store)
			s.Founded().Draw(art{bridge: 5}).Publish(options{})
			s.WantLive(teamtest.FirstArt().With(art{bridge: 5}))
		})
	}
}

func TestRecordsGrowInStepWithReleases(t *testing.T) {
	const span = 10
	s := teamtest.InFolder(t)
	ann := s.Founded()
	var growth []int
	before := 0
	for round := range uint8(3 * span) {
		ann.Draw(art{archer: 100 + round}).Publish(options{})
		if round%span != span-1 {
			continue
		}
		total := 0
		for path, content := range s.Files() {
			if target.IsRecord(path) {
				total += len(content)
			}
		}
		growth = append(growth, total-before)
		before = total
	}
	// The first span has the founding release too. The last may differ from the one
	// before by a digit here and there.
	if growth[2] > growth[1]+5*span || growth[2] > 4000*span {
		t.Errorf("each %d releases added %v bytes", span, growth)
	}
}
