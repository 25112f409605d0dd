package export

import (
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// The records are what exports, archives, commands and the API encode. Their tags also make the OpenAPI document.

// ItemRecord is the public form of a stored item.
type ItemRecord struct {
	Target    string       `json:"target"`
	Key       string       `json:"key"`
	FirstSeen time.Time    `json:"first_seen"`
	LeftAt    *time.Time   `json:"left_at"`
	Fields    radar.Fields `json:"fields"`
	Raw       *string      `json:"raw" doc:"The source row. Null in lists."`
	ID        int64        `json:"id"`
	Story     int64        `json:"story"`
}

// Item returns an item's record.
func Item(i store.Item) ItemRecord {
	return ItemRecord{
		Target: i.Target, Key: i.Key, FirstSeen: radar.Second(i.FirstSeen), LeftAt: radar.SecondOrNull(i.LeftAt),
		Fields: i.Fields, Raw: radar.OrNull(string(i.Raw)), ID: i.ID, Story: i.Story(),
	}
}

// PointRecord is the public form of a point of a series.
type PointRecord struct {
	Target string       `json:"target"`
	Item   *string      `json:"item"`
	Field  string       `json:"field"`
	At     time.Time    `json:"at"`
	Value  radar.Figure `json:"value" nullable:"true" doc:"Null where the number or its item went away."`
}

// Point returns a point's record.
func Point(p store.Point) PointRecord {
	return PointRecord{Target: p.Target, Item: radar.OrNull(p.Item), Field: p.Field, At: radar.Second(p.At), Value: radar.Figure{Value: p.Value}}
}

// ContentsRecord is what was extracted.
type ContentsRecord struct {
	Fields radar.Fields   `json:"fields"`
	Items  []radar.Fields `json:"items" nullable:"false" doc:"Each has its key and its fields."`
}

// Contents returns what a snapshot holds, each item with its key first.
func Contents(s radar.Snapshot) ContentsRecord {
	items := make([]radar.Fields, len(s.Items))
	for i, item := range s.Items {
		items[i] = append(radar.Fields{{Name: "key", Value: radar.TextOrNull(item.Key)}}, item.Fields...)
	}
	return ContentsRecord{s.Fields, items}
}

// SnapshotRecord is the public form of a stored snapshot.
type SnapshotRecord struct {
	ID     int64     `json:"id"`
	Target string    `json:"target"`
	At     time.Time `json:"at" doc:"When the latest change in it was seen."`
	ContentsRecord
}

// Snapshot returns a snapshot's record.
func Snapshot(s store.Snapshot) SnapshotRecord {
	return SnapshotRecord{s.ID, s.Target, radar.Second(s.At), Contents(s.Snapshot)}
}

// ScanRecord is the public form of a row of the scan log.
type ScanRecord struct {
	Target     string    `json:"target"`
	At         time.Time `json:"at"`
	Status     string    `json:"status" example:"ok"`
	DurationMS int64     `json:"duration_ms"`
	HTTPStatus *int      `json:"http_status"`
	Bytes      int       `json:"bytes"`
	Items      int       `json:"items"`
	Events     int       `json:"events"`
	Error      *string   `json:"error"`
}

// Scan returns a scan's record.
func Scan(s radar.Scan) ScanRecord {
	return ScanRecord{
		Target: s.Target, At: radar.Second(s.At), Status: string(s.Outcome), DurationMS: s.Duration.Milliseconds(),
		HTTPStatus: radar.OrNull(s.HTTPStatus), Bytes: s.Bytes, Items: s.Items, Events: s.Events, Error: radar.OrNull(s.Error.EN),
	}
}

// AlertRecord is the public form of an alert.
type AlertRecord struct {
	ID        string     `json:"id"`
	Channel   string     `json:"channel"`
	Status    string     `json:"status" example:"sent"`
	Attempts  int        `json:"attempts"`
	Error     *string    `json:"error"`
	Kind      string     `json:"kind" example:"changes"`
	Level     string     `json:"level" enum:"low,normal,high"`
	Title     *string    `json:"title"`
	Events    int        `json:"events"`
	CreatedAt time.Time  `json:"created_at"`
	SentAt    *time.Time `json:"sent_at"`
	NextAt    *time.Time `json:"next_at"`
}

// Alert returns an alert's record.
func Alert(a radar.Alert) AlertRecord {
	if a.Status != radar.AlertPending {
		a.NextAt = time.Time{}
	}
	return AlertRecord{
		ID: a.ID, Channel: a.Channel, Status: string(a.Status), Attempts: a.Attempts, Error: radar.OrNull(a.Error.EN),
		Kind: string(a.Kind), Level: a.Level.String(), Title: radar.OrNull(a.Title), Events: a.Events,
		CreatedAt: radar.Second(a.CreatedAt), SentAt: radar.SecondOrNull(a.SentAt), NextAt: radar.SecondOrNull(a.NextAt),
	}
}

// TargetRecord is the public form of a target with its health. It holds no secret.
type TargetRecord struct {
	ID           string     `json:"id"`
	Name         string     `json:"name"`
	URL          *string    `json:"url" doc:"The address to show people."`
	Kind         string     `json:"kind"`
	Origin       string     `json:"origin" doc:"What comes from the file is read-only."`
	Groups       []string   `json:"groups" nullable:"false"`
	Interval     int64      `json:"interval" doc:"In seconds."`
	Enabled      bool       `json:"enabled"`
	Paused       bool       `json:"paused"`
	SnoozedUntil *time.Time `json:"snoozed_until"`
	Health       string     `json:"health" example:"ok"`
	Failures     int        `json:"failures"`
	Error        *string    `json:"error"`
	Warning      *string    `json:"warning"`
	WeakGuess    bool       `json:"weak_guess" doc:"True until a weak guess at its rules is confirmed or edited."`
	ScannedAt    *time.Time `json:"scanned_at"`
	ChangedAt    *time.Time `json:"changed_at"`
	DueAt        *time.Time `json:"due_at"`
}

// Target returns a target's record.
func Target(t *config.Target, s radar.Status) TargetRecord {
	groups := []string{}
	for _, g := range t.Groups {
		if g.ID != "" {
			groups = append(groups, g.ID)
		}
	}
	return TargetRecord{
		ID: t.ID, Name: t.Name, URL: radar.OrNull(t.Link), Kind: string(t.Kind()), Origin: t.Origin, Groups: groups,
		Interval: int64(t.Interval.Seconds()), Enabled: t.Enabled, Paused: s.Paused, SnoozedUntil: radar.SecondOrNull(s.SnoozedUntil),
		Health: string(s.Health), Failures: s.Failures, Error: radar.OrNull(s.Error.EN), Warning: radar.OrNull(s.Warning.EN),
		ScannedAt: radar.SecondOrNull(s.ScannedAt), ChangedAt: radar.SecondOrNull(s.ChangedAt), DueAt: radar.SecondOrNull(s.DueAt),
		WeakGuess: t.IsGuess(s),
	}
}
