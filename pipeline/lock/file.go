package lock

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/atomicfile"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

// File is the lock's name in a project.
const File = "spritekiln.lock"

const (
	version = 1
	// maxBytes holds about a million entries.
	maxBytes = 1000 * size.MB
	restore  = "Restore it from git, or delete it and publish again."
)

// Read returns the lock of the project in dir, which is empty if it has none.
func Read(dir string) (Entries, error) {
	data, err := text.ReadFile(File, filepath.Join(dir, File), maxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return Entries{}, nil
	} else if err != nil {
		return nil, err
	}
	return Parse(File, data)
}

// Write replaces the lock of the project in dir. Each line keeps only its
// latest ancestors.
func Write(dir string, es Entries) error {
	trimmed := make(Entries, len(es))
	for key, e := range es {
		e.After = e.After[max(0, len(e.After)-remembered):]
		trimmed[key] = e
	}
	return atomicfile.Write(filepath.Join(dir, File), trimmed.Encode())
}

// Encode returns the entries in the lock's format. The version comes last so
// that every entry's line ends in a comma, and adding one changes no other.
func (es Entries) Encode() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	put := func(value any, then string) {
		if err := encoder.Encode(value); err != nil {
			panic(fmt.Sprintf("lock: entry has no JSON form: %v", err))
		}
		out.Truncate(out.Len() - 1)
		out.WriteString(then)
	}
	out.WriteString("{\n")
	for _, key := range es.Keys() {
		put(key, ": ")
		put(es[key], ",\n")
	}
	fmt.Fprintf(&out, "\"version\": %d\n}\n", version)
	return out.Bytes()
}

// Parse reads what Encode wrote, from the file called name. It refuses a newer
// format, and any entry that is malformed or whose path leaves the project.
func Parse(name string, data []byte) (Entries, error) {
	data, err := text.Decode(name, data)
	if err != nil {
		return nil, err
	}
	if es, ok := parseLines(data); ok {
		return es, nil
	}
	return parseWhole(name, data)
}

// parseLines reads a sound lock that has one entry a line on every core, since
// it is a large part of a build in which nothing changed.
func parseLines(data []byte) (Entries, bool) {
	lines := bytes.Split(bytes.TrimSpace(data), []byte("\n"))
	is := func(i int, want string) bool { return string(bytes.TrimSpace(lines[i])) == want }
	n := len(lines)
	if n < 3 || !is(0, "{") || !is(n-2, `"version": `+strconv.Itoa(version)) || !is(n-1, "}") {
		return nil, false
	}
	lines = lines[1 : n-2]
	keys, entries := make([]string, len(lines)), make([]Entry, len(lines))
	var workers errgroup.Group
	for first, step := 0, runtime.GOMAXPROCS(0); first < step; first++ {
		workers.Go(func() error {
			for i := first; i < len(lines); i += step {
				key, value, _ := bytes.Cut(bytes.TrimSpace(lines[i]), []byte(`: {"`))
				value = slices.Concat([]byte(`{"`), bytes.TrimSuffix(value, []byte(",")))
				if err := errors.Join(json.Unmarshal(key, &keys[i]), json.Unmarshal(value, &entries[i]), entries[i].check(keys[i])); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if workers.Wait() != nil {
		return nil, false
	}
	es := make(Entries, len(keys))
	for i, key := range keys {
		es[key] = entries[i]
	}
	return es, len(es) == len(keys)
}

// parseWhole reads a lock in any layout, and says what is wrong with a bad one.
func parseWhole(name string, data []byte) (Entries, error) {
	fail := func(at int, fault, fix string) (Entries, error) {
		return nil, problem.Problem{Severity: problem.Error, Path: name, Line: text.Line(data, at), Text: fault, Fix: fix}
	}
	const takeOneSide = "Take one side whole (git checkout --theirs " + File + "), then build again: your art is laid over it."
	if p, left := text.LeftByGit(name, data, takeOneSide); left {
		return nil, p
	}
	var head struct{ Version int }
	err := json.Unmarshal(data, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fail(int(syntax.Offset)-1, "It is damaged: "+err.Error()+".", restore)
	} else if head.Version > version {
		return nil, format.TooNew(name, head.Version, version)
	} else if err != nil || head.Version < 1 {
		return fail(0, "It is not a Spritekiln lock: it has no format version.", restore)
	}
	es := Entries{}
	decoder := json.NewDecoder(bytes.NewReader(data))
	for _, _ = decoder.Token(); decoder.More(); {
		token, _ := decoder.Token() // The syntax is known to be sound.
		key, _ := token.(string)
		at := int(decoder.InputOffset())
		if key == "version" {
			_, _ = decoder.Token()
			continue
		}
		var e Entry
		if err := decoder.Decode(&e); err != nil {
			return fail(at, fmt.Sprintf("The entry for %q is damaged: %v.", key, err), restore)
		}
		if err := e.check(key); err != nil {
			return fail(at, fmt.Sprintf("The entry for %q %v.", key, err), restore)
		}
		if other, repeated := es[key]; repeated && !other.Same(e) {
			return fail(at, fmt.Sprintf("It has two different entries for %q.", key), takeOneSide)
		}
		es[key] = e
	}
	return es, nil
}
