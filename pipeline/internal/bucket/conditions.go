package bucket

import (
	"context"
	"errors"
	"sync"
	"time"

	"spritekiln/pipeline/problem"
)

var (
	errIgnoresConditions = unsafeStore("ignores")
	errRefusesConditions = unsafeStore("refuses")
)

func unsafeStore(does string) error {
	return failure("This store "+does+" conditional writes, so two machines that publish at once could lose each other's work.",
		"Use a store that honours them, or say in the settings that only one machine publishes.").Offering(problem.SingleWriter)
}

// cleanUpLimit keeps a probe that was cancelled from waiting long for its delete.
const cleanUpLimit = 10 * time.Second

// ProveConditionalWrites checks that Swap writes when its condition holds, and
// only then. A store that ignores or refuses conditions gives a problem with the
// action problem.SingleWriter. For a SingleWriter it proves that the keys may
// write and read.
//
// Each call has a key of its own, so machines may probe at once. Where the keys
// may not delete it, the key stays until a prune, which knows it by IsPartial.
func ProveConditionalWrites(ctx context.Context, b Bucket) error {
	if _, locks := b.(folder); locks {
		return nil
	}
	p := probe{b, newPartialName()}
	defer p.cleanUp(ctx)

	first, err := p.wantWritten(ctx, "first", "")
	if err != nil {
		return err
	}
	if err := p.wantRefused(ctx, ""); err != nil {
		return err
	}
	if _, err := p.wantWritten(ctx, "second", first); err != nil {
		return err
	}
	return p.wantRefused(ctx, first)
}

type probe struct {
	bucket Bucket
	key    string
}

// wantWritten goes by what the key holds afterwards, because a write whose answer
// was lost is repeated, and then refused.
func (p probe) wantWritten(ctx context.Context, text string, old Version) (Version, error) {
	err := p.swap(ctx, text, old)
	if err != nil && !errors.Is(err, ErrChanged) {
		return "", err
	}
	data, version, err := p.bucket.Get(ctx, p.key)
	if errors.Is(err, ErrNotFound) || err == nil && string(data) != text {
		return "", errRefusesConditions
	}
	return version, err
}

func (p probe) wantRefused(ctx context.Context, stale Version) error {
	err := p.swap(ctx, "stale", stale)
	switch {
	case err == nil:
		return errIgnoresConditions
	case errors.Is(err, ErrChanged):
		return nil
	default:
		return err
	}
}

// swap blames a refusal on the condition if the same write is taken without it.
func (p probe) swap(ctx context.Context, text string, old Version) error {
	err := p.bucket.Swap(ctx, p.key, []byte(text), old)
	if _, refused := errors.AsType[refusal](err); !refused {
		return err
	}
	if err := p.bucket.Put(ctx, p.key, []byte(text)); err != nil {
		return err
	}
	return errRefusesConditions
}

func (p probe) cleanUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpLimit)
	defer cancel()
	_ = p.bucket.Delete(ctx, []string{p.key}) // Publishing needs no right to delete.
}

// SingleWriter returns b for a target that only one machine publishes to. Its
// Swap compares by reading and then writes with no condition, so it does not see
// another machine's write between the two.
func SingleWriter(b Bucket) Bucket {
	if _, locks := b.(folder); locks {
		return b
	}
	return &singleWriter{Bucket: b}
}

type singleWriter struct {
	Bucket
	swapping sync.Mutex
}

func (s *singleWriter) Swap(ctx context.Context, key string, data []byte, old Version) error {
	s.swapping.Lock()
	defer s.swapping.Unlock()
	return compareAndPut(ctx, s.Bucket, key, data, old)
}

// compareAndPut is Swap for a caller that keeps other writers out.
func compareAndPut(ctx context.Context, b Bucket, key string, data []byte, old Version) error {
	if err := expectVersion(ctx, b, key, old); err != nil {
		return err
	}
	return b.Put(ctx, key, data)
}

// expectVersion returns ErrChanged unless the key is at the given version.
func expectVersion(ctx context.Context, b Bucket, key string, want Version) error {
	_, current, err := b.Get(ctx, key)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	if current != want {
		return ErrChanged
	}
	return nil
}
