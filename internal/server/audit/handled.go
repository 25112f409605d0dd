package audit

import (
	"net/http"
	"strconv"

	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
)

// handle marks an event as handled, or takes the mark off if the form says "undo".
func (s server) handle(w http.ResponseWriter, r *http.Request) {
	ctx, user := r.Context(), access.User(r.Context())
	event, _ := strconv.ParseInt(r.PathValue("id"), 10, 64) // no event is 0
	var err error
	if r.PostFormValue("undo") != "" {
		err = s.manage.Unhandle(ctx, user, event)
	} else {
		err = s.manage.Handle(ctx, user, event, r.PostFormValue("note"))
	}
	action := ui.Action{Back: ui.Path("/events/%d", event)}
	action.Next = ui.Back(r, action.Back) + ui.Path("#event-%d", event)
	if err := s.pages.Answer(w, r, action, err); err != nil {
		s.pages.Fail(w, r, err)
	}
}
