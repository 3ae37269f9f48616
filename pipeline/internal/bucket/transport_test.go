package bucket_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/internal/s3test"
)

// slowLine carries the bytes of all its connections in turn, a little of each.
type slowLine struct {
	bytesPerSecond int
	mu             sync.Mutex
	free           time.Time
}

func (l *slowLine) carry(to io.Writer, from io.Reader) {
	packet := make([]byte, 4096)
	for {
		n, err := from.Read(packet)
		if err != nil {
			return
		}
		time.Sleep(time.Until(l.reserve(n)))
		if _, err := to.Write(packet[:n]); err != nil {
			return
		}
	}
}

// reserve returns when the bytes will have crossed. A little time may be made up,
// so that sleeps that overrun do not slow the line.
func (l *slowLine) reserve(bytes int) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	if earliest := time.Now().Add(-50 * time.Millisecond); l.free.Before(earliest) {
		l.free = earliest
	}
	l.free = l.free.Add(time.Duration(bytes) * time.Second / time.Duration(l.bytesPerSecond))
	return l.free
}

// behindSlowLine returns the fake's address through a proxy on loopback.
func behindSlowLine(t testing.TB, fake *s3test.Fake, bytesPerSecond int) bucket.Address {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	line := &slowLine{bytesPerSecond: bytesPerSecond}
	forward := func(client net.Conn) {
		defer client.Close()
		server, err := net.Dial("tcp", strings.TrimPrefix(fake.Address.Endpoint, "http://"))
		if err != nil {
			return
		}
		defer server.Close()
		go func() { _, _ = io.Copy(client, server) }()
		line.carry(server, client)
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go forward(client)
		}
	}()
	address := fake.Address
	address.Endpoint = "http://" + listener.Addr().String()
	return address
}

func putAtOnce(ctx context.Context, b bucket.Bucket, files, bytes int) error {
	var puts errgroup.Group
	for i := range files {
		puts.Go(func() error { return b.Put(ctx, fmt.Sprintf("%d.png", i), make([]byte, bytes)) })
	}
	return puts.Wait()
}

// This is 1 Mbit/s with time running 20 times as fast, and no second try.
func TestASlowUplinkIsNotSilence(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ files, bytes int }{{32, 300_000}, {1, 6_000_000}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			fake := s3test.NewFake(t)
			b := bucket.NewS3(behindSlowLine(t, fake, 20*125_000), fake.Keys, bucket.RetryPolicy{Tries: 1, Silence: time.Second})
			must(t, putAtOnce(t.Context(), b, c.files, c.bytes))
			if stored := keysIn(t, b, ""); len(stored) != c.files {
				t.Errorf("stored %q", stored)
			}
		})
	}
}

func BenchmarkUploadAtOneMegabit(b *testing.B) {
	fake := s3test.NewFake(b)
	target := bucket.NewS3(behindSlowLine(b, fake, 125_000), fake.Keys, bucket.RetryPolicy{})
	for b.Loop() {
		if err := putAtOnce(b.Context(), target, 32, 300_000); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(len(fake.Requests()))/float64(b.N), "requests/op")
}

func TestAFastLineGetsEveryUploadAtOnce(t *testing.T) {
	fake := s3test.NewFake(t)
	b := bucket.NewS3(fake.Address, fake.Keys, bucket.RetryPolicy{Tries: 1, Silence: time.Minute})
	must(t, b.Put(t.Context(), picture, make([]byte, 10_000_000)))
	var arrived atomic.Int64
	all := make(chan struct{})
	fake.Intercept(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
		_, _ = io.Copy(io.Discard, r.Body)
		if arrived.Add(1) == bucket.Parallel {
			close(all)
		}
		select {
		case <-all:
		case <-r.Context().Done():
		}
	})
	must(t, putAtOnce(t.Context(), b, bucket.Parallel, 300_000))
}

func TestAnUploadIsWaitedForWhileOthersUseTheLine(t *testing.T) {
	t.Parallel()
	const silence = 500 * time.Millisecond
	fake := s3test.NewFake(t)
	fake.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, picture) {
			time.Sleep(3 * silence)
		}
		next.ServeHTTP(w, r)
	})
	b := bucket.NewS3(fake.Address, fake.Keys, bucket.RetryPolicy{Tries: 1, Silence: silence})
	crowdedOut := make(chan error, 1)
	go func() { crowdedOut <- b.Put(t.Context(), picture, []byte("x")) }()
	for len(crowdedOut) == 0 {
		must(t, b.Put(t.Context(), "other.png", []byte("x")))
		time.Sleep(10 * time.Millisecond)
	}
	must(t, <-crowdedOut)
}

func TestADeadConnectionIsGivenUpOn(t *testing.T) {
	fake := s3test.NewFake(t)
	b := bucket.NewS3(fake.Address, fake.Keys, bucket.RetryPolicy{Tries: 2, Pause: time.Millisecond, Silence: 30 * time.Millisecond})
	fake.Intercept(func(http.ResponseWriter, *http.Request, http.Handler) { <-t.Context().Done() })
	wantMessage(t, b.Check(t.Context()), "Cannot reach")
	wantMessage(t, putAtOnce(t.Context(), b, 4, 300_000), "Cannot reach")

	fake.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		_, _ = io.WriteString(w, "the start of a file")
		_ = http.NewResponseController(w).Flush()
		<-t.Context().Done()
	})
	_, _, err := b.Get(t.Context(), picture)
	wantMessage(t, err, "Cannot reach")
}
