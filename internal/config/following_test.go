package config

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/trackerd/trackerd/store"
)

func TestWhichDeskTakesAnAddedFeed(t *testing.T) {
	c, err := Load("", Overrides{KafkaBrokers: []string{"localhost:9092"}, KafkaIn: []string{"wire"}, Poll: new(time.Hour)})
	if err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{
		"": "feeds 1h0m0s <nil>", "Tech & Science": "tech-science 1h0m0s <nil>", "NEWS": "reads only Kafka", strings.Repeat("x", 61): "at most 60",
	} {
		d, err := c.FeedDesk(typed)
		if got := fmt.Sprint(d.Name, " ", d.Feeds.Interval, " ", err); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", typed, got, want)
		}
	}
}

func TestOnlyActiveFeedsOfKeptDesksAreFollowed(t *testing.T) {
	c, err := Load("", Overrides{Desks: []string{"world"}, Feeds: []string{"https://a.example/"}})
	if err != nil {
		t.Fatal(err)
	}
	desks, err := c.Following([]store.Subscription{
		{URL: "https://a.example/", Desk: "world"}, {URL: "https://b.example/", Desk: "world", PublicOnly: true}, {URL: "https://c.example/", Desk: "sport"},
		{URL: "https://d.example/", Desk: "world", Paused: true}, {URL: "https://e.example/", Desk: "world", Removed: time.Now()},
	})
	if err != nil || len(desks) != 1 || fmt.Sprint(desks[0].Feeds.Subscriptions) != "[{https://a.example/   false} {https://b.example/   true}]" {
		t.Errorf("got %+v, %v", desks, err)
	}
}
