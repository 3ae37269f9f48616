package project

import (
	"io"
	"os"
)

// DiffPageStart is how a page of changes begins. A scan knows one by it, and passes it over.
const DiffPageStart = `<!doctype html><meta charset="utf-8"><meta name="generator" content="kiln diff">`

// IsPageName reports whether a file is named as a web page.
func IsPageName(name string) bool { return extension(name) == ".html" || extension(name) == ".htm" }

// IsDiffPage reports whether the file at disk is a page of changes that Spritekiln wrote.
func IsDiffPage(disk string) bool {
	if !IsPageName(disk) {
		return false
	}
	f, err := os.Open(disk)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, len(DiffPageStart))
	_, err = io.ReadFull(f, start)
	return err == nil && string(start) == DiffPageStart
}
