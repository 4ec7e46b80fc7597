package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// maxSize is room for some 40,000 feeds.
const maxSize = 4 << 20

// A node is a value in the file, and its place there. Nodes are walked, and not
// unmarshalled, so that every error has a line and none quotes a secret.
type node struct {
	*yaml.Node
	path string // of the file
	key  string // the nearest one above
	line int
}

// A reader takes a node's value.
type reader func(node) error

// keys are the readers of a mapping's values.
type keys map[string]reader

// A locatedError already says where it is.
type locatedError struct{ error }

// locate puts the node's place before err. The zero node, which stands for
// flags, has none.
func (n node) locate(err error) error {
	if _, located := errors.AsType[locatedError](err); err == nil || located || n.Node == nil {
		return err
	}
	if n.key != "" {
		err = fmt.Errorf("%s: %w", n.key, err)
	}
	return locatedError{fmt.Errorf("%s:%d: %w", n.path, n.line, err)}
}

func (n node) child(key string, value *yaml.Node, line int) node {
	if value.Kind == yaml.AliasNode {
		value = value.Alias
	}
	return node{value, n.path, key, line}
}

func (n node) empty() bool { return n.ShortTag() == "!!null" }

// parse returns the root of the file's one document.
func parse(path string) (node, error) {
	data, err := readFile(path)
	if err != nil {
		return node{}, err
	}
	// Text pasted from a web page has no-break spaces, which look like any other.
	data = bytes.ReplaceAll(data, []byte("\u00a0"), []byte(" "))
	root := node{Node: &yaml.Node{}, path: path}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return root, syntaxError(path, err)
		}
		switch next := root.child("", document.Content[0], document.Line); {
		case root.empty():
			root = next
		case !next.empty():
			return root, next.locate(errors.New("a second document starts here; remove the ---"))
		}
	}
}

func syntaxError(path string, err error) error {
	if strings.Contains(err.Error(), "unknown anchor") { // which it quotes, though it may be a password
		return fmt.Errorf("%s: a value starts with * and names no anchor; put it in quotes", path)
	}
	return fmt.Errorf("%s: %w; indent with spaces, and quote a value that holds any of : # { [ or starts with @", path, err)
}

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxSize+1))
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxSize>>20)
	}
	return data, err
}

// entries reads a mapping whose keys are the user's own names.
func entries(read reader) reader {
	return func(n node) error {
		if n.Kind != yaml.MappingNode && !n.empty() {
			return errors.New(`expected "key: value" lines, with a space after each colon`)
		}
		seen := map[string]int{}
		for pair := range slices.Chunk(n.Content, 2) {
			entry := n.child(pair[0].Value, pair[1], pair[0].Line)
			if first, ok := seen[normalKey(entry.key)]; ok {
				return entry.locate(fmt.Errorf("already set on line %d", first))
			}
			seen[normalKey(entry.key)] = entry.line
			if err := read(entry); err != nil {
				return entry.locate(err)
			}
		}
		return nil
	}
}

// normalKey lets a key be written as its flag is, or in capitals.
func normalKey(key string) string { return strings.ToLower(strings.ReplaceAll(key, "-", "_")) }

// mapping reads a mapping that has only the given keys.
func mapping(sets ...keys) reader {
	known := keys{}
	for _, set := range sets {
		maps.Copy(known, set)
	}
	return entries(func(n node) error {
		if read, ok := known[normalKey(n.key)]; ok {
			return read(n)
		}
		// A secret lands in a key if its colon or space is missing, or if a comma cuts it.
		if n.empty() || strings.ContainsFunc(normalKey(n.key), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }) {
			n.key = ""
		}
		return n.locate(fmt.Errorf("unknown key; here the keys are %s", strings.Join(slices.Sorted(maps.Keys(known)), ", ")))
	})
}

// list reads a sequence, or a lone value that stands for one.
func list(read reader) reader {
	return func(n node) error {
		if n.Kind != yaml.SequenceNode && !n.empty() {
			return read(n)
		}
		for _, value := range n.Content {
			if item := n.child(n.key, value, value.Line); !item.empty() {
				if err := read(item); err != nil {
					return item.locate(err)
				}
			}
		}
		return nil
	}
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{\w+\}`) })

// scalar reads one value, in which ${NAME} stands for a variable.
func scalar(set func(string) error) reader {
	return func(n node) (err error) {
		if n.Kind != yaml.ScalarNode || n.empty() || n.Value == "" {
			return errors.New("expected one value")
		}
		value := variable().ReplaceAllStringFunc(n.Value, func(reference string) string {
			name := strings.Trim(reference, "${}")
			if os.Getenv(name) == "" {
				err = fmt.Errorf("the variable %s is not set", name)
			}
			return os.Getenv(name)
		})
		if err != nil {
			return err
		}
		return withoutValue(set(strings.TrimSpace(value)), value)
	}
}

var quotation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`) })

// withoutValue removes what an error quotes from a value. A secret can get into
// any value, by a wrong variable or by a line that is indented too far.
func withoutValue(err error, value string) error {
	if err == nil {
		return nil
	}
	return errors.New(quotation().ReplaceAllStringFunc(err.Error(), func(quoted string) string {
		if text, _ := strconv.Unquote(quoted); strings.Contains(value, text) {
			return "this"
		}
		return quoted
	}))
}

// path reads a file's name, which is relative to the config file.
func path(set func(string) error) reader {
	return func(n node) error {
		return scalar(func(name string) error {
			if strings.Contains(name, "://") {
				return errors.New("expected a file's name, not an address")
			}
			if rest, ok := strings.CutPrefix(name, "~/"); ok {
				home, err := os.UserHomeDir()
				if err != nil {
					return err
				}
				name = filepath.Join(home, rest)
			}
			if !filepath.IsAbs(name) {
				name = filepath.Join(filepath.Dir(n.path), name)
			}
			return set(name)
		})(n)
	}
}

// secret returns two keys: one for the value, and one for a file that holds it.
func secret[T ~string](key string, value *T) keys {
	set := func(text string) error {
		if *value != "" {
			return fmt.Errorf("give %s or %s_file, not both", key, key)
		}
		*value = T(text)
		return nil
	}
	return keys{key: scalar(set), key + "_file": path(func(name string) error {
		data, err := readFile(name)
		if unread, ok := errors.AsType[*fs.PathError](err); ok { // its name may be the secret itself
			return fmt.Errorf("the file cannot be read: %w", unread.Err)
		} else if err != nil {
			return err
		}
		// An editor may add a byte order mark, and a line break.
		text := strings.Trim(string(data), "\ufeff \t\r\n")
		if text == "" {
			return fmt.Errorf("%s is empty", name)
		}
		return set(text)
	})}
}
