package dashboard

import (
	"fmt"
	"html/template"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/store"
)

var templateFuncs = template.FuncMap{
	"deleted":      func(p diff.Piece) bool { return p.Op == diff.Deleted },
	"inserted":     func(p diff.Piece) bool { return p.Op == diff.Inserted },
	"kind":         describe.Kind,
	"alertBadge":   alertBadge,
	"outcomeBadge": func(o radar.Outcome) badge { return outcomes[o] },
	"milliseconds": func(d time.Duration) string { return fmt.Sprintf("%d ms", d.Milliseconds()) },
	"size":         size,
}

func size(bytes int) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%.1f kB", float64(bytes)/1000)
}

// badge is a state in a word. Its tone is a class of the stylesheet.
type badge struct {
	Tone string
	Text radar.Phrase
}

var outcomes = map[radar.Outcome]badge{
	radar.ScanOK:     {"ok", radar.Say("ok", "正常")},
	radar.ScanFailed: {"bad", radar.Say("failed", "失败")},
	radar.ScanBroken: {"bad", describe.Health(radar.HealthBroken)},
}

func alertBadge(status radar.AlertStatus) badge {
	switch status {
	case radar.AlertSent:
		return badge{"ok", radar.Say("sent", "已发送")}
	case radar.AlertDismissed:
		return badge{"", radar.Say("dismissed", "已放弃")}
	case radar.AlertFailed:
		return badge{"bad", radar.Say("failed", "发送失败")}
	default:
		return badge{"warn", radar.Say("pending", "待发送")}
	}
}

func fateBadge(f store.Fate) badge {
	switch f.Status {
	case radar.DeliveryWaiting:
		return badge{"", radar.Say("waiting", "等待中")}
	case radar.DeliverySkipped:
		return badge{"", radar.Say("not sent", "未发送")}
	default:
		return alertBadge(f.AlertStatus)
	}
}

func healthBadge(t *config.Target, s radar.Status) badge {
	b := badge{"warn", describe.Health(s.Health)}
	switch {
	case !t.Enabled:
		return badge{"", radar.Say("disabled", "已停用")}
	case s.Paused:
		return badge{"", radar.Say("paused", "已暂停")}
	case s.Health == radar.HealthNew && t.Kind() == radar.KindPush:
		return badge{"", radar.Say("waiting", "待推送")}
	case s.Health == radar.HealthNew:
		b.Tone = ""
	case s.Health == radar.HealthOK:
		b.Tone = "ok"
	case s.Health == radar.HealthFailing || s.Health == radar.HealthBroken:
		b.Tone = "bad"
	}
	return b
}

// ailing reports whether a target that is meant to be scanned is not doing well.
func ailing(t *config.Target, s radar.Status) bool {
	return t.Enabled && !s.Paused && (s.Health.IsDown() || s.Health == radar.HealthStale)
}
