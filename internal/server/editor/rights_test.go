package editor

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/browsertest"
	"plfm-radar/internal/testkit/usertest"
)

// departments logs a member of "tax" in. Whatever is only the other department's has "payroll" in its name.
func departments(t *testing.T, role radar.Role) (*rig, []*http.Cookie) {
	r := start(t, loopback+`templates: {payroll-portal: {cookie: "id=1", login_hosts: [SITE]}}`)
	r.define(store.KindChannel, "{id: payroll-chat, type: webhook, url: SITE/hook}")
	r.define(store.KindChannel, "{id: hall, name: Whole office, type: webhook, url: SITE/hook}")
	r.define(store.KindGroup, "{id: tax, name: Tax, channels: hall}")
	r.define(store.KindGroup, "{id: payroll, channels: [payroll-chat, hall], keywords: [payroll]}")
	r.define(target, "{id: payroll-kettle, kind: product, url: SITE/kettle, group: payroll}")
	r.define(target, "{id: gazette, url: SITE/news, group: [tax, payroll], channels: [hall, payroll-chat]}")
	usertest.Add(t, r.Engine, "al", radar.Admin)
	cookies := usertest.Add(t, r.Engine, "bo", role, "tax").Cookies()
	app, err := url.Parse(r.app)
	r.must(err)
	r.browser.Jar.SetCookies(app, cookies)
	return r, cookies
}

const editorPages = "/groups /groups/tax /channels /channels/hall /new-channel /new-target /new-target/many /edit/gazette"

func TestAnEditorsPagesShowAndOfferOnlyTheirOwn(t *testing.T) {
	r, _ := departments(t, radar.Editor)
	r.scanAll()
	pages := []*page{
		r.get("/new-target").press("look", "url", "SITE/kettle"),
		r.get("/groups/tax").press("backtest", "keywords", "ferry"),
		r.get("/new-target/many").press("preview", "addresses", "SITE/kettle"),
	}
	for path := range strings.FieldsSeq(editorPages) {
		pages = append(pages, r.get(path))
	}
	const notTheirs = `[href$="/new-group"], [action$="/hall/test"] button, [form=saved], option[value="(new)"], .narrow .quiet.danger`
	for _, p := range pages {
		if strings.Contains(p.is(http.StatusOK).body, "payroll") || len(p.all(notTheirs)) > 0 {
			t.Errorf("%s shows too much: %q", p.path, p.text(notTheirs))
		}
	}
	if p := r.get(resultsPath + "?new=1_payroll-kettle"); len(p.all(`[href*="/targets/payroll"]`)) > 0 {
		t.Error("the results show another group's target")
	}
	for path := range strings.FieldsSeq("/edit/payroll-kettle /groups/payroll /channels/payroll-chat") {
		r.get(path).is(http.StatusNotFound)
	}
	for path := range strings.FieldsSeq("/settings /export.yaml /new-group") {
		r.get(path).is(http.StatusForbidden).shows("main", "only an admin")
	}
	r.get("/edit/gazette").shows(".notice", "shared with others").press("save", "url", "SITE/api").is(http.StatusForbidden)
}

func TestAViewerIsToldWhyTheEditorIsClosed(t *testing.T) {
	r, _ := departments(t, radar.Viewer)
	for path := range strings.FieldsSeq(editorPages) {
		r.get(path).is(http.StatusForbidden).shows("main", "a viewer can only read")
	}
}

func TestBrowserAnEditorAddsATargetAndAChannelToTheirGroup(t *testing.T) {
	r, cookies := departments(t, radar.Editor)
	ctx := browsertest.Start(t)
	browsertest.Do(ctx, t, chromedp.Navigate(r.app+"/static/ui.css"))
	for _, cookie := range cookies {
		browsertest.Do(ctx, t, waitUntil(`document.cookie = "`+cookie.Name+"="+cookie.Value+`; path=/", true`))
	}
	browsertest.Do(ctx, t, chromedp.Navigate(r.app+"/new-target"),
		typeInto("#f-url", r.site+"/kettle\r"), waitFor("#preview .price"), click("[value=save]"), waitFor("main > .notice.ok"),
		chromedp.Navigate(r.app+"/new-channel"), typeInto("#f-url", r.site+"/hook"), waitForText("#recognised", "Webhook"),
		click("[value=test]"), waitFor("#outcome .ok"), click(".bar [value=save]"), waitFor("main > .notice.ok"),
		chromedp.Navigate(r.app+"/groups/tax"), typeInto("#f-keywords", "levy"), click(".bar [value=save]"), waitFor("main > .notice.ok"))
	r.wantStored(target, "tax.page", "group", `["tax"]`)
	r.wantStored(store.KindGroup, "tax", "channels", `["hall","tax.webhook"]`)
	r.wantStored(store.KindGroup, "tax", "keywords", `["levy"]`)
}
