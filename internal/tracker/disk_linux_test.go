package tracker

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/stream"
)

func TestFullDiskHoldsTheDeskAndLosesNothing(t *testing.T) {
	var unlimited syscall.Rlimit
	must(0, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &unlimited))
	free := func() { must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &unlimited)) }
	defer free()

	synctest.Test(t, func(t *testing.T) {
		db, _ := storetest.Open(t, storetest.Path(t))
		r := run(t, db, Desk{Settings: settings("news")})
		// The file has grown by a megabyte, whose second half cannot now be written.
		must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 512 << 10, Max: unlimited.Max}))
		articles := newstest.News(5, start, 8)
		acknowledged := make(chan error, 1)
		go func() {
			acknowledged <- r.Deliver(t.Context(), stream.Batch{
				Articles: articles, Clock: at(8 * time.Hour), Rejects: []stream.Reject{{Record: make([]byte, 400<<10)}},
			})
		}()
		sleep(5 * retryEvery)
		if s := r.Status(); !strings.Contains(fmt.Sprint(s.Problem), "the disk is full") || s.Accepted > 0 || len(acknowledged) > 0 {
			t.Errorf("on a full disk the status is %+v, with %d batches acknowledged", s, len(acknowledged))
		}
		free()
		if err := <-acknowledged; err != nil || r.Status().Problem != nil {
			t.Errorf("afterwards the batch got %v, and the problem is %v", err, r.Status().Problem)
		}
		wantSame(t, storetest.Export(t, db, store.Events), replayed(t, articles, ReplayOptions{}))
	})
}
