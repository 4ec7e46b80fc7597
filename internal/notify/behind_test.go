package notify

import (
	"net/http"
	"testing"

	"github.com/trackerd/trackerd/lineage"
)

func TestAHookIsBehindByOnlyWhatItWouldBeSent(t *testing.T) {
	withRig(t, func(r *rig) {
		r.answerWith(status(http.StatusBadGateway))
		r.set(Hook{URL: "https://pager.example/"})
		events := stories(pageSize + 10)
		for i := range events {
			if i%100 != 0 {
				events[i].Type = lineage.WindowClosed
			}
		}
		r.raise(events...)
		commit(r, r.db, true, story("old"))
		if behind := must(r.hooks.Sinks())[0].Behind; behind != 6 {
			r.Errorf("it is behind by %d", behind)
		}
	})
}
