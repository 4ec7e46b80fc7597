package store_test

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/trackerd/trackerd/internal/storetest"
	"github.com/trackerd/trackerd/store"
)

func TestCheckFindsALostOrCutRecord(t *testing.T) {
	good := must(os.ReadFile(filled(t)))
	check := func(bucket string, spoil func(b *bolt.Bucket, key, value []byte) error) error {
		path := storetest.Path(t)
		write(path, good)
		tamper(path, func(tx *bolt.Tx) error {
			b := tx.Cursor().Bucket()
			for name := range strings.SplitSeq(strings.Replace(bucket, "desk/", "desks/news/", 1), "/") {
				b = b.Bucket([]byte(name))
			}
			key, value := b.Cursor().First()
			return spoil(b, key, bytes.Clone(value))
		})
		db := must(store.Open(path, store.Read))
		defer db.Close()
		_, err := db.Check()
		return err
	}
	for bucket := range strings.FieldsSeq(`events subjects topicids desk/articles desk/ids desk/times desk/waiting
		desk/runs desk/windows desk/versions desk/topics desk/threads desk/rejects`) {
		if err := check(bucket, func(b *bolt.Bucket, key, _ []byte) error { return b.Delete(key) }); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("with a record of %s lost, the check gave %v", bucket, err)
		}
	}
	for bucket := range strings.FieldsSeq(`events topicids desk/articles desk/readings desk/memory desk/runs desk/windows
		desk/versions desk/topics desk/graphs desk/places desk/moves desk/threads desk/profiles desk/feeds desk/offsets desk/rejects`) {
		err := check(bucket, func(b *bolt.Bucket, key, value []byte) error { return b.Put(key, value[:len(value)-1]) })
		if !errors.Is(err, store.ErrDamaged) {
			t.Errorf("with a record of %s cut, the check gave %v", bucket, err)
		}
	}
}
