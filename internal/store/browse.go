package store

import (
	"context"

	"plfm-radar/internal/radar"
)

// Each of these returns one page, newest first. Its cursor, before, is the id of
// the last row of the page before, or 0 to start. A limit of 0 means 50.

// AlertQuery selects one page of alerts. Zero fields narrow nothing.
type AlertQuery struct {
	Status  radar.AlertStatus
	Channel string
	// Before is an alert's Row.
	Before int64
	Limit  int
}

// BrowseAlerts returns a page of alerts.
func (r Reader) BrowseAlerts(ctx context.Context, q AlertQuery) ([]radar.Alert, error) {
	var c conditions
	c.add(true, "id < ?", cursor(q.Before))
	c.add(q.Channel != "", "channel = ?", text(q.Channel))
	c.add(q.Status != "", "status = ?", text(string(q.Status)))
	if q.Status != "" && q.Status != radar.AlertSent {
		c.clauses = append(c.clauses, `status <> 'sent'`) // for the partial indexes
	}
	query := selectAlert + c.where() + ` ORDER BY id DESC LIMIT ` + c.arg(pageSize(q.Limit))
	return all(ctx, r.statements, query, c.args, alertColumns)
}

// LoggedScan is a row of the scan log.
type LoggedScan struct {
	radar.Scan
	ID int64
}

// BrowseScans returns a page of a target's scan log.
func (r Reader) BrowseScans(ctx context.Context, target string, before int64, limit int) ([]LoggedScan, error) {
	return all(ctx, r.statements, selectScan+`, s.id
		FROM scans s JOIN targets t ON t.id = s.target_id WHERE s.target_id = (SELECT id FROM targets WHERE name = $1) AND s.id < $2
		ORDER BY s.id DESC LIMIT $3`, list(text(target), cursor(before), pageSize(limit)),
		func(s *LoggedScan) []any { return append(scanColumns(&s.Scan), &s.ID) })
}

// BrowseItems returns a page of a target's items, departed ones too.
func (r Reader) BrowseItems(ctx context.Context, target string, before int64, limit int) ([]Item, error) {
	return all(ctx, r.statements, selectItem+fromItems+` WHERE i.target_id = (SELECT id FROM targets WHERE name = $1) AND i.id < $2
		ORDER BY i.id DESC LIMIT $3`, list(text(target), cursor(before), pageSize(limit)), itemColumns)
}
