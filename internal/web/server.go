// Package web serves the newsroom's pages and the API. It only reads what the
// tracker has committed, in short transactions, so no reader can stall it.
package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/newsroom"
	"github.com/trackerd/trackerd/store"
)

const (
	shortestToken = 16
	writeTimeout  = time.Minute
	stopTimeout   = 2 * time.Second
)

// Settings say how to serve. All but Token, Demo and Follower are required.
type Settings struct {
	Token string // asked of every client, if set
	Demo  bool   // the news is invented, and every page says so

	Follower Follower // nil if no feeds can be added

	Desks           func() []Running
	Sinks           func() ([]store.Sink, error)
	Metrics, Health http.Handler
	Log             *zap.Logger
}

// CheckAccess refuses to show the news beyond this machine without a token.
func CheckAccess(address *net.TCPAddr, token string) error {
	switch {
	case token == "" && !address.IP.IsLoopback():
		return fmt.Errorf("other machines can reach %s, so it needs a token; set TRACKERD_TOKEN, as from `openssl rand -hex 16`, or listen on 127.0.0.1", address)
	case token != "" && len(token) < shortestToken:
		return fmt.Errorf("the token could be guessed; give it %d characters or more, as from `openssl rand -hex 16`", shortestToken)
	}
	return nil
}

// A Server serves one database.
type Server struct {
	db       *store.Store
	settings Settings
	rubrics  *newsroom.Rubricator
	handler  http.Handler
	changes  atomic.Uint64 // requests that may have changed something

	changingFeeds, editing sync.Mutex
}

// New returns a server of db.
func New(db *store.Store, settings Settings) *Server {
	s := &Server{db: db, settings: settings, rubrics: newsroom.NewRubricator(db)}
	mux := http.NewServeMux()
	mux.Handle("GET /healthz", settings.Health)
	mux.Handle("GET /static/{name}", s.handle(serveStatic))
	mux.Handle("GET /signin", s.handle(s.signInPage))
	mux.Handle("POST /signin", s.handle(s.signInPage))
	mux.Handle("POST /signout", s.handle(s.signOut))
	mux.Handle("GET /metrics", s.private(settings.Metrics))
	load := newLoad()
	for pattern, h := range s.pageRoutes() {
		mux.Handle(pattern, s.private(s.handle(s.counted(canonical(s.live(load.inTurn(h)))))))
	}
	for pattern, h := range s.apiRoutes() {
		bound := load.inTurn
		if strings.HasSuffix(pattern, "/stream") {
			bound = load.asStream
		}
		mux.Handle(pattern, s.private(s.handle(s.counted(bound(strict(h))))))
	}
	mux.Handle("GET /", s.private(s.handle(func(_ http.ResponseWriter, r *http.Request) error {
		return problem{http.StatusNotFound, "there is nothing at " + r.URL.Path + "; /openapi.json lists the API"}
	})))
	s.handler = s.guard(mux)
	return s
}

// Serve answers on a TCP listener until ctx ends, and then lets requests finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	if err := CheckAccess(listener.Addr().(*net.TCPAddr), s.settings.Token); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	var warming sync.WaitGroup
	defer warming.Wait()
	defer stop()
	warming.Go(func() { s.rubrics.KeepWarm(ctx) })

	server := &http.Server{
		Handler:           s.handler,
		BaseContext:       func(net.Listener) context.Context { return ctx }, // ends the event streams
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          zap.NewStdLog(s.settings.Log),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// A handler answers a request, or returns why not before it has written anything.
type handler func(http.ResponseWriter, *http.Request) error

// A problem is an error that the client can mend.
type problem struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
}

func (p problem) Error() string { return p.Message }

func (s *Server) handle(h handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := h(w, r)
		p, known := errors.AsType[problem](err)
		switch {
		case err == nil:
			return
		case r.Context().Err() != nil: // unless the client has gone, and then it hears nothing
			p = problem{http.StatusServiceUnavailable, "trackerd is stopping"}
		case errors.Is(err, store.ErrNoTopic), errors.Is(err, store.ErrNoThread), errors.Is(err, newsroom.ErrNoDesk),
			errors.Is(err, store.ErrNoPublisher), errors.Is(err, store.ErrNoRecord):
			p = problem{http.StatusNotFound, err.Error()}
		case errors.As(err, new(newsroom.Invalid)):
			p = problem{http.StatusBadRequest, err.Error()}
		case errors.Is(err, store.ErrRetired):
			p = problem{http.StatusConflict, err.Error()}
		case !known:
			s.settings.Log.Error("cannot answer a request", zap.String("path", r.URL.Path), zap.Error(err))
			p = problem{http.StatusInternalServerError, "trackerd could not answer; its log says why"}
		}
		s.writeProblem(w, r, p)
	})
}

func (s *Server) writeProblem(w http.ResponseWriter, r *http.Request, p problem) {
	if !wantsPage(r) || s.render(w, r, p.Status, "problem", http.StatusText(p.Status), p) != nil {
		_ = writeJSON(w, p.Status, p) // two plain fields always encode
	}
}

func wantsPage(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept"), "text/html") && !strings.HasPrefix(r.URL.Path, "/api/")
}
