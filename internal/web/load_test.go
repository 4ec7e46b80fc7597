package web

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/storetest"
)

func TestRequestsTakeTurnsAndTheRestAreToldToComeBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, _ := storetest.Open(t, storetest.Path(t))
		var working atomic.Int64
		finish, ok := make(chan struct{}), http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})
		server := New(db, Settings{Metrics: ok, Health: ok, Log: zap.NewNop(), Desks: func() []Running {
			working.Add(1)
			<-finish
			return nil
		}})
		ask := func(path string) *httptest.ResponseRecorder {
			w := httptest.NewRecorder()
			server.handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil))
			return w
		}
		var clients sync.WaitGroup
		crowd := func(size int) []*httptest.ResponseRecorder {
			replies := make([]*httptest.ResponseRecorder, size)
			for i := range replies {
				clients.Go(func() { replies[i] = ask("/api/v1/feeds") })
			}
			synctest.Wait()
			return replies
		}

		served, refused := crowd(4), crowd(300)
		equal(t, "requests at work", working.Load(), 4)
		equal(t, "health", ask("/healthz").Code, http.StatusOK)
		equal(t, "metrics", ask("/metrics").Code, http.StatusOK)
		time.Sleep(time.Minute)
		waiting := crowd(50)
		close(finish)
		clients.Wait()
		for _, w := range slices.Concat(served, waiting) {
			equal(t, "a request that got its turn", w.Code, http.StatusOK)
		}
		if slices.ContainsFunc(refused, func(w *httptest.ResponseRecorder) bool {
			return w.Code != http.StatusServiceUnavailable || w.Header().Get("Retry-After") == ""
		}) {
			t.Error("a request that waited for a minute was not told to come back")
		}
	})
}

func TestARequestThatWaitsWhileTheServerStopsIsNoSuccess(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	w := httptest.NewRecorder()
	emptySite(t, Settings{}).server.handler.ServeHTTP(w, httptest.NewRequestWithContext(stopped, http.MethodGet, "http://localhost/api/v1/topics", nil))
	equal(t, "status", w.Code, http.StatusServiceUnavailable)
}

// pipes is a listener whose connections have no buffers, and obey a fake clock.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

// servePipes serves h, and returns a function that asks it and reads no body.
func servePipes(t *testing.T, h handler) (ask func() *http.Response) {
	listener := make(pipes)
	server := &http.Server{Handler: (&Server{}).handle(h), WriteTimeout: writeTimeout}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { must(0, server.Close()) })
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		listener <- far
		return near, nil
	}}
	return func() *http.Response {
		return must(transport.RoundTrip(must(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/", nil))))
	}
}

func TestClientsThatDoNotReadHoldBoundedMemoryAndBlockNobody(t *testing.T) {
	part := make([]byte, 4<<20)
	for name, write := range map[string]func(w http.ResponseWriter){
		"whole": func(w http.ResponseWriter) { send(w, http.StatusOK, "text/plain", part) },
		"in parts": func(w http.ResponseWriter) {
			_ = errors.Join(flush(w, bytes.NewBufferString("head")), flush(w, bytes.NewBuffer(part)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var held atomic.Int64
				ask := servePipes(t, newLoad().inTurn(func(w http.ResponseWriter, _ *http.Request) error {
					held.Add(int64(len(part)))
					defer held.Add(-int64(len(part)))
					write(w)
					return nil
				}))
				for n := range 40 {
					response := ask()
					defer response.Body.Close()
					synctest.Wait()
					if most := int64(mostUnsent + mostWorking*len(part)); response.StatusCode != http.StatusOK || held.Load() > most {
						t.Fatalf("client %d got %s, with %d MiB held", n, response.Status, held.Load()>>20)
					}
				}
			})
		})
	}
}

func TestALongAnswerMayOutgrowTheRoomForAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		line, l := strings.Repeat("a", 1<<20), newLoad()
		response := servePipes(t, l.inTurn(func(w http.ResponseWriter, _ *http.Request) (err error) {
			for range 2 * mostUnsent / len(line) {
				err = errors.Join(err, flush(w, bytes.NewBufferString(line)))
			}
			return err
		}))()
		defer response.Body.Close()
		for range 2 * mostUnsent / len(line) {
			time.Sleep(10 * time.Second)
			must(io.CopyN(io.Discard, response.Body, int64(len(line))))
		}
		equal(t, "bytes after the last part", must(io.Copy(io.Discard, response.Body)), 0)
	})
}

func TestEventStreamsAreCountedAndTakeNoTurn(t *testing.T) {
	s := emptySite(t, Settings{})
	for range mostStreams {
		response, err := http.Get(s.url + "/api/v1/events/stream")
		must(0, err)
		defer response.Body.Close()
		equal(t, "a stream", response.StatusCode, http.StatusOK)
	}
	s.want(http.StatusServiceUnavailable, "HEAD /api/v1/events/stream", "")
	s.want(http.StatusOK, "GET /api/v1/events", "")
}
