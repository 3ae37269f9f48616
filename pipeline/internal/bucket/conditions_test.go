package bucket_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/internal/s3test"
	"spritekiln/pipeline/problem"
)

func storeThat(t *testing.T, behaviours ...s3test.Interceptor) bucket.Bucket {
	fake := s3test.NewFake(t)
	fake.Intercept(s3test.Chain(behaviours...))
	return bucket.NewS3(fake.Address, fake.Keys, hasty)
}

func ignores(header string) s3test.Interceptor {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		r.Header.Del(header)
		next.ServeHTTP(w, r)
	}
}

func refuses(matches func(*http.Request) bool, status int, code string) s3test.Interceptor {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if matches(r) {
			s3test.Refuse(w, status, code)
			return
		}
		next.ServeHTTP(w, r)
	}
}

func hasIfMatch(r *http.Request) bool { return r.Header.Get("If-Match") != "" }

func isWrite(r *http.Request) bool { return r.Method == http.MethodPut }

func wantAction(t *testing.T, err error, text string, action problem.Action) {
	t.Helper()
	wantMessage(t, err, text)
	if p := problem.From(err); len(p) == 1 && p[0].Action != action {
		t.Errorf("%v offers %q, want %q", err, p[0].Action, action)
	}
}

func TestAnUnsafeStoreIsRefusedUntilItHasASingleWriter(t *testing.T) {
	for name, c := range map[string]struct {
		store s3test.Interceptor
		text  string
	}{
		"ignores both":          {s3test.IgnoresConditions, "ignores"},
		"ignores If-Match":      {ignores("If-Match"), "ignores"},
		"ignores If-None-Match": {ignores("If-None-Match"), "ignores"},
		"ignores a bare ETag":   {s3test.Chain(s3test.WantsBareETags, ignores("If-Match")), "ignores"},
		"answers 501":           {s3test.RefusesConditions, "refuses"},
		"answers 400":           {refuses(s3test.IsConditional, 400, "InvalidArgument"), "refuses"},
		"answers 403":           {refuses(hasIfMatch, 403, "AccessDenied"), "refuses"},
		"answers 404":           {refuses(s3test.IsConditional, 404, "NoSuchKey"), "refuses"},
		"matches no ETag":       {refuses(hasIfMatch, 412, "PreconditionFailed"), "refuses"},
	} {
		t.Run(name, func(t *testing.T) {
			b := storeThat(t, c.store)
			err := bucket.ProveConditionalWrites(t.Context(), b)
			wantAction(t, err, c.text, problem.SingleWriter)
			must(t, bucket.ProveConditionalWrites(t.Context(), bucket.SingleWriter(b)))
			if left := keysIn(t, b, ""); left != nil || strings.Contains(err.Error(), "keys") {
				t.Errorf("left %q, and said %v", left, err)
			}
		})
	}
}

func TestASwapThatIsNotImplementedOffersASingleWriter(t *testing.T) {
	err := storeThat(t, s3test.RefusesConditions).Swap(t.Context(), manifest, nil, "")
	wantAction(t, err, "refuses", problem.SingleWriter)
}

func TestOtherFaultsAreNotTakenForAnUnsafeStore(t *testing.T) {
	readOnly := storeThat(t, refuses(isWrite, 403, "AccessDenied"))
	wantAction(t, bucket.ProveConditionalWrites(t.Context(), readOnly), "no permission to write", problem.SetKeys)
	overloaded := storeThat(t, refuses(s3test.IsConditional, 503, "SlowDown"))
	wantAction(t, bucket.ProveConditionalWrites(t.Context(), overloaded), "kept failing", "")
}

func TestAProbeSurvivesALostAnswerToAnyRequest(t *testing.T) {
	for lost := int64(1); ; lost++ {
		var count atomic.Int64
		b := storeThat(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if count.Add(1) == lost {
				next.ServeHTTP(httptest.NewRecorder(), r)
				panic(http.ErrAbortHandler)
			}
			next.ServeHTTP(w, r)
		})
		must(t, bucket.ProveConditionalWrites(t.Context(), b))
		if count.Load() < lost {
			return
		}
	}
}

func TestMachinesProbeAtOnceUnderR2sLimit(t *testing.T) {
	t.Parallel()
	fake := s3test.NewFake(t)
	fake.Intercept(s3test.LimitsWrites(time.Second))
	var machines errgroup.Group
	for range 3 {
		machines.Go(func() error { return bucket.ProveConditionalWrites(t.Context(), fake.Open()) })
	}
	must(t, machines.Wait())
}

func TestAProbeThatMayNotDeleteLeavesItsKeyToAPrune(t *testing.T) {
	b := storeThat(t, s3test.ForbidsDeletes)
	must(t, bucket.ProveConditionalWrites(t.Context(), b))
	if left := keysIn(t, b, ""); len(left) != 1 || !bucket.IsPartial(left[0]) {
		t.Errorf("left %q", left)
	}
}

func TestACancelledProbeDeletesItsKey(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	b := storeThat(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodGet {
			cancel()
		}
		next.ServeHTTP(w, r)
	})
	err := bucket.ProveConditionalWrites(ctx, b)
	if left := keysIn(t, b, ""); !errors.Is(err, context.Canceled) || left != nil {
		t.Error(err, left)
	}
}

func TestAFolderIsNotProbed(t *testing.T) {
	dir := t.TempDir() + "/out"
	must(t, bucket.ProveConditionalWrites(t.Context(), bucket.SingleWriter(bucket.NewFolder(dir, reread))))
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was made")
	}
}
