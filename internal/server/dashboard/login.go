package dashboard

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
)

type loginPage struct {
	Next    string
	Problem radar.Phrase
	// Ended is true after a form whose login had ended. Action and Form are that form, unless it cannot be kept.
	Ended        bool
	Action, Form string
}

// maxKeptForm leaves room for a form to be encoded again within the login's.
const maxKeptForm = access.MaxBody / 4

// LoggedOut answers a form whose login has ended with the login page, which keeps what was typed.
func LoggedOut(pages *ui.Pages) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxKeptForm)
		plain := strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded")
		whole := r.ParseForm() == nil
		page := loginPage{Next: ui.Back(r, "/"), Ended: true}
		if plain && whole && r.URL.Path != "/logout" {
			r.PostForm.Set("back", page.Next) // it is sent again from another page
			page.Action, page.Form = r.URL.RequestURI(), r.PostForm.Encode()
		}
		pages.Render(w, r, http.StatusUnauthorized, "login", page)
	}
}

// offerResend asks before it sends a kept form, since much time may have passed.
func (v *visit) offerResend() error {
	action := ui.Local(v.param("action"), "")
	form, err := url.ParseQuery(v.param("form"))
	if action == "" || err != nil {
		return v.goOn()
	}
	return v.render("resend", struct {
		Action, Back string
		Form         url.Values
	}{v.pages.URL(v.r, action), access.Next(v.r), form})
}

func (v *visit) login() error {
	if !access.NeedsLogin(v.ctx) {
		return v.goOn()
	}
	return v.render("login", loginPage{Next: v.param("next")})
}

func (v *visit) goOn() error {
	http.Redirect(v.w, v.r, access.Next(v.r), http.StatusSeeOther)
	return nil
}

func (v *visit) logIn() error {
	if v.r.PostForm.Has("language") { // the switch of the other pages lies behind the login
		v.pages.SetLanguage(v.w, v.r)
		return nil
	}
	status := http.StatusUnauthorized
	err := v.gate.Login(v.w, v.r, v.r.PostForm.Get("name"), v.r.PostForm.Get("password"))
	switch {
	case err == nil:
		return v.offerResend()
	case errors.Is(err, access.ErrTooManyTries):
		status = http.StatusTooManyRequests
	case !errors.Is(err, access.ErrWrongPassword):
		return err
	}
	page := loginPage{Next: v.param("next"), Problem: radar.Explain(err), Action: v.param("action"), Form: v.param("form")}
	v.pages.Render(v.w, v.r, status, "login", page)
	return nil
}

func (v *visit) logOut() error {
	v.gate.Logout(v.w, v.r)
	v.pages.Redirect(v.w, v.r, "/login", radar.Phrase{})
	return nil
}
