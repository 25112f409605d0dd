package browser

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const (
	profilePattern = "plfm-radar-browser-*"
	// ownerSocket is listened on for as long as the radar that made the profile lives. A process id would
	// not tell that, since a container's radar has the same one at every start.
	ownerSocket = "owner"
)

// profile is the temporary folder of one run of Chromium.
type profile struct {
	folder string
	owner  net.Listener
}

// newProfile first removes those that a killed radar left behind.
func newProfile() (*profile, error) {
	earlier, _ := filepath.Glob(filepath.Join(os.TempDir(), profilePattern)) // the pattern is valid
	for _, folder := range earlier {
		if isAbandoned(folder) {
			removeProfile(folder)
		}
	}
	folder, err := os.MkdirTemp("", profilePattern)
	if err != nil {
		return nil, err
	}
	p := &profile{folder: folder}
	// Where there can be no socket, the browser works all the same.
	if p.owner, err = net.Listen("unix", filepath.Join(folder, ownerSocket)); err == nil {
		go p.answer()
	}
	return p, nil
}

func (p *profile) answer() {
	for {
		caller, err := p.owner.Accept()
		if err != nil {
			return
		}
		_ = caller.Close()
	}
}

func (p *profile) remove() {
	removeProfile(p.folder)
	if p.owner != nil {
		_ = p.owner.Close()
	}
}

func isAbandoned(folder string) bool {
	const windowsRefused = syscall.Errno(10061)
	owner, err := net.DialTimeout("unix", filepath.Join(folder, ownerSocket), time.Second)
	if err == nil {
		_ = owner.Close()
	}
	if errors.Is(err, os.ErrNotExist) { // it is being made, or was half removed
		info, err := os.Lstat(folder)
		return err == nil && time.Since(info.ModTime()) > time.Hour
	}
	return errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, windowsRefused)
}

// removeProfile also removes the second folder that Chromium makes, for a socket that the profile links to.
// What cannot be removed is tried again before the next browser starts.
func removeProfile(folder string) {
	if socket, err := os.Readlink(filepath.Join(folder, "SingletonSocket")); err == nil {
		second := filepath.Dir(socket)
		for _, name := range []string{"SingletonSocket", "SingletonCookie", ""} {
			_ = os.Remove(filepath.Join(second, name))
		}
	}
	if os.RemoveAll(folder) != nil { // Chromium's helpers write on for a moment after it
		time.Sleep(time.Second)
		_ = os.RemoveAll(folder)
	}
}
