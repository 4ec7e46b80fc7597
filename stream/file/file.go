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
	Skipped  []Fault // a feed's bad items, which the user cannot mend and so are not Faults
}

// HandOver gives the articles to take, unless that is nil, and keeps none.
func (c *Contents) HandOver(file string, take func(string, *stream.Article) error) error {
	if take == nil {
		return nil
	}
	for i := range c.Articles {
		if err := take(file, &c.Articles[i]); err != nil {
			return takeError{err}
		}
	}
	c.Articles = nil
	return nil
}

// A takeError comes from Options.Take, and so is not the input's fault.
type takeError struct{ error }

func (e takeError) Unwrap() error { return e.error }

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
	decoder, err := stream.NewDecoder(options.Fields)
	if err != nil {
		return Contents{}, Fault{File: name, Err: err}
	}
	in := input{name: name, options: options, decoder: decoder}
	return in.read(r)
}

type input struct {
	name       string
	options    Options
	decoder    *stream.Decoder
	inFolder   bool     // there, a text file needs no extension
	textLabels []string // for a text file: the subfolder that it is in
}

// read returns any error but a takeError as a Fault, which names the input.
func (in *input) read(r io.Reader) (Contents, error) {
	contents, err := in.readFormat(r)
	if err == nil {
		err = contents.HandOver(in.name, in.options.Take)
	}
	_, isFault := errors.AsType[Fault](err)
	_, fromTake := errors.AsType[takeError](err)
	if err != nil && !isFault && !fromTake {
		err = Fault{File: in.name, Err: err}
	}
	return contents, err
}

// readFormat tells the format by the content, and where that leaves a choice, by the extension.
func (in *input) readFormat(r io.Reader) (Contents, error) {
	text, err := openText(r, in.options.Encoding)
	if err != nil {
		return Contents{}, err
	}
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(in.name), ".gz"))
	named := func(extensions ...string) bool { return slices.Contains(extensions, extension) }
	head := bytes.TrimSpace(text.head)
	switch start := jsonStart(head); {
	case len(head) == 0:
		return Contents{}, nil
	case isFeed(head) || named(".xml", ".rss", ".atom"):
		return in.readFeed(text)
	case named(".json", ".jsonl", ".ndjson") || start == 0 || start > 0 && !named(".csv", ".tsv"):
		return in.decode(text, jsonFormat(text.head, in.decoder))
	}
	table, knownNames := findTable(text.head, in.decoder)
	mayBeText := named(".txt", ".text", ".md") || in.inFolder && !named(".csv", ".tsv")
	switch {
	case mayBeText && knownNames < 2 && !isTabular(head):
		return in.readTextFile(text)
	case knownNames == 0:
		return Contents{}, fmt.Errorf("%w column in %.200q", stream.ErrNoText, bytes.TrimSpace(firstLine(head)))
	}
	return in.decode(text, table)
}

func firstLine(text []byte) []byte {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return line
}
