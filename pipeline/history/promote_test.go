package history_test

import (
	"maps"
	"strings"
	"testing"

	"spritekiln/pipeline/history"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/lock"
)

// promote copies a release from an artist's target to another.
func promote(a teamtest.Artist, to *teamtest.Team, o history.PromoteOptions) (*history.Promoted, error) {
	o.From = a.Remote()
	o.To = to.Remote()
	return history.Promote(a.T.Context(), a.Dir, o)
}

func mustPromote(a teamtest.Artist, to *teamtest.Team, number int) *history.Promoted {
	a.T.Helper()
	p, err := promote(a, to, history.PromoteOptions{Number: number})
	a.Must(err)
	return p
}

func TestPromoteNeedsNoArtAndChangesNoProject(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		staging, mirror := teamtest.InFolder(t), teamtest.InFolder(t)
		veteran(staging)
		ci := staging.Artist(nil)
		if p := mustPromote(ci, s, 0); p.Source != 3 || p.Number != 1 || len(p.Changes.Added) != 4 {
			t.Errorf("got %+v", p)
		}
		s.WantLive(teamtest.FirstArt().With(art{bridge: 6}))
		teamtest.WantList(t, mustPromote(ci, s, 0).Uploaded)

		teamtest.WantList(t, mustPromote(ci, s, 1).Changes.Changed, bridge+".png")
		s.WantLive(teamtest.FirstArt())
		staging.WantLive(teamtest.FirstArt().With(art{bridge: 6}))
		if ci.Read(lock.File)+ci.Read("dist/manifest.json") != "" {
			t.Error("it wrote the lock or dist")
		}

		onward := s.Artist(nil)
		wantHistory(onward, "2 live", "1")
		wantFindings(onward)
		mustPromote(onward, mirror, 1)
		mirror.WantLive(teamtest.FirstArt().With(art{bridge: 6}))
	})
}

func TestPromoteReplacesTheWholeReleaseAndCanBeRolledBack(t *testing.T) {
	production := teamtest.InFolder(t)
	bob := production.Artist(art{tower: 5})
	bob.Publish(options{})
	ann := teamtest.InFolder(t).Founded()
	before := production.Files()
	dry, err := promote(ann, production, history.PromoteOptions{DryRun: true})
	teamtest.Must(t, err)
	teamtest.WantList(t, dry.Changes.Removed, tower+".png")
	if !maps.Equal(production.Files(), before) {
		t.Error("a dry run changed the target")
	}
	mustPromote(ann, production, 0)
	production.WantLive(teamtest.FirstArt())
	teamtest.WantList(t, bob.Publish(options{}).Plan.Behind, tower+".png")
	teamtest.Must(t, rollback(bob, 0))
	production.WantLive(art{tower: 5})
}

func TestPromoteRefusesWhatItCannotCopy(t *testing.T) {
	staging, production := teamtest.InFolder(t), teamtest.InFolder(t)
	refused := func(a teamtest.Artist, to *teamtest.Team, number int, words ...string) {
		t.Helper()
		_, err := promote(a, to, history.PromoteOptions{Number: number})
		teamtest.WantWords(t, err, words...)
		production.WantLive(art{})
	}
	refused(staging.Artist(nil), production, 0, "no live release")
	ann := staging.Founded()
	refused(ann, production, 2, "no release 2")
	refused(ann, staging, 0, "are the same")

	single := staging.KeysIn(miner)[0]
	staging.Lose(single)
	refused(staging.Artist(nil), production, 0, single, "cannot be found")
	teamtest.WantList(t, production.KeysIn(""))
	staging.Put(single, "damaged")
	_, err := promote(ann, production, history.PromoteOptions{})
	teamtest.WantWords(t, err, single, "has lost")
	production.WantLive(art{})
}

func TestPromoteDoesNotOverwriteAPublishThatCameBetween(t *testing.T) {
	production := teamtest.InFake(t)
	production.Artist(art{tower: 5}).Publish(options{})
	production.Before("PUT manifest.json", production.Artist(art{coin: 6}).Meanwhile)
	_, err := promote(teamtest.InFolder(t).Founded(), production, history.PromoteOptions{})
	teamtest.WantWords(t, err, "Someone published", "[show-history]")
	production.WantLive(art{tower: 5, coin: 6})
	wantHistory(production.Artist(nil), "3 live", "1") // The promotion had taken number 2.
}

func TestAMessageIsShownInTheHistoryAndFollowsAPromotion(t *testing.T) {
	const message = `Épées & <boucliers> "v2"`
	wantMessages := func(s *teamtest.Team, want ...string) {
		t.Helper()
		releases, err := history.List(t.Context(), t.TempDir(), s.Remote())
		teamtest.Must(t, err)
		var got []string
		for _, r := range releases {
			got = append(got, r.Message)
		}
		teamtest.WantList(t, got, want...)
	}
	staging, production := teamtest.InFolder(t), teamtest.InFolder(t)
	ann := staging.Founded().Draw(art{bridge: 5})
	for _, bad := range []string{"two\nlines", "\x1b[2J", "\xff", strings.Repeat("é", 201)} {
		ann.Refused(options{Message: bad}, "one line of at most 200")
		_, err := promote(ann, production, history.PromoteOptions{Message: bad})
		teamtest.WantWords(t, err, "one line of at most 200")
	}
	ann.Publish(options{Message: message})
	ann.Publish(options{Message: "Nothing changed, so there is no release to carry this."})
	wantMessages(staging, message, "")

	mustPromote(ann, production, 0)
	mustPromote(ann, production, 1)
	longest := strings.Repeat("é", 200)
	_, err := promote(ann, production, history.PromoteOptions{Message: longest})
	teamtest.Must(t, err)
	wantMessages(production, longest, "Promoted from release 1", message)
}
