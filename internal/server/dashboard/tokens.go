package dashboard

import (
	"net/http"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

// madeCookie carries a new token to the page that shows it, so that reloading that page makes no second one.
const madeCookie = "radar_token"

type tokensPage struct {
	Tokens      []store.Token
	Name, Scope string
	// Target or Group is the one whose feed the reader came for, and Subject its name.
	Target, Group, Subject string
	HasPassword            bool
	Problem                radar.Phrase
	// Made is a new token's text, which is shown this once, and Use how to use it.
	Made, Use string
}

func (v *visit) tokens() error {
	page := v.tokenForm()
	page.Name = page.Subject
	if cookie, err := v.r.Cookie(madeCookie); err == nil {
		v.carryToken("", -1)
		page.Made = cookie.Value
		page.Use = v.gate.Base(v.r) + feedPath(page.Target, page.Group) + ui.Path("?token=%s", page.Made)
		if store.Scope(page.Scope) == manage.ScopeAPI {
			page.Use = `curl -H "Authorization: Bearer ` + page.Made + `" ` + v.gate.Base(v.r) + "/api/v1/events"
		}
	}
	return v.showTokens(http.StatusOK, page)
}

func (v *visit) tokenForm() tokensPage {
	page := tokensPage{Name: v.param("name"), Scope: v.param("scope"), Target: v.param("target"), Group: v.param("group")}
	if page.Target != "" {
		page.Subject = v.plan.Name(page.Target)
	} else if page.Group != "" {
		page.Subject = v.plan.GroupName(page.Group)
	}
	return page
}

func (v *visit) carryToken(token string, seconds int) {
	http.SetCookie(v.w, &http.Cookie{
		Name: madeCookie, Value: token, Path: v.pages.URL(v.r, "/tokens"), MaxAge: seconds,
		HttpOnly: true, SameSite: http.SameSiteStrictMode,
	})
}

func (v *visit) showTokens(status int, page tokensPage) (err error) {
	page.HasPassword = access.NeedsLogin(v.ctx)
	if page.Tokens, err = v.manage.Tokens(v.ctx, v.user()); err == nil {
		v.pages.Render(v.w, v.r, status, "tokens", page)
	}
	return err
}

func (v *visit) createToken() error {
	typed := v.tokenForm()
	wanted := store.Token{Name: typed.Name, Scope: store.Scope(typed.Scope)}
	switch {
	case wanted.Scope != manage.ScopeFeed:
	case typed.Target != "":
		wanted.Feed = "targets/" + typed.Target
	case typed.Group != "":
		wanted.Feed = "groups/" + typed.Group
	}
	token, err := v.manage.CreateToken(v.ctx, v.user(), wanted)
	if manage.ReasonOf(err) == manage.Invalid {
		typed.Problem = radar.Explain(err)
		return v.showTokens(http.StatusUnprocessableEntity, typed)
	} else if err != nil {
		return err
	}
	v.carryToken(token.Reveal(), 60)
	v.pages.Redirect(v.w, v.r, ui.Path("/tokens?scope=%s&target=%s&group=%s", typed.Scope, typed.Target, typed.Group), radar.Phrase{})
	return nil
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
	if access.NeedsLogin(v.ctx) {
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
