package config

import (
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

type retentionSpec struct {
	Events      *lifetime `json:"events,omitempty" jsonschema:"Default forever."`
	Series      *lifetime `json:"series,omitempty" jsonschema:"Default forever."`
	ThinAfter   *lifetime `json:"thin_after,omitempty" jsonschema:"The age from which series other than prices keep only their hourly extremes. Default 30d."`
	Snapshots   *lifetime `json:"snapshots,omitempty" jsonschema:"A target's latest is always kept. Default 365d."`
	Items       *lifetime `json:"items,omitempty" jsonschema:"How long after leaving the page an item is archived. Default 30d."`
	Replies     *lifetime `json:"replies,omitempty" jsonschema:"When a raw reply is archived. Default 30d."`
	Alerts      *lifetime `json:"alerts,omitempty" jsonschema:"For alerts that were sent. Default 365d."`
	Audit       *lifetime `json:"audit,omitempty" jsonschema:"For the audit trail. Default 365d."`
	Scans       *lifetime `json:"scans,omitempty" jsonschema:"When good scans become daily totals. Default 48h."`
	FailedScans *lifetime `json:"failed_scans,omitempty" jsonschema:"When failed and broken scans do. Default 30d."`
}

// lifetime is a duration, or 0 for "forever".
type lifetime duration

func (l *lifetime) UnmarshalText(text []byte) error {
	if word := typed(string(text)); word == "forever" || word == "never" {
		return nil
	}
	err := (*duration)(l).UnmarshalText(text)
	if err == nil && time.Duration(*l) < time.Hour {
		return radar.Say("write an hour at least, such as 30d, or forever", "至少为 1 小时，如 30d；永久保留请填 forever").Err()
	}
	return err
}

// isPrice goes by the field's type, and also by its name, for JSON documents and targets that were removed.
func (p *Plan) isPrice(id store.SeriesID) bool {
	if strings.Contains(strings.ToLower(id.Field), radar.FieldPrice) || strings.Contains(id.Field, "价") {
		return true
	}
	t := p.Target(id.Target)
	return t != nil && (t.Judging.Shape.Fields[id.Field].Type == radar.TypePrice || t.Judging.Shape.ItemFields[id.Field].Type == radar.TypePrice)
}

func (r retentionSpec) compile(check checker) store.Retention {
	const day = 24 * time.Hour
	or := func(l *lifetime, days time.Duration) time.Duration { return (*duration)(l).or(days * day) }
	keep := store.Retention{
		Events: or(r.Events, 0), Series: or(r.Series, 0), ThinAfter: or(r.ThinAfter, 30), Snapshots: or(r.Snapshots, 365), Items: or(r.Items, 30),
		Replies: or(r.Replies, 30), Alerts: or(r.Alerts, 365), Scans: or(r.Scans, 2), FailedScans: or(r.FailedScans, 30),
		Audit: or(r.Audit, 365),
	}
	for name, kept := range map[string]time.Duration{"events": keep.Events, "items": keep.Items} {
		if kept > 0 && kept < judge.BaselineSpan {
			check.warn(radar.At("retention", name), "reposts, scores and the weekly report look back 7 days, further than retention.%s keeps",
				"转载识别、评分和周报需要最近 7 天的记录，而 retention.%s 保留的时间更短", name)
		}
	}
	return keep
}
