package pipeline

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

// holdOf is the system's lock on a project, which ends with its process.
func holdOf(dir string) *flock.Flock {
	return flock.New(filepath.Join(dir, project.CacheDir, "busy"), flock.SetPermissions(0o666))
}

// hold waits until no other run may write the project's lock or dist.
func hold(ctx context.Context, dir string, report progress.Func) (release func(), err error) {
	if err := os.MkdirAll(filepath.Join(dir, project.CacheDir), 0o777); err != nil {
		return nil, err
	}
	if release, free := tryHold(dir); free {
		return release, nil
	}
	if report != nil {
		report(progress.Event{Stage: progress.Pack, Detail: progress.Waiting})
	}
	held := holdOf(dir)
	if _, err := held.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = held.Close() }, nil
}

func tryHold(dir string) (release func(), free bool) {
	held := holdOf(dir)
	free, _ = held.TryLock() // A lock that cannot be had is not free.
	return func() { _ = held.Close() }, free
}
