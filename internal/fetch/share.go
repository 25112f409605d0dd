package fetch

import (
	"context"
	"sync"
	"time"
)

const (
	// shareFor is how long a reply is kept for the other targets that want it.
	shareFor = 30 * time.Second
	// maxShared is the size of all those. Past it, a reply serves only the targets that were waiting for it.
	maxShared = 48 << 20
)

// shares lets targets that make the same request use one reply.
type shares struct {
	mu sync.Mutex
	// Both hold the newest fetch for each Request.Key.
	running map[string]*flight
	kept    map[string]*flight
	size    int
}

// flight is one fetch that others may use.
type flight struct {
	// began is zero while it waits for the host's turn.
	began time.Time
	done  chan struct{}
	// reply is set before done closes, and only to a full one: a 304 or a
	// failure may not be what another target would have got.
	reply  *Reply
	expiry *time.Timer
}

// newerThan compares whole milliseconds, in which scan times are stored.
func (f *flight) newerThan(lastScan time.Time) bool {
	return f.began.UnixMilli() > lastScan.UnixMilli()
}

// do returns another target's reply if one is newer than lastScan, and otherwise
// calls fetch, which calls begin just before its request.
func (s *shares) do(ctx context.Context, key string, lastScan time.Time, fetch func(begin func()) (Reply, error)) (Reply, error) {
	// Waiting once only keeps a dead host from timing its targets out one after another.
	f, mine := s.join(key, lastScan, true)
	for !mine {
		select {
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		case <-f.done:
		}
		if f.reply != nil && f.newerThan(lastScan) {
			return *f.reply, nil
		}
		f, mine = s.join(key, lastScan, false)
	}
	defer s.land(key, f)
	reply, err := fetch(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		f.began = time.Now()
	})
	if err == nil && !reply.NotModified {
		f.reply = &reply
	}
	return reply, err
}

// join returns a flight to use, or a new one that the caller must make and land.
func (s *shares) join(key string, lastScan time.Time, mayWait bool) (f *flight, mine bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f := s.kept[key]; f != nil && f.newerThan(lastScan) {
		return f, false
	}
	if f := s.running[key]; f != nil && mayWait && (f.began.IsZero() || f.newerThan(lastScan)) {
		return f, false
	}
	if s.running == nil {
		s.running, s.kept = map[string]*flight{}, map[string]*flight{}
	}
	s.running[key] = &flight{done: make(chan struct{})}
	return s.running[key], true
}

// land ends a flight, and keeps its reply unless a newer one is kept.
func (s *shares) land(key string, f *flight) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer close(f.done)
	if s.running[key] == f {
		delete(s.running, key)
	}
	old := s.kept[key]
	if f.reply == nil || old != nil && old.began.After(f.began) {
		return
	}
	s.forget(key)
	if s.size+len(f.reply.Body) > maxShared {
		return
	}
	s.kept[key] = f
	s.size += len(f.reply.Body)
	f.expiry = time.AfterFunc(shareFor, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.kept[key] == f {
			s.forget(key)
		}
	})
}

func (s *shares) forget(key string) {
	if f := s.kept[key]; f != nil {
		f.expiry.Stop()
		s.size -= len(f.reply.Body)
		delete(s.kept, key)
	}
}

func (s *shares) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key := range s.kept {
		s.forget(key)
	}
}
