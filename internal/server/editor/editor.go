// Package editor serves the pages that change the plan: targets, groups, channels and settings.
//
// Every form is posted whole, with the pressed button in "do", and comes back
// drawn again, so it keeps no state here. The script only posts the same form in
// the background and swaps parts of the answer in.
package editor

import (
	"context"
	"embed"
	"errors"
	"html/template"
	"net/http"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/history"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
)

//go:embed templates/*.html static
var files embed.FS

type editor struct {
	*engine.Engine
	manage  manage.Manager
	pages   *ui.Pages
	replies replies
}

// Register adds the editor's pages and routes.
func Register(mux *http.ServeMux, e *engine.Engine, pages *ui.Pages) error {
	ed := &editor{Engine: e, manage: manage.New(e), pages: pages}
	for pattern, handle := range map[string]handler{
		"GET /new-target":              ed.showTarget,
		"POST /new-target":             ed.postTarget,
		"GET /new-target/many":         ed.showMany,
		"POST /new-target/many":        ed.postMany,
		"GET /new-target/many/results": ed.showResults,
		"POST /edit/{id}/confirm":      ed.confirmGuess,
		"POST /edit/{id}/readings":     ed.offerReadings,
		"GET /edit/{id}/readings":      ed.showTarget,
		"GET /edit/{id}":               ed.showTarget,
		"POST /edit/{id}":              ed.postTarget,
		"POST /edit/{id}/ignore":       ed.ignore,
		"POST /edit/{id}/unmute":       ed.unmute,
		"GET /picker/{token}":          ed.frame,
		"GET /groups":                  ed.listGroups,
		"GET /new-group":               ed.showGroup,
		"POST /new-group":              ed.postGroup,
		"GET /groups/{id}":             ed.showGroup,
		"POST /groups/{id}":            ed.postGroup,
		"POST /groups/{id}/delete":     ed.deleteGroup,
		"GET /channels":                ed.listChannels,
		"GET /new-channel":             ed.showChannel,
		"POST /new-channel":            ed.postChannel,
		"GET /channels/{id}":           ed.showChannel,
		"POST /channels/{id}":          ed.postChannel,
		"POST /channels/{id}/test":     ed.testSaved,
		"POST /channels/{id}/delete":   ed.deleteChannel,
		"GET /export.yaml":             ed.export,
		"GET /settings":                ed.showSettings,
		"POST /settings":               ed.postSettings,
	} {
		mux.HandleFunc(pattern, ed.serve(handle))
	}
	return pages.Add(files, template.FuncMap{"service": typeName, "readyRules": func() []readyRule { return readyRules }})
}

// needed is the least right that any page here takes. What a page then does may take more.
func needed(r *http.Request) manage.Right {
	if r.Method == http.MethodPost {
		return manage.Edit
	}
	return manage.SeeDefinitions
}

// view is the radar as the user of a request sees it at this moment.
func (ed *editor) view(ctx context.Context) history.View { return ed.View(ctx, access.User(ctx)) }

// handler answers a request, unless it returns an error.
type handler func(http.ResponseWriter, *http.Request) error

var errNotFound = errors.New("no such definition")

func (ed *editor) serve(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := manage.Allow(access.User(r.Context()), needed(r)); err != nil {
			ed.pages.Fail(w, r, err)
			return
		}
		if r.ParseForm() != nil {
			ed.pages.Error(w, r, http.StatusBadRequest, radar.Say("The form could not be read. Go back and send it again.", "无法读取表单，请返回后重新提交。"))
			return
		}
		switch err := panics.Catch(func() error { return handle(w, r) }); {
		case errors.Is(err, errNotFound), manage.ReasonOf(err) == manage.Missing:
			ed.pages.NotFound(w, r)
		case panics.Caught(err):
			ed.pages.Error(w, r, http.StatusInternalServerError, radar.Explain(err))
		case err != nil:
			ed.pages.Fail(w, r, err)
		}
	}
}
