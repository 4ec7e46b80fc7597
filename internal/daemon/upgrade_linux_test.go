package daemon

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// released returns a database as a released trackerd wrote it.
func released(t *testing.T) []byte {
	file, err := os.Open("../../store/testdata/format1.db.gz")
	must(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	must(t, err)
	data, err := io.ReadAll(unzipped)
	must(t, err)
	return data
}

func TestAnUpgradeOnAFullDiskLeavesTheFileAsItWas(t *testing.T) {
	t.Parallel()
	m, original := newMachine(t, ""), released(t)
	m.write("trackerd.db", string(original))
	events := m.export("events")

	write := limited(m.command("hooks", "dismiss", "pager", "--db", "trackerd.db"), "-f 100")
	write.Stderr = nil
	if out, err := write.CombinedOutput(); err == nil || !strings.Contains(string(out), "needs room for a copy") {
		t.Errorf("got %v: %s", err, out)
	}
	now, err := os.ReadFile(m.path("trackerd.db"))
	must(t, err)
	left, err := filepath.Glob(m.path("trackerd.db.*"))
	must(t, err)
	if !bytes.Equal(now, original) || len(left) > 0 || !slices.Equal(m.export("events"), events) {
		t.Errorf("it changed the file, or left %v", left)
	}
}
