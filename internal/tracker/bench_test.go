package tracker

import (
	"fmt"
	"io"
	"os"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/trackerd/trackerd/internal/newstest"
	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/lineage"
	"github.com/trackerd/trackerd/store"
	"github.com/trackerd/trackerd/window"
)

func hourly(desk string) lineage.Settings {
	s := window.Defaults()
	s.Hop = time.Hour
	return lineage.Settings{Desk: desk, Window: s}
}

// BenchmarkReplay shows what the store adds to a week of windows.
func BenchmarkReplay(b *testing.B) {
	articles := newstest.News(1, start, 7*24)
	for _, stored := range []bool{false, true} {
		b.Run(fmt.Sprint("stored=", stored), func(b *testing.B) {
			for b.Loop() {
				o := ReplayOptions{Settings: hourly, Events: io.Discard}
				if stored {
					o.Store = must(store.Open(storetest.Path(b), store.Write))
				}
				must(0, Replay(b.Context(), newstest.Each(articles), o))
				if stored {
					must(0, o.Store.Close())
				}
			}
		})
	}
}

// BenchmarkDiskByHop compares the databases of two days of a busy desk.
func BenchmarkDiskByHop(b *testing.B) {
	writer := newstest.NewWriter(1)
	articles := append(writer.Day(start, 100_000), writer.Day(at(24*time.Hour), 100_000)...)
	for _, hop := range []time.Duration{window.Defaults().Hop, time.Second} {
		b.Run(fmt.Sprint("hop=", hop), func(b *testing.B) {
			settings := func(desk string) lineage.Settings {
				s := hourly(desk)
				s.Window.Hop = hop
				return s
			}
			for b.Loop() {
				path := storetest.Path(b)
				db, done := storetest.Open(b, path)
				must(0, Replay(b.Context(), newstest.Each(articles), ReplayOptions{Settings: settings, Events: io.Discard, Store: db}))
				done()
				b.ReportMetric(float64(must(os.Stat(path)).Size()>>20), "MiB")
			}
		})
	}
}

// BenchmarkRestart shows that a longer history does not slow a restart.
func BenchmarkRestart(b *testing.B) {
	for _, days := range []int{10, 100} {
		b.Run(fmt.Sprint("days=", days), func(b *testing.B) {
			path := storetest.Path(b)
			db, done := storetest.Open(b, path)
			must(0, Replay(b.Context(), newstest.Each(newstest.News(1, start, days*24)), ReplayOptions{Settings: hourly, Events: io.Discard, Store: db}))
			done()
			for b.Loop() {
				db := must(store.Open(path, store.Write))
				must(New(db, zap.NewNop(), Desk{Settings: hourly("news")}))
				must(0, db.Close())
			}
		})
	}
}
