package export

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
)

// Format writes bundles as the files of some engine.
type Format struct {
	Name string
	// For says which engines read it.
	For string

	write func(*output, []*Bundle) error
	// safeName, if set, returns a name without what the format has no way to write.
	safeName func(string) string
}

// Formats are those that are built in.
var Formats = []Format{jsonFormat, atlasFormat, godotFormat, godot3Format, sparrowFormat, cssFormat}

// FormatNames returns the names of the built-in formats.
func FormatNames() (names []string) {
	for _, f := range Formats {
		names = append(names, f.Name)
	}
	return names
}

// IsTemplate reports whether a choice of format is the path of a template.
func IsTemplate(choice string) bool { return filepath.Ext(choice) != "" }

// Open returns a built-in format by its name, or reads the template at a path.
func Open(choice string) (Format, error) {
	if IsTemplate(choice) {
		return readTemplate(choice)
	}
	i := slices.Index(FormatNames(), choice)
	if i < 0 {
		return Format{}, problem.Refusal("", fmt.Sprintf("There is no format called %q.", choice),
			"Choose one of "+strings.Join(FormatNames(), ", ")+", or a template such as atlas.lua.tmpl.")
	}
	return Formats[i], nil
}

// output collects a format's files.
type output struct {
	ctx   context.Context
	read  func(*Page) ([]byte, error)
	files []File
}

func (o *output) add(path, text string) {
	o.files = append(o.files, File{Path: path, Data: []byte(text)})
}

// eachBundle writes every bundle apart, and nothing for a plain image.
func eachBundle(write func(*output, *Bundle) error) func(*output, []*Bundle) error {
	return func(o *output, bundles []*Bundle) error {
		for _, b := range bundles {
			if b.plain() {
				continue
			}
			if err := write(o, b); err != nil {
				return err
			}
		}
		return nil
	}
}

// Write returns the files that describe the bundles' pages, and warns of each name that it
// had to change in them. read returns a page's image.
func (f Format) Write(ctx context.Context, bundles []*Bundle, read func(*Page) ([]byte, error)) ([]File, problem.List, error) {
	warnings := f.rename(bundles)
	o := &output{ctx: ctx, read: read}
	err := f.write(o, bundles)
	if err == nil {
		err = checkApart(bundles, o.files)
	}
	return o.files, warnings, err
}

func (f Format) rename(bundles []*Bundle) (warnings problem.List) {
	if f.safeName == nil {
		return nil
	}
	rename := func(name *string) {
		safe := standIn(*name, f.safeName(*name))
		if safe != *name {
			warnings = append(warnings, problem.Problem{
				Severity: problem.Warning, Fix: "Use that name in the game, or rename it.",
				Text: fmt.Sprintf("The %s format cannot hold the name %q, so it is exported as %q.", f.Name, *name, safe),
			})
		}
		*name = safe
	}
	for _, b := range bundles {
		for _, frame := range b.Frames() {
			rename(&frame.Name)
		}
		for _, a := range b.Animations {
			rename(&a.Name)
		}
	}
	return warnings
}

// checkApart refuses two files that some disk would take for one.
func checkApart(bundles []*Bundle, files []File) error {
	var paths []string
	for _, b := range bundles {
		for _, p := range b.Pages {
			paths = append(paths, p.Image)
		}
	}
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	var clashes problem.List
	taken := make(map[string]string, len(paths))
	for _, path := range paths {
		if other, clash := taken[format.Fold(path)]; clash {
			clashes = append(clashes, problem.Refusal("",
				fmt.Sprintf("The export would have both %s and %s, which are one file on a disk that ignores capitals.", other, path),
				"Rename the art that gives one of them."))
		}
		taken[format.Fold(path)] = path
	}
	if len(clashes) > 0 {
		return clashes
	}
	return nil
}
