package manage

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/store"
)

// TestChannel sends a sample message through a saved channel. If it arrives, the channel's error is cleared.
func (m Manager) TestChannel(ctx context.Context, _ radar.User, id string) (*config.Channel, error) {
	plan := m.engine.Plan()
	ch := plan.Channel(id)
	if ch == nil {
		hint := cmp.Or(config.Hint(id, idsOf(plan.Channels)),
			radar.Say("; add one in the dashboard, or under `channels` in the configuration", "；请在网页界面或配置的 `channels` 中添加"))
		return nil, refuse(Missing, "no channel %q%s", "没有渠道 %q%s", id, hint)
	}
	return ch, unreachable(m.engine.Deliverer.Test(ctx, plan, ch))
}

// TestUnsaved sends a sample message through a channel as a change would leave it.
// That says nothing of the saved channel, whose error stays, unless the change changes nothing.
func (m Manager) TestUnsaved(ctx context.Context, user radar.User, change Change) (*config.Channel, error) {
	id := cmp.Or(change.ID, strings.TrimSpace(change.Settings.Get("id").String()))
	if id == "" {
		var err error
		if id, err = m.NewID(ctx, user, store.KindChannel, change.Settings); err != nil {
			return nil, err
		}
		change.Settings = tree.Put(change.Settings, "id", radar.Text(id))
	}
	plan, _, err := m.Try(ctx, user, change)
	if err != nil {
		return nil, err
	}
	saved, err := m.replacedBy(ctx, change)
	if err != nil {
		return nil, err
	}
	send := m.engine.Deliverer.Try
	if restored, _ := config.Restore(change.Kind, change.Settings, saved.Settings); restored.Equal(saved.Settings) {
		send = m.engine.Deliverer.Test
	}
	return plan.Channel(id), unreachable(send(ctx, plan, plan.Channel(id)))
}

// unreachable marks the failure of a site or a channel.
func unreachable(err error) error {
	if err == nil || panics.Caught(err) {
		return err
	}
	return Refusal{Unreachable, radar.Explain(err)}
}

// unsent returns the alerts with some ids, and the troubled ones of the channels with some ids; with no names, all the troubled.
// An alert is troubled if it has failed, or awaits a retry.
func (m Manager) unsent(ctx context.Context, names []string) ([]radar.Alert, error) {
	troubled, err := m.engine.Store.TroubledAlerts(ctx)
	if err != nil || len(names) == 0 {
		return troubled, err
	}
	var alerts []radar.Alert
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		alert, found, err := m.engine.Store.Alert(ctx, name)
		ofChannel := slices.DeleteFunc(slices.Clone(troubled), func(a radar.Alert) bool { return a.Channel != name })
		switch {
		case err != nil:
			return nil, err
		case found && alert.Status == radar.AlertSent:
			return nil, refuse(Unfit, "the alert has been sent already", "这条提醒已经送达")
		case found && !slices.Contains(names, alert.Channel):
			alerts = append(alerts, alert)
		case !found && len(ofChannel) == 0 && m.engine.Plan().Channel(name) == nil:
			return nil, refuse(Missing, "%q is neither a channel nor a failed alert", "%q 既不是渠道，也不是发送失败的提醒", name)
		default:
			alerts = append(alerts, ofChannel...)
		}
	}
	return alerts, nil
}

// Resent is what Resend did.
type Resent struct {
	// Due will be tried again, each under its old id. Stranded stay as they are, since their channel is gone.
	Due, Stranded []radar.Alert
}

// Refusal says why nothing is due, if that is because a channel is gone.
func (r Resent) Refusal() error {
	if len(r.Due) > 0 || len(r.Stranded) == 0 {
		return nil
	}
	return refuse(Unfit, "the channel %s no longer exists; add one with that id to resend, or dismiss the alert",
		"渠道 %s 已不存在；请添加同一 ID 的渠道后重发，或放弃这条提醒", r.Stranded[0].Channel)
}

// Resend makes alerts due again: those with these ids, or that these channels failed to send, or with no names all such.
func (m Manager) Resend(ctx context.Context, _ radar.User, names ...string) (resent Resent, err error) {
	alerts, err := m.unsent(ctx, names)
	if err != nil {
		return resent, err
	}
	return m.resend(ctx, alerts)
}

// ResendFailed makes every alert that was given up on due again.
func (m Manager) ResendFailed(ctx context.Context, _ radar.User) (Resent, error) {
	alerts, err := m.engine.Store.FailedAlerts(ctx)
	if err != nil {
		return Resent{}, err
	}
	return m.resend(ctx, alerts)
}

func (m Manager) resend(ctx context.Context, alerts []radar.Alert) (resent Resent, err error) {
	for _, alert := range alerts {
		if m.engine.Plan().Channel(alert.Channel) == nil {
			resent.Stranded = append(resent.Stranded, alert)
		} else {
			resent.Due = append(resent.Due, alert)
		}
	}
	return resent, m.engine.Deliverer.Resend(ctx, resent.Due...)
}

// SendDue sends in this process what is due on every channel.
func (m Manager) SendDue(ctx context.Context, _ radar.User) error {
	return m.engine.Deliverer.Flush(ctx, m.engine.Plan())
}

// Dismiss gives up alerts: those with these ids, or the failed ones of these channels, or with no names all the failed.
// One that awaits a retry may still arrive, so it goes only by its own id.
func (m Manager) Dismiss(ctx context.Context, _ radar.User, names ...string) ([]radar.Alert, error) {
	alerts, err := m.unsent(ctx, names)
	if err != nil {
		return nil, err
	}
	alerts = slices.DeleteFunc(alerts, func(a radar.Alert) bool {
		mayArrive := a.Status == radar.AlertPending && m.engine.Plan().Channel(a.Channel) != nil
		return mayArrive && !slices.Contains(names, a.ID)
	})
	return alerts, m.engine.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		for _, alert := range alerts {
			if err := tx.DismissAlert(ctx, alert.Row); err != nil {
				return err
			}
		}
		return nil
	})
}
