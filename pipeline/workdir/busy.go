package workdir

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

// busyLock is the system's lock on a project, which ends with its process.
func busyLock(dir string) *flock.Flock {
	return flock.New(filepath.Join(dir, project.CacheDir, "busy"), flock.SetPermissions(0o666))
}

// LockProject waits until no other run may write the project's lock or dist.
func LockProject(ctx context.Context, dir string, report progress.Func) (release func(), err error) {
	if err := os.MkdirAll(filepath.Join(dir, project.CacheDir), 0o777); err != nil {
		return nil, err
	}
	if release, free := tryLock(dir); free {
		return release, nil
	}
	if report != nil {
		report(progress.Event{Stage: progress.Pack, Detail: progress.Waiting})
	}
	busy := busyLock(dir)
	if _, err := busy.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = busy.Close() }, nil
}

func tryLock(dir string) (release func(), free bool) {
	busy := busyLock(dir)
	free, _ = busy.TryLock() // A lock that cannot be had is not free.
	return func() { _ = busy.Close() }, free
}

// LockExports waits until no other export of the project is running. It holds up no build.
func LockExports(ctx context.Context, dir string) (release func(), err error) {
	if err := os.MkdirAll(filepath.Join(dir, project.CacheDir), 0o777); err != nil {
		return nil, err
	}
	exporting := flock.New(filepath.Join(dir, project.CacheDir, "exporting"), flock.SetPermissions(0o666))
	if _, err := exporting.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = exporting.Close() }, nil
}
