package ui

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/text/language"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/signal/describe"
)

const (
	languageCookie = "radar_language"
	flashCookie    = "radar_flash"
	// maxFlash keeps a message within what browsers allow a cookie.
	maxFlash = 600
)

// Reader returns whom a request's page is for.
func (p *Pages) Reader(r *http.Request) describe.Reader {
	plan := p.engine.Plan()
	var switched string
	if c, err := r.Cookie(languageCookie); err == nil {
		switched = c.Value
	}
	chosen := cmp.Or(access.User(r.Context()).Language, spoken(switched), plan.StatedLanguage, browserLanguage(r), plan.Language)
	return describe.Reader{Language: chosen, Zone: plan.Zone}
}

// spoken returns the language with a code, or none if the radar does not speak it.
func spoken(code string) radar.Language {
	if l := radar.Language(code); l == radar.English || l == radar.Chinese {
		return l
	}
	return ""
}

// browserLanguage returns the one of ours that the browser likes best, if any.
func browserLanguage(r *http.Request) radar.Language {
	liked, _, _ := language.ParseAcceptLanguage(r.Header.Get("Accept-Language")) // a garbled header names none
	for _, tag := range liked {
		base, _, _ := tag.Raw()
		if l := spoken(base.String()); l != "" {
			return l
		}
	}
	return ""
}

// SetLanguage is the language switch, at "POST /language".
func (p *Pages) SetLanguage(w http.ResponseWriter, r *http.Request) {
	if user := access.User(r.Context()); user.ID != 0 {
		if err := manage.New(p.engine).SetLanguage(r.Context(), user, spoken(r.PostFormValue("language"))); err != nil {
			p.Fail(w, r, err)
			return
		}
	}
	setCookie(w, r, languageCookie, r.PostFormValue("language"), 365*24*60*60)
	p.Redirect(w, r, Back(r, "/"), radar.Phrase{})
}

// URL puts the request's prefix before a path of the dashboard.
func (p *Pages) URL(r *http.Request, path string) string { return access.Prefix(r) + path }

// Redirect sends the browser on to a path of the dashboard, where the message, if any, is shown once.
func (p *Pages) Redirect(w http.ResponseWriter, r *http.Request, path string, message radar.Phrase) {
	p.redirect(w, r, path, "ok", message)
}

// Refuse is Redirect with a message that says why nothing was done.
func (p *Pages) Refuse(w http.ResponseWriter, r *http.Request, path string, message radar.Phrase) {
	p.redirect(w, r, path, "bad", message)
}

func (p *Pages) redirect(w http.ResponseWriter, r *http.Request, path, tone string, message radar.Phrase) {
	r = access.Under(r, p.engine.Plan())
	if !message.IsZero() {
		text := describe.Clip(message.In(p.Reader(r).Language), maxFlash)
		setCookie(w, r, flashCookie, tone+"."+base64.RawURLEncoding.EncodeToString([]byte(text)), 60)
	}
	w.Header().Set("Location", p.URL(r, path))
	w.WriteHeader(http.StatusSeeOther)
}

// Back returns the path, without the prefix, that a form came from: its field
// "back", or else the page that held it, or else the fallback. It never leads off this site.
func Back(r *http.Request, fallback string) string {
	path := r.FormValue("back")
	// The hosts are not compared, since a proxy may rewrite ours. The gate has refused forms from other sites.
	if from, err := url.Parse(r.Referer()); path == "" && err == nil && from.Host != "" {
		path = strings.TrimPrefix(from.RequestURI(), access.Prefix(r))
	}
	return Local(path, fallback)
}

// Local returns the path if a browser would stay on this site with it, and otherwise the fallback.
func Local(path, fallback string) string {
	if _, err := url.Parse(path); err != nil || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.Contains(path, `\`) {
		return fallback
	}
	return path
}

// notice is a message shown once, on the page after a form.
type notice struct {
	Bad  bool
	Text string
}

func takeFlash(w http.ResponseWriter, r *http.Request) *notice {
	c, err := r.Cookie(flashCookie)
	if err != nil {
		return nil
	}
	setCookie(w, r, flashCookie, "", -1)
	tone, encoded, _ := strings.Cut(c.Value, ".")
	text, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil {
		return nil
	}
	return &notice{Bad: tone == "bad", Text: string(text)}
}

func setCookie(w http.ResponseWriter, r *http.Request, name, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{Name: name, Value: value, Path: access.Prefix(r) + "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode})
}
