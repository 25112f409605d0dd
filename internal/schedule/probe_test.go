package schedule

import (
	"context"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestOurOwnLongWriteIsNotBlamedOnAnotherProcess(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		p := &Probe{Store: s}
		p.since.Store(new(time.Now().Add(-time.Minute)))
		err := s.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
			if _, err := tx.LastItem(ctx); err != nil {
				return err
			}
			return p.Check()
		})
		if err != nil {
			t.Errorf("while our own write moves: %v", err)
		}
		if err := p.Check(); err == nil || !strings.Contains(err.Error(), "another process") {
			t.Errorf("while none of ours is open: %v", err)
		}
	})
}
