package newsroom

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/trackerd/trackerd/internal/storetest"
)

func TestTreesAreKeptWarmOnlyForAReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, _ := storetest.Open(t, storetest.Path(t))
		script, r := storetest.NewScript(t, db, "news", time.Now().Truncate(time.Hour)), NewRubricator(db)
		go r.KeepWarm(t.Context())
		closeAfter := func(wait time.Duration, trees int) {
			t.Helper()
			time.Sleep(wait)
			script.Close(1)
			synctest.Wait()
			if len(r.trees) != trees {
				t.Errorf("%d trees are built, want %d", len(r.trees), trees)
			}
		}
		closeAfter(time.Hour, 0)
		if _, err := r.Read(t.Context(), Query{}, 0); err != nil {
			t.Fatal(err)
		}
		closeAfter(time.Hour, 2)
		closeAfter(warmFor, 2)
		r.Expect()
		synctest.Wait()
		if len(r.trees) != 3 {
			t.Errorf("%d trees are built for a reader of the front page, want 3", len(r.trees))
		}
	})
}
