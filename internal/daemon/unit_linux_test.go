package daemon

import (
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// setting returns the first group that pattern finds in a file of the repository.
func setting(t *testing.T, file, pattern string) string {
	t.Helper()
	text, err := os.ReadFile("../../" + file)
	must(t, err)
	found := regexp.MustCompile("(?m)" + pattern).FindSubmatch(text)
	if found == nil {
		t.Fatalf("%s has no %s", file, pattern)
	}
	return string(found[1])
}

func TestTheUnitReloadsWithNothingButAShell(t *testing.T) {
	t.Parallel()
	script := setting(t, "configs/trackerd.service", `^ExecReload=/bin/sh -c '(.*)'$`)
	room := newNewsroom(t)
	m := newMachine(t, "feeds: "+room.URL+"/feed/none")
	p := m.run()
	url := p.url()

	m.write("trackerd.yaml", "feeds: [")
	reload := exec.CommandContext(t.Context(), "/bin/sh", "-c", script)
	reload.Env = []string{"PATH=" + t.TempDir(), "MAINPID=" + strconv.Itoa(p.Process.Pid)}
	must(t, reload.Run())
	awaitMetric(t, url, "config_reload_failed 1")
}

func TestThePackageCreatesTheGroupThatMayReadKeys(t *testing.T) {
	group := setting(t, "configs/trackerd.service", `^SupplementaryGroups=(.+)$`)
	script := setting(t, ".goreleaser.yaml", `postinstall: (.+)$`)
	if command := setting(t, script, `^(groupadd .+)$`); !strings.HasSuffix(command, " "+group) {
		t.Errorf("the unit needs the group %s, and the package runs %s", group, command)
	}
}
