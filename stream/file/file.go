// Package file reads articles from JSON Lines, JSON arrays, CSV, TSV, saved
// feeds and text files, gzipped or not. The content tells the format.
package file

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trackerd/trackerd/stream"
)

// Options say what a file cannot say for itself. The zero value suits most.
type Options struct {
	Fields   stream.Fields
	Encoding string // of a file with no byte order mark, such as "windows-1251"; UTF-8 if empty

	// Take, if set, is given each article as it is read, in order and with the
	// name of its file, and the Contents hold none. Its error ends the reading.
	Take func(file string, a *stream.Article) error
}

// Contents is what an input held, in its own order.
type Contents struct {
	Articles []stream.Article
	Faults   []Fault
	Skipped  []Fault // a feed's bad items, which unlike faults are not the user's to mend
}

// HandOver gives the articles to take, unless that is nil, and keeps none.
func (c *Contents) HandOver(file string, take func(string, *stream.Article) error) error {
	if take == nil {
		return nil
	}
	for i := range c.Articles {
		if err := take(file, &c.Articles[i]); err != nil {
			return refusal{err}
		}
	}
	c.Articles = nil
	return nil
}

// A refusal is an error of Options.Take, and so no fault of an input's.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// A Fault is a record that is not an article. It costs no other record.
type Fault struct {
	File string
	Line int // where the record starts; zero if it is the whole file
	Err  error
}

func (f Fault) Error() string {
	if f.Line == 0 {
		return fmt.Sprintf("%s: %v", f.File, f.Err)
	}
	return fmt.Sprintf("%s: line %d: %v", f.File, f.Line, f.Err)
}

func (f Fault) Unwrap() error { return f.Err }

// Read reads a file, or every file under a folder. An error means that the
// input as a whole is unusable.
func Read(path string, options Options) (Contents, error) {
	f, err := os.Open(path)
	if err != nil {
		return Contents{}, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return readFolder(path, options)
	}
	return ReadFrom(f, path, options)
}

// ReadFrom reads one input to its end. The name is for messages.
func ReadFrom(r io.Reader, name string, options Options) (Contents, error) {
	in := input{name: name, options: options}
	return in.read(r)
}

type input struct {
	name       string
	options    Options
	inside     bool     // a folder, where a text file needs no extension
	textLabels []string // for a text file: the subfolder that it is in
}

// read returns any error but a refusal as a Fault, which names the input.
func (in *input) read(r io.Reader) (Contents, error) {
	contents, err := in.readFormat(r)
	if err == nil {
		err = contents.HandOver(in.name, in.options.Take)
		return contents, err
	}
	_, named := errors.AsType[Fault](err)
	if _, refused := errors.AsType[refusal](err); !named && !refused {
		err = Fault{File: in.name, Err: err}
	}
	return contents, err
}

func (in *input) readFormat(r io.Reader) (Contents, error) {
	decoder, err := stream.NewDecoder(in.options.Fields)
	if err != nil {
		return Contents{}, err
	}
	text, err := openText(r, in.options.Encoding)
	if err != nil {
		return Contents{}, err
	}
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(in.name), ".gz"))
	is := func(extensions ...string) bool { return slices.Contains(extensions, extension) }
	head := bytes.TrimSpace(text.head)
	switch {
	case len(head) == 0:
		return Contents{}, nil
	case isFeed(head) || is(".xml", ".rss", ".atom"):
		return in.readFeed(text)
	case is(".json", ".jsonl", ".ndjson") || jsonStart(head) == 0 || jsonStart(head) > 0 && !is(".csv", ".tsv"):
		return in.decode(text, jsonFormat(text.head, decoder))
	}
	table, known := findTable(text.head, decoder)
	switch prose := is(".txt", ".text", ".md") || in.inside && !is(".csv", ".tsv"); {
	case prose && known < 2 && !isTabular(head):
		return in.readProse(text)
	case known == 0:
		return Contents{}, fmt.Errorf("%w column in %.200q", stream.ErrNoText, bytes.TrimSpace(firstLine(head)))
	}
	return in.decode(text, table)
}

func firstLine(text []byte) []byte {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return line
}
