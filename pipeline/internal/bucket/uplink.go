package bucket

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// slowestLine is how many bytes a working line carries in one Silence, at least.
// By default that is about 200 kbit/s.
const slowestLine = 512_000

// wholeWindow is the window in the units that uploads share it in.
const wholeWindow = 1 << 20

// uplink keeps no more bytes in flight than the line has lately carried in a
// quarter of a Silence. The system buffers a write and shows no progress after
// that, so uploads that outran the line would all look dead at once.
type uplink struct {
	period time.Duration
	// recent is how many bytes arrived within the last period.
	recent atomic.Int64
	// queue has an upload work out its share only once it is next, from the
	// latest figure.
	queue, window *semaphore.Weighted
}

func newUplink(silence time.Duration) *uplink {
	return &uplink{period: silence / 4, queue: semaphore.NewWeighted(1), window: semaphore.NewWeighted(wholeWindow)}
}

// send runs an upload once its bytes fit in the window. One that is larger than
// the window goes alone.
func (u *uplink) send(ctx context.Context, bytes int64, upload func() error) error {
	share, err := u.admit(ctx, bytes)
	if err != nil {
		return err
	}
	defer u.window.Release(share)
	start := time.Now()
	if err := upload(); err != nil {
		return err
	}
	withinPeriod := int64(float64(bytes) * u.period.Seconds() / max(time.Since(start), u.period).Seconds())
	u.recent.Add(withinPeriod)
	time.AfterFunc(u.period, func() { u.recent.Add(-withinPeriod) })
	return nil
}

func (u *uplink) admit(ctx context.Context, bytes int64) (share int64, err error) {
	if err := u.queue.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer u.queue.Release(1)
	share = min(wholeWindow, wholeWindow*bytes/max(slowestLine, u.recent.Load()))
	return share, u.window.Acquire(ctx, share)
}
