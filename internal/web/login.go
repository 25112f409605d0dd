package web

import (
	"errors"
	"net/http"

	"plfm-radar/internal/access"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/web/ui"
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

type tokensPage struct {
	Tokens []access.Token
	// Target is the one whose feed the reader came for.
	Name, Scope, Target string
	Problem             radar.Phrase
	// Made is a new token's text, which is shown this once, and Use how to use it.
	Made, Use string
}

func (v *visit) tokens() error {
	page := tokensPage{Target: v.param("target")}
	if page.Target != "" {
		page.Name, page.Scope = v.plan.Name(page.Target), string(access.ScopeFeed)
	}
	return v.showTokens(http.StatusOK, page)
}

func (v *visit) showTokens(status int, page tokensPage) (err error) {
	if page.Tokens, err = v.gate.Tokens(v.ctx); err == nil {
		v.pages.Render(v.w, v.r, status, "tokens", page)
	}
	return err
}

func (v *visit) createToken() error {
	typed := tokensPage{Name: v.param("name"), Scope: v.param("scope"), Target: v.param("target")}
	token, err := v.gate.CreateToken(v.ctx, typed.Name, access.Scope(typed.Scope))
	if errors.Is(err, access.ErrTokenName) || errors.Is(err, access.ErrTokenScope) {
		typed.Problem = radar.Explain(err)
		return v.showTokens(http.StatusUnprocessableEntity, typed)
	} else if err != nil {
		return err
	}
	page, base := tokensPage{Made: token.Reveal()}, v.gate.Base(v.r)
	switch {
	case access.Scope(typed.Scope) == access.ScopeAPI:
		page.Use = `curl -H "Authorization: Bearer ` + page.Made + `" ` + base + "/api/v1/events"
	case typed.Target != "":
		page.Use = base + ui.Path("/feeds/targets/%s?token=%s", typed.Target, page.Made)
	default:
		page.Use = base + ui.Path("/feeds/all?token=%s", page.Made)
	}
	return v.showTokens(http.StatusOK, page)
}

func (v *visit) revokeToken() error {
	switch err := v.gate.Revoke(v.ctx, number(v.r.PathValue("id"))); {
	case errors.Is(err, access.ErrNoToken):
		v.pages.Refuse(v.w, v.r, "/tokens", radar.Explain(err))
	case err != nil:
		return err
	default:
		v.pages.Redirect(v.w, v.r, "/tokens", radar.Say("The token is revoked.", "令牌已撤销。"))
	}
	return nil
}
