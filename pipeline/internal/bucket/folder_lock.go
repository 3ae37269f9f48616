package bucket

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"spritekiln/pipeline/internal/atomicfile"
)

const lockName = ".kiln-swap"

// lock shuts out other swaps. Its file is removed on the way out, so a waiter
// may win a file that has lost its name, and must then start again.
func (f folder) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(f.dir, 0o755); err != nil {
		return nil, err
	}
	name := f.onDisk(lockName)
	if info, err := os.Lstat(name); err == nil && !isFile(info.Mode()) {
		return nil, failure(name+" is in the way of the target's lock.", "Delete it.")
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		lock := flock.New(name, flock.SetPermissions(0o666))
		err := atomicfile.Retry(func() error {
			_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("waiting for another publish to %s: %w", f.dir, err)
		}
		if stillNamed(lock) {
			return func() { release(lock) }, nil
		}
		if err := errors.Join(lock.Unlock(), ctx.Err()); err != nil {
			return nil, err
		}
	}
}

func stillNamed(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

// release removes the lock's file while no one else can hold it. Windows deletes
// no open file, so there it goes after the unlock, unless a waiter has opened it.
func release(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Unlock()
	if err != nil {
		_ = os.Remove(lock.Path())
	}
}
