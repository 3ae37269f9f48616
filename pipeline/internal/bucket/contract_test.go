package bucket_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/internal/s3test"
)

const manifest, picture = "manifest.json", "artwork/a.0123456789.png"

func reread(path string) (digest.File, error) {
	data, err := os.ReadFile(path)
	return digest.FileOf(data), err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func keysIn(t *testing.T, b bucket.Bucket, prefix string) (keys []string) {
	t.Helper()
	objects, err := b.List(t.Context(), prefix)
	must(t, err)
	for _, o := range objects {
		keys = append(keys, o.Key)
	}
	slices.Sort(keys)
	return keys
}

func TestContract(t *testing.T) {
	kinds := map[string]func(*testing.T) bucket.Bucket{
		"folder": func(t *testing.T) bucket.Bucket {
			return bucket.NewFolder(filepath.Join(t.TempDir(), "new", "out"), reread)
		},
		"gofakes3":      func(t *testing.T) bucket.Bucket { return s3test.NewFake(t).Open() },
		"minio":         func(t *testing.T) bucket.Bucket { return s3test.NewMinIO(t).Open() },
		"ceph":          func(t *testing.T) bucket.Bucket { return storeThat(t, s3test.WantsBareETags, s3test.WantsMD5OnDeletes) },
		"google":        func(t *testing.T) bucket.Bucket { return storeThat(t, s3test.RejectsSignedAcceptEncoding) },
		"single writer": func(t *testing.T) bucket.Bucket { return bucket.SingleWriter(storeThat(t, s3test.RefusesConditions)) },
	}
	promises := map[string]func(*testing.T, bucket.Bucket){
		"starts empty": startsEmpty, "keeps bytes and headers": keepsBytesAndHeaders, "keeps odd names": keepsOddNames,
		"swaps on condition": swapsOnCondition, "loses no racing swap": losesNoRacingSwap, "pages": pages,
		"refuses keys outside": refusesKeysOutside, "stops when cancelled": stopsWhenCancelled, "passes the probe": passesTheProbe,
	}
	for kind, open := range kinds {
		for promise, check := range promises {
			if promise == "pages" && slices.Contains([]string{"ceph", "google", "single writer"}, kind) {
				continue // It is slow, and these page as gofakes3 does.
			}
			t.Run(kind+"/"+promise, func(t *testing.T) { check(t, open(t)) })
		}
	}
}

func startsEmpty(t *testing.T, b bucket.Bucket) {
	must(t, b.Check(t.Context()))
	must(t, b.Delete(t.Context(), []string{picture}))
	_, _, getErr := b.Get(t.Context(), picture)
	_, headErr := b.Headers(t.Context(), picture)
	if keys := keysIn(t, b, ""); keys != nil || !errors.Is(getErr, bucket.ErrNotFound) || !errors.Is(headErr, bucket.ErrNotFound) {
		t.Error(keys, getErr, headErr)
	}
}

func keepsBytesAndHeaders(t *testing.T, b bucket.Bucket) {
	for key, want := range map[string]bucket.Headers{
		picture:  {ContentType: "image/png", CacheControl: "public, max-age=31536000, immutable"},
		manifest: {ContentType: "application/json", CacheControl: "no-cache"},
	} {
		must(t, b.Put(t.Context(), key, nil))
		must(t, b.Put(t.Context(), key, []byte("abc")))
		data, version, err := b.Get(t.Context(), key)
		must(t, err)
		headers, err := b.Headers(t.Context(), key)
		must(t, err)
		objects, err := b.List(t.Context(), key)
		must(t, err)
		if string(data) != "abc" || headers != want || len(objects) != 1 {
			t.Fatalf("%s: %q with %v, listed as %v", key, data, headers, objects)
		}
		if o := objects[0]; o.MD5 != "900150983cd24fb0d6963f7d28e17f72" || o.Bytes != 3 || o.Version != version || time.Since(o.Modified).Abs() > time.Hour {
			t.Errorf("%s at version %s is listed as %+v", key, version, o)
		}
	}
}

func keepsOddNames(t *testing.T, b bucket.Bucket) {
	keys := []string{"a b/c+d.png", "a/100%25 #1?.png", "a/x&y=<z>'.png", "élfes/弓@0.5x.png"}
	if runtime.GOOS == "windows" { // Its disks take none of ?, < and >.
		keys[1], keys[2] = "a/100%25 #1.png", "a/x&y=z'.png"
	}
	for _, key := range keys {
		must(t, b.Put(t.Context(), key, []byte(key)))
		if data, _, err := b.Get(t.Context(), key); string(data) != key {
			t.Errorf("%s holds %q: %v", key, data, err)
		}
	}
	if all, some := keysIn(t, b, ""), keysIn(t, b, "a/"); !slices.Equal(all, keys) || !slices.Equal(some, keys[1:3]) {
		t.Errorf("listed %q, and under a/ %q", all, some)
	}
	must(t, b.Delete(t.Context(), keys[1:]))
	if left := keysIn(t, b, ""); !slices.Equal(left, keys[:1]) {
		t.Errorf("left %q", left)
	}
}

func swapsOnCondition(t *testing.T, b bucket.Bucket) {
	refused := func(old bucket.Version) {
		t.Helper()
		if err := b.Swap(t.Context(), manifest, []byte("wrong"), old); !errors.Is(err, bucket.ErrChanged) {
			t.Errorf("swap from %q: %v", old, err)
		}
	}
	must(t, b.Swap(t.Context(), manifest, []byte("one"), ""))
	refused("")
	_, first, err := b.Get(t.Context(), manifest)
	must(t, err)
	must(t, b.Swap(t.Context(), manifest, []byte("two"), first))
	refused(first)
	if data, _, _ := b.Get(t.Context(), manifest); string(data) != "two" || len(keysIn(t, b, "")) != 1 {
		t.Errorf("holds %q among %q", data, keysIn(t, b, ""))
	}
}

func losesNoRacingSwap(t *testing.T, b bucket.Bucket) {
	must(t, b.Put(t.Context(), manifest, []byte("x")))
	var wins atomic.Int64
	var racers errgroup.Group
	for range 6 {
		racers.Go(func() error {
			for range 8 {
				data, version, err := b.Get(t.Context(), manifest)
				if err != nil {
					return err
				}
				if err := b.Swap(t.Context(), manifest, append(data, 'x'), version); err == nil {
					wins.Add(1)
				} else if !errors.Is(err, bucket.ErrChanged) {
					return err
				}
			}
			return nil
		})
	}
	must(t, racers.Wait())
	if data, _, _ := b.Get(t.Context(), manifest); wins.Load() < 8 || int64(len(data)) != 1+wins.Load() {
		t.Errorf("%d swaps succeeded and left %q", wins.Load(), data)
	}
}

func pages(t *testing.T, b bucket.Bucket) {
	var keys []string
	var puts errgroup.Group
	puts.SetLimit(bucket.Parallel)
	for i := range 1050 {
		key := fmt.Sprintf("many/%04d.png", i)
		keys = append(keys, key)
		puts.Go(func() error { return b.Put(t.Context(), key, []byte(key)) })
	}
	must(t, puts.Wait())
	if listed := keysIn(t, b, ""); !slices.Equal(listed, keys) {
		t.Errorf("listed %d of %d", len(listed), len(keys))
	}
	must(t, b.Delete(t.Context(), keys))
	if left := keysIn(t, b, ""); left != nil {
		t.Errorf("%d were not deleted", len(left))
	}
}

func refusesKeysOutside(t *testing.T, b bucket.Bucket) {
	for _, key := range []string{"../x.png", "/x.png", "a/../../x.png", `..\x.png`, ""} {
		if b.Put(t.Context(), key, nil) == nil || b.Swap(t.Context(), key, nil, "") == nil || b.Delete(t.Context(), []string{key}) == nil {
			t.Errorf("%q was accepted", key)
		}
	}
	if b.Put(t.Context(), strings.Repeat("x", 1100), nil) == nil {
		t.Error("an overlong key was accepted")
	}
}

func stopsWhenCancelled(t *testing.T, b bucket.Bucket) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := b.Put(ctx, picture, nil); !errors.Is(err, context.Canceled) || keysIn(t, b, "") != nil {
		t.Error(err)
	}
}

func passesTheProbe(t *testing.T, b bucket.Bucket) {
	must(t, bucket.ProveConditionalWrites(t.Context(), b))
	if left := keysIn(t, b, ""); left != nil {
		t.Errorf("left %q", left)
	}
}
