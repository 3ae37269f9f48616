package serve

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// The clock is synctest's, so the machine's load does not count.
func TestRequestsShareANetworksBandwidth(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := network{BitsPerSecond: 400_000, latency: time.Second}.slowed(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(make([]byte, 100_000))
		})
		began := time.Now()
		var requests sync.WaitGroup
		for range 3 {
			requests.Go(func() { handler(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)) })
		}
		requests.Wait()
		if took := time.Since(began); took != 7*time.Second {
			t.Errorf("300 KB at 50 KB a second, after a second's wait, took %v", took)
		}
	})
}
