package dashboard

import (
	"net/http"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

type tokensPage struct {
	Tokens      []store.Token
	Name, Scope string
	// Target or Group is the one whose feed the reader came for.
	Target, Group string
	HasPassword   bool
	Problem       radar.Phrase
	// Made is a new token's text, which is shown this once, and Use how to use it.
	Made, Use string
}

func (v *visit) tokens() error {
	page := tokensPage{Target: v.param("target"), Group: v.param("group")}
	if page.Name = groupName(v.plan, page.Group); page.Target != "" {
		page.Name = v.plan.Name(page.Target)
	}
	return v.showTokens(http.StatusOK, page)
}

func (v *visit) showTokens(status int, page tokensPage) (err error) {
	page.HasPassword = v.gate.HasPassword()
	if page.Tokens, err = v.manage.Tokens(v.ctx, v.user()); err == nil {
		v.pages.Render(v.w, v.r, status, "tokens", page)
	}
	return err
}

func (v *visit) createToken() error {
	typed := tokensPage{Name: v.param("name"), Scope: v.param("scope"), Target: v.param("target"), Group: v.param("group")}
	token, err := v.manage.CreateToken(v.ctx, v.user(), store.Token{Name: typed.Name, Scope: store.Scope(typed.Scope)})
	if manage.ReasonOf(err) == manage.Invalid {
		typed.Problem = radar.Explain(err)
		return v.showTokens(http.StatusUnprocessableEntity, typed)
	} else if err != nil {
		return err
	}
	page, base := tokensPage{Made: token.Reveal(), Scope: typed.Scope}, v.gate.Base(v.r)
	page.Use = base + feedPath(typed.Target, typed.Group) + ui.Path("?token=%s", page.Made)
	if store.Scope(typed.Scope) == manage.ScopeAPI {
		page.Use = `curl -H "Authorization: Bearer ` + page.Made + `" ` + base + "/api/v1/events"
	}
	return v.showTokens(http.StatusOK, page)
}

// feedPath is that of a target's Atom feed, or else of a group's, or else of everything's.
func feedPath(target, group string) string {
	switch {
	case target != "":
		return ui.Path("/feeds/targets/%s", target)
	case group != "":
		return ui.Path("/feeds/groups/%s", group)
	default:
		return "/feeds/all"
	}
}

// feedLink leads to a feed, or with a password to the form for the token that it needs.
func (v *visit) feedLink(target, group string) string {
	if v.gate.HasPassword() {
		return v.pages.URL(v.r, ui.Path("/tokens?target=%s&group=%s", target, group))
	}
	return v.pages.URL(v.r, feedPath(target, group))
}

func (v *visit) revokeToken() error {
	switch err := v.manage.RevokeToken(v.ctx, v.user(), number(v.r.PathValue("id"))); {
	case manage.ReasonOf(err) == manage.Missing:
		v.pages.Refuse(v.w, v.r, "/tokens", radar.Explain(err))
	case err != nil:
		return err
	default:
		v.pages.Redirect(v.w, v.r, "/tokens", radar.Say("The token is revoked.", "令牌已撤销。"))
	}
	return nil
}
