package ui

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Render sends a page in the layout. Its templates get data as their dot.
// It renders into a buffer first, so that a fault never leaves half a page.
func (p *Pages) Render(w http.ResponseWriter, r *http.Request, status int, page string, data any) {
	v := p.visit(r)
	v.flash = takeFlash(w, r)
	var out bytes.Buffer
	if err := p.execute(&out, v, page, data); err != nil {
		p.engine.Log.Error("a page could not be drawn", "page", page, "error", err)
		http.Error(w, v.Say("This page could not be drawn. The radar's log says why.", "页面无法生成，原因见雷达的日志。"), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = out.WriteTo(w) // the reader has gone
}

func (p *Pages) execute(out *bytes.Buffer, v visit, page string, data any) error {
	written, found := p.pages[page]
	if !found {
		return fmt.Errorf("no page is named %q", page)
	}
	parsed, err := written.parsed()
	if err != nil {
		return err
	}
	written.drawing.Lock()
	defer written.drawing.Unlock()
	defer parsed.Funcs(visit{}.funcs()) // lets go of the request
	return parsed.Funcs(v.funcs()).ExecuteTemplate(out, "layout", data)
}

// Error sends the error page.
func (p *Pages) Error(w http.ResponseWriter, r *http.Request, status int, message radar.Phrase) {
	p.Render(w, r, status, "error", struct {
		Status  int
		Message radar.Phrase
	}{status, message})
}

// NotFound sends the error page for an address that leads nowhere.
func (p *Pages) NotFound(w http.ResponseWriter, r *http.Request) {
	p.Error(w, r, http.StatusNotFound, radar.Say("There is nothing at this address. It may have been deleted.", "这个地址没有内容，可能已被删除。"))
}

// Fail answers for an error that the reader cannot mend. But for a lack of rights and damaged history, its text goes to the log only.
func (p *Pages) Fail(w http.ResponseWriter, r *http.Request, err error) {
	if manage.ReasonOf(err) == manage.Forbidden {
		p.Error(w, r, http.StatusForbidden, radar.Say("Not allowed: %s.", "没有权限：%s。", radar.Explain(err)))
		return
	}
	if r.Context().Err() == nil {
		p.engine.Log.Error("a request failed", "route", r.Pattern, "error", err)
	}
	if errors.Is(err, store.ErrDamaged) {
		p.Error(w, r, http.StatusInternalServerError, radar.Explain(err))
		return
	}
	p.Error(w, r, http.StatusInternalServerError, radar.Say("Try again in a moment. If it keeps happening, the radar's log says why.", "请稍后再试。如果反复出现，原因见雷达的日志。"))
}
