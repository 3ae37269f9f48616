package ui

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/zalando/go-keyring"

	"spritekiln/pipeline"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/view/viewtest"
)

func (a *artist) publish(expect string) {
	a.t.Helper()
	a.menu("Publish")
	a.see(expect)
	a.settle()
}

func (a *artist) wantLocked(name string, shade int) {
	a.t.Helper()
	if locked, err := lock.Read(a.dir); err != nil || locked[name].Source != digest.Of(picture(shade)) {
		a.t.Errorf("%s was not published from picture %d; error: %v", name, shade, err)
	}
}

func TestPublishAsksBeforeARemoval(t *testing.T) {
	a := launch(t, newProject(t, archer, scout))
	a.publish("Release 1 is live")
	a.tap("Library", "elves", "scout", "Remove")
	a.see("Removed scout.png.")
	before := a.read("published/manifest.json")
	a.publish("Take 1 file out of the release?")
	a.see(scout)
	a.tap("Cancel")
	if a.read("published/manifest.json") != before {
		t.Error("it was published without a yes")
	}
	a.menu("Publish")
	a.tap("Remove and publish")
	a.see("Release 2 is live")
	a.see("1 removed")
}

// colleague returns a copy of a's project, which publishes to the same folder.
func (a *artist) colleague(names ...string) string {
	dir := newProject(a.t, names...)
	write(a.t, dir, lock.File, []byte(a.read(lock.File)))
	write(a.t, dir, project.SettingsFile, []byte("[target]\nto = '"+filepath.Join(a.dir, "published")+"'\n"))
	return dir
}

func TestAConflictAsksWhoseToKeep(t *testing.T) {
	a := launch(t, newProject(t, archer, scout, poster))
	a.publish("Release 1 is live")
	theirs := a.colleague(archer, scout, poster)
	write(t, theirs, scout, picture(11))
	write(t, theirs, poster, picture(12))
	if p, err := pipeline.Publish(t.Context(), theirs, pipeline.PublishOptions{}); err != nil || p.Problems.Failed() {
		t.Fatal(p, err)
	}
	a.save(archer, 20)
	a.save(poster, 22)
	a.publish("Someone else has published")
	a.see("theirs: scout.png")
	a.tap("Keep both")
	a.see("Someone else has published")
	if viewtest.Control(a.top(), "Keep both") != nil {
		t.Error("it offers to keep both of one file")
	}
	a.tap("Keep mine")
	a.see("Release 3 is live")
	a.wantLocked(archer, 20)
	a.wantLocked(poster, 22)
	a.wantLocked(scout, 11)
}

func TestVerifyRollBackAndCleanUp(t *testing.T) {
	a := launch(t, newProject(t, poster))
	a.publish("Release 1 is live")
	first := a.read("published/manifest.json")
	a.save(poster, 1)
	a.tap("Is my art live?")
	a.see("It has changed since it was published")
	a.tap("OK")
	a.publish("Release 2 is live")
	a.tap("Is my art live?")
	a.see("Yes, your art is live")
	a.tap("OK", "Roll back", "Roll back")
	a.see("Rolled back to release 1")
	if a.read("published/manifest.json") != first {
		t.Error("the first manifest is not live")
	}
	a.tap("Restore", "Restore")
	a.see("Everything is published")

	old := filepath.Join(a.dir, "published", "artwork", "poster."+digest.Of(picture(0)).Short()+".png")
	if _, err := os.Stat(old); err != nil {
		t.Fatal(err)
	}
	a.tap("Clean up…", "List what would go")
	a.see("There is nothing to clean up.")
	time.Sleep(10 * time.Millisecond) // A file's time is coarser than the clock.
	a.tap("Clean up…")
	a.fill("1", "0")
	a.tap("List what would go", "Delete")
	a.see("Deleted ")
	if _, err := os.Stat(old); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the old picture is still there: %v", err)
	}
}

// fakeBucket serves a bucket called art. Each write first passes through gate.
func fakeBucket(t *testing.T, gate func(*http.Request)) (endpoint string, holds func(key string) bool) {
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "")
	store := s3mem.New()
	if err := store.CreateBucket("art"); err != nil {
		t.Fatal(err)
	}
	fake := gofakes3.New(store).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			gate(r)
		}
		fake.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, func(key string) bool {
		_, err := store.HeadObject("art", key)
		return err == nil
	}
}

func TestABucketIsSetTestedAndPublishedTo(t *testing.T) {
	const secret = "very-secret-words"
	for place, mock := range map[string]func(){
		"in the system keyring":             keyring.MockInit,
		"in memory until Spritekiln closes": func() { keyring.MockInitWithError(errors.New("none")) },
	} {
		mock()
		endpoint, holds := fakeBucket(t, func(*http.Request) {})
		a := launch(t, newProject(t, archer))
		a.host.Show("Publish", "")
		a.tap("Change…", "S3")
		a.fill(endpoint, "", "wrong", "game", "id", secret)
		a.tap("Test connection")
		a.see("wrong")
		a.fill(endpoint, "", "art")
		a.tap("Test connection")
		a.see("It works.")
		a.tap("Save")
		a.see("s3://art/game")
		a.see("The keys are " + place)
		a.publish("Release 1 is live")
		if !holds("game/manifest.json") {
			t.Error("the bucket has no manifest")
		}
		_ = fs.WalkDir(os.DirFS(a.dir), ".", func(name string, _ fs.DirEntry, _ error) error {
			if strings.Contains(a.read(name), secret) {
				t.Errorf("the secret is in %s", name)
			}
			return nil
		})
		a.tap("Forget")
		a.see("The keys are not set.")
		a.publish("Not published")
		a.see("Enter them with Change")
	}
}

func TestR2TakesAnAccountID(t *testing.T) {
	a := launch(t, newProject(t))
	a.host.Show("Publish", "")
	a.tap("Change…", "Cloudflare R2")
	a.fill("my account", "art")
	a.see("Paste the account ID")
	if viewtest.Control(a.top(), "Save") != nil {
		t.Error("it can be saved without an account")
	}
	a.fill(strings.Repeat("a1", 16))
	if viewtest.Control(a.top(), "Save") == nil {
		t.Error("an account ID was refused")
	}
}

func TestCancelStopsAnUploadAndQuittingAsks(t *testing.T) {
	keyring.MockInit()
	released := make(chan struct{})
	endpoint, holds := fakeBucket(t, func(*http.Request) { <-released })
	defer close(released)
	t.Setenv("AWS_ACCESS_KEY_ID", "id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	dir := newProject(t, archer)
	write(t, dir, project.SettingsFile, []byte("[target]\nto = 's3://art'\nendpoint = '"+endpoint+"'\n"))
	a := launch(t, dir)
	a.menu("Publish")
	a.see("Publishing: upload")
	a.quit()
	a.see("Stop publishing?")
	a.tap("Cancel", "Cancel")
	a.see("Publishing was cancelled")
	if holds("manifest.json") {
		t.Error("a release went live")
	}
}

func TestTheQuestionOfStoppingEndsWithThePublish(t *testing.T) {
	keyring.MockInit()
	released := make(chan struct{})
	release := sync.OnceFunc(func() { close(released) })
	endpoint, _ := fakeBucket(t, func(*http.Request) { <-released })
	defer release()
	t.Setenv("AWS_ACCESS_KEY_ID", "id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	dir := newProject(t, archer)
	write(t, dir, project.SettingsFile, []byte("[target]\nto = 's3://art'\nendpoint = '"+endpoint+"'\n"))
	a := launch(t, dir)
	a.menu("Publish")
	a.see("Publishing: upload")
	a.closeProject()
	a.see("Stop publishing?")
	release()
	a.see("Release 1 is live")
}

func TestARuleThatChangesOnlyASheetIsAChangeToPublish(t *testing.T) {
	a := launch(t, newProject(t, archer, scout))
	a.publish("Release 1 is live")
	a.host.Edit("Kept.", project.SetRule(archer, "lossless", true))
	a.see("1 change to publish")
	a.see("atlases/units-elves-0.png")
}

func TestARemovalThatWasRolledBackIsAskedAboutAgain(t *testing.T) {
	a := launch(t, newProject(t, archer, scout))
	a.publish("Release 1 is live")
	a.tap("Library", "elves", "scout", "Remove")
	a.see("Removed scout.png.")
	a.menu("Publish")
	a.tap("Remove and publish")
	a.see("Release 2 is live")
	a.tap("Roll back", "Roll back")
	a.see("Rolled back to release 1")
	a.see("What will change")
	a.see(scout)
	a.publish("Take 1 file out of the release?")
}

func TestArtOutsideTheUsualFoldersIsListedFirst(t *testing.T) {
	a := launch(t, newProject(t, "hero.png"))
	a.see("Project folder")
	if first := a.host.state.Library.Categories[0]; first.Name != "" {
		t.Errorf("%s comes first", first.Name)
	}
}
