package api

import (
	"cmp"
	"context"

	"plfm-radar/internal/history/audit"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

type auditRecord audit.Record

func (s *server) auditRoutes() {
	answer(s, route("GET /audit", "list-audit", "List who did what, newest first"), s.audit)
	perform(s, route("POST /audit/{id}/restore", "restore-version", "Save the version of a definition that an entry holds"), s.restore)
	perform(s, route("PUT /events/{id}/handled", "mark-handled", "Mark an event as handled, for your groups"), s.markHandled)
	perform(s, route("DELETE /events/{id}/handled", "unmark-handled", "Take that mark off"), func(ctx context.Context, in *Numbered) error {
		return s.manage.Unhandle(ctx, access.User(ctx), in.ID)
	})
}

func (s *server) audit(ctx context.Context, in *struct {
	Kind    radar.SubjectKind `query:"kind" enum:"target,group,channel,settings,user,token"`
	Subject string            `query:"subject" doc:"An id, or the name of a user or token."`
	Group   string            `query:"group" doc:"What concerned this group."`
	User    string            `query:"user" doc:"The name of who acted."`
	Action  radar.AuditAction `query:"action" doc:"Such as create, change, delete or pause."`
	Span
	Paging
}) (out page[auditRecord], err error) {
	q := store.AuditQuery{Kind: in.Kind, Subject: in.Subject, Group: in.Group, By: in.User, Action: in.Action}
	q.Before, q.Limit = in.from(), in.wanted()
	if q.Since, q.Until, err = s.span(in.Span); err != nil {
		return out, err
	}
	if err := audit.CheckAction(in.Action); err != nil {
		return out, invalid("query.action", radar.Explain(err))
	}
	view := s.View(ctx, access.User(ctx))
	entries, err := audit.Read(ctx, view.Store, view.User, q)
	public := func(e audit.Entry) auditRecord { return auditRecord(e.Public(s.language(ctx))) }
	return paged(in.Paging, entries, func(e audit.Entry) int64 { return e.ID }, public), err
}

type restoreRequest struct {
	Before  bool                    `json:"before,omitempty" doc:"The version before the entry, not the one after. A deletion has only that."`
	Secrets map[string]radar.Secret `json:"secrets,omitempty" doc:"Secrets that were not kept, by paths such as headers.Cookie."`
}

func (s *server) restore(ctx context.Context, in *struct {
	Numbered
	Confirming
	Body *restoreRequest
}) error {
	body := cmp.Or(in.Body, &restoreRequest{})
	_, err := s.manage.Restore(ctx, access.User(ctx), manage.Version{Entry: in.ID, Before: body.Before}, body.Secrets, in.consent())
	return err
}

type handledRequest struct {
	Note string `json:"note,omitempty"`
}

func (s *server) markHandled(ctx context.Context, in *struct {
	Numbered
	Body *handledRequest
}) error {
	return s.manage.Handle(ctx, access.User(ctx), in.ID, cmp.Or(in.Body, &handledRequest{}).Note)
}
