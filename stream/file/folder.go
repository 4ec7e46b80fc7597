package file

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/trackerd/trackerd/internal/spill"
	"github.com/trackerd/trackerd/stream"
)

// readFolder reads all but the hidden files under a folder, in the order of
// their names. A file that cannot be read is a fault, and costs no other.
func readFolder(folder string, options Options) (Contents, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return Fault{File: folder, Err: err}
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink:
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		return Contents{}, err
	}

	decoder, err := stream.NewDecoder(options.Fields)
	if err != nil {
		return Contents{}, Fault{File: folder, Err: err}
	}
	var each []Contents
	// Reading many small files is over half of a clustering run, so every core takes one.
	for some := range slices.Chunk(names, runtime.GOMAXPROCS(0)) {
		files := make([]folderFile, len(some))
		for i, name := range some {
			files[i].input = input{name: filepath.Join(folder, name), options: options, decoder: decoder.Clone(), inFolder: true}
			if parent := path.Dir(name); parent != "." {
				files[i].textLabels = []string{parent}
			}
		}
		if err := readTogether(files, options.Take); err != nil {
			return Contents{}, err
		}
		for _, f := range files {
			each = append(each, f.contents)
		}
	}
	return Join(each), nil
}

// A folderFile is one of a folder's files, with what was read from it.
type folderFile struct {
	input
	contents Contents
	held     *spill.Sorter[stream.Article] // for Options.Take, until the whole file has proved usable
}

// readTogether reads files at once, and then gives their articles to take, if it is set.
func readTogether(files []folderFile, take func(string, *stream.Article) error) error {
	var readers errgroup.Group
	for i := range files {
		f := &files[i]
		f.held = spill.New[stream.Article](nil)
		defer f.held.Close()
		if take != nil {
			f.options.Take = func(_ string, a *stream.Article) error { return f.held.Add(a, a.Size()) }
		}
		readers.Go(f.load)
	}
	if err := readers.Wait(); err != nil {
		return err
	}
	for _, f := range files {
		for a, err := range f.held.All() {
			if err != nil {
				return err
			}
			if err := take(f.name, a); err != nil {
				return err
			}
		}
	}
	return nil
}

// load reads the file. If that is unusable, its contents are one fault.
func (f *folderFile) load() error {
	opened, err := os.Open(f.name)
	if err != nil {
		f.contents.Faults = []Fault{{File: f.name, Err: errors.Unwrap(err)}}
		return nil
	}
	defer opened.Close()
	f.contents, err = f.read(opened)
	if fault, ok := errors.AsType[Fault](err); ok {
		f.contents = Contents{Faults: []Fault{fault}}
		f.held.Close()
		return nil
	}
	return err
}

// readTextFile reads a text file as one article. A short first line is its title.
func (in *input) readTextFile(r io.Reader) (Contents, error) {
	data, err := io.ReadAll(io.LimitReader(r, stream.MaxRecord+1))
	switch {
	case err != nil:
		return Contents{}, explainReadError(err)
	case len(data) > stream.MaxRecord:
		return Contents{}, stream.ErrTooLong
	case !utf8.Valid(data):
		return Contents{}, stream.ErrNotUTF8
	}
	a := stream.Article{ID: filepath.ToSlash(in.name), Body: stream.Tidy(stream.FromUntyped(string(data))), Labels: in.textLabels}
	if title, body, _ := strings.Cut(a.Body, "\n"); utf8.RuneCountInString(title) <= maxTitleLine {
		a.Title = strings.TrimPrefix(title, "# ")
		a.Body = body
	}
	if err := a.Clean(); err != nil {
		return Contents{}, err
	}
	return Contents{Articles: []stream.Article{a}}, nil
}
