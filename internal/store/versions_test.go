package store_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

// page is a target that changes, with all that it ever held.
type page struct {
	row    int64
	name   string
	chance *rand.Rand
	lines  []string
	// held has each version's text by the Unix time of its scan, which no two share.
	held map[int64]string
}

func newPage(t *testing.T, s *store.Store, name string, lines int) *page {
	p := &page{row: defineTarget(t, s, name).Row, name: name, chance: rand.New(rand.NewPCG(7, uint64(lines))), held: map[int64]string{}}
	p.lines = make([]string, lines)
	p.rewrite(0, lines)
	return p
}

func (p *page) rewrite(from, to int) {
	for i := from; i < to; i++ {
		p.lines[i] = fmt.Sprintf("%x %x", p.chance.Uint64(), p.chance.Uint64())
	}
}

func (p *page) scan(t *testing.T, s *store.Store, at time.Time) {
	t.Helper()
	line := p.chance.IntN(len(p.lines))
	p.rewrite(line, line+1)
	text := strings.Join(p.lines, "\n")
	p.held[at.Unix()] = text
	state := radar.State{Source: p.name}
	state.Snapshot.Fields.Set("text", radar.Text(text))
	packed, err := s.PackSnapshot(t.Context(), p.row, at, state, radar.Document{Body: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	save(t, s, packed)
	if got, _, err := s.State(t.Context(), p.row); err != nil || got.Source != p.name || !got.Snapshot.Fields.Equal(state.Snapshot.Fields) {
		t.Fatalf("the state is %v, %v", got, err)
	}
}

func save(t *testing.T, s *store.Store, packed store.Packed) {
	t.Helper()
	err := s.WriteRoutine(t.Context(), func(ctx context.Context, tx store.Tx) error { return tx.SavePacked(ctx, packed) })
	if err != nil {
		t.Fatal(err)
	}
}

// check reads all that is left of a page, and returns how many snapshots that is.
func (p *page) check(t *testing.T, s *store.Store) int {
	t.Helper()
	left := streamed(t, s.Snapshots, store.Filter{Target: p.name})
	for _, snapshot := range left {
		if snapshot.Fields.Get("text").String() != p.held[snapshot.At.Unix()] {
			t.Fatalf("snapshot %d of %s is not as it was", snapshot.ID, p.name)
		}
	}
	ids, err := s.OldReplies(t.Context(), noon.AddDate(1, 0, 0), 10_000)
	for i := 0; i < len(ids) && err == nil; i++ {
		var reply store.OldReply
		reply, _, err = s.OldReply(t.Context(), ids[i])
		if reply.Target == p.name && string(reply.Body) != p.held[reply.At.Unix()] {
			t.Fatalf("reply %d of %s is not as it was: %v", ids[i], p.name, err)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return len(left)
}

func TestRetentionNeverDeletesWhatADifferenceRestsOn(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		pages := []*page{newPage(t, s, "tiny", 1), newPage(t, s, "short", 40), newPage(t, s, "long", 300)}
		chance, now, scans := rand.New(rand.NewPCG(1, 1)), noon, 0
		for step := range 400 {
			now = now.Add(time.Hour)
			p, at := pages[chance.IntN(len(pages))], now.Add(time.Duration(step)*time.Second)
			keep := time.Duration(10+chance.IntN(40)) * time.Hour
			switch draw := chance.IntN(40); {
			case draw == 0: // the clock is set back
				now = now.Add(-keep)
			case draw == 1:
				p.rewrite(0, len(p.lines))
			case draw < 6:
				p.held[at.Unix()] = strings.Repeat("a wall ", 100)
				save(t, s, store.PackBrokenReply(p.row, at, at.Add(-keep), radar.Document{Body: []byte(p.held[at.Unix()])}))
			case draw < 8:
				if err := s.Tidy(t.Context(), now, time.UTC, store.Retention{Snapshots: keep}); err != nil {
					t.Fatal(err)
				}
				p.check(t, s)
			case draw < 10: // a few at a time, as when the archive is cut off
				ids, err := s.OldReplies(t.Context(), now.Add(-keep), 1+chance.IntN(30))
				commit(t, s, func(ctx context.Context, tx store.Tx) error { return errors.Join(err, tx.DropReplies(ctx, ids)) })
				p.check(t, s)
			default:
				p.scan(t, s, at)
				scans++
			}
		}
		copied := storetest.SQLite(t)
		if _, err := s.CopyTo(t.Context(), copied); err != nil {
			t.Fatal(err)
		}
		left := 0
		for _, p := range pages {
			left += p.check(t, s)
			if p.check(t, copied) != p.check(t, s) {
				t.Errorf("the copy of %s lacks snapshots", p.name)
			}
		}
		if left == scans || len(s.Differences(t, "snapshots")) == 0 || len(s.Differences(t, "replies")) == 0 {
			t.Errorf("nothing was tried: %d of %d snapshots are left, or none is a difference", left, scans)
		}
	})
}

func TestAWholeVersionIsKeptNowAndThen(t *testing.T) {
	s := storetest.SQLite(t)
	p := newPage(t, s, "long", 600)
	for n := range 140 {
		p.scan(t, s, noon.Add(time.Duration(n)*time.Hour))
	}
	for _, table := range []string{"snapshots", "replies"} {
		if ids := s.Differences(t, table); len(ids) != 138 || slices.Contains(ids, 129) {
			t.Errorf("of 140 %s, all but the 129th and the last should be differences: %v", table, ids)
		}
	}
}

func TestDamageIsNamedAndStopsNoScan(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		p := newPage(t, s, "long", 100)
		hour := func(n int) time.Time { return noon.Add(time.Duration(n) * time.Hour) }
		for n := 1; n <= 4; n++ {
			p.scan(t, s, hour(n))
		}
		s.Damage(t, "snapshots", 2)
		s.Damage(t, "replies", 4)
		if _, found, err := s.LatestReply(t.Context(), p.row, false); found || err != nil {
			t.Errorf("the damaged reply: %v, %v", found, err)
		}
		p.scan(t, s, hour(5))
		if reply, _, err := s.LatestReply(t.Context(), p.row, false); err != nil || string(reply.Body) != p.held[hour(5).Unix()] {
			t.Errorf("the next reply: %v", err)
		}
		_, _, err := s.SnapshotAt(t.Context(), "long", hour(2))
		if !errors.Is(err, store.ErrDamaged) || !strings.HasPrefix(radar.Explain(err).EN, "the stored snapshot 2 is damaged") {
			t.Errorf("reading it gives %v", err)
		}
		var read []int64
		err = s.Snapshots(t.Context(), store.Filter{}, func(s store.Snapshot) error { read = append(read, s.ID); return nil })
		if !errors.Is(err, store.ErrDamaged) || !slices.Equal(read, []int64{3, 4, 5}) {
			t.Errorf("an export gives %v, and %v", read, err)
		}
	})
}
