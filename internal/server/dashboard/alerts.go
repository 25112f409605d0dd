package dashboard

import (
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

type alertsPage struct {
	Statuses    []choice
	HasChannels bool
	// Channel is the only one shown, if any; Filtered is set if that or a status narrows the list.
	Channel  string
	Filtered bool
	Failed   int
	Alerts   []radar.Alert
	Pager    pager
}

func (v *visit) alerts() (err error) {
	status := radar.AlertStatus(v.param("status"))
	page := alertsPage{HasChannels: len(v.plan.Channels) > 0, Statuses: []choice{{v.Say("all", "全部"), v.with("status", "", "before"), status == ""}}}
	page.Channel = v.param("channel")
	page.Filtered = status != "" || page.Channel != ""
	for _, s := range []radar.AlertStatus{radar.AlertFailed, radar.AlertPending, radar.AlertSent} {
		page.Statuses = append(page.Statuses, choice{alertBadge(s).Text.In(v.Language), v.with("status", string(s), "before"), s == status})
	}
	if page.Failed, err = v.Store.CountFailedAlerts(v.ctx); err != nil {
		return err
	}
	alerts, err := v.Store.BrowseAlerts(v.ctx, store.AlertQuery{Status: status, Channel: page.Channel, Before: number(v.param("before")), Limit: pageSize + 1})
	if err != nil {
		return err
	}
	page.Alerts, page.Pager = paged(v, alerts, pageSize, "before", func(a radar.Alert) int64 { return a.Row })
	return v.render("alerts", page)
}

type alertPage struct {
	radar.Alert
	Stream stream
	// HasChannel is false once the channel is gone.
	HasChannel bool
	// More counts the events left out.
	More int
}

func (v *visit) alert() error {
	alert, ok, err := v.Store.Alert(v.ctx, v.r.PathValue("id"))
	if err := found(ok, err); err != nil {
		return err
	}
	events, err := v.Store.AlertEvents(v.ctx, alert.Row)
	if err != nil {
		return err
	}
	page := alertPage{Alert: alert, HasChannel: v.plan.Channel(alert.Channel) != nil, More: max(len(events)-pageSize, 0)}
	if page.Stream.Rows, err = v.rows(events[:len(events)-page.More]); err != nil {
		return err
	}
	return v.render("alert", page)
}

func (v *visit) resend() error {
	alert, ok, err := v.Store.Alert(v.ctx, v.r.PathValue("id"))
	if err := found(ok, err); err != nil {
		return err
	}
	return v.resendAll([]radar.Alert{alert})
}

func (v *visit) resendFailed() error {
	alerts, err := v.Store.FailedAlerts(v.ctx)
	if err != nil {
		return err
	}
	return v.resendAll(alerts)
}

func (v *visit) resendAll(alerts []radar.Alert) error {
	var due []radar.Alert
	why := radar.Say("There is nothing to resend: it has been delivered.", "没有需要重发的提醒：都已送达。")
	for _, a := range alerts {
		switch {
		case a.Status == radar.AlertSent:
		case v.plan.Channel(a.Channel) == nil:
			why = radar.Say("The channel %s is gone. Add one with that id to resend.", "渠道 %s 已不存在，请先添加同名渠道再重发。", a.Channel)
		default:
			due = append(due, a)
		}
	}
	if len(due) == 0 {
		return v.refuse("/alerts", why)
	}
	if err := v.Deliverer.Resend(v.ctx, due...); err != nil {
		return err
	}
	return v.done("/alerts", radar.Say("Sending %s again.", "正在重发 %s。", radar.Count(len(due), "alert", "alerts", "条提醒")))
}
