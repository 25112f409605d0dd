package people_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/browsertest"
	"plfm-radar/internal/testkit/storetest"
)

func TestOnePersonSeesNoSignOfAccounts(t *testing.T) {
	v := newRig(t, groups).stranger()
	for _, path := range []string{"/", "/settings", "/tokens", "/login"} {
		if found := v.get(path).is(200).Find(`[href="/users"], [href="/account"], [action="/logout"], [name=user]`); found.Length() > 0 {
			t.Errorf("%s shows %q", path, found.Text())
		}
	}
}

func TestTheFirstAccountLocksNobodyOut(t *testing.T) {
	r := newRig(t, groups)
	v := r.stranger()
	v.post("/users", "name", "bo", "role", "viewer", "all_groups", "1").is(422, "first add one for yourself")
	invitation := v.post("/users", "name", "ana", "role", "admin").is(200, "Choose a password")
	r.stranger().isLoggedInAs("")
	r.stranger().get("/feeds/all").is(401)
	r.stranger().post("/login", "password", "").is(401)
	v.post(invitation.path, "password", password, "again", password)
	v.isLoggedInAs("ana")
}

func TestALinkWorksOnceAndABadOneRevealsNothing(t *testing.T) {
	r := newRig(t, owned)
	link := r.add("bo", radar.Viewer).Link.Under("")
	v := r.stranger()
	v.get(link).is(200, `value="bo"`)
	v.post(link, "password", "short", "again", "short").is(422, "at least 8")
	v.post(link, "password", password, "again", password+"x").is(422, "differ")
	v.post(link, "password", password, "again", password)
	v.isLoggedInAs("bo")

	expired, replaced, removed := r.add("cy", radar.Viewer), r.add("di", radar.Viewer), r.add("ed", radar.Viewer)
	r.must(r.Store.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
		return tx.SetLink(ctx, expired.ID, 0, manage.TokenHash(expired.Link.Secret.Reveal()), time.Now())
	}))
	_, err := r.manage.ResetUser(t.Context(), owner, "di")
	r.must(err)
	r.must(r.manage.RemoveUser(t.Context(), owner, "ed"))
	want := r.stranger().get(manage.LinkPrefix+"wrong").is(404, "Ask an admin").body
	for _, bad := range []string{link, expired.Link.Under(""), replaced.Link.Under(""), removed.Link.Under(""), manage.LinkPrefix} {
		other := r.stranger()
		if other.get(bad).is(404).body != want {
			t.Errorf("%s can be told from a wrong link", bad)
		}
		other.post(bad, "password", password, "again", password).is(404)
		other.isLoggedInAs("")
	}
}

func TestALoginTellsNoNames(t *testing.T) {
	r := newRig(t, owned)
	r.joined(r.add("Zoë", radar.Viewer))
	r.add("invited", radar.Viewer)
	for _, try := range [][2]string{{"Zoë", "wrong"}, {"nobody", password}, {"invited", ""}, {"Zoë", "the owner's own"}} {
		_, answer := r.logIn(try[0], try[1])
		answer.is(401, "The name or the password is wrong.")
	}
	v, _ := r.logIn(" ｚOE\u0308 ", password)
	v.isLoggedInAs("Zoë")
	v, _ = r.logIn("", "the owner's own")
	v.get("/users").is(200, "Zoë")
}

func TestANewPasswordEndsTheOtherLogins(t *testing.T) {
	r := newRig(t, owned)
	bo := r.add("bo", radar.Viewer)
	laptop := r.joined(bo)
	phone, _ := r.logIn("bo", password)
	long := strings.Repeat("很长的密码", 8)
	laptop.post("/account", "present", "wrong", "password", long, "again", long).is(401)
	r.program(bo.APIToken()).post("/account", "present", password, "password", long, "again", long).is(403)
	phone.isLoggedInAs("bo")
	laptop.post("/account", "present", password, "password", long, "again", long).is(200, "is changed")
	laptop.isLoggedInAs("bo")
	phone.isLoggedInAs("")
	for typed, status := range map[string]int{password: 401, strings.TrimSuffix(long, "码"): 401, long: 200} {
		_, answer := r.logIn("bo", typed)
		answer.is(status)
	}

	reset, err := r.manage.ResetUser(t.Context(), owner, "bo")
	r.must(err)
	laptop.isLoggedInAs("bo")
	phone.post(reset.Under(""), "password", password, "again", password)
	laptop.isLoggedInAs("")
}

func TestLanguageFollowsThePerson(t *testing.T) {
	r := newRig(t, owned)
	r.joined(r.add("bo", radar.Viewer)).post("/language", "language", "zh")
	_, home := r.logIn("bo", password)
	home.is(200, `<html lang="zh-CN">`)
	r.joined(r.add("cy", radar.Viewer)).get("/").is(200, `<html lang="en">`)
}

// stream opens the event stream, and returns a function that waits for its end.
func (r *rig) stream(token string) (awaitEnd func()) {
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
	r.t.Cleanup(cancel)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.base+"/api/v1/events/stream", nil)
	r.must(err)
	request.Header.Set("Authorization", "Bearer "+token)
	reply, err := http.DefaultClient.Do(request) //nolint:bodyclose // The function that is returned does.
	if r.must(err); reply.StatusCode != http.StatusOK {
		r.t.Fatal(reply.Status)
	}
	return func() {
		_, err := io.Copy(io.Discard, reply.Body)
		r.must(err)
		r.must(reply.Body.Close())
	}
}

func TestRemovalAndNewRightsHoldOnEveryNode(t *testing.T) {
	shared := owned + fmt.Sprintf("database: %q\n", storetest.Postgres(t))
	first, second := newRig(t, shared), newRig(t, shared)
	first.add("ana", radar.Admin)
	bo, cy := first.add("bo", radar.Admin), first.add("cy", radar.Editor, "tax")
	browser, token, feed := second.joined(bo), bo.APIToken(), bo.FeedToken()
	browser.post("/language", "language", "zh")
	bosStream, cysStream := second.stream(token), second.stream(cy.APIToken())

	browser.get("/users").is(200)
	first.must(first.manage.ChangeUser(t.Context(), owner, "bo", manage.Rights{Role: radar.Viewer, Groups: []string{"hr"}}))
	browser.get("/users").is(403)
	first.must(first.manage.RemoveUser(t.Context(), owner, "cy"))
	bosStream()
	cysStream()

	first.must(first.manage.RemoveUser(t.Context(), owner, "bo"))
	if namesake := first.add("bo", radar.Viewer); namesake.ID == bo.ID || namesake.Language != "" {
		t.Errorf("the new bo is %+v", namesake.User)
	}
	browser.isLoggedInAs("")
	second.program(token).api("GET /events", "").is(401)
	second.stranger().get("/feeds/all?token=" + feed).is(401)
	_, answer := second.logIn("bo", password)
	answer.is(401)
}

func TestATokenKeepsItsLimitsWhereNoLoginIsNeeded(t *testing.T) {
	r := newRig(t, groups)
	reader := r.program(r.stranger().post("/tokens", "name", "reader", "scope", "read", "life", "7d").is(200, "read-only, until").Find("#token").Text())
	reader.api("GET /events", "").is(200)
	reader.api("POST /tokens", `{"name": "more"}`).is(403)
	reader.api("DELETE /tokens/1", "").is(403)
	r.stranger().api("DELETE /tokens/1", "").is(204)
	reader.api("GET /events", "").is(401)
}

func TestPeopleKeepToTheirOwnTokens(t *testing.T) {
	r := newRig(t, owned)
	admin := r.program(r.add("ana", radar.Admin).APIToken())
	bo := r.joined(r.add("bo", radar.Viewer, "tax"))
	bo.get("/tokens?group=hr").is(200).lacks("Personnel")
	bo.post("/tokens", "name", "theirs", "scope", "feed", "group", "hr").is(422)
	bo.post("/tokens", "name", "theirs", "scope", "api", "user", "ana").is(403)
	bo.post("/tokens", "name", "mine", "scope", "feed", "group", "tax").is(200, "/feeds/groups/tax?token=radar_feed_")
	bo.api("GET /tokens", "").is(200, `"user":"bo"`).lacks("ana")
	bo.api("DELETE /tokens/1", "").is(404)
	admin.api("POST /tokens", `{"name": "heir", "user": "bo"}`).is(403)
	admin.api("DELETE /tokens/2", "").is(204)
}

func TestNothingOutlivesTheTokenThatMadeIt(t *testing.T) {
	r := newRig(t, owned)
	in := func(span time.Duration) string { return time.Now().Add(span).UTC().Format(time.RFC3339) }
	hour := in(time.Hour)
	var made struct{ Token string }
	r.must(json.Unmarshal([]byte(r.program(r.add("ana", radar.Admin).APIToken()).api("POST /tokens", `{"name": "brief", "expires_at": "`+hour+`"}`).is(201).body), &made))
	brief := r.program(made.Token)
	brief.api("POST /tokens", `{"name": "longer", "expires_at": "`+in(2*time.Hour)+`"}`).is(403)
	brief.api("POST /tokens", `{"name": "past", "expires_at": "`+in(-time.Hour)+`"}`).is(422)
	brief.api("POST /users", `{"name": "heir", "role": "admin"}`).is(403)
	brief.api("POST /users/ana/reset", "").is(403)
	brief.api("POST /tokens", `{"name": "child"}`).is(201)
	if listed := brief.api("GET /tokens", "").body; strings.Count(listed, `"expires_at":"`+hour) != 2 {
		t.Errorf("the child does not end with its parent: %s", listed)
	}
}

func TestAccountsThroughTheAPI(t *testing.T) {
	r := newRig(t, owned)
	admin, editor := r.program(r.add("ana", radar.Admin).APIToken()), r.program(r.add("ed", radar.Editor).APIToken())
	var made struct{ Link string }
	r.must(json.Unmarshal([]byte(admin.api("POST /users", `{"name": "李 明", "role": "editor", "groups": ["tax"]}`).is(201).body), &made))
	r.stranger().get(made.Link).is(200, "李 明")
	admin.api("POST /users", `{"name": "ANA", "role": "admin"}`).is(409)
	admin.api("POST /users", `{"name": "bo", "role": "viewer"}`).is(422)
	admin.api("PUT /users/李%20明", `{"role": "viewer", "groups": ["hr"]}`).is(204)
	admin.api("GET /users", "").is(200, `{"name":"李 明","role":"viewer","all_groups":false,"groups":["hr"],"joined":false}`)
	admin.api("DELETE /users/ana", "").is(409)
	admin.api("DELETE /users/nobody", "").is(404)
	for _, line := range []string{"GET /users", "DELETE /users/ana", "DELETE /users/nobody", "POST /users/ana/reset"} {
		editor.api(line, "").is(403)
	}
	admin.api("GET /audit", "").is(200, "editor of Tax office → viewer of Personnel").lacks(strings.TrimPrefix(made.Link, r.base+manage.LinkPrefix))
}

func TestBrowserInvitesSetsAPasswordAndLogsIn(t *testing.T) {
	r := newRig(t, owned)
	ctx := browsertest.Start(t)
	types := func(field, text string) chromedp.Action[chromedp.Void] {
		return chromedp.SendKeys(chromedp.CSS("[name="+field+"]"), text)
	}
	sees := func(selector string) chromedp.Action[chromedp.Void] {
		return chromedp.WaitVisible(chromedp.CSS(selector))
	}
	read := func(selector string) string {
		text, err := chromedp.Run(ctx, chromedp.Evaluate[string](fmt.Sprintf("document.querySelector(%q).textContent", selector)))
		r.must(err)
		return text
	}
	logOut := browsertest.Click(`[action="/logout"] button`)
	browsertest.Do(ctx, t, chromedp.Navigate(r.base+"/settings"), types("password", "the owner's own"+kb.Enter),
		browsertest.Click(`[href="/users"]`), browsertest.Click("[value=editor]"), browsertest.Click("[value=tax]"),
		types("name", "bo"+kb.Enter), sees("#link"))
	link := read("#link")
	browsertest.Do(ctx, t, logOut, sees(".login"),
		chromedp.Navigate(link), types("password", password), types("again", password+kb.Enter), browsertest.Click(".who"),
		logOut, sees(".login"), chromedp.Navigate(link), sees(".login .error"),
		chromedp.Navigate(r.base+"/account"), types("name", "bo"), types("password", password+kb.Enter), sees("[name=present]"))
	if got := read(".sub"); got != "editorTax office" {
		t.Errorf("the account's page says %q", got)
	}
}
