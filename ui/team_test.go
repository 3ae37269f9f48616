package ui

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/view/viewtest"
)

// colleague has a copy of a's art, and publishes to the same folder.
type colleague struct {
	t   *testing.T
	dir string
}

func (a *artist) colleague(names ...string) colleague {
	c := colleague{a.t, newProject(a.t, names...)}
	write(a.t, c.dir, project.SettingsFile, []byte("[target]\nto = '"+filepath.Join(a.dir, "published")+"'\n"))
	c.publish(nil)
	return c
}

func (c colleague) publish(shades map[string]int) {
	c.t.Helper()
	for name, shade := range shades {
		write(c.t, c.dir, name, picture(shade))
	}
	p, err := pipeline.Publish(c.t.Context(), c.dir, pipeline.PublishOptions{})
	if err != nil {
		c.t.Fatal(err)
	}
	if !p.Live {
		c.t.Fatal(p.Problems)
	}
}

func (a *artist) seePictures(n int) {
	a.t.Helper()
	a.until("the pictures", func() bool {
		thumbs := viewtest.All[*kit.Thumb](a.top())
		return len(thumbs) == n && !slices.ContainsFunc(thumbs, func(t *kit.Thumb) bool { return !t.Loaded() })
	})
}

func TestAConflictIsAskedForEachFileWithBothPictures(t *testing.T) {
	const sound = "artwork/roar.ogg"
	names := []string{archer, scout, poster, sound, "units/elves/mage.png"}
	a := launch(t, newProject(t, names...))
	a.publish("Release 1 is live")
	a.colleague(names...).publish(map[string]int{archer: 10, scout: 11, poster: 12, sound: 13})
	a.save(archer, 20)
	a.save(poster, 22)
	a.save(sound, 23)
	a.save(names[4], 24)
	a.see("3 files to decide")
	a.publish("(1 of 3)")
	a.see(poster)
	a.seePictures(2)
	a.tap("Keep mine", "Cancel")
	a.see("it needs your answer")
	a.tap("3 problems", "Choose and publish…")
	a.see("(1 of 3)")
	a.tap("Keep theirs")
	a.see("It has no picture")
	a.tap("Keep theirs")
	a.see(archer)
	a.seePictures(2)
	a.tap("Keep mine")
	a.see("Release 3 is live")
	for name, shade := range map[string]int{archer: 20, scout: 11, poster: 12, sound: 13, names[4]: 24} {
		a.wantLive(name, shade)
	}
	a.settle()
	a.see("Release 3 is live")
	a.see("2 files to decide")
	a.tap("Fetch theirs…", "Fetch")
	a.see("Fetched 2 files.")
	a.wantPicture(poster, 12)
	a.see("1 file behind the live release")
}

func TestARemovalOfWhatSomeoneChangedIsAskedOnce(t *testing.T) {
	a := launch(t, newProject(t, archer, scout))
	a.publish("Release 1 is live")
	a.colleague(archer, scout).publish(map[string]int{scout: 11})
	a.tap("Library", "elves", "scout", "Remove")
	a.see("Removed scout.png.")
	a.publish("You removed it.")
	a.seePictures(1)
	a.tap("Remove it")
	a.see("Release 3 is live")
	a.see("1 removed")
}

func TestAnAnswerForTheRestRemovesNothingUnseen(t *testing.T) {
	const mage = "units/elves/mage.png"
	a := launch(t, newProject(t, archer, scout, poster, mage))
	a.publish("Release 1 is live")
	a.colleague(archer, scout, poster, mage).publish(map[string]int{archer: 10, scout: 11, poster: 12})
	a.tap("Library", "elves", "archer", "Remove")
	a.see("Removed archer.png.")
	a.save(scout, 21)
	a.save(poster, 22)
	a.publish("(1 of 3)")
	viewtest.All[*kit.Check](a.top())[0].SetChecked(true)
	a.tap("Keep mine")
	a.see("(3 of 3)")
	a.tap("Keep theirs")
	a.see("Release 3 is live")
	a.wantLive(archer, 10)
	a.wantLive(scout, 21)
	a.wantLive(poster, 22)
}

func TestAFileThatIsBehindIsFetchedOrPublishedAlone(t *testing.T) {
	a := launch(t, newProject(t, archer, poster))
	a.publish("Release 1 is live")
	a.colleague(archer, poster).publish(map[string]int{archer: 10, poster: 11})
	a.menu("Refresh")
	a.see("2 files behind")
	a.tap("Fetch")
	a.see("Fetched 2 files.")
	a.wantPicture(poster, 11)
	a.tap("Undo")
	a.see("Undid fetching 2 files.")
	a.settle()
	a.see("2 files behind")
	a.wantPicture(poster, 1)
	a.host.Act(problem.Problem{Path: poster, Action: problem.Overwrite})
	a.tap("Overwrite")
	a.see("Release 3 is live")
	a.see("1 file behind")
}

func TestTheLibraryFetchesAnEarlierVersion(t *testing.T) {
	a := launch(t, newProject(t, poster))
	a.tap("Publish")
	a.see("Release 1 is live")
	a.save(poster, 1)
	a.fill("A brighter poster")
	a.publish("Release 2 is live")
	a.see("A brighter poster")
	if text := viewtest.All[*kit.Entry](a.top())[0].Text; text != "" {
		t.Errorf("the next publish would say %q too", text)
	}
	a.host.Show(view.Library, poster)
	a.tap("Versions…")
	a.see("the very version that you have")
	viewtest.All[*kit.Select](a.top())[0].SetSelectedIndex(1)
	a.seePictures(2)
	a.tap("Fetch")
	a.see("Fetched 1 file.")
	a.wantPicture(poster, 0)
	a.see("1 change to publish")
}

func TestNamedTargetsAreAddedChosenPromotedAndDeleted(t *testing.T) {
	a := launch(t, newProject(t, poster))
	a.host.Show(view.Publish, "")
	a.tap("Change…")
	a.fill("staging")
	a.tap("Save")
	a.see("Publish to staging")
	a.tap("Add…")
	a.fill("Staging")
	a.see("already a target")
	a.fill("production")
	a.tap("Save")
	a.see("Publish to production")
	a.settle()
	choose := func(i int) { viewtest.All[*kit.Select](a.top())[0].SetSelectedIndex(i) }
	choose(1)
	a.tap("Publish to staging")
	a.see("Release 1 is live")
	a.tap("Promote…")
	a.see("Promote to production?")
	a.see(poster)
	const manifest = "published-production/manifest.json"
	if a.read(manifest) != "" {
		t.Error("it was promoted without a yes")
	}
	a.tap("Promote")
	a.see("It is live on production, as release 1.")
	if a.read(manifest) != a.read("published/manifest.json") {
		t.Error("the two targets differ")
	}
	choose(0)
	a.see("Publish to production")
	a.tap("Change…", "Delete")
	a.see("Publish to staging")
	if strings.Contains(a.read(project.SettingsFile), "[targets.production]") || a.read(manifest) == "" {
		t.Errorf("the release is gone, or the settings are:\n%s", a.read(project.SettingsFile))
	}
}

func TestALinkAndATypeArePublishedInOneClick(t *testing.T) {
	dir := newProject(t, archer)
	write(t, dir, "artwork/level.xyz", []byte("level"))
	a := launch(t, dir)
	a.tap("1 note", "Publish this type")
	a.see("2 changes to publish")
	a.tap("Undo")
	a.see("1 change to publish")
	if err := os.Symlink(newProject(t, "gem.png"), filepath.Join(dir, "icons")); err != nil {
		t.Skip("this system makes no links:", err)
	}
	a.menu("Refresh")
	a.tap("Follow this link")
	a.see("2 changes to publish")
}

func TestArtThatIsNotHereIsTakenOutFromItsNote(t *testing.T) {
	a := launch(t, newProject(t, archer, poster))
	a.publish("Release 1 is live")
	if err := os.Remove(filepath.Join(a.dir, poster)); err != nil {
		t.Fatal(err)
	}
	a.menu("Refresh")
	a.tap("1 note", "Take out of the release…", "Remove")
	a.see("1 change to publish")
	a.publish("Take 1 file out of the release?")
}

func TestAStoreThatIgnoresConditionsOffersOneWriter(t *testing.T) {
	endpoint, holds := fakeBucket(t, func(r *http.Request) {
		r.Header.Del("If-Match")
		r.Header.Del("If-None-Match")
	})
	t.Setenv("AWS_ACCESS_KEY_ID", "id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	dir := newProject(t, archer)
	write(t, dir, project.SettingsFile, []byte("[target]\nto = 'b2'\n[targets.b2]\nto = 's3://art'\nendpoint = '"+endpoint+"'\n"))
	a := launch(t, dir)
	a.publish("Not published")
	a.tap("Only this computer publishes…", "Yes, only this one")
	a.see("Saved.")
	a.publish("Release 1 is live")
	if !holds("manifest.json") {
		t.Error("the bucket has no manifest")
	}
}
