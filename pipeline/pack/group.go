package pack

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// group packs the files of one category and faction.
type group struct {
	*run
	name    string
	files   []*source.File
	carried asset.Group
	cache   *packCache

	mu sync.Mutex
	// made starts as a copy of carried.
	made     asset.Group
	held     []string
	problems problem.List
	units    []*unit
}

func (g *group) pack(ctx context.Context) (err error) {
	if g.reuse() {
		return nil
	}
	g.made = g.carried.Clone()
	g.cache = openCache(g.store, g.name)
	files := g.admit()
	for _, step := range []func(context.Context, []*source.File) error{g.packLoose, g.packUnits, g.surveyPictures, g.packAtlas} {
		err = step(ctx, files)
		if err != nil {
			break
		}
	}
	g.made.DropUnused()
	if !g.Settings.Pack.SingleSprites {
		g.dropSingles()
	}
	return errors.Join(err, g.cache.close(err == nil))
}

// admit returns the files that can be read, and can have their names. A carried
// source may hold a name under other capitals or another extension.
func (g *group) admit() (admitted []*source.File) {
	here := make(map[string]bool, len(g.files))
	for _, f := range g.files {
		here[f.Path] = true
	}
	absent := map[string]string{}
	for path := range g.carried.Sources {
		if !here[path] {
			absent[project.Identity(path)] = path
		}
	}
	for _, f := range g.files {
		g.problems = append(g.problems, f.Problems...)
		if f.Version != "" && (len(absent) == 0 || g.takeName(f.Path, absent[project.Identity(f.Path)])) {
			admitted = append(admitted, f)
		} else {
			g.meter.Step(f.Path, 1)
		}
	}
	return admitted
}

// takeName reports whether a file may replace its rival, if it has one.
func (g *group) takeName(path, rival string) bool {
	if rival == "" || g.MayDrop(rival) {
		delete(g.made.Sources, rival)
		return true
	}
	g.held = append(g.held, rival)
	g.report(problem.Problem{
		Severity: problem.Warning, Path: path,
		Text: fmt.Sprintf("Skipped: it has the same name as the published %s, apart from capitals or extension.", rival),
		Fix:  "Rename it, or let that file go.", Action: problem.AllowRemovals,
	})
	return false
}

func ofKind(files []*source.File, kinds ...asset.Kind) []*source.File {
	return slices.DeleteFunc(slices.Clone(files), func(f *source.File) bool { return !slices.Contains(kinds, f.Kind) })
}

// measure returns what is known of an image. The part of a sprite that is packed
// comes with it, if the image had to be decoded.
func (g *group) measure(ctx context.Context, f *source.File, key source.MeasureKey) (m source.Measurement, part *image.NRGBA, err error) {
	defer g.meter.Step(f.Path, 1)
	reserve := func(bytes size.DecodedBytes) (func(), error) { return g.reserve(ctx, bytes) }
	m, err = g.cache.measurement(key, func() (source.Measurement, error) {
		m, part, err = f.Measure(g.store, key, reserve)
		return m, err
	})
	g.report(m.Problems.At(f.Path)...)
	return m, part, err
}

func (g *group) putSource(path string, s asset.Source) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.made.Sources[path] = s
}

func (g *group) putPicture(key string, p asset.Picture) {
	g.mu.Lock()
	defer g.mu.Unlock()
	p.Group = g.name
	g.made.Pictures[key] = p
}

func (g *group) report(problems ...problem.Problem) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.problems = append(g.problems, problems...)
}

func (g *group) warn(path, fault, fix string) {
	g.report(problem.Problem{Severity: problem.Warning, Path: path, Text: fault, Fix: fix})
}

// collect reports bad art and returns nil. Any other error is the machine's or
// the target's, and is returned.
func (g *group) collect(err error) error {
	if p, ok := errors.AsType[problem.Problem](err); ok && p.Path != "" {
		g.report(problem.From(p)...)
		return nil
	}
	return err
}
