// Package audit serves the pages of the audit trail: who did what, restoring an earlier version, and marking an event as handled.
package audit

import (
	"embed"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/history/audit"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

//go:embed templates/*.html static
var files embed.FS

const pageSize = 50

type server struct {
	engine *engine.Engine
	manage manage.Manager
	pages  *ui.Pages
}

// Register adds the pages and their routes.
func Register(mux *http.ServeMux, e *engine.Engine, pages *ui.Pages) error {
	s := server{e, manage.New(e), pages}
	mux.HandleFunc("GET /audit", s.list)
	mux.HandleFunc("GET /audit/{id}/restore", s.offer)
	mux.HandleFunc("POST /audit/{id}/restore", s.restore)
	mux.HandleFunc("POST /events/{id}/handled", s.handle)
	return pages.Add(files, template.FuncMap{"kindName": audit.KindName, "settingName": audit.SettingName})
}

type listPage struct {
	Entries []audit.Entry
	Query   store.AuditQuery
	// Since and Until are as they were typed.
	Since, Until string
	Filtered     bool
	Groups       []*config.Group
	Kinds        []radar.SubjectKind
	Verbs        []audit.Verb
	// First and Next are the addresses of those pages, where there are such.
	First, Next string
}

func (s server) list(w http.ResponseWriter, r *http.Request) {
	view, form := s.engine.View(r.Context(), access.User(r.Context())), r.URL.Query()
	page := listPage{Since: form.Get("since"), Until: form.Get("until"), Groups: view.Plan.Groups}
	page.Kinds, page.Verbs = audit.Kinds, audit.Verbs()
	var err error
	if page.Query, err = query(form, view.Plan.Zone); err != nil {
		s.pages.Error(w, r, http.StatusBadRequest, radar.Explain(err))
		return
	}
	page.Filtered = page.Query != store.AuditQuery{Limit: pageSize + 1}
	if page.Entries, err = audit.Read(r.Context(), view.Store, view.User, page.Query); err != nil {
		s.pages.Fail(w, r, err)
		return
	}
	if form.Del("before"); page.Query.Before != 0 {
		page.First = s.pages.URL(r, "/audit?"+form.Encode())
	}
	if len(page.Entries) > pageSize {
		page.Entries = page.Entries[:pageSize]
		form.Set("before", strconv.FormatInt(page.Entries[pageSize-1].ID, 10))
		page.Next = s.pages.URL(r, "/audit?"+form.Encode())
	}
	s.pages.Render(w, r, http.StatusOK, "audit", page)
}

func query(form url.Values, zone *time.Location) (store.AuditQuery, error) {
	q := store.AuditQuery{
		Kind: radar.SubjectKind(form.Get("kind")), Subject: config.DefinitionOf(form.Get("subject")), Group: form.Get("group"),
		By: strings.TrimSpace(form.Get("user")), Action: radar.AuditAction(form.Get("action")), Limit: pageSize + 1,
	}
	q.Before, _ = strconv.ParseInt(form.Get("before"), 10, 64) // anything else is the first page
	var err error
	if day := form.Get("since"); day != "" {
		q.Since, err = config.ParseMoment(day, time.Now(), zone)
	}
	if day := form.Get("until"); day != "" && err == nil {
		q.Until, err = config.ParseMoment(day, time.Now(), zone)
		q.Until = q.Until.In(zone).AddDate(0, 0, 1) // the form's last day is included
	}
	return q, err
}
