package pack

import (
	"context"
	"errors"
	"slices"
	"sync"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// group packs the files of one category and faction.
type group struct {
	*run
	name   string
	files  []project.File
	locked lock.Entries
	inputs []input
	notes  *notebook

	mu       sync.Mutex
	made     lock.Entries
	tasks    map[string]Task
	held     []string
	problems problem.List
	units    []*unit
}

// source is an artist's file and its content at the start of the run.
type source struct {
	project.File
	content digest.File
}

func (g *group) pack(ctx context.Context) error {
	sources, err := g.admit(ctx)
	if err != nil || len(sources) == 0 {
		return err
	}
	for _, s := range sources {
		g.inputs = append(g.inputs, input{s.Disk, s.content.Hash})
	}
	if g.reuse() {
		return nil
	}
	g.notes = openNotebook(g.store, g.name)
	for _, step := range []func(context.Context, []source) error{g.packLoose, g.packUnits, g.packAtlas} {
		if err = step(ctx, sources); err != nil {
			break
		}
	}
	return errors.Join(err, g.notes.close(err == nil))
}

func ofKind(sources []source, kinds ...lock.Kind) []source {
	return slices.DeleteFunc(slices.Clone(sources), func(s source) bool { return !slices.Contains(kinds, s.Kind) })
}

// put records an entry.
func (g *group) put(key string, e lock.Entry) {
	e = e.Revise(g.locked[key])
	g.mu.Lock()
	defer g.mu.Unlock()
	g.made[key] = e
}

// putForContest records an entry whose pictures are to be encoded. inputs is
// all that they were made from.
func (g *group) putForContest(key string, e lock.Entry, task Task, inputs ...any) {
	e.Data, e.From = task.Rules.Data, digest.RecipeOf(inputs, task.Options, task.Rules)
	g.put(key, e)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.tasks[key] = task
}

// drop takes one of the lock's entries out of the release.
func (g *group) drop(key string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.made[key] = g.locked[key].Tombstone()
}

func (g *group) report(severity problem.Severity, path, fault, fix string) {
	g.reportAll(problem.List{{Severity: severity, Path: path, Text: fault, Fix: fix}})
}

func (g *group) reportAll(problems problem.List) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.problems = append(g.problems, problems...)
}

// collect reports bad art and returns nil. Any other error is the machine's,
// and is returned.
func (g *group) collect(err error) error {
	if p, ok := errors.AsType[problem.Problem](err); ok {
		g.reportAll(problem.From(p))
		return nil
	}
	return err
}
