package bucket_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"spritekiln/pipeline/internal/bucket"
)

func TestFolderDoesNotFollowALinkOutside(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	link := filepath.Join(dir, "artwork")
	err := os.Symlink(outside, link)
	if _, missing := os.Lstat(link); err != nil || missing != nil { // Wine reports success and makes no link.
		t.Skip("cannot make a link")
	}
	err = bucket.NewFolder(dir, reread).Put(t.Context(), picture, []byte("x"))
	if written, _ := os.ReadDir(outside); err == nil || len(written) > 0 {
		t.Error(err, written)
	}
}

func TestAFileIsNoFolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	for _, dir := range []string{file, filepath.Join(file, "below")} {
		wantMessage(t, bucket.NewFolder(dir, reread).Check(t.Context()), "is a file")
	}
}

func TestAListingAgreesWithTheDiskAboutCapitals(t *testing.T) {
	const respelt = "Artwork/A.0123456789.png"
	b := bucket.NewFolder(t.TempDir(), reread)
	must(t, b.Put(t.Context(), respelt, []byte("abc")))
	_, _, err := b.Get(t.Context(), picture)
	anyCase := err == nil
	objects, err := b.List(t.Context(), "")
	must(t, err)
	if len(objects) != 1 || objects[0].AnyCase != anyCase || objects[0].MD5 == "" {
		t.Errorf("listed %+v where ignoring capitals is %v", objects, anyCase)
	}
	if found := keysIn(t, b, picture); (len(found) == 1) != anyCase {
		t.Errorf("found %q where ignoring capitals is %v", found, anyCase)
	}
}

func TestAFileThatIsBeingServedIsReplacedAndDeleted(t *testing.T) {
	dir := t.TempDir()
	b := bucket.NewFolder(dir, reread)
	serve := func() {
		reader, err := os.Open(filepath.Join(dir, manifest))
		must(t, err)
		time.AfterFunc(50*time.Millisecond, func() { _ = reader.Close() })
	}
	must(t, b.Swap(t.Context(), manifest, []byte("one"), ""))
	_, version, err := b.Get(t.Context(), manifest)
	must(t, err)
	serve()
	must(t, b.Swap(t.Context(), manifest, []byte("two"), version))
	serve()
	must(t, b.Delete(t.Context(), []string{manifest}))
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Error(left, err)
	}
}
