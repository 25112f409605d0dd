package people

import (
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/oauth2"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

// callback is where the provider sends people back to.
const callback = "/login/callback"

const (
	// maxAway is how long a person has at the provider.
	maxAway = 15 * time.Minute
	// maxNext keeps what is carried within what browsers allow a cookie.
	maxNext = 800
)

// leaveForProvider is a GET, since the pages' policy lets no form lead to another site.
func (v *visit) leaveForProvider() error {
	if v.provider.Issuer == "" {
		v.pages.NotFound(v.w, v.r)
		return nil
	}
	link := v.param("link")
	if link != "" {
		if _, err := v.manage.Invited(v.ctx, radar.Secret(link)); err != nil {
			return v.showInvitation(http.StatusNotFound, link, err)
		}
	}
	next := v.param("next")
	if len(next) > maxNext {
		next = "/"
	}
	try := attempt{state: rand.Text(), nonce: rand.Text(), verifier: oauth2.GenerateVerifier(), back: v.gate.Base(v.r) + callback}
	address, err := v.provider.address(v.ctx, try)
	if err != nil {
		return v.providerFailed(link, next, err)
	}
	carried := url.Values{"state": {try.state}, "nonce": {try.nonce}, "verifier": {try.verifier}, "link": {link}, "next": {next}}
	v.gate.Carry(v.w, v.r, "sso", carried.Encode(), maxAway)
	http.Redirect(v.w, v.r, address, http.StatusSeeOther)
	return nil
}

func (v *visit) returnFromProvider() error {
	carried, _ := url.ParseQuery(v.gate.Take(v.w, v.r, "sso")) // the gate has signed it
	try := attempt{carried.Get("state"), carried.Get("nonce"), carried.Get("verifier"), v.gate.Base(v.r) + callback}
	link, next := carried.Get("link"), ui.Local(carried.Get("next"), "/")
	if try.state == "" || try.state != v.param("state") {
		return v.refuseSignIn(http.StatusBadRequest, "", next, radar.Say(
			"This sign-in took too long, or began in another browser or at another address. Start again.",
			"这次登录已超时，或是在其他浏览器、其他地址发起的，请重新登录。").Err())
	}
	if refusal := v.param("error"); refusal != "" {
		v.engine.Log.Warn("the OpenID Connect provider refused a sign-in", "error", refusal, "description", v.param("error_description"))
		return v.refuseSignIn(http.StatusForbidden, link, next,
			radar.Say("%s did not sign you in.", "%s 没有允许这次登录。", v.provider.Name).Err())
	}
	identity, err := v.provider.identity(v.ctx, try, v.param("code"))
	if err != nil {
		return v.providerFailed(link, next, err)
	}
	var account store.Account
	if link == "" {
		account, err = v.manage.Identified(v.ctx, identity)
	} else {
		account, err = v.manage.JoinWithIdentity(v.ctx, radar.Secret(link), identity)
	}
	if manage.ReasonOf(err) != 0 {
		return v.refuseSignIn(http.StatusForbidden, link, next, err)
	} else if err != nil {
		return err
	}
	return v.enter(account, next, radar.Phrase{})
}

// providerFailed keeps the cause for the log, since whoever reads the page is a stranger.
func (v *visit) providerFailed(link, next string, cause error) error {
	if refused, ok := errors.AsType[*oauth2.RetrieveError](cause); ok { // its text may quote what was sent
		cause = errors.New("the token endpoint answered " + refused.Response.Status + " " + refused.ErrorCode)
	}
	v.engine.Log.Error("a sign-in through OpenID Connect failed", "error", cause)
	return v.refuseSignIn(http.StatusBadGateway, link, next, radar.Say(
		"Signing in through %s failed. Try again; if it keeps happening, the radar's log says why.",
		"通过 %s 登录失败，请重试。如果反复出现，原因见雷达的日志。", v.provider.Name).Err())
}

// refuseSignIn leads back to the page at which it began.
func (v *visit) refuseSignIn(status int, link, next string, why error) error {
	if link != "" {
		return v.showInvitation(status, link, why)
	}
	v.showLogin(v.w, v.r, status, loginPage{Next: next, Problem: radar.Explain(why)})
	return nil
}
