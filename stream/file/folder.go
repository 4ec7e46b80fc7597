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

	var each []Contents
	for some := range slices.Chunk(names, runtime.GOMAXPROCS(0)) {
		contents, err := readTogether(folder, some, options)
		if err != nil {
			return Contents{}, err
		}
		each = append(each, contents...)
	}
	return Join(each), nil
}

// readTogether reads some of a folder's files at once. Options.Take is given a
// file's articles only when all of it has turned out to be usable.
func readTogether(folder string, names []string, options Options) ([]Contents, error) {
	each, held := make([]Contents, len(names)), make([]*spill.Sorter[stream.Article], len(names))
	var readers errgroup.Group
	for i, name := range names {
		held[i] = spill.New[stream.Article](nil)
		defer held[i].Close()
		own := options
		if options.Take != nil {
			own.Take = func(_ string, a *stream.Article) error { return held[i].Add(a, a.Size()) }
		}
		readers.Go(func() (err error) {
			each[i], err = readInside(folder, name, own)
			if fault, ok := errors.AsType[Fault](err); ok {
				each[i] = Contents{Faults: []Fault{fault}}
				held[i].Close()
				return nil
			}
			return err
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	for i, name := range names {
		for a, err := range held[i].All() {
			if err == nil {
				err = options.Take(filepath.Join(folder, name), a)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return each, nil
}

func readInside(folder, name string, options Options) (Contents, error) {
	in := input{name: filepath.Join(folder, name), options: options, inside: true}
	if parent := path.Dir(name); parent != "." {
		in.textLabels = []string{parent}
	}
	f, err := os.Open(in.name)
	if err != nil {
		return Contents{}, Fault{File: in.name, Err: errors.Unwrap(err)}
	}
	defer f.Close()
	return in.read(f)
}

// readProse reads a text file as one article. A short first line is its title.
func (in *input) readProse(r io.Reader) (Contents, error) {
	const longestTitle = 200
	data, err := io.ReadAll(io.LimitReader(r, stream.MaxRecord+1))
	switch {
	case err != nil:
		return Contents{}, readFault(err)
	case len(data) > stream.MaxRecord:
		return Contents{}, stream.ErrTooLong
	case !utf8.Valid(data):
		return Contents{}, stream.ErrNotUTF8
	}
	a := stream.Article{ID: filepath.ToSlash(in.name), Body: stream.Tidy(stream.FromUntyped(string(data))), Labels: in.textLabels}
	if title, body, _ := strings.Cut(a.Body, "\n"); utf8.RuneCountInString(title) <= longestTitle {
		a.Title, a.Body = strings.TrimPrefix(title, "# "), body
	}
	if err := a.Clean(); err != nil {
		return Contents{}, err
	}
	return Contents{Articles: []stream.Article{a}}, nil
}
