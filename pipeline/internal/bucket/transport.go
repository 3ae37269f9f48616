package bucket

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// mostBuffered is how much of an upload the system and a proxy may hold unsent.
const mostBuffered = 8_000_000

var errSilent = errors.New("the connection went silent")

// Client returns an HTTP client that gives up on a silent connection, and
// follows no redirect.
func (p RetryPolicy) Client() *http.Client {
	dialer := net.Dialer{Timeout: p.silence()}
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &watchedTransport{
			silence: p.silence(),
			next: &http.Transport{
				Proxy:               http.ProxyFromEnvironment,
				DialContext:         dialer.DialContext,
				MaxIdleConnsPerHost: Parallel,
				IdleConnTimeout:     p.silence() / 2,
			},
		},
	}
}

// watchedTransport cancels a request that shows no progress.
type watchedTransport struct {
	next    http.RoundTripper
	silence time.Duration
	// uploads counts the requests with a body that have been answered.
	uploads atomic.Int64
}

func (t *watchedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	response, err := t.send(request.WithContext(ctx), cancel)
	if err != nil {
		cancel(nil)
		return nil, err
	}
	timer := time.AfterFunc(t.silence, func() { cancel(errSilent) })
	response.Body = watchedBody{
		ReadCloser: response.Body,
		onRead:     func() { timer.Reset(t.silence) },
		onClose: func() {
			timer.Stop()
			cancel(nil)
		},
	}
	return response, nil
}

// send waits for the answer to start. A body that has been written may still be
// in a buffer, so it gets the time that the slowest line needs to carry it, and
// that time again while other uploads are seen to be using the line.
func (t *watchedTransport) send(request *http.Request, cancel context.CancelCauseFunc) (*http.Response, error) {
	buffered := min(max(request.ContentLength, 0), mostBuffered)
	limit := t.silence + time.Duration(float64(t.silence)*float64(buffered)/slowestLine)
	timer := time.NewTimer(limit)
	defer timer.Stop()
	if buffered > 0 {
		request.Body = watchedBody{ReadCloser: request.Body, onRead: func() { timer.Reset(limit) }, onClose: func() {}}
	}
	answered := make(chan struct{})
	defer close(answered)
	go func() {
		for {
			before := t.uploads.Load()
			select {
			case <-answered:
				return
			case <-timer.C:
			}
			if buffered == 0 || t.uploads.Load() == before {
				cancel(errSilent)
				return
			}
			timer.Reset(limit)
		}
	}()
	response, err := t.next.RoundTrip(request)
	if err == nil && buffered > 0 {
		t.uploads.Add(1)
	}
	return response, err
}

type watchedBody struct {
	io.ReadCloser
	onRead, onClose func()
}

func (b watchedBody) Read(p []byte) (int, error) {
	defer b.onRead()
	return b.ReadCloser.Read(p)
}

func (b watchedBody) Close() error {
	defer b.onClose()
	return b.ReadCloser.Close()
}
