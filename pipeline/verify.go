package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/upload"
)

// VerifyOptions says what to verify.
type VerifyOptions struct {
	Remote Remote
	// Names picks art as [Remove] does. Without any, all is checked.
	Names []string
	// Repair stores a file again if the bucket has the wrong headers for it.
	Repair   bool
	Progress progress.Func
}

// Verified is the answer to "is my art live?".
type Verified struct {
	Target string `json:"target"`
	// PublicURL is empty if none is set, and so none was checked.
	PublicURL string `json:"publicUrl"`
	// Number is the live release's, or 0 if there is none.
	Number int `json:"release"`
	// Checked counts the release's files that were looked at.
	Checked int `json:"checked"`
	// Findings has those of the local art first. It is empty when all is well.
	Findings []upload.Finding `json:"findings"`
}

// Problems returns the findings, with one that many files share said once.
func (v *Verified) Problems() problem.List {
	const most = 5
	paths := map[problem.Problem][]string{}
	for _, f := range v.Findings {
		shared := f.Problem
		shared.Path = ""
		paths[shared] = append(paths[shared], f.Path)
	}
	var problems problem.List
	for shared, paths := range paths {
		if len(paths) > most {
			shared.Text += fmt.Sprintf(" The same goes for %s: %s.", size.Plural(len(paths)-1, "other file"), firstFew(paths[1:]))
			paths = paths[:1]
		}
		for _, shared.Path = range paths {
			problems = append(problems, shared)
		}
	}
	return problems.Sorted()
}

// Verify compares checksums three ways: the art on this machine, the target, and
// the public URL. It encodes nothing, and writes only the cache.
func Verify(ctx context.Context, dir string, o VerifyOptions) (*Verified, error) {
	c, err := o.Remote.connect(dir, o.Progress)
	if err != nil {
		return nil, err
	}
	t, err := c.meet(ctx)
	if err != nil {
		return nil, err
	}
	r, ours, err := t.build(ctx, Options{Through: progress.Pack, Preview: true, Progress: o.Progress}, false)
	if err != nil {
		return nil, err
	}
	check := c.check(o.Remote)
	check.Repair = o.Repair
	v := &Verified{Target: c.address.String(), PublicURL: check.PublicURL, Number: t.live.Number, Findings: t.unpublished(r, ours)}
	if len(o.Names) > 0 {
		if check.Only, err = t.narrow(v, r, o.Names); err != nil {
			return nil, err
		}
	}
	checked, found, err := t.live.Verify(ctx, check)
	v.Checked, v.Findings = checked, append(v.Findings, found...)
	return v, err
}

func (c *connection) check(remote Remote) upload.Check {
	t := c.project.Settings.Target
	return upload.Check{PublicURL: t.PublicURL, Origin: t.GameOrigin, RetryPolicy: remote.RetryPolicy}
}

// unpublished finds the local art that is not what is live.
func (t *team) unpublished(r *Result, ours lock.Entries) []upload.Finding {
	findings := []upload.Finding{}
	add := func(fault upload.Fault, keys []string, text, fix string) {
		for _, key := range keys {
			findings = append(findings, upload.Finding{Fault: fault, Problem: refusal(key, text, fix)})
		}
	}
	merged := t.merge(ours).Run()
	changes := merged.Entries.Since(t.live.Entries)
	add(upload.NeverUploaded, changes.Added, "It was never uploaded.", "Publish.")
	add(upload.OriginDiffers, changes.Changed, "It has changed since it was published, so the target has an earlier version.", "Publish.")
	add(upload.OriginDiffers, changes.Removed, "It was removed here, and is still live.", "Publish.")
	disputed := map[string]bool{}
	for _, c := range merged.Conflicts {
		for _, key := range append(c.Mine, c.Key) {
			disputed[key] = ours[key].Kind != lock.Sheet
		}
	}
	maps.DeleteFunc(disputed, func(_ string, art bool) bool { return !art })
	add(upload.OriginDiffers, slices.Sorted(maps.Keys(disputed)), "Your version is not live, and someone else's change is in its way.", "Publish, and say whose to keep.")
	behind := slices.DeleteFunc(merged.Behind, func(key string) bool { return disputed[key] })
	add(upload.OriginDiffers, behind, "Someone else has changed or removed it since your copy.", "Fetch their art and lock.")
	return append(findings, t.unbuilt(r)...)
}

// unbuilt finds the local art that a build leaves out, and gives its reason.
func (t *team) unbuilt(r *Result) (findings []upload.Finding) {
	reasons := map[string]problem.Problem{}
	for _, p := range r.Problems {
		if _, known := reasons[p.Path]; p.Severity == problem.Error {
			findings = append(findings, upload.Finding{Fault: upload.NeverUploaded, Problem: p})
		} else if known {
			continue
		}
		reasons[p.Path] = p
	}
	for _, f := range t.sources.Files {
		if p := cmp.Or(reasons[f.Path], reasons[f.Group]); p.Severity != problem.Error && t.leftOut(f, r.Entries[f.Path]) {
			findings = append(findings, upload.Finding{
				Fault: upload.NeverUploaded, Problem: refusal(f.Path, strings.TrimSpace("This copy is not published. "+p.Text), p.Fix),
			})
		}
	}
	return findings
}

// leftOut reports whether a build made no entry from a file as it now is.
func (t *team) leftOut(f project.File, e lock.Entry) bool {
	return e.Source == "" || e.Kind != lock.Unit && !t.store.Holds(f.Disk, digest.File{Hash: e.Source, Bytes: math.MaxInt64})
}

// narrow drops the findings about other art than that named, and returns a test
// for the files that a player needs for it.
func (t *team) narrow(v *Verified, r *Result, names []string) (func(string) bool, error) {
	all := maps.Clone(r.Entries)
	maps.Copy(all, t.live.Entries)
	for _, f := range t.sources.Files {
		if _, ok := all.Current(f.Path); !ok {
			all[f.Path] = lock.Entry{Kind: f.Kind}
		}
	}
	keys, err := named(t.project, all, names)
	v.Findings = slices.DeleteFunc(v.Findings, func(f upload.Finding) bool { return !slices.Contains(keys, f.Path) })
	files, stems := map[string]digest.File{format.ManifestPath: {}}, map[string]bool{}
	for _, key := range keys {
		e := t.live.Entries[key]
		maps.Copy(files, e.Outputs(key))
		maps.Copy(files, t.live.Entries[e.Sheet].Outputs(e.Sheet))
		stems[format.GroupStem(format.GroupOf(key))] = true
	}
	return func(file string) bool {
		for stem := range stems {
			if path.Ext(file) == ".json" && (strings.HasPrefix(path.Base(file), stem+".") || strings.HasPrefix(path.Base(file), stem+"-")) {
				return true
			}
		}
		_, wanted := files[file]
		return wanted
	}, err
}
