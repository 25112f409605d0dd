package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"plfm-radar/internal/history/export"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

func (s *server) alertRoutes() {
	answer(s, route("GET /alerts", "list-alerts", "List alerts"), s.alerts)
	answer(s, route("GET /alerts/{id}", "get-alert", "Read an alert"), func(ctx context.Context, in *Named) (export.AlertRecord, error) {
		alert, err := s.alert(ctx, in.ID)
		return s.alertRecord(ctx)(alert), err
	})
	answer(s, route("GET /alerts/{id}/events", "list-alert-events", "List the events that an alert carries"), s.alertEvents)
	perform(s, answering(http.StatusAccepted, route("POST /alerts/{id}/resend", "resend-alert", "Try an unsent alert again")), s.resend)
	answer(s, answering(http.StatusAccepted, route("POST /alerts/resend", "resend-failed-alerts", "Try all failed alerts again, but for those whose channel is gone")), s.resendFailed)
	perform(s, route("POST /alerts/{id}/dismiss", "dismiss-alert", "Give up an unsent alert"), s.dismiss)
	answer(s, route("POST /alerts/dismiss", "dismiss-failed-alerts", "Give up all failed alerts"), s.dismissFailed)
}

func (s *server) alerts(ctx context.Context, in *struct {
	Status  radar.AlertStatus `query:"status" enum:"pending,sent,failed,dismissed"`
	Channel string            `query:"channel"`
	Paging
}) (page[export.AlertRecord], error) {
	alerts, err := s.view(ctx).Store.BrowseAlerts(ctx, store.AlertQuery{Status: in.Status, Channel: in.Channel, Before: in.from(), Limit: in.wanted()})
	return paged(in.Paging, alerts, func(a radar.Alert) int64 { return a.Row }, s.alertRecord(ctx)), err
}

func (s *server) alertRecord(ctx context.Context) func(radar.Alert) export.AlertRecord {
	plan := s.view(ctx).Plan
	return func(a radar.Alert) export.AlertRecord { return export.Alert(plan.WithNextTry(a, time.Now())) }
}

func (s *server) alert(ctx context.Context, id string) (radar.Alert, error) {
	alert, found, err := s.view(ctx).Store.Alert(ctx, id)
	if err == nil && !found {
		err = missing("alert", id)
	}
	return alert, err
}

func (s *server) alertEvents(ctx context.Context, in *Named) (out page[radar.EventRecord], err error) {
	alert, err := s.alert(ctx, in.ID)
	if err != nil {
		return out, err
	}
	events, err := s.view(ctx).Store.AlertEvents(ctx, alert.Row)
	return whole(events, radar.Event.Public), err
}

func (s *server) resend(ctx context.Context, in *Named) error {
	if _, err := s.alert(ctx, in.ID); err != nil {
		return err
	}
	resent, err := s.manage.Resend(ctx, access.User(ctx), in.ID)
	return cmp.Or(err, resent.Refusal())
}

func (s *server) resendFailed(ctx context.Context, _ *struct{}) (bulkResult, error) {
	resent, err := s.manage.ResendFailed(ctx, access.User(ctx))
	return alertsResult(resent.Due), err
}

func (s *server) dismiss(ctx context.Context, in *Named) error {
	if _, err := s.alert(ctx, in.ID); err != nil {
		return err
	}
	_, err := s.manage.Dismiss(ctx, access.User(ctx), in.ID)
	return err
}

func (s *server) dismissFailed(ctx context.Context, _ *struct{}) (bulkResult, error) {
	dismissed, err := s.manage.Dismiss(ctx, access.User(ctx))
	return alertsResult(dismissed), err
}

func alertsResult(alerts []radar.Alert) bulkResult {
	return bulkResult{IDs: each(alerts, func(a radar.Alert) string { return a.ID })}
}
