// Package digest names content by its SHA-256.
package digest

import (
	"crypto/md5" //nolint:gosec // S3 reports a file's MD5 as its ETag; identity rests on SHA-256.
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"spritekiln/budget/size"
)

// Content identifies bytes: the first 32 hex digits of their SHA-256.
type Content string

// Recipe identifies how something is made: its inputs and options.
type Recipe string

const length = 32

// Of returns the identity of data.
func Of(data []byte) Content {
	sum := sha256.Sum256(data)
	return Content(hex.EncodeToString(sum[:length/2]))
}

// Valid reports whether c has the shape of a digest, and so is safe in a path.
func (c Content) Valid() bool {
	return len(c) == length && strings.Trim(string(c), "0123456789abcdef") == ""
}

// Short returns the 10 digits that go in a published file's name.
func (c Content) Short() string { return string(c[:min(10, len(c))]) }

// RecipeOf hashes the JSON form of its parts, which must all have one.
func RecipeOf(parts ...any) Recipe {
	data, err := json.Marshal(parts)
	if err != nil {
		panic(fmt.Sprintf("digest: recipe has no JSON form: %v", err))
	}
	return Recipe(Of(data))
}

// File describes a file's bytes well enough to find them in a cache and to
// recognise them in a bucket's listing.
type File struct {
	Hash  Content        `json:"hash"`
	MD5   string         `json:"md5"`
	Bytes size.FileBytes `json:"bytes"`
}

// FileOf describes data.
func FileOf(data []byte) File {
	sum := md5.Sum(data) //nolint:gosec // See the import.
	return File{Hash: Of(data), MD5: hex.EncodeToString(sum[:]), Bytes: size.FileBytes(len(data))}
}

// Read describes all that r holds, without keeping it in memory.
func Read(r io.Reader) (File, error) {
	strong, weak := sha256.New(), md5.New() //nolint:gosec // See the import.
	n, err := io.Copy(io.MultiWriter(strong, weak), r)
	hash := Content(hex.EncodeToString(strong.Sum(nil)[:length/2]))
	return File{Hash: hash, MD5: hex.EncodeToString(weak.Sum(nil)), Bytes: size.FileBytes(n)}, err
}
