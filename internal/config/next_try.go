package config

import (
	"time"

	"plfm-radar/internal/radar"
)

// NextTry is when an alert of a level that is due at a time can leave, given the channel's quiet hours.
func (ch *Channel) NextTry(level radar.Level, due time.Time) time.Time {
	if end := ch.Quiet.End(due); level < radar.High && !end.IsZero() {
		return end
	}
	return due
}

// WithNextTry returns an alert as it is shown: its next try allows for quiet hours, which are not stored with it.
func (p *Plan) WithNextTry(a radar.Alert, now time.Time) radar.Alert {
	ch := p.Channel(a.Channel)
	if ch == nil || a.Status != radar.AlertPending {
		return a
	}
	due := a.NextAt
	if due.Before(now) {
		due = now
	}
	if next := ch.NextTry(a.Level, due); next.After(due) {
		a.NextAt = next
	}
	return a
}
