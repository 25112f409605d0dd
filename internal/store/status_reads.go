package store

import (
	"context"

	"plfm-radar/internal/radar"
)

// statusRead asks for a target's status, and is answered with it.
type statusRead struct {
	target string
	status radar.Status
	found  bool
}

// Status is Reader.Status. Every scan begins with it, so on PostgreSQL those of one moment share a query.
func (s *Store) Status(ctx context.Context, target string) (radar.Status, bool, error) {
	if s.statusReads != nil {
		if read, err := s.statusReads.do(ctx, statusRead{target: target}); err == nil {
			return read.status, read.found, nil
		}
		// The fault may be that of another target's row.
	}
	return s.Reader.Status(ctx, target)
}

func (r Reader) readStatuses(ctx context.Context, reads []*statusRead) error {
	const query = selectStatus + `, memory, place FROM unnest($1::TEXT[]) WITH ORDINALITY AS asked (target, place),
		LATERAL (SELECT * FROM targets WHERE name = asked.target LIMIT 1) t`
	targets := make([]string, len(reads))
	for i, read := range reads {
		targets[i] = read.target
	}
	var place int
	columns := func(s *radar.Status) []any { return append(statusColumns(s), packed(&s.Memory), &place) }
	return stream(ctx, r.statements, query, list(targets), columns, func(s radar.Status) error {
		reads[place-1].status, reads[place-1].found = s, true
		return nil
	})
}
