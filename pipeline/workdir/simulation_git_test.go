package workdir_test

import (
	"maps"
	"os"
	"slices"
	"strings"
)

// commit holds the paths that git tracks.
type commit map[string]file

var branchNames = []string{"main", "topic"}

func (a *artist) head() commit { return a.branches[a.branch] }

func (w *world) tracked() []string {
	if w.artInGit {
		return simulatedPaths
	}
	return []string{settings}
}

// cloneOrigin gives a clone that keeps its objects in the origin. To push or to fetch is
// then to copy a branch's file, which makes a seed much cheaper.
func (w *world) cloneOrigin(name string) *folder {
	f := w.folder(name)
	f.git("clone", "--template=", "--shared", w.origin.dir, ".")
	f.env = []string{"GIT_OBJECT_DIRECTORY=" + w.origin.path("objects")}
	return f
}

func (f *folder) tip(ref string) string {
	data, err := os.ReadFile(f.path(ref))
	f.check(err)
	return string(data)
}

func (w *world) commit(a *artist) {
	if a.touched {
		a.git("add", "--all")
		_, err := a.tryGit("commit", "--message=Save")
		w.note(a, "commits: %t", err == nil)
	}
	a.touched = false
	head := commit{}
	for _, path := range w.tracked() {
		was, now := a.head()[path], a.files[path]
		if was.revision != nil && !w.committed[now.revision] && now.onDisk() == was.onDisk() && now.made != was.made && now.line[was.revision] {
			now.inGitAs = was.revision
		}
		head[path] = now.after(was)
		a.hold(path, a.files[path])
		w.committed[a.files[path].revision] = !a.files[path].deleted || w.committed[a.files[path].revision]
	}
	a.branches[a.branch] = head
	for path, f := range a.files {
		if f.revision != nil && f.content == gone && !slices.Contains(w.removals[path], f.revision) {
			w.removals[path] = append(w.removals[path], f.revision)
		}
	}
}

// after returns the file as it is in a commit with some parents.
func (f file) after(parents ...file) file {
	f.ancestors = map[*revision]bool{f.revision: true}
	for _, parent := range parents {
		maps.Copy(f.ancestors, parent.ancestors)
	}
	return f
}

func (w *world) push(a *artist) {
	w.pullBranch(a, a.branch)
	w.note(a, "pushes %s", a.branch)
	tip := a.tip(".git/refs/heads/" + a.branch)
	w.origin.write("refs/heads/"+a.branch, tip)
	a.write(".git/refs/remotes/origin/"+a.branch, tip)
	w.pushed[a.branch] = a.head()
}

func (w *world) pull(a *artist) { w.pullBranch(a, pick(w, append(branchNames, a.branch))) }

func (w *world) pullBranch(a *artist, branch string) {
	w.commit(a)
	theirs, ok := w.pushed[branch]
	if !ok || w.origin.tip("refs/heads/"+branch) == a.tip(".git/refs/heads/"+a.branch) {
		return
	}
	w.note(a, "pulls %s", branch)
	a.write(".git/refs/remotes/origin/"+branch, w.origin.tip("refs/heads/"+branch))
	if _, err := a.tryGit("merge", "--no-edit", "origin/"+branch); err != nil {
		w.settleConflicts(a)
	}
	head := commit{}
	for _, path := range w.tracked() {
		head[path] = merged(a.files[path], theirs[path], a.content(path)).after(a.head()[path], theirs[path])
		if head[path].onDisk() != a.files[path].onDisk() {
			w.note(a, "  now has %s as %d", path, head[path].onDisk())
		}
		a.hold(path, head[path])
	}
	a.branches[a.branch] = head
}

// merged tells which side git kept, by what it left on disk.
func merged(ours, theirs file, content int) file {
	kept, dropped := ours, theirs
	theirsIsLater := ours.revision == nil || theirs.revision != nil && theirs.line[ours.revision]
	if ours.onDisk() != content || theirs.onDisk() == content && theirsIsLater {
		kept, dropped = theirs, ours
	}
	return file{revision: prefer(kept.revision, dropped.revision), deleted: kept.deleted}
}

// settleConflicts takes one side of each file in conflict, whole.
func (w *world) settleConflicts(a *artist) {
	for path := range strings.FieldsSeq(a.git("diff", "--name-only", "--diff-filter=U")) {
		side := pick(w, []string{"--ours", "--theirs"})
		w.note(a, "  takes %s of %s", side, path)
		if _, err := a.tryGit("checkout", side, path); err != nil {
			a.delete(path) // That side deleted it.
		}
		if path == lockFile {
			w.dropRemovals()
		}
	}
	a.git("add", "--all")
	a.git("commit", "--allow-empty", "--message=Merge")
}

func (w *world) dropRemovals() {
	for removal := range w.remover {
		w.dropped[removal] = true
	}
}

func (w *world) switchBranch(a *artist) {
	w.commit(a)
	other := branchNames[1-slices.Index(branchNames, a.branch)]
	w.note(a, "switches to %s", other)
	if _, ok := a.branches[other]; !ok {
		a.write(".git/refs/heads/"+other, a.tip(".git/refs/heads/"+a.branch))
		a.branches[other] = a.head()
	}
	a.git("switch", other)
	a.branch = other
	for path, f := range a.head() {
		a.hold(path, f)
	}
}

// revertInGit undoes the last commit, or takes one file from the commit before.
func (w *world) revertInGit(a *artist) {
	w.commit(a)
	if _, err := a.tryGit("rev-parse", "--verify", "HEAD~"); err != nil {
		return
	}
	whole := w.coin()
	if whole {
		w.note(a, "reverts the last commit")
		a.git("read-tree", "--reset", "-u", "HEAD~")
		a.touched = true
		w.dropRemovals()
		maps.DeleteFunc(w.remover, func(_ *revision, by *artist) bool { return by == a })
	} else {
		path := pick(w, w.tracked())
		_, err := a.tryGit("checkout", "HEAD~", "--", path)
		w.note(a, "checks out the earlier %s: %t", path, err == nil)
	}
	for _, path := range w.tracked() {
		switch f, content := a.files[path], a.content(path); content {
		case f.onDisk():
		case gone:
			w.note(a, "  no longer has %s", path)
			a.files[path] = file{revision: f.revision, deleted: true}
			// To revert a file's return is to remove it again, if the lock still has the mark.
			if slices.ContainsFunc(w.removals[path], func(removal *revision) bool { return f.line[removal] }) {
				a.files[path] = file{revision: revise(gone, f.revision)}
				w.dropped[a.files[path].revision] = true
			}
		default:
			w.change(a, path, content)
		}
	}
	if whole {
		w.commit(a)
	}
}
