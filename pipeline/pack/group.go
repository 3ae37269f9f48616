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
	replaced []string
	problems problem.List
	units    []*unit
	// measured holds the sprites that the files give.
	measured []*sprite
}

func (g *group) pack(ctx context.Context) (err error) {
	if g.reuse() {
		return nil
	}
	g.made = g.carried.Clone()
	g.cache = openCache(g.store, g.name)
	g.cache.sketch = g.Sketch
	defer func() {
		for _, s := range g.measured {
			g.letGo(s)
		}
	}()
	files := g.admit()
	for _, step := range []func(context.Context, []*source.File) error{g.packImages, g.packUnits, g.surveyPictures, g.packAtlas, g.packTiers} {
		err = step(ctx, files)
		if err != nil {
			break
		}
	}
	g.made.DropUnused()
	g.recordSidecars()
	if !g.Settings.Pack.SingleSprites {
		g.dropSingles()
	}
	if g.Trial || g.Sketch {
		return err
	}
	return errors.Join(err, g.cache.close(err == nil))
}

// recordSidecars puts each source's sidecar in the catalog, where a machine without the art finds it.
func (g *group) recordSidecars() {
	for path, s := range g.made.Sources {
		if text := g.Settings.Sidecar(path).Text; text != "" || g.carried.Sources[path].Sidecar != nil {
			s.Sidecar = &text
			g.made.Sources[path] = s
		}
	}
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

// takeName reports whether a file may replace the carried sources that have its name.
func (g *group) takeName(path string, rivals ...string) bool {
	rivals = slices.DeleteFunc(slices.Clone(rivals), func(rival string) bool { return rival == "" })
	held := slices.DeleteFunc(slices.Clone(rivals), g.MayDrop)
	if len(held) == 0 {
		for _, rival := range rivals {
			delete(g.made.Sources, rival)
		}
		g.replaced = append(g.replaced, rivals...)
		return true
	}
	g.held = append(g.held, held...)
	fault := "Skipped: it would take the place of the published %s."
	if project.Identity(path) == project.Identity(held[0]) {
		fault = "Skipped: it has the same name as the published %s, apart from capitals or extension."
	}
	g.report(problem.Problem{
		Kind:     problem.SameName,
		Severity: problem.Warning, Path: path, Text: fmt.Sprintf(fault, held[0]),
		Fix: "Rename it, or let that file go.", Action: problem.AllowRemovals,
	})
	return false
}

func ofKind(files []*source.File, kinds ...asset.Kind) []*source.File {
	return slices.DeleteFunc(slices.Clone(files), func(f *source.File) bool { return !slices.Contains(kinds, f.Kind) })
}

// measure is read as one step of the progress, with the file's problems reported.
func (g *group) measure(ctx context.Context, f *source.File, key source.MeasureKey) (source.Reading, []*image.NRGBA, error) {
	defer g.meter.Step(f.Path, 1)
	r, packed, err := g.read(ctx, f, key)
	g.report(r.Problems.At(f.Path)...)
	return r, packed, err
}

// read returns what is known of a file. The packed parts of its sprites come with
// it, if the file had to be decoded.
func (g *group) read(ctx context.Context, f *source.File, key source.MeasureKey) (r source.Reading, packed []*image.NRGBA, err error) {
	reserve := func(bytes size.DecodedBytes) (func(), error) { return g.reserve(ctx, bytes) }
	r, err = g.cache.reading(key, func() (source.Reading, error) {
		r, packed, err = f.Measure(g.store, key, reserve)
		return r, err
	})
	return r, packed, err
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

func (g *group) warn(kind problem.Kind, path, fault, fix string) {
	g.report(problem.Problem{Severity: problem.Warning, Kind: kind, Path: path, Text: fault, Fix: fix})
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
