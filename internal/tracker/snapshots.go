package tracker

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/trackerd/trackerd/window"
)

// A snapshot is a closed window's topics, with all the links that lineage
// matched on.
type snapshot struct {
	End    time.Time       `json:"end"`
	Desk   string          `json:"desk"`
	Topics []snapshotTopic `json:"topics"`
}

type snapshotTopic struct {
	ID           string         `json:"id"`
	Thread       string         `json:"thread,omitempty"`
	Counterparts []string       `json:"counterparts,omitempty"`
	Label        string         `json:"label"`
	Terms        []string       `json:"terms"`
	Tags         []string       `json:"tags,omitempty"`
	Links        []snapshotLink `json:"links"`
	Articles     []string       `json:"articles"`
}

type snapshotLink struct {
	A string `json:"a"`
	B string `json:"b"`
}

// snapshots is a file with one snapshot a line.
type snapshots struct {
	file  *os.File
	out   *bufio.Writer
	lines *jsontext.Encoder
}

// openSnapshots opens the file after the lines of the windows that the desks
// have stored. The store lacks the links to write those lines again.
func openSnapshots(path string, desks []*plannedDesk) (*snapshots, error) {
	if holdsOtherData(path) {
		return nil, fmt.Errorf("%s holds something other than snapshots, and would be overwritten; name a new file with --snapshots", path)
	}
	var stored int
	for _, d := range desks {
		stored += d.stored
	}
	flags := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	if stored > 0 {
		if err := keepLines(path, stored); err != nil {
			return nil, fmt.Errorf("%s lacks the snapshots of the %d windows already stored (%w); "+
				"name the file that the first run wrote, or replay into a new file with --db", path, stored, err)
		}
		flags = os.O_WRONLY | os.O_APPEND
	}
	file, err := os.OpenFile(path, flags, 0o666)
	if err != nil {
		return nil, err
	}
	out := bufio.NewWriterSize(file, 1<<16)
	return &snapshots{file, out, jsontext.NewEncoder(out, jsontext.AllowInvalidUTF8(true))}, nil
}

// holdsOtherData reports whether path is a file, such as the input or the
// database, that does not begin as a snapshot does.
func holdsOtherData(path string) bool {
	const opening = `{"end":"`
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false // opening it to write will say why
	}
	defer file.Close()
	head, _ := bufio.NewReader(file).Peek(len(opening))
	return !strings.HasPrefix(opening, string(head))
}

// keepLines cuts a file after its first n lines.
func keepLines(path string, n int) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var size int64
	for in := bufio.NewReaderSize(file, 1<<16); n > 0; {
		part, err := in.ReadSlice('\n')
		size += int64(len(part))
		switch {
		case err == nil:
			n--
		case errors.Is(err, io.EOF):
			return fmt.Errorf("it is %d lines short", n)
		case !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
	return os.Truncate(path, size)
}

// write adds the desk's last window.
func (s *snapshots) write(d *desk) error {
	topics := d.lineage.Topics()
	line := snapshot{End: d.end, Desk: d.name, Topics: make([]snapshotTopic, len(topics))}
	for i, t := range topics {
		topic := snapshotTopic{
			ID: t.ID, Label: t.Label, Terms: window.Words(t.Terms), Tags: t.Tags,
			Links: make([]snapshotLink, len(t.Links)), Articles: window.IDs(t.Items),
		}
		topic.Counterparts = d.lineage.CounterpartsOf(t)
		if thread := d.lineage.ThreadOf(t); thread != nil {
			topic.Thread = thread.ID
		}
		for i, link := range t.Links {
			topic.Links[i] = snapshotLink{link.A, link.B}
		}
		line.Topics[i] = topic
	}
	return json.MarshalEncode(s.lines, line)
}

// sync puts the lines so far on the disk. A pipe or a terminal has none.
func (s *snapshots) sync() error {
	info, err := s.file.Stat()
	err = cmp.Or(err, s.out.Flush())
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	return s.file.Sync()
}

func (s *snapshots) close() error { return errors.Join(s.out.Flush(), s.file.Close()) }
