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
func (m Manager) TestChannel(ctx context.Context, user radar.User, id string) (*config.Channel, error) {
	if err := Allow(user, Edit); err != nil {
		return nil, err
	}
	plan := m.engine.Plan()
	unseen := func(id string) bool { return plan.Share(user, store.KindChannel, id) == config.NotTheirs }
	if unseen(id) {
		hint := cmp.Or(config.Hint(id, slices.DeleteFunc(idsOf(plan.Channels), unseen)),
			radar.Say("; add one in the dashboard, or under `channels` in the configuration", "；请在网页界面或配置的 `channels` 中添加"))
		return nil, refuse(Missing, "no channel %q%s", "没有渠道 %q%s", id, hint)
	}
	if !m.MayChange(user, store.KindChannel, id) {
		return nil, shared(store.KindChannel, id)
	}
	if err := m.record(ctx, user, channelEntry(radar.Tested, plan, id)); err != nil {
		return nil, err
	}
	ch := plan.Channel(id)
	return ch, unreachable(m.engine.Deliverer.Test(ctx, plan, ch))
}

func channelEntry(action radar.AuditAction, plan *config.Plan, id string) radar.AuditEntry {
	entry := radar.AuditEntry{Action: action, Kind: radar.OnChannel, Subject: id}
	if ch := plan.Channel(id); ch != nil {
		entry.Groups = ch.Groups
	}
	if name := plan.ChannelName(id); name != id {
		entry.Title = name
	}
	return entry
}

// TestUnsaved sends a sample message through a channel as a change would leave it.
// That says nothing of the saved channel, whose error stays, unless the change changes nothing.
func (m Manager) TestUnsaved(ctx context.Context, user radar.User, change Change) (*config.Channel, error) {
	if err := Allow(user, Edit); err != nil {
		return nil, err
	}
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
	saved, err := m.replacedBy(ctx, user, change)
	if err != nil {
		return nil, err
	}
	if err := m.record(ctx, user, channelEntry(radar.Tested, plan, id)); err != nil {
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
func (m Manager) unsent(ctx context.Context, user radar.User, names []string) ([]radar.Alert, error) {
	if err := Allow(user, Edit); err != nil {
		return nil, err
	}
	plan := m.engine.Plan()
	troubled, err := m.engine.Store.TroubledAlerts(ctx)
	troubled = m.ownAlerts(user, troubled)
	if err != nil || len(names) == 0 {
		return troubled, err
	}
	var alerts []radar.Alert
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		alert, found, err := m.engine.Store.Alert(ctx, name)
		ofChannel := slices.DeleteFunc(slices.Clone(troubled), func(a radar.Alert) bool { return a.Channel != name })
		channel := cmp.Or(alert.Channel, name)
		share := plan.Share(user, store.KindChannel, channel)
		found = found && (user.AllGroups || share != config.NotTheirs)
		switch {
		case err != nil:
			return nil, err
		case share == config.PartlyTheirs:
			return nil, shared(store.KindChannel, channel)
		case found && alert.Status == radar.AlertSent:
			return nil, refuse(Unfit, "the alert has been sent already", "这条提醒已经送达")
		case found && !slices.Contains(names, alert.Channel):
			alerts = append(alerts, alert)
		case !found && len(ofChannel) == 0 && share == config.NotTheirs:
			return nil, refuse(Missing, "%q is neither a channel nor a failed alert", "%q 既不是渠道，也不是发送失败的提醒", name)
		default:
			alerts = append(alerts, ofChannel...)
		}
	}
	return alerts, nil
}

// ownAlerts leaves out those of channels that others have too, since one alert may hold the events of several groups.
func (m Manager) ownAlerts(user radar.User, alerts []radar.Alert) []radar.Alert {
	if user.AllGroups {
		return alerts
	}
	var own []radar.Alert
	for _, ofChannel := range byChannel(alerts) {
		if m.MayChange(user, store.KindChannel, ofChannel[0].Channel) {
			own = append(own, ofChannel...)
		}
	}
	return own
}

func byChannel(alerts []radar.Alert) [][]radar.Alert {
	return radar.GroupBy(alerts, func(a radar.Alert) string { return a.Channel })
}

// changeAlerts changes all of the alerts or none, and records that once for each channel.
func (m Manager) changeAlerts(ctx context.Context, user radar.User, action radar.AuditAction, alerts []radar.Alert,
	change func(context.Context, store.Tx, radar.Alert) error,
) error {
	return m.write(ctx, user, Edit, func(ctx context.Context, tx store.Tx) (entries []radar.AuditEntry, err error) {
		for _, alert := range alerts {
			if err := change(ctx, tx, alert); err != nil {
				return nil, err
			}
		}
		for _, ofChannel := range byChannel(alerts) {
			entry := channelEntry(action, m.engine.Plan(), ofChannel[0].Channel)
			entry.Detail = radar.Count(len(ofChannel), "alert", "alerts", "条提醒")
			entries = append(entries, entry)
		}
		return entries, nil
	})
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
func (m Manager) Resend(ctx context.Context, user radar.User, names ...string) (resent Resent, err error) {
	alerts, err := m.unsent(ctx, user, names)
	if err != nil {
		return resent, err
	}
	return m.resend(ctx, user, alerts)
}

// ResendFailed makes every alert that was given up on due again.
func (m Manager) ResendFailed(ctx context.Context, user radar.User) (Resent, error) {
	alerts, err := m.engine.Store.FailedAlerts(ctx)
	if err != nil {
		return Resent{}, err
	}
	return m.resend(ctx, user, m.ownAlerts(user, alerts))
}

func (m Manager) resend(ctx context.Context, user radar.User, alerts []radar.Alert) (resent Resent, err error) {
	for _, alert := range alerts {
		if m.engine.Plan().Channel(alert.Channel) == nil {
			resent.Stranded = append(resent.Stranded, alert)
		} else {
			resent.Due = append(resent.Due, alert)
		}
	}
	makeDue := func(ctx context.Context, tx store.Tx, a radar.Alert) error {
		return tx.ResendAlert(ctx, a, m.engine.Deliverer.Now())
	}
	return resent, m.changeAlerts(ctx, user, radar.Resent, resent.Due, makeDue)
}

// SendDue sends in this process what is due on every channel.
func (m Manager) SendDue(ctx context.Context, user radar.User) error {
	if err := Allow(user, Administer); err != nil {
		return err
	}
	return m.engine.Deliverer.Flush(ctx, m.engine.Plan())
}

// Dismiss gives up alerts: those with these ids, or the failed ones of these channels, or with no names all the failed.
// One that awaits a retry may still arrive, so it goes only by its own id.
func (m Manager) Dismiss(ctx context.Context, user radar.User, names ...string) ([]radar.Alert, error) {
	alerts, err := m.unsent(ctx, user, names)
	if err != nil {
		return nil, err
	}
	alerts = slices.DeleteFunc(alerts, func(a radar.Alert) bool {
		mayArrive := a.Status == radar.AlertPending && m.engine.Plan().Channel(a.Channel) != nil
		return mayArrive && !slices.Contains(names, a.ID)
	})
	dismiss := func(ctx context.Context, tx store.Tx, a radar.Alert) error { return tx.DismissAlert(ctx, a.Row) }
	return alerts, m.changeAlerts(ctx, user, radar.Dismissed, alerts, dismiss)
}
