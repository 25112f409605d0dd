// Package dashboard serves the pages that show what happened. Each page is a method of visit and a template of the same name.
package dashboard

import (
	"context"
	"embed"
	"net/http"

	"plfm-radar/internal/alert/feedback"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/history/report"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
)

//go:embed templates/*.html static
var files embed.FS

// dashboard is what every page draws on.
type dashboard struct {
	*engine.Engine
	manage manage.Manager
	pages  *ui.Pages
	gate   *access.Gate
	links  feedback.Signer
}

// Register adds the dashboard's pages to mux.
func Register(ctx context.Context, mux *http.ServeMux, e *engine.Engine, gate *access.Gate, pages *ui.Pages) error {
	links, err := feedback.NewSigner(ctx, e.Store)
	if err != nil {
		return err
	}
	d := &dashboard{e, manage.New(e), pages, gate, links}
	for pattern, serve := range map[string]func(*visit) error{
		"GET /{$}":                         (*visit).home,
		"GET /pulse":                       (*visit).pulse,
		"GET /search":                      (*visit).search,
		"GET /events/{id}":                 (*visit).event,
		"POST /events/{id}/dismiss":        (*visit).dismiss,
		"POST /events/{id}/offer":          (*visit).takeOffer,
		"POST /events/read":                (*visit).markRead,
		"GET /targets":                     (*visit).targets,
		"POST /bulk/{action}":              (*visit).bulk,
		"GET /targets/{id}":                (*visit).target,
		"GET /targets/{id}/items":          (*visit).items,
		"GET /targets/{id}/item":           (*visit).item,
		"GET /targets/{id}/compare":        (*visit).compare,
		"GET /targets/{id}/scans":          (*visit).scans,
		"GET /targets/{id}/csv/{table}":    (*visit).download,
		"POST /targets/{id}/repair":        (*visit).repair,
		"POST /targets/{id}/accept":        (*visit).accept,
		"POST /targets/{id}/overrule":      (*visit).overrule,
		"GET /values":                      (*visit).values,
		"GET /values.csv":                  (*visit).downloadValues,
		"GET /values/{id}":                 (*visit).product,
		"GET /stories":                     (*visit).stories,
		"GET /reports":                     (*visit).reports,
		"GET /effectiveness":               (*visit).effectiveness,
		"GET /alerts":                      (*visit).alerts,
		"GET /alerts/{id}":                 (*visit).alert,
		"POST /alerts/resend":              (*visit).resendFailed,
		"POST /alerts/dismiss":             (*visit).dismissAlerts,
		"POST /alerts/{id}/dismiss":        (*visit).dismissAlerts,
		"POST /alerts/{id}/resend":         (*visit).resend,
		"GET " + feedback.Prefix:           (*visit).incompleteLink,
		"GET " + feedback.Prefix + "{id}":  (*visit).signedLink,
		"POST " + feedback.Prefix + "{id}": (*visit).recordSignedLink,
	} {
		mux.HandleFunc(pattern, d.handle(serve))
	}
	mux.HandleFunc("GET "+report.SharedPrefix+"{id...}", d.handle((*visit).sharedReport))
	return pages.Add(files, templateFuncs)
}
