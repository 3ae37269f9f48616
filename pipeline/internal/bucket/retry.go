package bucket

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net"
	"net/http"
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
	// Silence is how long a connection may move no byte. A large file on a slow
	// line takes as long as it needs.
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
		case <-time.After(pause + rand.N(pause)/2): //nolint:gosec // Jitter keeps racing publishers apart.
			pause *= 2
		}
	}
}

// Client returns an HTTP client that gives up on a silent connection, and
// follows no redirect.
func (p RetryPolicy) Client() *http.Client {
	silence := cmp.Or(p.Silence, 20*time.Second)
	dialer := net.Dialer{Timeout: silence}
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: Parallel, IdleConnTimeout: silence / 2,
			DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
				conn, err := dialer.DialContext(ctx, network, address)
				if err != nil {
					return nil, err
				}
				return watchedConn{conn, silence}, nil
			},
		},
	}
}

// watchedConn puts off its deadline whenever bytes move in either direction.
type watchedConn struct {
	net.Conn
	silence time.Duration
}

func (c watchedConn) Read(p []byte) (int, error) { return c.watch(c.Conn.Read, p) }

func (c watchedConn) Write(p []byte) (int, error) { return c.watch(c.Conn.Write, p) }

func (c watchedConn) watch(move func([]byte) (int, error), p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.silence)); err != nil {
		return 0, err
	}
	return move(p)
}
