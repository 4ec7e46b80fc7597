package daemon

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/trackerd/trackerd/internal/kafkatest"
	"github.com/trackerd/trackerd/lineage"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "trackerd-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "trackerd")
	m.Run()
}

var build = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-buildvcs=false", "-o", binary, "../../cmd/trackerd").CombinedOutput()
})

// A machine is a folder with a config, in which real processes run.
type machine struct {
	t   testing.TB
	dir string
	env []string
}

func newMachine(t testing.TB, config string) *machine {
	t.Helper()
	if out, err := build(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	dir := t.TempDir()
	m := &machine{t, dir, []string{"TMPDIR=" + dir}}
	m.write("trackerd.yaml", config)
	return m
}

func (m *machine) path(name string) string { return filepath.Join(m.dir, name) }

func (m *machine) write(name, text string) {
	m.t.Helper()
	must(m.t, os.WriteFile(m.path(name), []byte(text), 0o600))
}

func (m *machine) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(m.t.Context(), binary, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = m.dir, m.env, m.t.Output()
	return cmd
}

// lines runs a command that must succeed, and returns its output.
func (m *machine) lines(args ...string) []string {
	m.t.Helper()
	out, err := m.command(args...).Output()
	must(m.t, err)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
}

func (m *machine) export(what string) []string {
	m.t.Helper()
	return m.lines("export", what, "--db", "trackerd.db")
}

// replay returns the events that the articles give under the machine's config.
func (m *machine) replay(articles []string, flags ...string) []string {
	m.t.Helper()
	m.write("articles.jsonl", strings.Join(articles, "\n"))
	return m.lines(append([]string{"replay", "articles.jsonl", "--config", "trackerd.yaml"}, flags...)...)
}

type process struct {
	*exec.Cmd
	t   testing.TB
	out *bufio.Reader
}

func (m *machine) start(args ...string) *process {
	m.t.Helper()
	return m.launch(m.command(append([]string{"run", "--listen", "127.0.0.1:0", "--log-level", "warn"}, args...)...))
}

func (m *machine) launch(cmd *exec.Cmd) *process {
	m.t.Helper()
	out, err := cmd.StdoutPipe()
	must(m.t, err)
	must(m.t, cmd.Start())
	m.t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	return &process{cmd, m.t, bufio.NewReader(out)}
}

// run starts a daemon on the machine's config.
func (m *machine) run(flags ...string) *process {
	m.t.Helper()
	return m.start(append(flags, "--config", "trackerd.yaml")...)
}

// url waits until the daemon is up. It may be called once.
func (p *process) url() (url string) {
	p.t.Helper()
	_, err := fmt.Fscanf(p.out, "Open %s\n", &url)
	must(p.t, err)
	return url
}

func (p *process) kill() {
	p.t.Helper()
	must(p.t, p.Process.Kill())
	if err := p.Wait(); p.ProcessState.Exited() {
		p.t.Fatalf("the daemon had ended by itself: %v", err)
	}
}

func (p *process) stop() {
	p.t.Helper()
	must(p.t, p.Process.Signal(syscall.SIGTERM))
	must(p.t, p.Wait())
}

// startKafka starts a cluster with these topics and partition counts.
func startKafka(t testing.TB, topics map[string]int32) *kafkatest.Broker {
	var options []kfake.Opt
	for topic, partitions := range topics {
		options = append(options, kfake.SeedTopics(partitions, topic))
	}
	return kafkatest.Start(t, options)
}

// sentTo returns the events that a cluster holds, repeats included.
func sentTo(b *kafkatest.Broker) (lines []string) {
	for _, partition := range b.Read("events") {
		for _, record := range partition {
			lines = append(lines, string(record.Value))
		}
	}
	return lines
}

// missing returns the wanted lines that are not among those got.
func missing(wanted, got []string) (lines []string) {
	have := map[string]bool{}
	for _, line := range got {
		have[line] = true
	}
	for _, line := range wanted {
		if !have[line] {
			lines = append(lines, line)
		}
	}
	return lines
}

func requireAll(t testing.TB, what string, wanted, got []string) {
	t.Helper()
	if lines := missing(wanted, got); len(lines) > 0 {
		t.Fatalf("%s: %d of %d, the first being\n%s", what, len(lines), len(wanted), lines[0])
	}
}

func eventsWhere(t testing.TB, lines []string, keep func(lineage.Event) bool) (kept []string) {
	t.Helper()
	for _, line := range lines {
		var e lineage.Event
		must(t, json.Unmarshal([]byte(line), &e))
		if keep(e) {
			kept = append(kept, line)
		}
	}
	return kept
}

func emerged(e lineage.Event) bool { return e.Type == lineage.Emerged }
