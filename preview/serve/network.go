package serve

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"
)

// packetBytes is how much of one answer is sent before the others get their turn.
const packetBytes = 4096

// network is a slow connection that the release can be fetched through.
type network struct {
	Name string `json:"name"`
	// Root stands in for the release's. No path in a release has a colon.
	Root          string `json:"root"`
	BitsPerSecond int64  `json:"bitsPerSecond"`
	latency       time.Duration
}

var networks = []network{
	{"4G", "/network:4g/", 9_000_000, 60 * time.Millisecond},
	{"Slow 4G", "/network:slow-4g/", 1_600_000, 150 * time.Millisecond},
	{"3G", "/network:3g/", 400_000, 400 * time.Millisecond},
}

// link is a network's bandwidth, which all its requests share.
type link struct {
	network
	mu sync.Mutex
	// free is when all that is queued will have been sent.
	free time.Time
}

// queue returns when some bytes will have arrived.
func (l *link) queue(now time.Time, bytes int) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.free.Before(now) {
		l.free = now
	}
	l.free = l.free.Add(time.Duration(int64(bytes) * 8 * int64(time.Second) / l.BitsPerSecond))
	return l.free
}

// slowed returns a handler whose answers come through the network.
func (n network) slowed(next http.HandlerFunc) http.HandlerFunc {
	l := &link{network: n}
	return func(w http.ResponseWriter, r *http.Request) {
		if sleep(r.Context(), n.latency) == nil {
			next(slowWriter{w, r.Context(), l}, r)
		}
	}
}

type slowWriter struct {
	http.ResponseWriter
	ctx  context.Context
	link *link
}

// WriteHeader keeps the answer out of the browser's cache, so that every match is a
// player's first.
func (w slowWriter) WriteHeader(status int) {
	w.Header().Set("Cache-Control", "no-store")
	w.ResponseWriter.WriteHeader(status)
}

func (w slowWriter) Write(data []byte) (sent int, err error) {
	for packet := range slices.Chunk(data, packetBytes) {
		err = sleep(w.ctx, time.Until(w.link.queue(time.Now(), len(packet))))
		if err == nil {
			_, err = w.ResponseWriter.Write(packet)
		}
		if err != nil {
			return sent, err
		}
		sent += len(packet)
	}
	return sent, nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
