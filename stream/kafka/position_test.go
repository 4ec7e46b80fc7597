package kafka

import (
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/trackerd/trackerd/stream"
)

func TestAPositionKeepsItsStoredForm(t *testing.T) {
	const zero = `"0001-01-01T00:00:00Z",`
	for _, stored := range []string{
		`{"topic":"news","partition":2,"next":7}`,
		`{"topic":"news","partition":2,"next":7,"live":5,"last":{"offset":6,"checksum":99},"day_first":true,"month_first":true,` +
			`"caught_up":true,"last_date":"2026-03-10T09:30:00Z","newest":[` + zero + zero + zero + zero + `"2026-03-10T09:30:00Z"]}`,
	} {
		var offset stream.Offset
		if err := json.Unmarshal([]byte(stored), &offset); err != nil {
			t.Fatal(err)
		}
		at, err := positionOf(offset)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := json.Marshal(at.offset()); err != nil || string(again) != stored {
			t.Errorf("%s became %s, %v", stored, again, err)
		}
	}
}
