package browser

import (
	"net"
	"os"
	"path/filepath"
	"testing"
)

func TestProfilesOfAKilledRadarAreRemoved(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	temp, err := os.MkdirTemp("", "") // a test's own folder is too long a path for a socket
	must(err)
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	t.Setenv("TMPDIR", temp)
	living, err := newProfile()
	must(err)
	killed, err := newProfile()
	must(err)
	socket := filepath.Join(temp, "org.chromium.Chromium.a", "SingletonSocket")
	must(os.Mkdir(filepath.Dir(socket), 0o700))
	must(os.WriteFile(socket, nil, 0o600))
	must(os.Symlink(socket, filepath.Join(killed.folder, "SingletonSocket")))
	killed.owner.(*net.UnixListener).SetUnlinkOnClose(false)
	must(killed.owner.Close())

	next, err := newProfile()
	must(err)
	next.remove()
	if left, _ := filepath.Glob(filepath.Join(temp, "*")); len(left) != 1 || left[0] != living.folder {
		t.Errorf("left %v, want only %s", left, living.folder)
	}
	living.remove()
}
