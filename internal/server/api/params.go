package api

import (
	"strconv"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

// Named is the id of a target, group, channel or alert.
type Named struct {
	ID string `path:"id" pattern:"^[^\\x00\uFFFD]*$" patternDescription:"an id"`
}

// Numbered is the id of an event, item, story or token.
type Numbered struct {
	ID int64 `path:"id"`
}

// Paging asks for one page of a list.
type Paging struct {
	Cursor string `query:"cursor" pattern:"^[0-9]{1,18}$" patternDescription:"the next of the page before" doc:"The next of the page before."`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"500"`
}

func (p Paging) from() int64 {
	id, _ := strconv.ParseInt(p.Cursor, 10, 64) // its pattern leaves only the empty one to fail, as 0
	return id
}

// wanted is one row more than the page holds, which shows whether another page follows.
func (p Paging) wanted() int { return p.Limit + 1 }

type page[T any] struct {
	Data []T     `json:"data" nullable:"false"`
	Next *string `json:"next" doc:"The cursor of the next page, or null on the last."`
}

func paged[T, R any](p Paging, rows []T, id func(T) int64, spell func(T) R) (out page[R]) {
	if len(rows) > p.Limit {
		rows = rows[:p.Limit]
		out.Next = new(strconv.FormatInt(id(rows[p.Limit-1]), 10))
	}
	out.Data = each(rows, spell)
	return out
}

// whole is a list that is never long enough to need pages.
func whole[T, R any](rows []T, spell func(T) R) page[R] {
	return page[R]{Data: each(rows, spell)}
}

// Span is a stretch of time.
type Span struct {
	Since string `query:"since" doc:"From this moment on: RFC 3339, a date, or a span back from now such as 7d."`
	Until string `query:"until" doc:"Up to but not including this moment."`
}

func (s *server) span(in Span) (since, until time.Time, err error) {
	if since, err = s.when("since", in.Since); err == nil {
		until, err = s.when("until", in.Until)
	}
	return since, until, err
}

// when reads a query's moment; it is zero if none is given.
func (s *server) when(name, text string) (time.Time, error) {
	at, err := time.Parse(time.RFC3339, text)
	if err == nil || text == "" {
		return at, nil
	}
	if at, err = config.ParseMoment(text, s.now(), s.Plan().Zone); err != nil {
		return at, invalid("query."+name, radar.Explain(err))
	}
	return at, nil
}

func (s *server) now() time.Time { return s.Scanner.Now() }
