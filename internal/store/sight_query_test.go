package store

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"plfm-radar/internal/radar"
)

func TestNullClearsWhatAnEarlierRowLeft(t *testing.T) {
	at, id, value := time.Now(), int64(7), radar.Int(7)
	for _, err := range []error{moment(&at).Scan(nil), optional(&id).Scan(nil), decimal(&value).Scan(nil)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if !at.IsZero() || id != 0 || !value.IsNull() {
		t.Errorf("they hold %v, %d and %s", at, id, value)
	}
}

func TestAMemberGetsNoEventsBodyWithoutTheirOwnVerdicts(t *testing.T) {
	ctx := t.Context()
	s, err := Open(ctx, filepath.Join(t.TempDir(), "radar.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	err = s.Write(ctx, func(ctx context.Context, tx Tx) error {
		if err := tx.run(ctx, `INSERT INTO targets (name) VALUES ('gazette')`); err != nil {
			return err
		}
		e := radar.Event{Type: radar.Added, Level: radar.High, Reason: radar.Verbatim("theirs")}
		return tx.AddEvent(ctx, 1, &e, []radar.Verdict{
			{Group: "hr", Level: radar.High, Reason: e.Reason}, {Group: "tax", Level: radar.Low, Reason: radar.Verbatim("ours")},
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	sight, err := s.SightOf(ctx, []string{"tax"}, nil, func(string) (found, member bool) { return false, false })
	if err != nil {
		t.Fatal(err)
	}
	for query, wantRefusal := range map[string]bool{
		`SELECT other.body FROM events other`: false, `SELECT events.body FROM events`: false, `SELECT body FROM events`: true,
	} {
		var e radar.Event
		_, err := s.For(1, sight).one(ctx, query, nil, eventColumns(&e)[0])
		if refused := err != nil; refused != wantRefusal || !refused && e.Reason.EN != "ours" {
			t.Errorf("%s gives %q, %v", query, e.Reason, err)
		}
	}
}
