package s3test

import (
	"bytes"
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

// The functions here are Interceptors that make the fake behave as other stores
// are reported to.

// Chain returns an interceptor that passes a request through all these in turn.
func Chain(interceptors ...Interceptor) Interceptor {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if len(interceptors) == 0 {
			next.ServeHTTP(w, r)
			return
		}
		rest := Chain(interceptors[1:]...)
		interceptors[0](w, r, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { rest(w, r, next) }))
	}
}

// Refuse answers with an S3 error.
func Refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
}

// IsConditional reports whether a request is a write with a condition.
func IsConditional(r *http.Request) bool {
	return r.Method == http.MethodPut && r.Header.Get("If-Match")+r.Header.Get("If-None-Match") != ""
}

func isDelete(r *http.Request) bool { return r.URL.Query().Has("delete") }

// IgnoresConditions writes whatever a request's conditions say, as some gateways do.
func IgnoresConditions(w http.ResponseWriter, r *http.Request, next http.Handler) {
	r.Header.Del("If-Match")
	r.Header.Del("If-None-Match")
	next.ServeHTTP(w, r)
}

// RefusesConditions takes no conditional write, like Backblaze B2.
func RefusesConditions(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if IsConditional(r) {
		Refuse(w, http.StatusNotImplemented, "NotImplemented")
		return
	}
	next.ServeHTTP(w, r)
}

// WantsBareETags matches no If-Match in quotes, like Ceph and DigitalOcean Spaces.
func WantsBareETags(w http.ResponseWriter, r *http.Request, next http.Handler) {
	etag := r.Header.Get("If-Match")
	if strings.HasPrefix(etag, `"`) {
		Refuse(w, http.StatusPreconditionFailed, "PreconditionFailed")
		return
	}
	if etag != "" {
		r.Header.Set("If-Match", `"`+etag+`"`)
	}
	next.ServeHTTP(w, r)
}

// RejectsSignedAcceptEncoding checks signatures as Google Cloud Storage does.
func RejectsSignedAcceptEncoding(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if strings.Contains(r.Header.Get("Authorization"), "accept-encoding") {
		Refuse(w, http.StatusForbidden, "SignatureDoesNotMatch")
		return
	}
	next.ServeHTTP(w, r)
}

// WantsMD5OnDeletes takes a delete only with its Content-MD5 and no newer checksum.
func WantsMD5OnDeletes(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if isDelete(r) {
		body, _ := io.ReadAll(r.Body) // A short body fails the comparison.
		sum := md5.Sum(body)
		if r.Header.Get("Content-Md5") != base64.StdEncoding.EncodeToString(sum[:]) || r.Header.Get("X-Amz-Checksum-Crc32") != "" {
			Refuse(w, http.StatusBadRequest, "MissingContentMD5")
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	next.ServeHTTP(w, r)
}

// ForbidsDeletes answers as any store does to keys that may not delete.
func ForbidsDeletes(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if isDelete(r) {
		Refuse(w, http.StatusForbidden, "AccessDenied")
		return
	}
	next.ServeHTTP(w, r)
}

// LimitsWrites allows each key one write in a period, which on R2 is a second.
func LimitsWrites(period time.Duration) Interceptor {
	var recent sync.Map
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPut {
			key := r.URL.Path
			if _, tooSoon := recent.LoadOrStore(key, true); tooSoon {
				Refuse(w, http.StatusTooManyRequests, "TooManyRequests")
				return
			}
			time.AfterFunc(period, func() { recent.Delete(key) })
		}
		next.ServeHTTP(w, r)
	}
}
