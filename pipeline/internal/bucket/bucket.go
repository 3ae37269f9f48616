// Package bucket stores files where a release is published: in a folder, or in
// S3 or a service that speaks its protocol, such as Cloudflare R2.
package bucket

import (
	"context"
	"errors"
	"fmt"
	"time"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
)

var (
	// ErrNotFound is returned for a key that holds nothing.
	ErrNotFound = errors.New("no such file in the target")
	// ErrChanged is returned by Swap when the key is not at the given version.
	// The write that changed it may be an earlier try of this very call.
	ErrChanged = errors.New("changed since it was read")
)

// Bucket is a flat store of files. Keys have forward slashes and never leave
// it. Every method may be called from many goroutines.
type Bucket interface {
	// Check reports why the bucket cannot be used, without writing to it.
	Check(ctx context.Context) error
	// List returns every object whose key starts with prefix, in no set order.
	// Keys need not be in NFC.
	List(ctx context.Context, prefix string) ([]Object, error)
	// Get returns a file's bytes and the version that they have.
	Get(ctx context.Context, key string) ([]byte, Version, error)
	// Headers returns what a file is served with.
	Headers(ctx context.Context, key string) (Headers, error)
	// Put stores a whole file or nothing, with the headers that its name calls for.
	Put(ctx context.Context, key string, data []byte) error
	// Swap is Put on condition that the key is still at the version old. The
	// empty version stands for no file.
	Swap(ctx context.Context, key string, data []byte, old Version) error
	// Delete removes files. One that is already gone is no error.
	Delete(ctx context.Context, keys []string) error
}

// Version tells one content of a key from another.
type Version string

// Object is a line of a listing.
type Object struct {
	Key   string
	Bytes size.FileBytes
	// MD5 is in hex, or empty when the store does not tell.
	MD5      string
	Version  Version
	Modified time.Time
	// AnyCase is set on a disk that ignores capitals. Every spelling of Key then
	// names this file, and Key need not be the spelling that was stored.
	AnyCase bool
}

// Headers are the parts of a response that a release depends on.
type Headers struct {
	ContentType, CacheControl string
}

// HeadersFor returns the headers that a published file should have.
func HeadersFor(key string) Headers {
	return Headers{ContentType: format.ContentType(key), CacheControl: format.CacheControl(key)}
}

func checkKeys(keys ...string) error {
	for _, key := range keys {
		if !format.SafePath(key) {
			return fmt.Errorf("%q is not a path inside the target", key)
		}
	}
	return nil
}
