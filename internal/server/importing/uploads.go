package importing

import (
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"plfm-radar/internal/manage/importer"
)

// A file waits in memory for its confirmation, because one that went back to the browser would show its secrets there.
const (
	maxHeld = 4
	heldFor = 30 * time.Minute
)

type upload struct {
	token, name string
	body        []byte
	options     importer.Options
}

type uploads struct {
	mu   sync.Mutex
	held []upload
}

// hold returns the token by which to find the upload.
func (s *uploads) hold(u upload) string {
	token := rand.Text()
	u.token = token
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.held) == maxHeld {
		s.held = slices.Delete(s.held, 0, 1)
	}
	s.held = append(s.held, u)
	time.AfterFunc(heldFor, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.held = slices.DeleteFunc(s.held, func(u upload) bool { return u.token == token })
	})
	return token
}

func (s *uploads) find(token string) (upload, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.held, func(u upload) bool { return u.token == token }); i >= 0 {
		return s.held[i], true
	}
	return upload{}, false
}
