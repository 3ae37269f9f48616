// Package s3test gives tests S3 buckets: in a fake server that can be made to
// fail, and in a real MinIO.
package s3test

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"spritekiln/pipeline/internal/bucket"
)

// Target is an empty bucket that lasts as long as its test.
type Target struct {
	Address bucket.Address
	Keys    bucket.Keys
}

// Open returns a client of the bucket.
func (t Target) Open() bucket.Bucket { return bucket.NewS3(t.Address, t.Keys, bucket.RetryPolicy{}) }

// Interceptor stands between a client and the fake, which is next.
type Interceptor func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Fake is a bucket in gofakes3, on loopback.
type Fake struct {
	Target
	store http.Handler
	cache sync.Map // path → Cache-Control, which gofakes3 does not keep

	mu        sync.Mutex
	intercept Interceptor
	requests  []string
}

// NewFake starts a server with one bucket.
func NewFake(t testing.TB) *Fake {
	t.Helper()
	backend := s3mem.New()
	if err := backend.CreateBucket("art"); err != nil {
		t.Fatal(err)
	}
	f := &Fake{store: gofakes3.New(backend).Server()}
	server := httptest.NewServer(http.HandlerFunc(f.receive))
	t.Cleanup(server.Close)
	f.Address = bucket.Address{Bucket: "art", Prefix: "game", Endpoint: server.URL, Region: "auto"}
	f.Keys = bucket.Keys{ID: "id", Secret: "secret"}
	return f
}

// Intercept sends later requests through i, or straight to the fake if it is nil.
func (f *Fake) Intercept(i Interceptor) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.intercept = i
}

// Requests returns those since it was last called, each like "PUT manifest.json"
// or "LIST".
func (f *Fake) Requests() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	requests := f.requests
	f.requests = nil
	return requests
}

// Describe names a request as Requests does.
func Describe(r *http.Request) string {
	if r.URL.Query().Has("list-type") {
		return "LIST"
	}
	return r.Method + " " + strings.TrimPrefix(r.URL.Path, "/art/game/")
}

func (f *Fake) receive(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	f.requests = append(f.requests, Describe(r))
	intercept := f.intercept
	f.mu.Unlock()
	if intercept == nil {
		f.ServeHTTP(w, r)
		return
	}
	intercept(w, r, f)
}

// ServeHTTP answers a request without counting or intercepting it.
func (f *Fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPut {
		f.cache.Store(r.URL.Path, r.Header.Values("Cache-Control"))
	} else if kept, ok := f.cache.Load(r.URL.Path); ok {
		w.Header()["Cache-Control"], _ = kept.([]string)
	}
	f.store.ServeHTTP(w, r)
}

// NewMinIO makes a bucket in the server that the environment names. Without
// one the test is skipped, except in CI, where it fails.
func NewMinIO(t testing.TB) Target {
	t.Helper()
	endpoint := os.Getenv("SPRITEKILN_TEST_S3_ENDPOINT")
	keys := bucket.Keys{ID: os.Getenv("SPRITEKILN_TEST_S3_KEY_ID"), Secret: os.Getenv("SPRITEKILN_TEST_S3_SECRET")}
	if endpoint == "" || keys.ID == "" || keys.Secret == "" {
		const advice = "no MinIO: set SPRITEKILN_TEST_S3_ENDPOINT, SPRITEKILN_TEST_S3_KEY_ID and SPRITEKILN_TEST_S3_SECRET"
		if os.Getenv("CI") != "" {
			t.Fatal(advice)
		}
		t.Skip(advice)
	}
	name := "test-" + strings.ToLower(rand.Text())
	admin := s3.New(s3.Options{
		Region: "us-east-1", BaseEndpoint: &endpoint, UsePathStyle: true,
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: keys.ID, SecretAccessKey: keys.Secret}, nil
		}),
	})
	if _, err := admin.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &name}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, err := admin.DeleteBucket(context.Background(), &s3.DeleteBucketInput{Bucket: &name}, withContents); err != nil {
			t.Log("the test's bucket stays:", err)
		}
	})
	return Target{bucket.Address{Bucket: name, Prefix: "game", Endpoint: endpoint, Region: "us-east-1"}, keys}
}

// withContents lets MinIO delete a bucket that is not empty.
func withContents(o *s3.Options) {
	o.APIOptions = append(o.APIOptions, smithyhttp.SetHeaderValue("X-Minio-Force-Delete", "true"))
}
