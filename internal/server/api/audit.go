package api

import (
	"context"

	"plfm-radar/internal/history/audit"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

type auditRecord audit.Record

func (s *server) auditRoutes() {
	answer(s, route("GET /audit", "list-audit", "List who did what, newest first"), s.audit)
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
		return out, invalid("query.action", err.Error())
	}
	entries, err := audit.Read(ctx, s.Store.Reader, access.User(ctx), q)
	public := func(e audit.Entry) auditRecord { return auditRecord(e.Public(s.Plan().Language)) }
	return paged(in.Paging, entries, func(e audit.Entry) int64 { return e.ID }, public), err
}
