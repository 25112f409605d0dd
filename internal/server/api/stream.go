package api

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"plfm-radar/internal/history/export"
	"plfm-radar/internal/store"
)

const (
	mediaStream = "text/event-stream"
	// The database is polled, since it is the only place where other processes' events show.
	pollEvery = 500 * time.Millisecond
	// keepAlive is well under the minute after which proxies commonly drop a silent connection.
	keepAlive   = 15 * time.Second
	writeLimit  = 30 * time.Second
	streamBatch = 200
)

func (s *server) streamRoute() {
	op := giving(route("GET /events/stream", "stream-events", "Follow events as they are recorded"), mediaStream)
	op.Responses["200"].Description = "Server-sent events. Each message has an event's id, and the event as its data."
	handle(s, op, s.stream)
}

func (s *server) stream(ctx context.Context, in *struct {
	EventFilter
	Cursor      string `query:"cursor" pattern:"^[0-9]{1,18}$" patternDescription:"an event's id" doc:"Start after the event with this id, rather than now."`
	LastEventID string `header:"Last-Event-ID" pattern:"^[0-9]{1,18}$" patternDescription:"an event's id" doc:"Resume after this id. It goes before cursor."`
}) (*huma.StreamResponse, error) {
	q, err := in.query()
	if err != nil {
		return nil, err
	}
	if q.After, err = s.view(ctx).Store.LastEventID(ctx); err != nil {
		return nil, err
	}
	// An id beyond the newest is from before a backup was restored.
	if after, err := strconv.ParseInt(cmp.Or(in.LastEventID, in.Cursor), 10, 64); err == nil {
		q.After = min(q.After, after)
	}
	return &huma.StreamResponse{Body: func(c huma.Context) {
		r, w := humago.Unwrap(c)
		w.Header().Set("Content-Type", mediaStream)
		w.Header().Set("X-Accel-Buffering", "no")
		if r.Method == http.MethodHead {
			return
		}
		if err := s.follow(ctx, w, q); err != nil && ctx.Err() == nil {
			s.Log.Warn("an event stream ended", "error", err)
		}
	}}, nil
}

func (s *server) follow(ctx context.Context, w http.ResponseWriter, q store.EventQuery) error {
	var sent time.Time
	for {
		messages, more, err := s.nextMessages(ctx, &q)
		if err != nil {
			return err
		}
		if messages == "" && time.Since(sent) >= keepAlive {
			// A bare id is no message, but lets a client that has had none resume from here.
			messages = fmt.Sprintf(": alive\nid: %d\n\n", q.After)
		}
		if messages != "" {
			if sent = time.Now(); !send(w, messages) {
				return nil
			}
		}
		if !more {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(pollEvery):
			}
		}
	}
}

// nextMessages spells the next events that q selects, and moves q past all that it looked at.
func (s *server) nextMessages(ctx context.Context, q *store.EventQuery) (messages string, more bool, err error) {
	view := s.view(ctx)
	last, err := view.Store.LastEventID(ctx)
	if err != nil || last <= q.After {
		return "", false, err
	}
	q.Before, q.Oldest, q.Limit = last+1, true, streamBatch
	events, err := view.Store.Browse(ctx, *q)
	var out strings.Builder
	for _, e := range events {
		fmt.Fprintf(&out, "id: %d\ndata: ", e.ID)
		err = cmp.Or(err, export.Lines(&out).Encode(e.Public()))
		out.WriteString("\n")
	}
	if q.After, more = last, len(events) == streamBatch; more {
		q.After = events[streamBatch-1].ID
	}
	return out.String(), more, err
}

// send reports whether the client is still reading.
func send(w http.ResponseWriter, messages string) bool {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(writeLimit)) // not every writer has deadlines
	_, err := io.WriteString(w, messages)
	return err == nil && control.Flush() == nil
}
