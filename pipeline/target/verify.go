package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"mime"
	"slices"
	"strings"
	"sync"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
)

// Fault is a diagnosis of why a player does not get a file as it was built.
type Fault string

// The faults, from the artist's machine outwards.
const (
	NeverUploaded Fault = "never-uploaded"
	OriginDiffers Fault = "origin-differs"
	EdgeDiffers   Fault = "edge-differs"
	WrongHeaders  Fault = "wrong-headers"
	NoCORS        Fault = "no-cors"
	Unreachable   Fault = "unreachable"
)

// Finding is one fault of one file, and what to do about it.
type Finding struct {
	Fault Fault `json:"fault"`
	problem.Problem
}

func finding(fault Fault, path, text, fix string) Finding {
	return Finding{fault, problem.Refusal(path, text, fix)}
}

// ProblemsOf returns some findings, with one that many files share said once.
func ProblemsOf(findings []Finding) problem.List {
	const most = 5
	paths := map[problem.Problem][]string{}
	for _, f := range findings {
		shared := f.Problem
		shared.Path = ""
		paths[shared] = append(paths[shared], f.Path)
	}
	var problems problem.List
	for shared, paths := range paths {
		if len(paths) > most {
			shared.Text += fmt.Sprintf(" The same goes for %s: %s.", size.Plural(len(paths)-1, "other file"), problem.FirstFew(paths[1:]))
			paths = paths[:1]
		}
		for _, path := range paths {
			shared.Path = path
			problems = append(problems, shared)
		}
	}
	return problems.Sorted()
}

// CheckServed looks at the public URL for files that have just been published, and
// returns how many it checked. The release is live by now, so nothing is an error.
func (t *Target) CheckServed(ctx context.Context, paths []string) (checked int, problems problem.List) {
	if t.Project.Settings.Target.PublicURL == "" || len(paths) == 0 {
		return 0, nil
	}
	wanted := map[string]bool{format.ManifestPath: true}
	for _, path := range paths {
		wanted[path] = true
	}
	var findings []Finding
	live, err := t.Read(ctx)
	if err == nil {
		checked, findings, err = live.Verify(ctx, Check{Only: func(path string) bool { return wanted[path] }})
	}
	problems = ProblemsOf(findings)
	if err != nil {
		problems = problem.List{{Text: "The release is live, but was not checked at the public URL: " + err.Error(), Action: problem.Verify}}
	}
	return checked, problems.AsWarnings()
}

// Check says what to verify.
type Check struct {
	// Only picks files by their path in the release. Nil picks them all.
	Only func(path string) bool
	// Repair stores a file again if the bucket has the wrong headers for it.
	Repair bool
}

// Verify compares the live release with the bucket's files and with what the
// public URL serves. It returns how many it checked, and findings in order of path.
func (l *Live) Verify(ctx context.Context, c Check) (checked int, findings []Finding, err error) {
	if l.Unrecorded() {
		return 0, nil, problem.Refusal(format.ManifestPath, "The target has no sound record of its live release.", "Publish again, or roll back.")
	}
	if l.ManifestVersion == "" {
		return 0, []Finding{finding(NeverUploaded, format.ManifestPath, "The target has no live release.", "Publish.")}, nil
	}
	files := l.Files()
	files[format.ManifestPath] = digest.FileOf(l.Manifest)
	immutable := ImmutableManifest(l.Manifest)
	_, written := l.Listing.Find(immutable.Path)
	if written || l.Record.Version > 1 {
		files[immutable.Path] = immutable.File
	}
	maps.DeleteFunc(files, func(path string, _ digest.File) bool { return c.Only != nil && !c.Only(path) })
	v := verifier{Live: l, Check: c, edge: newEdge(l.Target)}
	defer v.edge.client.CloseIdleConnections()
	meter := l.Target.Progress.Start(progress.Upload, len(files), int64(len(files)))
	var mu sync.Mutex
	err = Each(ctx, slices.Sorted(maps.Keys(files)), func(ctx context.Context, _ int, path string) error {
		found, err := v.verify(ctx, path, files[path])
		meter.Step("checking "+path, 1)
		mu.Lock()
		defer mu.Unlock()
		findings = append(findings, found...)
		return err
	})
	slices.SortFunc(findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Text, b.Text)) })
	return len(files), findings, err
}

type verifier struct {
	*Live
	Check
	edge *edge
}

// verify asks the edge only for what the origin has, since an edge remembers a 404.
func (v verifier) verify(ctx context.Context, path string, f digest.File) ([]Finding, error) {
	if found, err := v.atOrigin(ctx, path, f); found != nil || err != nil {
		return found, err
	}
	if v.edge.root == "" || IsRecord(path) {
		return v.originHeaders(ctx, path)
	}
	served, findings, err := v.atEdge(ctx, path, f)
	if err != nil {
		return nil, err
	}
	if path == format.ManifestPath && len(findings) > 0 {
		if _, now, err := v.Target.Bucket.Get(ctx, path); err == nil && now != v.ManifestVersion {
			return nil, nil // The edge is right to serve what has been published since.
		}
	}
	if served == nil || headerFault(path, *served) == "" {
		return findings, nil
	}
	found, err := v.originHeaders(ctx, path)
	if found == nil {
		found = []Finding{finding(WrongHeaders, path, "The public URL serves it with "+headerFault(path, *served)+".",
			"Purge it from the CDN, and set the CDN or web server to send the headers in docs/formats.md.")}
	}
	return append(findings, found...), err
}

func (v verifier) atOrigin(ctx context.Context, path string, f digest.File) ([]Finding, error) {
	const fix = "Publish from a machine that has its source."
	o, there := v.Listing.Find(path)
	if path == format.ManifestPath || o.MD5 != "" && v.Listing.Holds(path, f) {
		return nil, nil
	}
	var data []byte
	err := bucket.ErrNotFound
	if there {
		data, _, err = v.Target.Bucket.Get(ctx, path)
	}
	if errors.Is(err, bucket.ErrNotFound) {
		return []Finding{finding(NeverUploaded, path, "The live release names it, but it was never uploaded or has been deleted.", fix)}, nil
	}
	if err == nil && digest.Of(data) != f.Hash {
		return []Finding{finding(OriginDiffers, path, "The target's copy differs from what was published.", fix)}, nil
	}
	return nil, err
}

func (v verifier) originHeaders(ctx context.Context, path string) ([]Finding, error) {
	stored, err := v.Target.Bucket.Headers(ctx, path)
	fault := headerFault(path, stored)
	if err != nil || fault == "" {
		return nil, err
	}
	if !v.Repair {
		found := finding(WrongHeaders, path, "The bucket stores it with "+fault+".", "Repair it, then purge it from the CDN.")
		found.Action = problem.Repair
		return []Finding{found}, nil
	}
	data, version, err := v.Target.Bucket.Get(ctx, path)
	if err == nil {
		err = v.Target.Bucket.Swap(ctx, path, data, version)
	}
	mended := problem.Problem{Severity: problem.Note, Path: path, Text: "Mended: the bucket stored it with " + fault + ".", Fix: "Purge it from the CDN."}
	return []Finding{{WrongHeaders, mended}}, err
}

// headerFault describes the wrong headers, or is empty if none is.
func headerFault(path string, got bucket.Headers) string {
	want := bucket.HeadersFor(path)
	var faults []string
	// Hosts have many names for a .gz file, and the loader goes by its bytes.
	if kind, _, _ := mime.ParseMediaType(got.ContentType); kind != want.ContentType && !format.IsTexture(path) {
		faults = append(faults, fmt.Sprintf("Content-Type %q in place of %q", got.ContentType, want.ContentType))
	}
	if !slices.Equal(directives(got.CacheControl), directives(want.CacheControl)) {
		faults = append(faults, fmt.Sprintf("Cache-Control %q in place of %q", got.CacheControl, want.CacheControl))
	}
	return strings.Join(faults, ", and ")
}

// directives returns the parts of a Cache-Control that say how long a browser
// keeps a file, in one spelling.
func directives(header string) []string {
	var kept []string
	for _, d := range strings.FieldsFunc(strings.ToLower(header), func(r rune) bool { return r == ',' || r == ' ' }) {
		if d == "no-cache" || d == "no-store" || d == "max-age=0" {
			return []string{"no-cache"}
		}
		if d == "immutable" || d == "private" || strings.HasPrefix(d, "max-age=") {
			kept = append(kept, d)
		}
	}
	slices.Sort(kept)
	return kept
}
