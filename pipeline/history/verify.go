package history

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
	"spritekiln/pipeline/workdir"
)

// VerifyOptions says what to verify.
type VerifyOptions struct {
	Remote target.Remote
	// Names picks art as for [asset.Named]. Without any, all is checked.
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
	Findings []target.Finding `json:"findings"`
}

// Problems returns the findings, with one that many files share said once.
func (v *Verified) Problems() problem.List { return target.ProblemsOf(v.Findings) }

// Verify compares checksums three ways: the art on this machine, the target, and
// the public URL. It encodes nothing, and writes only the cache.
func Verify(ctx context.Context, dir string, o VerifyOptions) (*Verified, error) {
	p, err := pipeline.Publish(ctx, dir, pipeline.PublishOptions{
		Remote: o.Remote, Options: pipeline.Options{Through: progress.Pack, Preview: true, Progress: o.Progress},
	})
	if err != nil {
		return nil, err
	}
	live := p.Was
	v := &Verified{
		Target: live.Target.Address.String(), PublicURL: p.Project.Settings.Target.PublicURL,
		Number: live.Record.Number, Findings: slices.Concat([]target.Finding{}, unpublished(p), unbuilt(p)),
	}
	check := target.Check{Repair: o.Repair}
	if len(o.Names) > 0 {
		kinds := live.Catalog.Kinds()
		for _, f := range p.Sources.Files {
			kinds[f.Path] = f.Kind
		}
		paths, err := workdir.Named(p.Project, kinds, o.Names)
		if err != nil {
			return nil, err
		}
		v.Findings = slices.DeleteFunc(v.Findings, func(f target.Finding) bool { return !slices.Contains(paths, f.Path) })
		check.Only = neededFor(live.Catalog, paths)
	}
	checked, found, err := live.Verify(ctx, check)
	v.Checked = checked
	v.Findings = append(append([]target.Finding{}, v.Findings...), found...)
	return v, err
}

// unpublished finds the local art that is not what is live.
func unpublished(p *pipeline.Published) (findings []target.Finding) {
	add := func(fault target.Fault, paths []string, text, fix string, action problem.Action) {
		for _, path := range paths {
			findings = append(findings, target.Finding{Fault: fault, Problem: problem.Refusal(path, text, fix).Offering(action)})
		}
	}
	add(target.NeverUploaded, p.Changes.Added, "It was never uploaded.", "Publish.", "")
	add(target.OriginDiffers, p.Changes.Changed, "It has changed since it was published, so the target has an earlier version.", "Publish.", "")
	add(target.OriginDiffers, p.Changes.Removed, "It was removed here, and is still live.", "Publish.", "")
	for _, q := range p.Plan.Questions {
		add(target.OriginDiffers, []string{q.Path}, "Your version is not live. "+q.Text(), "Publish, and say whose to keep.", problem.ChooseSide)
	}
	behind := slices.DeleteFunc(slices.Clone(p.Plan.Behind), func(path string) bool { return path == project.SettingsFile })
	add(target.OriginDiffers, behind, "Someone has changed, removed or rolled it back since your copy.", "Take the live version.", problem.Fetch)
	return findings
}

// unbuilt finds the local art that a build leaves out, and gives its reason.
func unbuilt(p *pipeline.Published) (findings []target.Finding) {
	reasons := map[string]problem.Problem{}
	for _, found := range slices.Backward(p.Result.Problems) {
		reasons[found.Path] = found
		if found.Severity == problem.Error && found.Action != problem.ChooseSide {
			findings = append(findings, target.Finding{Fault: target.NeverUploaded, Problem: found})
		}
	}
	for _, path := range slices.Concat(p.Plan.Added, p.Plan.Changed) {
		_, added := slices.BinarySearch(p.Changes.Added, path)
		_, changed := slices.BinarySearch(p.Changes.Changed, path)
		file, _ := p.Sources.Find(path)
		reason := cmp.Or(reasons[path], reasons[file.Group])
		if !added && !changed && reason.Severity != problem.Error {
			text := strings.TrimSpace("This copy is not published. " + reason.Text)
			findings = append(findings, target.Finding{Fault: target.NeverUploaded, Problem: problem.Refusal(path, text, reason.Fix).Offering(reason.Action)})
		}
	}
	return findings
}

// neededFor returns a test for the files that a player needs for some sources.
func neededFor(c asset.Catalog, paths []string) func(string) bool {
	needed := map[string]bool{format.ManifestPath: true}
	stems := map[string]bool{}
	for _, source := range paths {
		stems[format.GroupStem(c.GroupOf(source))] = true
		s, _ := c.Source(source)
		for _, a := range s.Assets {
			own, _ := a.File()
			needed[own] = true
			sheet, _, _ := c.SheetOf(a.Name)
			key := cmp.Or(sheet, a.PictureKey(source))
			picture, _ := c.Picture(key)
			for file := range picture.Files(key) {
				needed[file] = true
			}
		}
	}
	return func(file string) bool {
		name := path.Base(file)
		ofGroup := func(stem string) bool { return strings.HasPrefix(name, stem+".") || strings.HasPrefix(name, stem+"-") }
		return needed[file] || path.Ext(file) == ".json" && slices.ContainsFunc(slices.Collect(maps.Keys(stems)), ofGroup)
	}
}
