package file

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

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

	each := make([]Contents, len(names))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		readers.Go(func() error {
			each[i] = readInside(folder, name, options)
			return nil
		})
	}
	_ = readers.Wait() // their errors are faults

	return Join(each), nil
}

func readInside(folder, name string, options Options) Contents {
	in := input{name: filepath.Join(folder, name), options: options, inside: true}
	if parent := path.Dir(name); parent != "." {
		in.textLabels = []string{parent}
	}
	f, err := os.Open(in.name)
	if err != nil {
		return Contents{Faults: []Fault{{File: in.name, Err: errors.Unwrap(err)}}}
	}
	defer f.Close()
	contents, err := in.read(f)
	if fault, ok := errors.AsType[Fault](err); ok {
		contents.Faults = []Fault{fault}
	}
	return contents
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
