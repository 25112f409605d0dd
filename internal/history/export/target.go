package export

import (
	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

// Target is the public form of a target with its health. It holds no secret.
func Target(t *config.Target, s radar.Status) radar.Fields {
	var groups []string
	for _, g := range t.Groups {
		if g.ID != "" {
			groups = append(groups, g.ID)
		}
	}
	return radar.Fields{
		text("id", t.ID), text("name", t.Name), text("url", t.Link), text("kind", t.Kind()), text("origin", t.Origin),
		field("groups", radar.TextList(groups)), field("interval", radar.Int(int64(t.Interval.Seconds()))),
		field("enabled", radar.Bool(t.Enabled)), field("paused", radar.Bool(s.Paused)), moment("snoozed_until", s.SnoozedUntil),
		text("health", s.Health), count("failures", s.Failures), text("error", s.Error.EN), text("warning", s.Warning.EN),
		moment("scanned_at", s.ScannedAt), moment("changed_at", s.ChangedAt), moment("due_at", s.DueAt),
	}
}
