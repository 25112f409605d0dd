package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"plfm-radar/internal/history/export"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func (s *server) alertRoutes() {
	answer(s, route("GET /alerts", "list-alerts", "List alerts"), s.alerts)
	answer(s, route("GET /alerts/{id}", "get-alert", "Read an alert"), func(ctx context.Context, in *Named) (record[alertShape], error) {
		alert, err := s.alert(ctx, in.ID)
		return record[alertShape](export.Alert(alert)), err
	})
	answer(s, route("GET /alerts/{id}/events", "list-alert-events", "List the events that an alert carries"), s.alertEvents)
	perform(s, answering(http.StatusAccepted, route("POST /alerts/{id}/resend", "resend-alert", "Try an unsent alert again")), s.resend)
	answer(s, answering(http.StatusAccepted, route("POST /alerts/resend", "resend-failed-alerts", "Try all failed alerts again, but for those whose channel is gone")), s.resendFailed)
}

func (s *server) alerts(ctx context.Context, in *struct {
	Status  radar.AlertStatus `query:"status" enum:"pending,sent,failed"`
	Channel string            `query:"channel"`
	Paging
}) (page[record[alertShape]], error) {
	alerts, err := s.Store.BrowseAlerts(ctx, store.AlertQuery{Status: in.Status, Channel: in.Channel, Before: in.from(), Limit: in.wanted()})
	return paged[alertShape](in.Paging, alerts, func(a radar.Alert) int64 { return a.Row }, export.Alert), err
}

func (s *server) alert(ctx context.Context, id string) (radar.Alert, error) {
	alert, found, err := s.Store.Alert(ctx, id)
	if err == nil && !found {
		err = missing("alert", id)
	}
	return alert, err
}

func (s *server) alertEvents(ctx context.Context, in *Named) (out page[record[EventShape]], err error) {
	alert, err := s.alert(ctx, in.ID)
	if err != nil {
		return out, err
	}
	events, err := s.Store.AlertEvents(ctx, alert.Row)
	return whole[EventShape](events, radar.Event.Public), err
}

func (s *server) resend(ctx context.Context, in *Named) error {
	switch alert, err := s.alert(ctx, in.ID); {
	case err != nil:
		return err
	case alert.Status == radar.AlertSent:
		return huma.Error409Conflict("the alert has been sent already")
	case s.Plan().Channel(alert.Channel) == nil:
		return huma.Error409Conflict("the alert's channel no longer exists; create one with its id first")
	default:
		return s.Deliverer.Resend(ctx, alert)
	}
}

func (s *server) resendFailed(ctx context.Context, _ *struct{}) (bulkResult, error) {
	alerts, err := s.Store.FailedAlerts(ctx)
	if err != nil {
		return bulkResult{}, err
	}
	alerts = slices.DeleteFunc(alerts, func(a radar.Alert) bool { return s.Plan().Channel(a.Channel) == nil })
	return bulkResult{IDs: each(alerts, func(a radar.Alert) string { return a.ID })}, s.Deliverer.Resend(ctx, alerts...)
}
