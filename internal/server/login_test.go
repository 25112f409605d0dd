package server

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"plfm-radar/internal/testkit/browsertest"
)

func TestAFormOutlivesItsLogin(t *testing.T) {
	r := newRig(t, "password: "+password)
	request := httptest.NewRequest(http.MethodPost, "http://localhost/tokens", strings.NewReader("name=%3Creader%3E&scope=feed"))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Accept", "text/html")
	request.AddCookie(&http.Cookie{Name: "radar_language", Value: "zh"})
	answer := httptest.NewRecorder()
	r.handler.ServeHTTP(answer, request)
	login := r.parse(answer, http.StatusUnauthorized)
	r.shows(login, "form.login .notice", "登录已失效")

	kept := hidden(login, "form.login")
	kept.Set("password", "wrong")
	login = r.parse(r.request(http.MethodPost, "/login", kept), http.StatusUnauthorized)
	kept = hidden(login, "form.login")
	kept.Set("password", password)
	again := r.parse(r.request(http.MethodPost, "/login", kept), http.StatusOK)
	if tokens, err := r.Store.Tokens(t.Context(), time.Now()); err != nil || len(tokens) != 0 {
		t.Errorf("before it was sent again: %v, %v", tokens, err)
	}
	r.shows(r.submit(again.Find("main form").AttrOr("action", ""), hidden(again, "main form").Encode()), "td", "<reader>")
}

func TestATokenMadeForOneFeedOpensNoOther(t *testing.T) {
	r := newRig(t, "password: "+password)
	r.submit("/login", "password="+url.QueryEscape(password))
	for form, opens := range map[string]string{"target=lamp": "targets/lamp", "group=shops": "groups/shops", "": ""} {
		token := words(r.submit("/tokens", "name=reader&scope=feed&"+form), "#token")
		for _, feed := range []string{"all", "targets/lamp", "targets/news", "groups/shops"} {
			want := http.StatusUnauthorized
			if opens == "" || opens == feed {
				want = http.StatusOK
			}
			if got := r.request(http.MethodGet, "/feeds/"+feed+"?token="+token, nil).Code; got != want {
				t.Errorf("a token for %q gets %d from %s", form, got, feed)
			}
		}
	}
}

func TestReloadingANewTokensPageMakesNoSecond(t *testing.T) {
	r := newRig(t, "")
	made := r.request(http.MethodPost, "/tokens", url.Values{"name": {"reader"}, "scope": {"api"}})
	page := made.Header().Get("Location")
	if made.Code != http.StatusSeeOther || words(r.get(page), "#token") == "" || words(r.get(page), "#token") != "" {
		t.Errorf("got %d, leading to %s, which should show the token once", made.Code, page)
	}
	if tokens, err := r.Store.Tokens(t.Context(), time.Now()); err != nil || len(tokens) != 1 {
		t.Errorf("got %v, %v", tokens, err)
	}
}

func TestBrowserFindsTheWayBackInFromAnOpenPage(t *testing.T) {
	r := newRig(t, "password: "+password)
	ctx, base := r.browse()
	field := chromedp.CSS("[name=password]")
	endLogin := func() {
		_, err := chromedp.Run(ctx, chromedp.Evaluate[bool](`{
			const request = new XMLHttpRequest();
			request.open("POST", "/logout", false);
			request.send();
			true;
		}`))
		r.must(err)
	}
	browsertest.Do(ctx, t, chromedp.Navigate(base+"/"), chromedp.SendKeys(field, password+kb.Enter), sees("#events"))
	endLogin()
	browsertest.Do(ctx, t, sees("#logged-out a"))

	browsertest.Do(ctx, t, chromedp.Navigate(base+"/new-channel"), chromedp.SendKeys(field, password+kb.Enter), sees("form.editor"))
	endLogin()
	browsertest.Do(ctx, t, chromedp.SendKeys(chromedp.CSS("#f-url"), r.site.URL+"/inbox"), sees("#logged-out a"))

	browsertest.Do(ctx, t, chromedp.Navigate(base+"/tokens?target=lamp"), chromedp.SendKeys(field, password+kb.Enter), sees("[name=scope]"))
	endLogin()
	browsertest.Do(ctx, t, browsertest.Click("form.card button"), sees(".login .notice"))
	browsertest.Do(ctx, t, chromedp.SendKeys(field, password+kb.Enter), sees(`main form[action="/tokens"]`))
	browsertest.Do(ctx, t, browsertest.Click("main form button"), sees("#token"))
}
