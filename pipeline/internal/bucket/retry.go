package bucket

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"
)

// Parallel is how many requests are worth having in flight at once.
const Parallel = 32

// RetryPolicy bounds how long a request is waited for and how often it is
// repeated. The zero value suits a real network.
type RetryPolicy struct {
	// Tries is how often a request is made in all.
	Tries int
	// Pause is the wait after the first failure. It doubles after each other.
	Pause time.Duration
	// Silence is how long a connection may move no byte. An upload also gets the
	// time that a slow line needs to carry it.
	Silence time.Duration
}

// Retry calls request until it succeeds, fails in a way that is not transient,
// or has had all its tries.
func (p RetryPolicy) Retry(ctx context.Context, transient func(error) bool, request func() error) error {
	// The default pauses add up to more than the second that R2 wants between
	// two writes of one key.
	pause := cmp.Or(p.Pause, 200*time.Millisecond)
	for left := cmp.Or(p.Tries, 5); ; left-- {
		err := request()
		if err == nil || left <= 1 || !transient(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause + rand.N(pause)/2): // Jitter keeps racing publishers apart.
			pause *= 2
		}
	}
}

func (p RetryPolicy) silence() time.Duration { return cmp.Or(p.Silence, 20*time.Second) }
