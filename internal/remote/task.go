// Package remote runs a command's logic wherever its database is open: in the
// command's own process, or else in the daemon that holds the file.
package remote

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/trackerd/trackerd/store"
)

// A Task is work on a database that streams its output. Args travel as JSON.
type Task[Args any] struct {
	Name   string
	Writes bool
	Do     func(ctx context.Context, db *store.Store, args Args, out io.Writer) error
}

// Run does the task on the database at path.
func (t Task[Args]) Run(ctx context.Context, path string, args Args, out io.Writer) error {
	if store.IsLocked(path) {
		body, err := json.Marshal(args, encoding())
		if err != nil {
			return err
		}
		return ask(ctx, path, t.Name, body, out)
	}
	mode := store.Read
	if _, err := os.Stat(path); err == nil && t.Writes { // no task creates a database
		mode = store.Write
	}
	db, err := store.Open(path, mode)
	if err != nil {
		return err
	}
	return errors.Join(t.Do(ctx, db, args, out), db.Close())
}

// A Query is work on a database that returns a value, which travels as JSON.
type Query[Args, Result any] struct {
	Name   string
	Writes bool
	Do     func(ctx context.Context, db *store.Store, args Args) (Result, error)
}

// Run answers the query from the database at path.
func (q Query[Args, Result]) Run(ctx context.Context, path string, args Args) (result Result, err error) {
	var out bytes.Buffer
	if err := q.task().Run(ctx, path, args, &out); err != nil {
		return result, err
	}
	err = json.Unmarshal(out.Bytes(), &result, encoding())
	return result, err
}

func (q Query[Args, Result]) task() Task[Args] {
	return Task[Args]{q.Name, q.Writes, func(ctx context.Context, db *store.Store, args Args, out io.Writer) error {
		result, err := q.Do(ctx, db, args)
		if err != nil {
			return err
		}
		return json.MarshalWrite(out, result, encoding())
	}}
}

// A Handler is a Task or a Query, as the daemon sees it.
type Handler interface {
	handler() (name string, do func(ctx context.Context, db *store.Store, args io.Reader, out io.Writer) error)
}

func (t Task[Args]) handler() (string, func(context.Context, *store.Store, io.Reader, io.Writer) error) {
	return t.Name, func(ctx context.Context, db *store.Store, body io.Reader, out io.Writer) error {
		var args Args
		// A newer command must not have an option silently ignored.
		if err := json.UnmarshalRead(body, &args, encoding(), json.RejectUnknownMembers(true)); err != nil {
			return errors.Join(errOtherVersion, err)
		}
		return t.Do(ctx, db, args, out)
	}
}

func (q Query[Args, Result]) handler() (string, func(context.Context, *store.Store, io.Reader, io.Writer) error) {
	return q.task().handler()
}

func encoding() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsonv1.FormatDurationAsNano(true))
}
