package daemon

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/trackerd/trackerd/store"
)

// showing starts a daemon on a database of some megabytes, which is more than
// sockets and pipes hold.
func showing(t *testing.T) (*machine, *process) {
	m := newMachine(t, "")
	db, err := store.Open(m.path("trackerd.db"), store.Write)
	must(t, err)
	must(t, db.Refuse(store.Refusal{Sink: "pager", Position: 1, Reason: strings.Repeat("no", 16<<20)}))
	must(t, db.Close())
	p := m.start("--db", "trackerd.db")
	p.url()
	eventually(t, "it takes commands", func() bool { return m.command("check", "--db", "trackerd.db").Run() == nil })
	return m, p
}

// limited runs a command under the limit that a shell's ulimit sets.
func limited(cmd *exec.Cmd, limit string) *exec.Cmd {
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", "ulimit " + limit + ` && exec "$@"`, "sh"}, cmd.Args...)
	return cmd
}

func TestABackupToASlowPipeDoesNotHoldTheDaemon(t *testing.T) {
	t.Parallel()
	m, p := showing(t)
	backup := m.command("backup", "-", "--db", "trackerd.db")
	pipe, err := backup.StdoutPipe()
	must(t, err)
	must(t, backup.Start())
	var copied bytes.Buffer
	_, err = io.CopyN(&copied, pipe, 1)
	must(t, err)

	p.stop()
	_, err = io.Copy(&copied, pipe)
	must(t, err)
	must(t, backup.Wait())
	m.write("copy.db", copied.String())
	m.lines("check", "--db", "copy.db")
}

func TestABackupToAPipeNeedsNoRoom(t *testing.T) {
	t.Parallel()
	m, _ := showing(t)
	copied, err := limited(m.command("backup", "-", "--db", "trackerd.db"), "-f 100").Output()
	must(t, err)
	m.write("copy.db", string(copied))
	m.lines("check", "--db", "copy.db")
}

func TestAnInterruptedBackupLeavesNoFile(t *testing.T) {
	t.Parallel()
	m, p := showing(t)
	must(t, p.Process.Signal(unix.SIGSTOP)) // so that the backup cannot finish
	backup := m.command("backup", "copy.db", "--db", "trackerd.db")
	must(t, backup.Start())
	copies := func() []string {
		names, err := filepath.Glob(m.path("copy.db*"))
		must(t, err)
		return names
	}
	eventually(t, "the backup has begun", func() bool { return len(copies()) > 0 })
	must(t, backup.Process.Signal(os.Interrupt))
	if err := backup.Wait(); err == nil || len(copies()) > 0 {
		t.Errorf("it ended with %v, and left %v", err, copies())
	}
}
