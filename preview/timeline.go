package preview

import (
	"context"
	"time"
)

// Once reports whether the take holds its last frame, and does not repeat.
func (t Take) Once() bool { return t.Loop != nil && !*t.Loop }

// Duration returns how long a frame is shown.
func (t Take) Duration(frame int) time.Duration {
	if frame < len(t.Durations) {
		return time.Duration(max(1, t.Durations[frame])) * time.Millisecond
	}
	return max(time.Millisecond, time.Duration(float64(time.Second)/t.FPS))
}

// Await waits out a frame that began at some time. It returns the frame that then shows,
// and when that began, which is zero once a take that plays once is over. Frames go by
// the clock, so a slow machine drops some and keeps the speed.
func (t Take) Await(ctx context.Context, frame int, began time.Time) (int, time.Time) {
	select {
	case <-ctx.Done():
	case <-time.After(time.Until(began.Add(t.Duration(frame)))):
	}
	now := time.Now()
	frame, left := t.After(frame, now.Sub(began))
	if left == 0 {
		return frame, time.Time{}
	}
	return frame, now.Add(left - t.Duration(frame))
}

// After returns the frame that shows some time after another began, and for how much
// longer. That is 0 once a take that plays once is over.
func (t Take) After(frame int, elapsed time.Duration) (now int, left time.Duration) {
	for elapsed >= t.Duration(frame) {
		if t.Once() && frame == t.Count-1 {
			return frame, 0
		}
		elapsed -= t.Duration(frame)
		frame = (frame + 1) % t.Count
	}
	return frame, t.Duration(frame) - elapsed
}
