package audit_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/browsertest"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/historytest"
	"plfm-radar/internal/testkit/storetest"
	"plfm-radar/internal/testkit/usertest"
)

const departments = historytest.Rows + `
password: correct horse battery
groups: [{id: tax}, {id: hr}]
targets: [{id: gazette, url: SITE/gazette, use: list, group: [tax, hr]}]
`

var owner = radar.Owner(radar.ViaCommand)

// person sends requests with their token to the API, and with their login to the pages.
type person struct {
	t       *testing.T
	handler http.Handler
	token   string
	cookies []*http.Cookie
}

// team has an admin, an editor of each group, and a viewer of tax.
type team struct {
	*historytest.World
	admin, tax, hr, viewer person
}

func eachEngine(t *testing.T, test func(*testing.T, team)) {
	historytest.Each(t, time.Now(), departments, func(t *testing.T, w *historytest.World) {
		handler, err := server.New(t.Context(), w.Engine, server.Options{})
		w.Must(err)
		add := func(name string, role radar.Role, groups ...string) person {
			p := usertest.Add(t, w.Engine, name, role, groups...)
			return person{t, handler, p.APIToken(), p.Cookies()}
		}
		test(t, team{w, add("ana", radar.Admin), add("bo", radar.Editor, "tax"), add("hu", radar.Editor, "hr"), add("cy", radar.Viewer, "tax")})
	})
}

// send makes a request such as "GET /audit", and checks the status, that the reply has some texts, and that it lacks those after "!".
func (p person) send(request, body string, status int, texts ...string) string {
	p.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r := httptest.NewRequestWithContext(p.t.Context(), method, path, strings.NewReader(body))
	if strings.HasPrefix(path, "/api/") {
		r.Header.Set("Authorization", "Bearer "+p.token)
		r.Header.Set("Content-Type", "application/json")
	} else {
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		for _, cookie := range p.cookies {
			r.AddCookie(cookie)
		}
	}
	reply := httptest.NewRecorder()
	p.handler.ServeHTTP(reply, r)
	if reply.Code != status {
		p.t.Fatalf("%s: status %d\n%s", request, reply.Code, reply.Body)
	}
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(reply.Body.String(), text) == absent {
			p.t.Errorf("%s: wrong about %q in\n%s", request, text, reply.Body)
		}
	}
	return reply.Body.String()
}

func (p person) get(path string, texts ...string) string {
	p.t.Helper()
	return p.send("GET "+path, "", http.StatusOK, texts...)
}

// restoring returns the request that restores the latest entry's version.
func (w team) restoring() string {
	entries, err := w.Store.Audit(w.admin.t.Context(), owner, store.AuditQuery{Limit: 1})
	w.Must(err)
	return fmt.Sprintf("/audit/%d/restore", entries[0].ID)
}

func (w team) stored(kind store.DefinitionKind, id string) store.Definition {
	d, _, err := w.Store.Definition(w.admin.t.Context(), kind, id)
	w.Must(err)
	return d
}

func kettle(interval, cookie string) string {
	return fmt.Sprintf(`{"id": "kettle", "url": "http://shop.example/hook/0swordfish0123456789?k=swordfish", "interval": %[1]q,
		"method": "POST", "body": "p=swordfish", "group": "tax", "headers": {"Cookie": "swordfish-%[2]s"}}`, interval, cookie)
}

func TestTheTrailIsScopedAndShowsNoSecret(t *testing.T) {
	eachEngine(t, func(t *testing.T, w team) {
		w.tax.send("POST /api/v1/targets", kettle("1h", "a"), http.StatusCreated)
		w.tax.send("PUT /api/v1/targets/kettle", kettle("10m", "b"), http.StatusOK)
		w.tax.send("POST /api/v1/channels", `{"id": "room", "type": "webhook", "url": "http://shop.example/swordfish"}`, http.StatusCreated)
		for _, path := range []string{"/api/v1/audit", "/audit"} {
			for _, p := range []person{w.admin, w.tax} {
				p.get(path, "interval 1h → 10m", "headers › Cookie was changed (not shown)", "“room”", "!swordfish")
			}
			w.viewer.get(path, "changed the target “kettle”", "!interval", "!/restore", "!“ana”")
			w.hr.get(path, "!kettle", "!“room”", "!“bo”")
			w.hr.get(path+"?group=tax", "!gazette")
			w.admin.get(path+"?user=BO&kind=channel", "“room”", "!kettle")
			w.admin.get(path+"?action=change&subject=kettle", "1h → 10m", "!added the")
		}
		w.tax.send("POST /api/v1/targets", `{"id": "find", "url": "http://shop.example/?q={term}", "terms": ["levy"]}`, http.StatusCreated)
		w.tax.send("POST /api/v1/targets/find/pause", "", http.StatusNoContent)
		w.tax.get("/audit?subject=find:levy", "added the", "paused the", "!kettle")
		w.tax.get("/api/v1/audit?subject=fin", `"data":[]`)
		w.tax.cookies = append(w.tax.cookies, &http.Cookie{Name: "radar_language", Value: "zh"})
		w.tax.get("/audit", "修改了目标“kettle”", "检查间隔 1h → 10m")

		var first struct{ Next string }
		w.Must(json.Unmarshal([]byte(w.admin.get("/api/v1/audit?limit=3", "room")), &first))
		w.admin.get("/api/v1/audit?limit=1&cursor="+first.Next, "1h → 10m", "!room")

		w.tax.send("DELETE /api/v1/targets/kettle?confirm=true", "", http.StatusNoContent)
		w.Must(manage.New(w.Engine).RemoveUser(t.Context(), owner, "bo"))
		w.admin.get("/api/v1/audit?subject=kettle", "bo deleted the target", "1h → 10m", "!swordfish")
	})
}

func TestRestoringKeepsThePresentSecrets(t *testing.T) {
	eachEngine(t, func(t *testing.T, w team) {
		w.tax.send("POST /api/v1/targets", kettle("1h", "a"), http.StatusCreated)
		first := w.restoring()
		w.tax.send("PUT /api/v1/targets/kettle", kettle("10m", "b"), http.StatusOK)
		second := w.restoring()

		w.hr.send("POST /api/v1"+first, "{}", http.StatusNotFound)
		w.viewer.send("POST /api/v1"+first, "{}", http.StatusForbidden)
		w.viewer.send("GET "+first, "", http.StatusForbidden)
		w.tax.get(first, "interval 10m → 1h", "It has changed since", "!swordfish")
		w.tax.send("POST /api/v1"+first, "{}", http.StatusConflict, "Cookie has changed since")
		w.tax.send("POST /api/v1"+first+"?confirm=true", "", http.StatusNoContent)
		if body := w.stored(store.KindTarget, "kettle").Body; !strings.Contains(body, "1h") || !strings.Contains(body, "swordfish-b") {
			t.Errorf("restored as\n%s", body)
		}
		w.tax.get("/audit?action=restore", "restored the target “kettle” (as of entry ", "interval 10m → 1h", "!changed the")
		w.tax.send("POST "+second, "before=1&secret:headers.Cookie=typed", http.StatusSeeOther)
		if body := w.stored(store.KindTarget, "kettle").Body; !strings.Contains(body, "1h") || !strings.Contains(body, "typed") {
			t.Errorf("restored as\n%s", body)
		}

		// A secret that was entered for another host does not go back to the old one.
		w.tax.send("PUT /api/v1/targets/kettle", strings.Replace(kettle("1h", "c"), "shop.example", "other.example", 1), http.StatusOK)
		w.tax.send("POST /api/v1"+first+"?confirm=true", "{}", http.StatusUnprocessableEntity, "enter again: url, headers.Cookie")
	})
}

func TestAVersionOfAnotherGroupIsNeitherOfferedNorNamed(t *testing.T) {
	eachEngine(t, func(_ *testing.T, w team) {
		const lamp = `{"id": "lamp", "url": "http://shop.example/lamp", "group": %s}`
		w.admin.send("POST /api/v1/targets", fmt.Sprintf(lamp, `["tax", "hr"]`), http.StatusCreated)
		w.admin.send("PUT /api/v1/targets/lamp?confirm=true", fmt.Sprintf(lamp, `"tax"`), http.StatusOK)
		w.tax.send("POST /api/v1"+w.restoring(), `{"before": true}`, http.StatusForbidden, "only an admin", "!hr")
		w.tax.get("/audit", w.restoring()+`"`, "!restore?before")
		w.hr.get("/audit", "“lamp”", "!/restore")
		w.admin.get("/audit", w.restoring()+"?before=1", "Restore the one before")
	})
}

func TestADeletionIsUndoneWholeForAWeek(t *testing.T) {
	eachEngine(t, func(t *testing.T, w team) {
		remove := func() string {
			w.tax.send("DELETE /api/v1/channels/room?confirm=true", "", http.StatusNoContent)
			return "POST /api/v1" + w.restoring()
		}
		tidy := func(after time.Duration) (entries []radar.AuditEntry) {
			w.Must(w.Store.Tidy(t.Context(), w.Now.Add(after), time.UTC, w.Plan().Retention))
			entries, err := w.Store.Audit(t.Context(), owner, store.AuditQuery{})
			w.Must(err)
			return entries
		}
		w.tax.send("POST /api/v1/channels", `{"id": "room", "type": "webhook", "url": "http://shop.example/swordfish"}`, http.StatusCreated)
		before := w.stored(store.KindChannel, "room").Body
		w.tax.send(remove(), "{}", http.StatusNoContent)
		if after := w.stored(store.KindChannel, "room").Body; after != before {
			t.Errorf("%q came back as %q", before, after)
		}

		restore := remove()
		for _, entry := range tidy(store.KeepUndo + time.Hour) {
			if details, _ := json.Marshal(entry.AuditDetails); entry.Undo != "" || strings.Contains(string(details), "swordfish") {
				t.Errorf("entry %d holds a secret", entry.ID)
			}
		}
		w.tax.send(restore, "{}", http.StatusUnprocessableEntity, "enter again: url")
		w.tax.send(restore, `{"secrets": {"name": "x"}}`, http.StatusUnprocessableEntity, "lacks no secret")
		w.tax.send(restore, `{"secrets": {"url": "http://shop.example/new"}}`, http.StatusNoContent)

		if left := tidy(366 * 24 * time.Hour); len(left) > 0 {
			t.Errorf("%d entries outlast the retention", len(left))
		}
	})
}

func TestACommandDoesNotVouchForARestoredAddress(t *testing.T) {
	eachEngine(t, func(t *testing.T, w team) {
		w.tax.send("POST /api/v1/targets", kettle("1h", "a"), http.StatusCreated)
		w.tax.send("DELETE /api/v1/targets/kettle?confirm=true", "", http.StatusNoContent)
		entries, err := w.Store.Audit(t.Context(), owner, store.AuditQuery{Limit: 1})
		w.Must(err)
		_, err = manage.New(w.Engine).Restore(t.Context(), owner, manage.Version{Entry: entries[0].ID}, nil, manage.AskIfNeeded)
		if err != nil || w.Plan().Target("kettle").Request.Trusted {
			t.Errorf("it is trusted, or %v", err)
		}
	})
}

func TestAMarkStaysWithItsDepartment(t *testing.T) {
	eachEngine(t, func(t *testing.T, w team) {
		const note = "<b>Filed</b>"
		w.List("gazette", "An old notice")
		w.List("gazette", "A new levy", "An old notice")
		w.viewer.send("PUT /api/v1/events/1/handled", "{}", http.StatusForbidden)
		w.tax.send("PUT /api/v1/events/2/handled", "{}", http.StatusNotFound)
		w.tax.send("PUT /api/v1/events/1/handled", `{"note": "`+strings.Repeat("长", 1001)+`"}`, http.StatusUnprocessableEntity)
		w.tax.send("POST /events/1/handled", "note="+note, http.StatusSeeOther)
		w.hr.send("DELETE /api/v1/events/1/handled", "", http.StatusConflict)

		pages := []string{"/", "/events/1", "/targets/gazette", "/search?q=levy", "/audit"}
		for _, path := range pages {
			w.viewer.get(path, html.EscapeString(note), "!"+note)
		}
		exports := []string{"/api/v1/events", "/api/v1/events/1", "/api/v1/export/events?format=csv", "/targets/gazette/csv/events", "/api/v1/audit"}
		for _, path := range append(pages, exports...) {
			w.admin.get(path, "Filed")
			w.viewer.get(path, "Filed")
			w.hr.get(path, "!Filed", "!handled by")
		}

		w.viewer.get("/api/v1/export/events?format=excel", ",returned,handled,name,", "Z bo: "+note)
		w.viewer.get("/targets/gazette/csv/events", " bo: "+note, "!Z bo")

		w.hr.send("PUT /api/v1/events/1/handled", `{"note": "Circulated"}`, http.StatusNoContent)
		w.tax.send("POST /events/1/handled", "undo=true", http.StatusSeeOther)
		w.admin.get("/api/v1/events/1", `"by":"hu"`, "!Filed")
		w.admin.send("PUT /api/v1/events/1/handled", "", http.StatusNoContent)
		w.tax.get("/api/v1/events/1", `"by":"ana"`, "!Circulated")

		w.Must(w.Store.Tidy(t.Context(), w.Now.Add(48*time.Hour), time.UTC, store.Retention{Events: time.Hour}))
		w.admin.send("GET /api/v1/events/1", "", http.StatusNotFound)
	})
}

func TestAKeyWithoutANameIsNotKept(t *testing.T) {
	eachEngine(t, func(t *testing.T, w team) {
		const key = "swordfish0123456789"
		rates := `{"id": "rates", "group": "tax", "url": "http://shop.example/` + key + `/eur", "method": "POST", "body": "k=` + key + `&page=1"}`
		w.tax.send("POST /api/v1/targets", rates, http.StatusCreated)
		first := "POST /api/v1" + w.restoring() + "?confirm=true"
		w.tax.send("PUT /api/v1/targets/rates", strings.Replace(rates, "/eur", "/usd", 1), http.StatusOK)
		entries, err := w.Store.Audit(t.Context(), owner, store.AuditQuery{})
		w.Must(err)
		if stored := fmt.Sprint(entries); strings.Contains(stored, key) {
			t.Errorf("the trail holds the key: %s", stored)
		}
		w.tax.get("/audit", "http://shop.example/…/eur → http://shop.example/…/usd")
		w.tax.send(first, "{}", http.StatusUnprocessableEntity, "enter again: url", "!body")
		w.tax.send(first, `{"secrets": {"url": "http://shop.example/new/eur"}}`, http.StatusNoContent)
		if body := w.stored(store.KindTarget, "rates").Body; !strings.Contains(body, "/new/eur") || !strings.Contains(body, key) {
			t.Errorf("restored as\n%s", body)
		}
	})
}

func TestARestoredGroupHasItsMembers(t *testing.T) {
	eachEngine(t, func(_ *testing.T, w team) {
		w.admin.send("POST /api/v1/groups", `{"id": "law"}`, http.StatusCreated)
		w.admin.send("PUT /api/v1/users/hu", `{"role": "editor", "groups": ["hr", "law"]}`, http.StatusNoContent)
		w.admin.send("DELETE /api/v1/groups/law?confirm=true", "", http.StatusNoContent)
		w.admin.get("/api/v1/users", "!law")
		w.admin.send("POST /api/v1"+w.restoring(), "{}", http.StatusNoContent)
		w.hr.get("/api/v1/groups/law")
	})
}

func TestAFormerAdminSeesNoOtherAccounts(t *testing.T) {
	eachEngine(t, func(t *testing.T, w team) {
		w.admin.send("POST /api/v1/users", `{"name": "di", "role": "admin"}`, http.StatusCreated)
		demoted := manage.Rights{Role: radar.Editor, Groups: []string{"tax"}}
		w.Must(manage.New(w.Engine).ChangeUser(t.Context(), owner, "ana", demoted))
		w.admin.get("/api/v1/audit", "ana logged in", "!“di”")
	})
}

func TestTheOwnersLoginIsListed(t *testing.T) {
	eachEngine(t, func(t *testing.T, w team) {
		person{t: t, handler: w.admin.handler}.send("POST /login", "password=correct+horse+battery", http.StatusSeeOther)
		w.admin.get("/api/v1/audit?action=login", `"the owner logged in"`)
	})
}

func TestABackupCarriesTheTeamToPostgreSQL(t *testing.T) {
	eachEngine(t, func(t *testing.T, w team) {
		w.List("gazette", "An old notice")
		w.List("gazette", "A new levy", "An old notice")
		w.tax.send("PUT /api/v1/events/1/handled", `{"note": "Filed"}`, http.StatusNoContent)
		w.tax.send("POST /api/v1/targets", kettle("1h", "a"), http.StatusCreated)
		w.tax.send("DELETE /api/v1/targets/kettle?confirm=true", "", http.StatusNoContent)
		restore := "POST /api/v1" + w.restoring()

		backup, address := filepath.Join(t.TempDir(), "backup.db"), storetest.Postgres(t)
		w.Must(store.Backup(t.Context(), w.Database.Reveal(), backup))
		_, err := storetest.Open(t, backup).CopyTo(t.Context(), storetest.Open(t, address))
		w.Must(err)
		moved := enginetest.Open(t, fmt.Sprintf("database: %q\ngroups: [{id: tax}, {id: hr}]", address))
		handler, err := server.New(t.Context(), moved, server.Options{})
		w.Must(err)
		w.tax.handler, w.hr.handler = handler, handler

		w.tax.get("/events/1", "handled by bo: Filed")
		w.hr.get("/events/1", "!Filed")
		w.hr.get("/audit", "!kettle")
		w.tax.send(restore, "{}", http.StatusNoContent)
		w.tax.get("/api/v1/audit?limit=2", "bo restored the target")
	})
}

func TestBrowserHandlesAnEventAndRestoresAVersion(t *testing.T) {
	w := historytest.New(t, time.Now(), departments)
	handler, err := server.New(t.Context(), w.Engine, server.Options{})
	w.Must(err)
	site := httptest.NewServer(handler)
	t.Cleanup(site.Close)
	w.List("gazette", "An old notice")
	w.List("gazette", "A new levy", "An old notice")
	bo := person{t: t, handler: handler, token: usertest.Add(t, w.Engine, "bo", radar.Editor, "tax").APIToken()}
	bo.send("POST /api/v1/targets", kettle("1h", "a"), http.StatusCreated)
	bo.send("PUT /api/v1/targets/kettle", kettle("10m", "a"), http.StatusOK)

	sees := func(selector string) chromedp.Action[chromedp.Void] {
		return chromedp.WaitVisible(chromedp.CSS(selector))
	}
	types := func(field, text string) chromedp.Action[chromedp.Void] {
		return chromedp.SendKeys(chromedp.CSS("[name="+field+"]"), text+kb.Enter)
	}
	browsertest.Do(browsertest.Start(t), t,
		chromedp.Navigate(site.URL+"/targets/gazette"), types("password", "correct horse battery"),
		browsertest.Click(`[action="/events/1/handled"] button`), sees("#event-1 .handled"),
		chromedp.Navigate(site.URL+"/events/1"), browsertest.Click("button[name=undo]"), sees("[name=note]:not([required])"),
		types("note", "Filed"), sees(".note"),
		chromedp.Navigate(site.URL+"/audit?subject=kettle"), browsertest.Click(`[href$="before=1"]`),
		browsertest.Click(`[action$="/restore"] .primary`), sees(".trail"))
	bo.get("/api/v1/events/1", `"note":"Filed"`)
	bo.get("/api/v1/audit", "the owner reopened an event", "the owner restored the target “kettle” (as before entry ", "10m → 1h")
}

func TestTheAPIRefusesInThePersonsLanguage(t *testing.T) {
	eachEngine(t, func(_ *testing.T, w team) {
		w.tax.send("POST /language", "language=zh", http.StatusSeeOther)
		w.tax.send("GET /api/v1/events/9", "", http.StatusNotFound, "没有事件 9")
		w.hr.send("GET /api/v1/events/9", "", http.StatusNotFound, "there is no event 9")
		w.tax.send("GET /api/v1/users", "", http.StatusForbidden, "只有管理员")
		w.tax.send("GET /api/v1/audit?action=x", "", http.StatusUnprocessableEntity, "不是有效的操作", "query.action")
		w.tax.send("POST /api/v1/targets", `{"id": "a", "url": "http://shop.example/", "intervall": "1h"}`,
			http.StatusUnprocessableEntity, "是不是", "!did you mean")
	})
}
