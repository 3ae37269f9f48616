// Package text reads the files that people edit by hand.
package text

import (
	"bytes"
	"io"
	"os"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
)

// Decode returns the file called name as UTF-8, honouring a byte order mark.
func Decode(name string, data []byte) ([]byte, error) {
	if utf8.Valid(data) {
		return bytes.TrimPrefix(data, []byte("\ufeff")), nil
	}
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	if err != nil {
		return nil, problem.Problem{
			Severity: problem.Error, Path: name, Line: Line(text, len(text)),
			Text: "It is not UTF-8 text.", Fix: "Save it with the encoding UTF-8.",
		}
	}
	return text, nil
}

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|>{7})`)

// LeftByGit explains a file that does not parse because of what git left in
// it: a Git LFS pointer, or conflict markers, whose cure is resolve.
func LeftByGit(name string, text []byte, resolve string) (problem.Problem, bool) {
	at := conflictMarker.FindIndex(text)
	if at == nil {
		return LFSPointer(name, text)
	}
	p := problem.Refusal(name, "It holds git conflict markers.", resolve)
	p.Line = Line(text, at[0])
	return p, true
}

// LFSPointer explains a file that is only Git LFS's note of where the file is.
func LFSPointer(name string, data []byte) (problem.Problem, bool) {
	p := problem.Refusal(name, "It is a Git LFS pointer, not the file itself.", `Install Git LFS and run "git lfs pull".`)
	return p, bytes.HasPrefix(data, []byte("version https://git-lfs."))
}

// Line returns the number of the line that holds the byte at offset.
func Line(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n"))
}

// ReadFile returns the bytes of a file, or refuses one over limit by its name.
func ReadFile(name, disk string, limit size.FileBytes) ([]byte, error) {
	f, err := os.Open(disk)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if bytes := size.FileBytes(info.Size()); bytes > limit {
		return nil, problem.TooLarge(name, bytes, limit)
	}
	buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = buffer.ReadFrom(io.LimitReader(f, int64(limit)))
	return buffer.Bytes(), err
}
