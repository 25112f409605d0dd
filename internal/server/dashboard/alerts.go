package dashboard

import (
	"cmp"
	"strings"
	"time"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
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
	for _, s := range []radar.AlertStatus{radar.AlertFailed, radar.AlertPending, radar.AlertSent, radar.AlertDismissed} {
		page.Statuses = append(page.Statuses, choice{alertBadge(s).Text.In(v.Language), v.with("status", string(s), "before"), s == status})
	}
	if page.Failed, err = v.Store.CountFailedAlerts(v.ctx); err != nil {
		return err
	}
	alerts, err := v.Store.BrowseAlerts(v.ctx, store.AlertQuery{Status: status, Channel: page.Channel, Before: number(v.param("before")), Limit: pageSize + 1})
	if err != nil {
		return err
	}
	for i := range alerts {
		alerts[i] = v.plan.WithNextTry(alerts[i], time.Now())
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
	alert = v.plan.WithNextTry(alert, time.Now())
	page := alertPage{Alert: alert, HasChannel: v.plan.Channel(alert.Channel) != nil, More: max(len(events)-pageSize, 0)}
	if page.Stream.Rows, err = v.rows(events[:len(events)-page.More], ""); err != nil {
		return err
	}
	return v.render("alert", page)
}

func countAlerts(alerts []radar.Alert) radar.Phrase {
	return radar.Count(len(alerts), "alert", "alerts", "条提醒")
}

func (v *visit) resend() error {
	return v.showResent(v.manage.Resend(v.ctx, v.user(), v.r.PathValue("id")))
}

func (v *visit) resendFailed() error {
	return v.showResent(v.manage.ResendFailed(v.ctx, v.user()))
}

func (v *visit) showResent(resent manage.Resent, err error) error {
	if err == nil && len(resent.Due)+len(resent.Stranded) == 0 {
		return v.refuse("/alerts", radar.Say("There is nothing to resend: it has been delivered.", "没有需要重发的提醒：都已送达。"))
	}
	done := radar.Say("Sending %s again.", "正在重发 %s。", countAlerts(resent.Due))
	return v.answer(ui.Action{Back: "/alerts", Done: done}, cmp.Or(err, resent.Refusal()))
}

func (v *visit) dismissAlerts() error {
	named := strings.Fields(v.r.PathValue("id")) // none stands for all the failed
	dismissed, err := v.manage.Dismiss(v.ctx, v.user(), named...)
	done := radar.Say("Dismissed %s. Each can still be resent.", "已放弃 %s，之后仍可逐条重发。", countAlerts(dismissed))
	return v.answer(ui.Action{Back: "/alerts", Done: done}, err)
}
