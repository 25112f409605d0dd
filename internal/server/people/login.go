package people

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
)

type loginPage struct {
	manage.Logins
	Name, Next string
	Problem    radar.Phrase
	// Ended is true after a form whose login had ended. Action and Form are that form, unless it cannot be kept.
	Ended        bool
	Action, Form string
}

// maxKeptForm leaves room for a form to be encoded again within the login's.
const maxKeptForm = access.MaxBody / 4

func (p *people) showLogin(w http.ResponseWriter, r *http.Request, status int, page loginPage) {
	var err error
	if page.Logins, err = p.manage.Logins(r.Context()); err != nil {
		p.pages.Fail(w, r, err)
		return
	}
	p.pages.Render(w, r, status, "login", page)
}

// loggedOut answers a form whose login has ended with the login page, which keeps what was typed.
func (p *people) loggedOut(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxKeptForm)
	plain := strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded")
	whole := r.ParseForm() == nil
	page := loginPage{Next: ui.Back(r, "/"), Ended: true}
	// The account's form holds passwords, which no page may repeat.
	if plain && whole && r.URL.Path != "/logout" && r.URL.Path != "/account" {
		r.PostForm.Set("back", page.Next) // it is sent again from another page
		page.Action = r.URL.RequestURI()
		page.Form = r.PostForm.Encode()
	}
	p.showLogin(w, r, http.StatusUnauthorized, page)
}

// offerResend asks before it sends a kept form, since much time may have passed.
func (v *visit) offerResend() error {
	action := ui.Local(v.param("action"), "")
	form, err := url.ParseQuery(v.param("form"))
	if action == "" || err != nil {
		return v.goOn()
	}
	return v.render(http.StatusOK, "resend", struct {
		Action, Back string
		Form         url.Values
	}{v.pages.URL(v.r, action), access.Next(v.r), form})
}

func (v *visit) login() error {
	if !access.NeedsLogin(v.ctx) {
		return v.goOn()
	}
	v.showLogin(v.w, v.r, http.StatusOK, loginPage{Next: v.param("next")})
	return nil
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
	if !access.NeedsLogin(v.ctx) {
		return v.goOn()
	}
	page := loginPage{Name: v.param("name"), Next: v.param("next"), Action: v.param("action"), Form: v.param("form")}
	err := v.gate.Login(v.w, v.r, page.Name, v.r.PostForm.Get("password"))
	status := statusOfTry(err)
	switch {
	case err == nil:
		return v.offerResend()
	case status == 0:
		return err
	case status == http.StatusUnauthorized && page.Name != "":
		page.Problem = radar.Say("The name or the password is wrong.", "用户名或密码不正确。")
	default:
		page.Problem = radar.Explain(err)
	}
	v.showLogin(v.w, v.r, status, page)
	return nil
}

// statusOfTry returns the status for a password that the gate refused, and 0 for any other error.
func statusOfTry(err error) int {
	switch {
	case errors.Is(err, access.ErrTooManyTries):
		return http.StatusTooManyRequests
	case errors.Is(err, access.ErrWrongPassword):
		return http.StatusUnauthorized
	default:
		return 0
	}
}

func (v *visit) logOut() error {
	v.gate.Logout(v.w, v.r)
	return v.redirect("/login", radar.Phrase{})
}
