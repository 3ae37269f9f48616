package bucket_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/internal/s3test"
	"spritekiln/pipeline/problem"
)

var hasty = bucket.RetryPolicy{Tries: 3, Pause: time.Millisecond}

func wantMessage(t *testing.T, err error, text string) {
	t.Helper()
	if p := problem.From(err); len(p) != 1 || !strings.Contains(p[0].Text, text) || p[0].Fix == "" {
		t.Errorf("got %v, want %q and a fix", err, text)
	}
}

func answering(t *testing.T, status int, body string) (*s3test.Fake, bucket.Bucket) {
	fake := s3test.NewFake(t)
	fake.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
	return fake, bucket.NewS3(fake.Address, fake.Keys, hasty)
}

func TestRefusalsAreExplainedAndOnlyTransientOnesRepeated(t *testing.T) {
	for _, c := range []struct {
		status     int
		code, text string
		requests   int
	}{
		{403, "InvalidAccessKeyId", "does not accept these keys", 1},
		{401, "Unauthorized", "does not accept these keys", 1},
		{400, "ExpiredToken", "have expired", 1},
		{403, "AccessDenied", "no permission to write", 1},
		{403, "RequestTimeTooSkewed", "clock", 1},
		{404, "NoSuchBucket", `no bucket named "art"`, 1},
		{301, "PermanentRedirect", "not in the region", 1},
		{507, "XMinioStorageFull", "is full", 1},
		{405, "MethodNotAllowed", "refused", 1},
		{429, "TooManyRequests", "kept failing", 3},
		{503, "SlowDown", "kept failing", 3},
	} {
		fake, b := answering(t, c.status, fmt.Sprintf("<Error><Code>%s</Code></Error>", c.code))
		wantMessage(t, b.Put(t.Context(), picture, []byte("x")), c.text)
		if n := len(fake.Requests()); n != c.requests {
			t.Errorf("%s: %d requests, want %d", c.code, n, c.requests)
		}
	}
}

func TestMinIORefusals(t *testing.T) {
	target := s3test.NewMinIO(t)
	wrongID, wrongSecret, missing := target, target, target
	wrongID.Keys.ID += "x"
	wrongSecret.Keys.Secret += "x"
	missing.Address.Bucket += "x"
	wantMessage(t, wrongID.Open().Check(t.Context()), "does not accept these keys")
	wantMessage(t, wrongSecret.Open().Check(t.Context()), "does not accept these keys")
	_, _, err := missing.Open().Get(t.Context(), manifest)
	wantMessage(t, err, "no bucket named")
}

// countingKeys gives other keys each time, and then runs out.
type countingKeys struct{ given int }

func (k *countingKeys) Current(context.Context) (bucket.Keys, error) {
	k.given++
	if k.given > 2 {
		return bucket.Keys{}, problem.Refusal("", "The sign-in is over.", "Sign in.")
	}
	return bucket.Keys{ID: "id", Secret: "secret", Session: fmt.Sprint(k.given)}, nil
}

func TestASourceIsAskedForEachRequestsKeys(t *testing.T) {
	fake := s3test.NewFake(t)
	tokens := make(chan string, 2)
	fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		tokens <- r.Header.Get("X-Amz-Security-Token")
		next.ServeHTTP(w, r)
	})
	source := new(countingKeys)
	b := bucket.NewS3(fake.Address, bucket.Keys{Source: source}, hasty)
	must(t, b.Check(t.Context()))
	must(t, b.Check(t.Context()))
	wantMessage(t, b.Check(t.Context()), "The sign-in is over.")
	if sent := <-tokens + <-tokens; sent != "12" || source.given != 3 {
		t.Errorf("sent the tokens %s, and asked %d times", sent, source.given)
	}
}

func TestAFailedDeleteInsideA200IsAnError(t *testing.T) {
	_, b := answering(t, 200, "<DeleteResult><Error><Key>a</Key><Code>AccessDenied</Code></Error></DeleteResult>")
	wantMessage(t, b.Delete(t.Context(), []string{picture}), "no permission to delete")
}

func TestAnETagOfAnotherShapeIsNoChecksum(t *testing.T) {
	_, b := answering(t, 200, `<ListBucketResult><Contents><Key>game/a</Key><ETag>"900150983cd24fb0d6963f7d28e17f72-2"</ETag></Contents></ListBucketResult>`)
	if objects, err := b.List(t.Context(), ""); len(objects) != 1 || objects[0].MD5 != "" {
		t.Error(objects, err)
	}
}

func TestAnETagUnderKMSIsNoChecksum(t *testing.T) {
	fake := s3test.NewFake(t)
	fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		w.Header().Set("X-Amz-Server-Side-Encryption", "aws:kms")
		next.ServeHTTP(w, r)
	})
	b := fake.Open()
	must(t, b.Put(t.Context(), picture, []byte("x")))
	if objects, err := b.List(t.Context(), ""); len(objects) != 1 || objects[0].MD5 != "" {
		t.Error(objects, err)
	}
}

func TestUploadsAreWhatR2Accepts(t *testing.T) {
	fake := s3test.NewFake(t)
	sent := make(chan http.Header, 1)
	fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		sent <- r.Header.Clone()
		next.ServeHTTP(httptest.NewRecorder(), r)
	})
	must(t, fake.Open().Put(t.Context(), picture, make([]byte, 3<<20)))
	header := <-sent
	if header.Get("Content-Md5") == "" || header.Get("Accept-Encoding") != "identity" || !strings.Contains(header.Get("Authorization"), "/auto/s3/") {
		t.Error(header)
	}
	for name := range header {
		if name == "Expect" || name == "Content-Encoding" || name == "X-Amz-Trailer" || strings.Contains(name, "Checksum") {
			t.Errorf("sent %s", name)
		}
	}
}

func TestParseAddress(t *testing.T) {
	const r2 = "https://acct.eu.r2.cloudflarestorage.com"
	for in, want := range map[[2]string]bucket.Address{
		{"../out", r2}:                   {Folder: "../out"},
		{"s3://art", ""}:                 {Bucket: "art", Region: "us-east-1"},
		{" S3://art/a/b/ ", r2 + "/art"}: {Bucket: "art", Prefix: "a/b", Endpoint: r2, Region: "auto"},
	} {
		if got, err := bucket.ParseAddress(in[0], in[1], ""); got != want || err != nil {
			t.Errorf("%q: %#v, %v", in, got, err)
		}
	}
	for _, in := range [][2]string{
		{"s3://"}, {"s3:/art"}, {"r2://art"}, {r2}, {"s3://art/../x"}, {"s3://id:hush@art"},
		{"s3://art", "acct.example"}, {"s3://art", r2 + "/other"}, {"s3://art", "https://id:hush@acct.example"},
	} {
		if _, err := bucket.ParseAddress(in[0], in[1], ""); err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: %v", in, err)
		}
	}
}
