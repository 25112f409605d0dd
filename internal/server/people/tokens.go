package people

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

// readScope is the form's word for an API token that cannot write.
const readScope = "read"

type tokensPage struct {
	Tokens                 []tokenRow
	Name, Scope, Life, For string
	// Target or Group is the one whose feed the reader came for, and Subject its name.
	Target, Group, Subject string
	// Others are those for whom the reader may make a token.
	Others                 []store.Account
	NeedsLogin, HasAccount bool
	Problem                radar.Phrase
	// Made is a new token's text, which is shown this once, and Use how to use it.
	Made, Use string
}

type tokenRow struct {
	store.Token
	Limits radar.Phrase
}

// feed is empty for that of everything.
func (p tokensPage) feed() string {
	switch {
	case p.Target != "":
		return "targets/" + p.Target
	case p.Group != "":
		return "groups/" + p.Group
	default:
		return ""
	}
}

func (v *visit) tokenForm() tokensPage {
	page := tokensPage{
		Name: v.param("name"), Scope: cmp.Or(v.param("scope"), string(manage.ScopeFeed)), Life: v.param("life"), For: v.param("user"),
		Target: v.param("target"), Group: v.param("group"),
	}
	page.Subject, _ = manage.FeedName(v.engine.View(v.r.Context(), v.user).Plan, v.user, page.feed())
	return page
}

func (v *visit) tokens() error {
	page := v.tokenForm()
	page.Name = page.Subject
	page.Made = v.gate.Take(v.w, v.r, "token")
	base := v.gate.Base(v.r)
	page.Use = `curl -H "Authorization: Bearer ` + page.Made + `" ` + base + "/api/v1/events"
	if store.Scope(page.Scope) == manage.ScopeFeed {
		feed := url.URL{Path: "/feeds/" + cmp.Or(page.feed(), "all"), RawQuery: "token=" + page.Made}
		page.Use = base + feed.String()
	}
	return v.showTokens(http.StatusOK, page)
}

func (v *visit) showTokens(status int, page tokensPage) error {
	page.NeedsLogin = access.NeedsLogin(v.ctx)
	page.HasAccount = v.user.ID != 0
	tokens, err := v.manage.Tokens(v.ctx, v.user)
	if err == nil && manage.May(v.user, manage.Administer) {
		page.Others, err = v.manage.Accounts(v.ctx, v.user)
	}
	if err != nil {
		return err
	}
	for _, token := range tokens {
		page.Tokens = append(page.Tokens, tokenRow{token, manage.TokenLimits(token, v.engine.Plan().Zone)})
	}
	return v.render(status, "tokens", page)
}

func (v *visit) createToken() error {
	typed := v.tokenForm()
	wanted := store.Token{Name: typed.Name, Scope: store.Scope(typed.Scope), UserName: typed.For}
	switch wanted.Scope {
	case manage.ScopeFeed:
		wanted.Feed = typed.feed()
	case readScope:
		wanted.Scope = manage.ScopeAPI
		wanted.ReadOnly = true
	}
	if typed.Life != "" {
		life, err := config.ParseDuration(typed.Life)
		if err != nil {
			return v.refuseToken(typed, err)
		}
		wanted.ExpiresAt = time.Now().Add(life)
	}
	token, err := v.manage.CreateToken(v.ctx, v.user, wanted)
	if isMendable(err) {
		return v.refuseToken(typed, err)
	} else if err != nil {
		return err
	}
	v.gate.Carry(v.w, v.r, "token", token.Reveal(), carriedFor)
	return v.redirect(ui.Path("/tokens?scope=%s&target=%s&group=%s", typed.Scope, typed.Target, typed.Group), radar.Phrase{})
}

func (v *visit) refuseToken(typed tokensPage, why error) error {
	typed.Problem = radar.Explain(why)
	return v.showTokens(http.StatusUnprocessableEntity, typed)
}

func (v *visit) revokeToken() error {
	id, _ := strconv.ParseInt(v.r.PathValue("id"), 10, 64) // no token has the id 0
	if err := v.manage.RevokeToken(v.ctx, v.user, id); manage.ReasonOf(err) == manage.Missing {
		v.pages.Refuse(v.w, v.r, "/tokens", radar.Explain(err))
		return nil
	} else if err != nil {
		return err
	}
	return v.redirect("/tokens", radar.Say("The token is revoked.", "令牌已撤销。"))
}
