package pipeline

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/export"
	"spritekiln/pipeline/export/outdir"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
	"spritekiln/pipeline/workdir"
)

// ExportOptions says what to write into a game's folder.
type ExportOptions struct {
	// Format is the name of a built-in format, or the path of a template.
	Format string
	Out    string
	// Replace lets it replace files that it did not write. They go to the project's trash.
	Replace bool
	// Strict exports nothing if there is a warning.
	Strict bool
	// Remote is asked only for the images that are not on this machine.
	Remote target.Remote
	// Previous is as in Options.
	Previous *Result
	Progress progress.Func
}

// Exported is what an export did.
type Exported struct {
	outdir.Outcome
	// Problems holds the export's own warnings, and Art the build's.
	Problems problem.List `json:"-"`
	Art      problem.List `json:"-"`
}

// Export packs the project in dir, and writes its sheets and their descriptions under
// stable names. It encodes nothing: each image is its picture's exact original. If the
// art has errors, they are the error, and nothing is written.
func Export(ctx context.Context, dir string, o ExportOptions) (done Exported, err error) {
	format, err := export.Open(o.Format)
	if err != nil {
		return done, err
	}
	o.Out, err = filepath.Abs(o.Out)
	if err != nil {
		return done, err
	}
	p, err := project.Open(dir)
	if err != nil {
		return done, err
	}
	// The art is read under the lock, so that an older export never ends after a newer one.
	unlock, err := workdir.LockExports(ctx, p.Dir)
	if err != nil {
		return done, err
	}
	defer unlock()
	r, err := Build(ctx, dir, Options{Through: progress.Pack, Preview: true, Previous: o.Previous, Progress: o.Progress})
	if err == nil {
		err = r.Project.CheckOutFolder(o.Out, r.Sources)
	}
	if err != nil {
		return done, err
	}
	done.Art = slices.Concat(r.Problems, fingerprint.CheckArt(r.Catalog))
	if done.Art.Failed() {
		return done, done.Art
	}
	e := &exporter{Result: r, ExportOptions: o}
	e.connect = sync.OnceValues(func() (*target.Target, error) { return target.Connect(dir, o.Remote, nil) })
	err = e.run(ctx, format, &done)
	return done, err
}

type exporter struct {
	*Result
	ExportOptions
	connect func() (*target.Target, error)
}

func (e *exporter) run(ctx context.Context, format export.Format, done *Exported) error {
	// The later catalog prefers a published file with the same pixels, which may not be on this machine.
	bundles := export.Gather(e.Sheets.Catalog, e.Project.Settings)
	if len(bundles) == 0 {
		return problem.Refusal("", "There are no pictures to export in "+e.Project.Dir+".", "Check that it is the project's folder.")
	}
	out, err := outdir.Open(e.Out, e.Project.Dir, format.Name, e.images(ctx, bundles))
	if err != nil {
		return err
	}
	if out.Marked() {
		export.MarkImages(bundles, format.Name)
	}
	described, warnings, err := format.Write(ctx, bundles, func(p *export.Page) ([]byte, error) { return e.read(ctx, p) })
	if err != nil {
		return err
	}
	if all := slices.Concat(done.Art, warnings); e.Strict && all.Count(problem.Warning) > 0 {
		return append(all, problem.Refusal("", "Nothing was exported, because of the warnings.", ""))
	}
	var data []outdir.File
	for _, f := range described {
		data = append(data, outdir.File{Path: f.Path, Hash: digest.Of(f.Data), Read: func() ([]byte, error) { return f.Data, nil }})
	}
	var keep func(string, []byte) error
	if e.Replace {
		keep = e.keep
	}
	done.Outcome, done.Problems, err = out.Sync(ctx, e.images(ctx, bundles), data, keep)
	done.Problems = append(done.Problems, warnings...)
	return err
}

func (e *exporter) images(ctx context.Context, bundles []*export.Bundle) (images []outdir.File) {
	for _, b := range bundles {
		for _, p := range b.Pages {
			original, _ := p.Original()
			images = append(images, outdir.File{Path: p.Image, Hash: original.Hash, Read: func() ([]byte, error) { return e.read(ctx, p) }})
		}
	}
	return images
}

// read returns a page's image from this machine, or else from the target.
func (e *exporter) read(ctx context.Context, p *export.Page) ([]byte, error) {
	original, published := p.Original()
	_, err := e.Store.Obtain(ctx, e.download, published, original.File)
	var data []byte
	if err == nil {
		data, err = e.Store.Get(original.File)
	}
	if err == nil || ctx.Err() != nil {
		return data, err
	}
	missing := problem.Refusal(p.Image, "Its art is not on this machine, and could not be had from the target.",
		"Export where the art is, or choose the target that it was published to.")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, missing
	}
	return nil, append(problem.From(err), missing)
}

func (e *exporter) download(ctx context.Context, path string, f digest.File) ([]byte, error) {
	t, err := e.connect()
	if err != nil {
		return nil, err
	}
	return t.Download(ctx, path, f)
}

func (e *exporter) keep(path string, data []byte) error {
	trash, err := workdir.OpenTrash(e.Project.Dir)
	if err != nil {
		return err
	}
	defer trash.Close()
	return trash.Keep("export/"+path, data)
}
