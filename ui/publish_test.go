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

	"spritekiln/app/keys/keystest"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/view/viewtest"
)

func (a *artist) publish(expect string) {
	a.t.Helper()
	a.menu("Publish")
	a.see(expect)
	a.settle()
}

func (a *artist) wantLive(name string, shade int) {
	a.t.Helper()
	if live, err := a.host.ws.ReadVersion(a.t.Context(), 0, name); err != nil || live.ID != digest.Of(picture(shade)) {
		a.t.Errorf("%s was not published from picture %d; error: %v", name, shade, err)
	}
}

// fillForm types in the fields of the target's form that follow its name.
func (a *artist) fillForm(texts ...string) { a.fill(append([]string{""}, texts...)...) }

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
	keystest.Isolate(t)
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
		a.fillForm(endpoint, "", "wrong", "game", "id", secret)
		a.tap("Test connection")
		a.see("wrong")
		a.fillForm(endpoint, "", "art")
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
		a.tap("Enter keys…")
		a.fillForm(endpoint, "", "art", "game", "id", secret)
		a.tap("Save")
		a.see("No problems")
	}
}

func TestR2TakesAnAccountID(t *testing.T) {
	a := launch(t, newProject(t))
	a.host.Show("Publish", "")
	a.tap("Change…", "Cloudflare R2")
	a.fillForm("my account", "art")
	a.see("Paste the account ID")
	if viewtest.Control(a.top(), "Save") != nil {
		t.Error("it can be saved without an account")
	}
	a.fillForm(strings.Repeat("a1", 16))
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
	a.see(project.SettingsFile)
}

func TestARollbackOfARemovalHolds(t *testing.T) {
	a := launch(t, newProject(t, archer, scout))
	a.publish("Release 1 is live")
	a.tap("Library", "elves", "scout", "Remove")
	a.see("Removed scout.png.")
	a.menu("Publish")
	a.tap("Remove and publish")
	a.see("Release 2 is live")
	a.tap("Roll back", "Roll back")
	a.see("Rolled back to release 1")
	a.publish("is live")
	a.wantLive(scout, 1)
}

func TestArtOutsideTheUsualFoldersIsListedFirst(t *testing.T) {
	a := launch(t, newProject(t, "hero.png"))
	a.see("Project folder")
	if first := a.host.state.Library.Categories[0]; first.Name != "" {
		t.Errorf("%s comes first", first.Name)
	}
}
