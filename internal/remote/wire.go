package remote

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/trackerd/trackerd/store"
)

// The daemon listens on a loopback port of its own, so no task is ever open to
// the page's network. It leaves the port and a fresh key in a private file
// beside the database: whoever may read the one may use the other.

const (
	keyHeader = "Trackerd-Key"
	// outcomeTrailer follows the output, and holds the quoted error, if any.
	// An answer without it was cut short.
	outcomeTrailer = "Trackerd-Outcome"
)

var errOtherVersion = errors.New("the running daemon is another version of trackerd; restart it")

// contactPath is the same under every name that leads to the database.
func contactPath(path string) string { return store.RealPath(path) + ".daemon" }

// Serve does other processes' tasks on db, which is open at path, until ctx ends.
func Serve(ctx context.Context, db *store.Store, path string, handlers ...Handler) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	key, contact := rand.Text(), contactPath(path)
	if err := writePrivate(contact, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)+" "+key); err != nil {
		return err
	}
	defer os.Remove(contact)

	server := &http.Server{
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if subtle.ConstantTimeCompare([]byte(r.Header.Get(keyHeader)), []byte(key)) == 0 {
				http.Error(w, "wrong key", http.StatusForbidden)
				return
			}
			w.Header().Set("Trailer", outcomeTrailer)
			outcome := ""
			if err := dispatch(db, handlers, w, r); err != nil {
				outcome = err.Error()
			}
			w.Header().Set(outcomeTrailer, strconv.QuoteToASCII(fmt.Sprintf("%.500s", outcome))) // trailers must be short
		}),
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

func dispatch(db *store.Store, handlers []Handler, out io.Writer, r *http.Request) error {
	for _, h := range handlers {
		if name, do := h.handler(); r.URL.Path == "/"+name {
			return do(r.Context(), db, r.Body, out)
		}
	}
	return errOtherVersion
}

// writePrivate replaces a file whole, whatever a killed daemon left there.
func writePrivate(path, text string) error {
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.WriteString(text)
	err = errors.Join(err, f.Close())
	if err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

// ask has the daemon that holds the database at path do a task.
func ask(ctx context.Context, path, name string, args []byte, out io.Writer) error {
	unreachable := fmt.Errorf("%s: %w, which takes no commands; wait for it to start or finish, free some space if its disk is full, or run this where it runs", path, store.ErrLocked)
	contact, err := os.ReadFile(contactPath(path))
	if err != nil {
		return unreachable
	}
	port, key, _ := strings.Cut(string(contact), " ")
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return unreachable
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://127.0.0.1:"+port+"/"+name, bytes.NewReader(args))
	if err != nil {
		return err
	}
	request.Header.Set(keyHeader, key)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request) // no proxy, no redirect
	if err != nil {
		return errors.Join(unreachable, err)
	}
	defer response.Body.Close()
	if _, ours := response.Trailer[outcomeTrailer]; !ours {
		return unreachable
	}
	_, err = io.Copy(out, response.Body)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	switch outcome, err := strconv.Unquote(response.Trailer.Get(outcomeTrailer)); {
	case err != nil:
		return fmt.Errorf("%s: the daemon stopped before it had finished; run the command again", path)
	case outcome != "":
		return errors.New(outcome)
	}
	return nil
}
