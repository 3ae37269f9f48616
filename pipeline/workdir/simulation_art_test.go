package workdir_test

import (
	"fmt"
	"maps"
	"slices"

	"spritekiln/pipeline"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/workdir"
)

// change saves a file. What is taken back before anything has seen it is no change.
func (w *world) change(a *artist, path string, content int) {
	w.note(a, "saves %s as %d", path, content)
	a.paint(path, content)
	a.touched = true
	saved, from := a.saved[path], a.files[path].revision
	switch {
	case content == saved.onDisk():
		a.files[path] = saved
		return
	case saved.deleted:
		from = revise(gone, from)
	}
	a.files[path] = file{revision: revise(content, from)}
}

func (w *world) anyPath() string { return pick(w, append([]string{settings, horn}, simulatedArt...)) }

// edit also adds a file that the folder lacks.
func (w *world) edit(a *artist) { w.change(a, w.anyPath(), w.next()) }

// editSidecar writes it, or deletes it.
func (w *world) editSidecar(a *artist) {
	w.change(a, mageSidecar, pick(w, []int{w.next(), w.next(), bare}))
}

func (w *world) copyBack(a *artist) {
	path := w.anyPath()
	f := a.files[path]
	if f.revision == nil {
		return
	}
	var earlier []int
	for r := range f.line {
		if r.content != gone && r.content != f.onDisk() {
			earlier = append(earlier, r.content)
		}
	}
	slices.Sort(earlier)
	if len(earlier) > 0 {
		w.change(a, path, pick(w, earlier))
	}
}

func (w *world) deleteArt(a *artist) {
	path := pick(w, simulatedArt)
	if a.files[path].onDisk() != gone {
		w.note(a, "deletes %s", path)
		a.delete(path)
		a.touched = true
		a.files[path] = file{revision: a.files[path].revision, deleted: true}
	}
}

func (w *world) removeArt(a *artist) {
	path := pick(w, simulatedArt)
	was := a.files[path].revision
	if contentOf(was) == gone {
		return
	}
	// To remove art that no run has met in the folder is to remove whatever the lock lists.
	if !a.met[path] && !w.artInGit {
		w.buildArt(a)
		if !a.met[path] {
			return
		}
	}
	a.delete(path)
	a.touched = true
	a.files[path] = file{revision: was, deleted: true}
	// Art that the lock has never heard of cannot be marked, and is only deleted.
	_, err := workdir.Remove(w.t.Context(), a.dir, []string{path})
	w.note(a, "deletes and removes %s: %v", path, err)
	if err == nil {
		removal := revise(gone, was)
		a.files[path] = file{revision: removal}
		w.remover[removal] = a
	}
}

// buildArt may be refused, as when a sheet that the lock names is only on a target.
func (w *world) buildArt(a *artist) {
	r, err := pipeline.Build(w.t.Context(), a.dir, pipeline.Options{})
	w.check(err)
	w.note(a, "builds: %t", !r.Problems.Failed())
	if !r.Problems.Failed() {
		a.meet()
	}
}

func (a *artist) meet() {
	a.touched = true
	for path, f := range a.files {
		a.met[path] = a.met[path] || f.onDisk() != gone
	}
}

func (w *world) clearCache(a *artist) {
	w.note(a, "clears the cache")
	a.delete(project.CacheDir)
	a.delete(project.DistDir)
}

func (w *world) moveFolder(a *artist) {
	w.note(a, "moves the folder")
	a.move(fmt.Sprint(a.name, w.next()))
}

// keptRelease picks one of the releases that a target keeps, or gives 0.
func (w *world) keptRelease(a *artist, on string) int {
	kept, err := history.List(w.t.Context(), a.dir, w.remote(on))
	w.check(err)
	if len(kept) == 0 {
		return 0
	}
	return pick(w, kept[:min(len(kept), 4)]).Number
}

func (w *world) fetch(a *artist) {
	from, path := pick(w, targetNames), pick(w, simulatedArt)
	live := w.targets[from].live[path]
	wanted, number := live, 0
	if w.random.IntN(3) == 0 {
		number = w.keptRelease(a, from)
		wanted = w.targets[from].releases[number][path]
	}
	held := a.files[path]
	if contentOf(wanted) == gone || wanted.content == held.onDisk() {
		return
	}
	w.note(a, "fetches %s as %d from release %d of %s", path, wanted.content, number, from)
	_, err := history.Fetch(w.t.Context(), a.dir, history.FetchOptions{Remote: w.remote(from), Names: []string{path}, Number: number})
	w.check(err)
	if got := a.content(path); got != wanted.content {
		w.wrong("a fetch gave other art", path, "it gave %d", got)
	}
	got := prefer(live, held.revision)
	switch saved := a.saved[path]; {
	case saved.deleted && wanted.content == contentOf(live):
		got = prefer(live, revise(gone, held.revision))
	case wanted.content != contentOf(live):
		got = revise(wanted.content, wanted, live, held.revision)
	}
	a.touched = true
	a.hold(path, file{revision: got})
	a.common[from][path] = live
}

func (w *world) rollBack(a *artist) {
	on := pick(w, targetNames)
	number := w.keptRelease(a, on)
	if number == 0 {
		return
	}
	a.rollBackTo(on, number)
	w.targets[on].live = maps.Clone(w.targets[on].releases[number])
	w.note(a, "rolls %s back to release %d: %v", on, number, w.checkServed(on))
}

func (w *world) promote(a *artist) {
	from, to := w.targets[staging], w.targets[production]
	p := a.promote(staging, production)
	to.live = maps.Clone(from.live)
	maps.Copy(to.had, from.had)
	to.releases[p.Number] = maps.Clone(to.live)
	w.note(a, "promotes, as release %d: %v", p.Number, w.checkServed(production))
}

func (w *world) prune(a *artist) {
	on := pick(w, targetNames)
	w.note(a, "prunes %s", on)
	plan, err := history.PlanPrune(w.t.Context(), a.dir, w.remote(on), history.Retention{Releases: 1 + w.random.IntN(2)})
	w.check(err)
	_, err = plan.Run(w.t.Context())
	w.check(err)
	w.checkServed(on)
}
