package dashboard

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// pageSize is how many rows a list shows at once.
const pageSize = 50

// visit is one request for a page, with the plan and the moment that all of its parts agree on.
type visit struct {
	*dashboard
	describe.Reader
	// Store and plan are those of the user's view.
	Store store.Reader
	plan  *config.Plan
	w     http.ResponseWriter
	r     *http.Request
	ctx   context.Context
	now   time.Time
}

var errNotFound = errors.New("not found")

// mistake is an error in the request, which the reader can mend.
type mistake struct{ radar.Phrase }

func (m mistake) Error() string { return m.EN }

func (d *dashboard) handle(serve func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := readForm(r)
		if err == nil {
			view := d.View(r.Context(), access.User(r.Context()))
			err = serve(&visit{d, d.pages.Reader(r), view.Store, view.Plan, w, r, r.Context(), time.Now()})
		}
		m, mendable := errors.AsType[mistake](err)
		switch {
		case mendable:
			d.pages.Error(w, r, http.StatusBadRequest, m.Phrase)
		case errors.Is(err, errNotFound), manage.ReasonOf(err) == manage.Missing:
			d.pages.NotFound(w, r)
		case err != nil:
			d.pages.Fail(w, r, err)
		}
	}
}

func readForm(r *http.Request) error {
	if id := r.PathValue("id"); !utf8.ValidString(id) || strings.ContainsRune(id, 0) {
		return errNotFound
	}
	if r.ParseForm() != nil {
		return mistake{radar.Say("The address or the form is garbled. Go back and try again.", "地址或表单内容有误，请返回重试。")}
	}
	return nil
}

// found turns the answer of a look-up into one error.
func found(ok bool, err error) error {
	if err == nil && !ok {
		return errNotFound
	}
	return err
}

func (v *visit) render(page string, data any) error {
	v.pages.Render(v.w, v.r, http.StatusOK, page, data)
	return nil
}

func (v *visit) send(mediaType, body string) {
	v.w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	v.w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(v.w, body) // the reader has gone
}

// done goes back to the page that held the form, and says what was done.
func (v *visit) done(fallback string, message radar.Phrase) error {
	v.pages.Redirect(v.w, v.r, ui.Back(v.r, fallback), message)
	return nil
}

// refuse goes back to the page that held the form, and says why nothing was done.
func (v *visit) refuse(fallback string, message radar.Phrase) error {
	v.pages.Refuse(v.w, v.r, ui.Back(v.r, fallback), message)
	return nil
}

// answer shows what came of an action.
func (v *visit) answer(action ui.Action, err error) error {
	return v.pages.Answer(v.w, v.r, action, err)
}

func (v *visit) user() radar.User { return access.User(v.ctx) }

func (v *visit) param(name string) string { return strings.TrimSpace(v.r.Form.Get(name)) }

// number reads an id or a cursor; anything else counts as none.
func number(text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 {
		return 0
	}
	return n
}

// query returns this page's parameters, without those named.
func (v *visit) query(without ...string) url.Values {
	query := v.r.URL.Query()
	for _, name := range without {
		query.Del(name)
	}
	return query
}

// with returns this page's address with one parameter set, or left out if the value is empty.
func (v *visit) with(name, value string, without ...string) string {
	query := v.query(without...)
	if query.Del(name); value != "" {
		query.Set(name, value)
	}
	return v.pages.URL(v.r, (&url.URL{Path: v.r.URL.Path, RawPath: v.r.URL.RawPath, RawQuery: query.Encode()}).String())
}

// pager holds the addresses of the first and the next page of a list, where there are such.
type pager struct{ First, Next string }

// paged cuts rows, read with one to spare, down to a page. The parameter carries the id of its last row.
func paged[T any](v *visit, rows []T, size int, parameter string, id func(T) int64) ([]T, pager) {
	var p pager
	if v.param(parameter) != "" {
		p.First = v.with(parameter, "")
	}
	if len(rows) > size {
		rows = rows[:size]
		p.Next = v.with(parameter, strconv.FormatInt(id(rows[size-1]), 10))
	}
	return rows, p
}

// choice is one link of a row of which one is chosen.
type choice struct {
	Name, URL string
	Chosen    bool
}
