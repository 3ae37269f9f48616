package history

import (
	"context"

	"spritekiln/pipeline/target"
)

// Open returns a target and its release with a number, or for 0 its live one, so that
// the release's art can be looked at.
func Open(ctx context.Context, dir string, remote target.Remote, number int) (*target.Target, target.Release, error) {
	t, err := target.Connect(dir, remote, nil)
	if err != nil {
		return nil, target.Release{}, err
	}
	_, release, err := readRelease(ctx, t, number)
	return t, release, err
}
