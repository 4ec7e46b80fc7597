package store_test

import (
	"maps"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/internal/tracker"
	"github.com/trackerd/trackerd/store"
)

func TestTheResidentSizeDoesNotFollowTheFile(t *testing.T) {
	path := storetest.Path(t)
	db, _ := storetest.Open(t, path)
	resident := func() (kib int) {
		_, mapping, _ := strings.Cut(string(must(os.ReadFile("/proc/self/smaps"))), path)
		return must(strconv.Atoi(regexp.MustCompile(`Rss: +(\d+)`).FindStringSubmatch(mapping)[1]))
	}
	replay(t, db, newstest.News(1, start, 12), tracker.ReplayOptions{})
	script := storetest.NewScript(t, db, "other", start)
	view(db, func(_ *store.Tx, d *store.Desk) { _ = maps.Collect(d.Articles(0)) })
	before := resident()
	script.Close(1)
	if after := resident(); after >= before/2 {
		t.Errorf("%d KiB of the file are resident after a window has closed, and %d were before", after, before)
	}
}
