package dashboard

import (
	"errors"
	"net/http"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
)

type loginPage struct {
	Next    string
	Problem radar.Phrase
}

func (v *visit) login() error {
	if !v.gate.HasPassword() {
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
	err := v.gate.Login(v.w, v.r, v.r.PostForm.Get("password"))
	switch {
	case err == nil:
		return v.goOn()
	case errors.Is(err, access.ErrTooManyTries):
		status = http.StatusTooManyRequests
	case !errors.Is(err, access.ErrWrongPassword):
		return err
	}
	v.pages.Render(v.w, v.r, status, "login", loginPage{v.param("next"), radar.Explain(err)})
	return nil
}

func (v *visit) logOut() error {
	v.gate.Logout(v.w, v.r)
	v.pages.Redirect(v.w, v.r, "/login", radar.Phrase{})
	return nil
}
