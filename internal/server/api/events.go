package api

import (
	"cmp"
	"context"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

// EventFilter is what lists and streams of events have in common.
type EventFilter struct {
	Target []string `query:"target" maxItems:"20" doc:"The ids of targets, with commas between."`
	Group  string   `query:"group" doc:"Events that this group judged. The level is then that of its verdict."`
	Level  string   `query:"level" enum:"low,normal,high" doc:"The lowest level."`
	Item   string   `query:"item" doc:"An item's key."`
	Search
}

// Search is words to look for.
type Search struct {
	Q string `query:"q" maxLength:"200" doc:"Words that must all occur. It has no operators."`
}

func (f EventFilter) query() (q store.EventQuery, err error) {
	q = store.EventQuery{Targets: f.Target, Group: f.Group, Item: f.Item, Text: f.Q}
	err = q.Level.UnmarshalText([]byte(cmp.Or(f.Level, radar.Low.String())))
	return q, err
}

type readMarker struct {
	UpTo int64 `json:"up_to" doc:"The id of the last event that was read."`
}

type markReadRequest struct {
	UpTo   int64  `json:"up_to" minimum:"0" doc:"The id of the last event that was read."`
	Target string `json:"target,omitempty" doc:"Only this target's events."`
	Group  string `json:"group,omitempty" doc:"Only the events that this group judged."`
	Level  string `json:"level,omitempty" enum:"low,normal,high" doc:"Only this level or higher."`
}

type feedbackRequest struct {
	Kind store.Feedback `json:"kind" enum:"opened,dismissed,noise"`
}

func (s *server) eventRoutes() {
	answer(s, route("GET /events", "list-events", "List and search events"), s.events)
	s.streamRoute()
	answer(s, route("GET /events/read", "get-read-marker", "Say how far the events are read"), func(ctx context.Context, _ *struct{}) (readMarker, error) {
		return s.readMarker(ctx)
	})
	answer(s, route("POST /events/read", "mark-read", "Mark the events up to one as read"), s.markRead)
	answer(s, route("GET /events/{id}", "get-event", "Read an event with its verdicts and what became of it"), s.event)
	perform(s, route("POST /events/{id}/feedback", "add-feedback", "Record what a reader made of an event"), s.feedback)
	perform(s, route("DELETE /events/{id}/feedback/{kind}", "withdraw-feedback", "Take feedback back"), s.withdrawFeedback)
}

func (s *server) events(ctx context.Context, in *struct {
	EventFilter
	Unread bool `query:"unread"`
	Span
	Order string `query:"order" enum:"newest,oldest" default:"newest" doc:"Which come first."`
	Paging
}) (out page[radar.EventRecord], err error) {
	q, err := in.query()
	if err != nil {
		return out, err
	}
	if q.Since, q.Until, err = s.span(in.Span); err != nil {
		return out, err
	}
	if q.Unread, q.Limit, q.Oldest = in.Unread, in.wanted(), in.Order == "oldest"; q.Oldest {
		q.After = in.from()
	} else {
		q.Before = in.from()
	}
	events, err := s.view(ctx).Store.Browse(ctx, q)
	return paged(in.Paging, events, func(e radar.Event) int64 { return e.ID }, radar.Event.Public), err
}

func (s *server) findEvent(ctx context.Context, id int64) (radar.Event, error) {
	e, found, err := s.view(ctx).Store.Event(ctx, id)
	if err == nil && !found {
		err = missing("event", id)
	}
	return e, err
}

func (s *server) event(ctx context.Context, in *Numbered) (eventDetailRecord, error) {
	view := s.view(ctx)
	e, err := s.findEvent(ctx, in.ID)
	if err != nil {
		return eventDetailRecord{}, err
	}
	verdicts, err := view.Store.Verdicts(ctx, in.ID)
	if err != nil {
		return eventDetailRecord{}, err
	}
	fates, err := view.Store.Fates(ctx, in.ID)
	if err != nil {
		return eventDetailRecord{}, err
	}
	feedback, err := view.Store.Feedback(ctx, in.ID)
	return eventDetailRecord{e.Public(), each(verdicts, verdictOf), each(fates, fateOf), append([]store.Feedback{}, feedback...)}, err
}

func verdictOf(j store.Judged) verdictRecord {
	return verdictRecord{
		Group: radar.OrNull(j.Group), Level: j.Level.String(), Score: radar.Figure{Value: j.Score},
		Tags: append([]string{}, j.Tags...), Reason: radar.OrNull(j.Reason.EN), Model: j.Model.ModelNote,
	}
}

func fateOf(f store.Fate) fateRecord {
	return fateRecord{
		Channel: f.Channel, Group: radar.OrNull(f.Group),
		Status: cmp.Or(string(f.AlertStatus), string(f.Status)), Reason: radar.OrNull(f.Note.EN),
		Alert: radar.OrNull(f.AlertID), Error: radar.OrNull(f.AlertError.EN), SentAt: radar.SecondOrNull(f.SentAt),
	}
}

func (s *server) feedback(ctx context.Context, in *struct {
	Numbered
	Body feedbackRequest
}) error {
	return s.manage.Feedback(ctx, access.User(ctx), in.ID, in.Body.Kind)
}

func (s *server) withdrawFeedback(ctx context.Context, in *struct {
	Numbered
	Kind store.Feedback `path:"kind" enum:"opened,dismissed,noise"`
}) error {
	return s.manage.WithdrawFeedback(ctx, access.User(ctx), in.ID, in.Kind)
}

func (s *server) readMarker(ctx context.Context) (readMarker, error) {
	id, err := s.view(ctx).Store.ReadUpTo(ctx)
	return readMarker{id}, err
}

func (s *server) markRead(ctx context.Context, in *struct{ Body markReadRequest }) (readMarker, error) {
	scope := store.ReadScope{Target: in.Body.Target, Group: in.Body.Group}
	if err := scope.Level.UnmarshalText([]byte(cmp.Or(in.Body.Level, radar.Low.String()))); err != nil {
		return readMarker{}, err
	}
	if err := s.manage.MarkRead(ctx, access.User(ctx), scope, in.Body.UpTo); err != nil {
		return readMarker{}, err
	}
	return s.readMarker(ctx)
}
