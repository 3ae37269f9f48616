package pipeline_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

func TestNoMetadataIsPublishedAndNoPixelChanges(t *testing.T) {
	const secret = "secret-sequel"
	s := teamtest.InFolder(t)
	ann := s.Artist(nil)
	picture := projecttest.Blot(1, 12, 12, 2)
	names := []string{archer, bridge, "blend/mask", projecttest.Miner + "idle", projecttest.Miner + "still"}
	for _, name := range names {
		ann.Write(name+".png", projecttest.PNGWithText(t, picture, secret))
	}
	for _, path := range []string{"artwork/photo.jpg", "portraits/elves/queen.jpeg"} {
		ann.Write(path, projecttest.JPEGWithText(t, teamtest.Picture(16, 7), secret))
	}
	ann.Write(projecttest.Miner+"unit.json", `{"animations": {"idle": {"columns": 1, "rows": 1}}}`)
	ann.Publish(options{})

	originals := 0
	for path, content := range s.Files() {
		if strings.Contains(content, secret) {
			t.Errorf("%s holds the text", path)
		}
		switch {
		case strings.HasSuffix(path, ".jpg"):
			originals++
			if content != projecttest.JPEGWithText(t, teamtest.Picture(16, 7), "") {
				t.Errorf("%s is not the artist's file less its text", path)
			}
		case strings.HasSuffix(path, ".png") && slices.Contains(names, format.Stem(format.Stem(path))):
			originals++
			if arttest.Furthest(arttest.FromPNG(t, []byte(content)), picture) > 0 {
				t.Errorf("%s has other pixels", path)
			}
		}
	}
	if originals != len(names)+2 {
		t.Errorf("found %d originals among %q", originals, s.KeysIn(""))
	}
}

func TestALinkOutOfTheProjectNeedsARuleAndWhatIsLiveStays(t *testing.T) {
	const link = "artwork/shared"
	s := teamtest.InFolder(t)
	outside := s.Artist(art{"pictures/map": 7})
	ann := s.Artist(art{bridge: 4})
	ann.Link(link, outside.Path("pictures"))
	unruled := ann.Read(project.SettingsFile)
	teamtest.WantWords(t, ann.Publish(options{}).Problems, link, "out of the project", "[follow-link]")
	s.WantLive(art{bridge: 4})

	ann.Set(project.FollowLink(link))
	ann.Publish(options{})
	s.WantLive(art{bridge: 4, link + "/map": 7})

	ann.Write(project.SettingsFile, unruled)
	outside.Draw(art{"pictures/map": 8, "pictures/passport": 9})
	ann.Draw(art{bridge: 5}).MustBuild()
	teamtest.WantWords(t, ann.Publish(options{}).Problems, link, "[follow-link]")
	s.WantLive(art{bridge: 5, link + "/map": 7})
}

func TestARulePublishesAnyTypeUnchanged(t *testing.T) {
	files := map[string]string{
		"levels/one.json": "{ \"tiles\": [1,2] }\r\n", "fonts/ui.fnt": "info face=ui", "levels/LICENSE.txt": "free",
		"records/scores.json": `{"best": 9}`, "records/old/first.json": "[]", "uploads/notice.json": `{"id": "a", "paths": []}`,
		"shards/share.json": `{"hardness": 7}`, "releases/000001-0123456789.json": "{}",
	}
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Artist(art{bridge: 4})
		for path, content := range files {
			ann.Write(path, content)
		}
		teamtest.WantWords(t, ann.Publish(options{}).Problems, ".fnt", ".json", "[publish-type]")
		teamtest.WantList(t, s.KeysIn("levels/"))
		ann.Set(project.PublishType("levels/one.json"), project.PublishType("fonts/ui.fnt"), project.SetRule("levels", "publish", true))
		ann.Publish(options{})

		// The files must outlive all that reads or clears the target's own folders.
		bob := s.Artist(art{tower: 5})
		bob.Delete(project.SettingsFile)
		bob.Publish(options{})
		ann.Draw(art{bridge: 6}).Publish(options{})
		plan, err := history.PlanPrune(t.Context(), ann.Dir, s.Remote(), history.Retention{Releases: 1, Grace: -time.Minute})
		teamtest.Must(t, err)
		_, err = plan.Run(t.Context())
		teamtest.Must(t, err)
		s.WantLive(art{bridge: 6, tower: 5})
		for path, content := range files {
			if got := s.Fetch(s.Index(format.GroupOf(path)).Media[path]); string(got) != content {
				t.Errorf("%s is published as %q", path, got)
			}
		}
		if v, err := history.Verify(t.Context(), ann.Dir, history.VerifyOptions{Remote: s.Remote()}); err != nil || len(v.Findings) > 0 {
			t.Errorf("verify found %+v: %v", v, err)
		}
	})
}
