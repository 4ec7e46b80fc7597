package remote

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/store"
)

var (
	echo = Task[[]string]{Name: "echo", Do: func(_ context.Context, _ *store.Store, args []string, out io.Writer) error {
		if _, err := io.WriteString(out, args[0]); err != nil || len(args) == 1 {
			return err
		}
		return errors.New(args[1])
	}}
	double = Query[time.Duration, time.Duration]{Name: "double", Writes: true, Do: func(_ context.Context, _ *store.Store, d time.Duration) (time.Duration, error) {
		return 2 * d, nil
	}}
)

// serve starts a daemon, and returns a function that waits for it to stop.
func serve(t *testing.T, db *store.Store, path string, handlers ...Handler) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := Serve(ctx, db, path, handlers...); err != nil {
			t.Error(err)
		}
	}()
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	for _, err := os.Stat(contactPath(path)); err != nil && !t.Failed(); _, err = os.Stat(contactPath(path)) {
		runtime.Gosched()
	}
	return stop
}

func TestBothRoutesAgree(t *testing.T) {
	path := storetest.Path(t)
	db, done := storetest.Open(t, path)
	check := func(t *testing.T) {
		for _, text := range []string{"", "short", strings.Repeat("long ", 1e5)} {
			var out strings.Builder
			if err := echo.Run(t.Context(), path, []string{text}, &out); err != nil || out.String() != text {
				t.Errorf("got %d of %d bytes, %v", out.Len(), len(text), err)
			}
			if err := echo.Run(t.Context(), path, []string{text, "две\nстроки"}, io.Discard); err == nil || err.Error() != "две\nстроки" {
				t.Errorf("the task's error came back as %v", err)
			}
		}
		if got, err := double.Run(t.Context(), path, time.Hour); got != 2*time.Hour || err != nil {
			t.Errorf("got %v, %v", got, err)
		}
	}
	stop := serve(t, db, path, echo, double)
	t.Run("daemon", check)
	stop()
	if left, _ := filepath.Glob(path + "?*"); len(left) > 0 {
		t.Errorf("the daemon left %v", left)
	}
	done()
	t.Run("file", check)
}

func TestRefusals(t *testing.T) {
	path := storetest.Path(t)
	db, _ := storetest.Open(t, path)
	if _, err := double.Run(t.Context(), path, 1); !errors.Is(err, store.ErrLocked) {
		t.Errorf("a file that is held but not served: %v", err)
	}
	if _, err := double.Run(t.Context(), path+"2", 1); err == nil {
		t.Error("a task created a database")
	}

	serve(t, db, path, echo)
	if _, err := double.Run(t.Context(), path, 1); err == nil || err.Error() != errOtherVersion.Error() {
		t.Errorf("an unknown task: %v", err)
	}
	if info, _ := os.Stat(contactPath(path)); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the key's file has mode %v", info.Mode())
	}
	contact, _ := os.ReadFile(contactPath(path))
	if err := os.WriteFile(contactPath(path), append(contact, 'x'), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := echo.Run(t.Context(), path, []string{"secret"}, &out); err == nil || out.Len() > 0 {
		t.Errorf("a wrong key got %q, %v", out.String(), err)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestAnAnswerCutShortIsAnError(t *testing.T) {
	path := storetest.Path(t)
	db, _ := storetest.Open(t, path)
	endless := Task[int]{Name: "endless", Do: func(_ context.Context, _ *store.Store, _ int, out io.Writer) (err error) {
		for err == nil {
			_, err = out.Write(make([]byte, 4096))
		}
		return nil
	}}
	stop := serve(t, db, path, endless)
	if err := endless.Run(t.Context(), path, 0, writerFunc(func(p []byte) (int, error) { stop(); return len(p), nil })); err == nil {
		t.Error("half an answer passed for a whole one")
	}
}
