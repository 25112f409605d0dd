package api_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/testkit/storetest"
)

func TestLifeOfEachKindOfDefinition(t *testing.T) {
	c := newClient(t, loopback+`
channels: [{id: filed, type: webhook, url: "https://hooks.example/a"}]
groups: [{id: filed}]
targets: [{id: filed, url: "https://shop.example/"}]`)
	for path, body := range map[string]string{
		"targets":  `{"id":%q,"url":"https://shop.example/${HOME}","confirm":%d}`,
		"groups":   `{"id":%q,"keywords":{"融资":5},"spread":%d}`,
		"channels": `{"id":%q,"type":"webhook","url":"https://hooks.example/b","rate":"%d/m"}`,
	} {
		one, first, second := " /"+path+"/new", fmt.Sprintf(body, "new", 2), fmt.Sprintf(body, "new", 3)
		made := c.call("POST /"+path, "\uFEFF"+first, 201).has("id", "new", "origin", "web", "warnings", "[]")
		tag := made.header.Get("ETag")
		if read := c.call("GET"+one, "", 200); read.header.Get("ETag") != tag || made.header.Get("Location") != path+"/new" {
			t.Errorf("created with %v, and read with %v", made.header, read.header)
		} else if path != "channels" {
			read.has("definition", first)
		}
		c.call("GET /"+path, "", 200).has("data.id", `["filed","new"]`, "next", "")
		c.call("POST /"+path, first, 409).says("taken")
		c.call("POST /"+path, fmt.Sprintf(body, "filed", 2), 409)
		c.call("PUT /"+path+"/filed", first, 409).says("configuration file")
		c.call("DELETE /"+path+"/filed", "", 409)
		c.call("PUT"+one, fmt.Sprintf(body, "renamed", 2), 422).has("errors.location", `["body.id"]`)
		newer := c.call("PUT"+one, second, 200, "If-Match", tag).header.Get("ETag")
		c.call("PUT"+one, first, 412, "If-Match", tag)
		c.call("DELETE"+one, "", 412, "If-Match", tag)
		c.call("DELETE"+one, "", 204, "If-Match", "W/"+newer)
		for _, method := range []string{"GET", "PUT", "DELETE"} {
			c.call(method+one, first, 404)
		}
	}
}

func TestBadRequestsSayWhatIsWrongAndSaveNothing(t *testing.T) {
	c := newClient(t, "language: en")
	c.call("POST /groups", `{"id":"used"}`, 201)
	c.call("POST /targets", `{"id":"kept","url":"https://a.example/","group":"used"}`, 201)
	for _, test := range []struct {
		line, body string
		status     int
		says       string
	}{
		{"POST /targets", `{"id":"x","url":"https://a.example/","fields":{"a":"span["}}`, 422, `"body.fields.a`},
		{"POST /targets", `{"id":"x","url":"https://a.example/","intervall":5}`, 422, "did you mean"},
		{"POST /targets", `{"url":"https://a.example/"}`, 422, "id"},
		{"POST /targets", `{"id":"x","headers":{"Cookie":"hunter2"`, 400, "not JSON"},
		{"POST /targets", `["hunter2"]`, 422, "object"},
		{"POST /targets", `null`, 422, "object"},
		{"POST /targets", ``, 400, "required"},
		{"POST /targets", `{"name":"` + strings.Repeat("x", 2<<20) + `"}`, 413, "limit"},
		{"DELETE /groups/used", "", 409, "kept: will leave the group used"},
		{"PUT /settings", `{"fetch":{"allow_private":["10.0.0.0/8"]}}`, 422, "configuration file"},
		{"POST /suggest", `{"url":["hunter2"]}`, 422, "body.url"},
		{"POST /suggest", `{"url":"https://a.example/","kind":"lst"}`, 422, "body.kind"},
		{"POST /targets/kept/snooze", `{"for":"soon"}`, 422, "body.for"},
		{"POST /backtest", `{"target":"kept"}`, 422, "body.target"},
		{"GET /events?lowest=high", "", 422, "lowest"},
		{"GET /events?level=top", "", 422, "query.level"},
		{"GET /events?cursor=abc", "", 422, "query.cursor"},
		{"GET /events?limit=501", "", 422, "query.limit"},
		{"GET /events?target=a&target=b", "", 422, "query.target"},
		{"GET /events?since=whenever", "", 422, "query.since"},
		{"GET /events?q=" + strings.Repeat("x", 201), "", 422, "200"},
		{"GET /events?target=t" + strings.Repeat(",t", 20), "", 422, "20"},
		{"POST /preview", `{"kind":"push","secret":"hunter2"}`, 422, "nothing to preview"},
		{"POST /channels/test", `{"type":"webhok","secret":"hunter2"}`, 422, "body.type"},
		{"POST /bulk/pause", `{"ids":[]}`, 422, "body.ids"},
		{"POST /bulk/move", `{"ids":["kept"]}`, 422, "groups"},
		{"POST /bulk/create", `{"targets":["hunter2"]}`, 422, "body.targets[0]"},
		{"GET /export/everything", "", 422, "path.table"},
		{"GET /export/scans?item=a", "", 422, "query.item"},
		{"GET /items", "", 422, "query.q"},
		{"GET /targets/%00", "", 422, "path.id"},
		{"GET /targets/kept/snapshot", "", 404, "no good scan"},
	} {
		if got := c.call(test.line, test.body, test.status).says(test.says); strings.Contains(got.text, "hunter2") {
			t.Errorf("%s repeats what was sent: %s", test.line, got.text)
		}
	}
	for _, line := range []string{
		"GET /events/9", "GET /items/9", "GET /stories/9", "GET /alerts/x", "POST /alerts/x/resend", "POST /channels/x/test", "DELETE /tokens/9",
		"POST /targets/x/pause", "GET /targets/x/scans", "GET /targets/x/series", "GET /reports?group=x", "POST /backtest?target=x",
		"GET /export/events?target=x", "GET /reports/html?group=x",
	} {
		c.call(line, "", 404)
	}
	c.call("GET /targets", "", 200).has("data.id", `["kept"]`)
}

func TestPrivateAddressesAreRefusedUnlessAllowed(t *testing.T) {
	c, s := newClient(t, "language: en"), newSite(t, "<p>private</p>")
	for _, line := range []string{"POST /targets", "POST /preview"} {
		c.call(line, `{"id":"x","url":"`+s.URL+`"}`, 422).says("allow_private")
	}
	c.call("POST /suggest", `{"url":"`+s.URL+`"}`, 422).says("allow_private").has("errors.location", `["body.url"]`)
	c.call("POST /bulk/create", `{"targets":[{"id":"x","url":"`+s.URL+`"}]}`, 422).says("allow_private")
	c.call("POST /channels/test", `{"type":"webhook","url":"`+s.URL+`"}`, 422).says("allow_private")
	if s.asked() != "" {
		t.Errorf("the site was asked for %s", s.asked())
	}
}

func TestSecretsAreKeptAndNeverShown(t *testing.T) {
	s, other := newSite(t, "<p>ok</p>"), newSite(t, "<p>other</p>")
	c := newClient(t, loopback+"heartbeat_url: "+s.URL+"/hunter2")
	replies := []response{
		c.call("POST /channels", `{"id":"c","type":"webhook","url":"`+s.URL+`/hunter2"}`, 201),
		c.call("POST /targets", `{"id":"t","url":"`+s.URL+`/?token=hunter2","headers":{"Authorization":"hunter2"}}`, 201),
	}
	for _, path := range []string{"/channels/c", "/targets/t"} {
		replies = append(replies, c.call("PUT "+path, c.call("GET "+path, "", 200).get("definition"), 200))
	}
	c.call("POST /channels/c/test", "", 204)
	target := replies[1].get("definition")
	replies = append(replies, c.call("POST /preview", target, 200).has("fields.text", "ok"))
	c.call("POST /preview", strings.Replace(target, `"[hidden]"`, `"`+other.URL+`"`, 1), 422)
	if got := s.asked() + other.asked(); got != "/hunter2, /?token=hunter2 hunter2" {
		t.Errorf("the sites were asked for %s", got)
	}
	s.serve(404, "")
	replies = append(replies, c.call("POST /channels/c/test", "", 502), c.call("POST /preview", target, 502))
	for _, path := range []string{"/targets", "/channels", "/settings", "/export"} {
		replies = append(replies, c.call("GET "+path, "", 200))
	}
	for _, reply := range replies {
		if strings.Contains(reply.text, "hunter2") {
			t.Errorf("a secret shows in %s", reply.text)
		}
	}
	c.call("GET /export", "", 200).says("id: t")
}

func TestSettings(t *testing.T) {
	c := newClient(t, "language: en")
	tag := c.call("GET /settings", "", 200).has("definition", "{}", "file.language", "en").header.Get("ETag")
	c.call("PUT /settings", `{"timezone":"Asia/Tokyo"}`, 200, "If-Match", tag).has("definition.timezone", "Asia/Tokyo")
	c.call("PUT /settings", `{}`, 412, "If-Match", tag)
	if zone := c.Plan().Zone.String(); zone != "Asia/Tokyo" {
		t.Errorf("the zone is %s", zone)
	}
	c.call("PUT /settings", `{}`, 200).has("definition", "{}")
}

func TestTokens(t *testing.T) {
	c := newClient(t, "")
	token := c.call("POST /tokens", `{"name":"script"}`, 201).says("radar_api_").get("token")
	c.call("POST /tokens", `{"name":" "}`, 422)
	if list := c.call("GET /tokens", "", 200).has("data.name", `["script"]`); strings.Contains(list.text, token) {
		t.Error("the list shows the token")
	}
	c.call("DELETE /tokens/1", "", 204)
	c.call("GET /tokens", "", 200).has("data", "[]")
}

func TestASearchIsOneDefinitionWithATargetForEachTerm(t *testing.T) {
	c, s := newClient(t, loopback), newSite(t, "results")
	search := `{"id":"s","url":"` + s.URL + `/?q={term}","terms":["tea","rice"]}`
	c.call("POST /preview", search, 200).has("fields.text", "results")
	c.call("POST /targets", search, 201).has("id", "s")
	c.call("GET /targets", "", 200).has("data.id", `["s:tea","s:rice"]`)
	c.call("GET /targets/s:rice", "", 200).has("id", "s:rice", "definition.id", "s")
	c.call("GET /targets/s:salt", "", 404)
	c.call("DELETE /targets/s:salt", "", 404)
	c.call("POST /bulk/move", `{"ids":["s:rice"],"groups":[]}`, 409).says("will all move")
	c.call("POST /targets/s/pause", "", 204)
	c.call("GET /targets", "", 200).has("data.paused", "[true,true]")
	c.call("POST /bulk/resume", `{"ids":["s:rice","s"]}`, 200).has("ids", `["s:tea","s:rice"]`)
	c.call("PUT /targets/s", search, 200)
	c.call("DELETE /targets/s", "", 204)
}

func TestAChannelIsTestedBeforeItIsSaved(t *testing.T) {
	s, other := newSite(t, ""), newSite(t, "")
	c := newClient(t, loopback+`channels: [{id: filed, type: webhook, url: "`+s.URL+`/filed"}]`)
	c.call("POST /channels/test", `{"type":"webhook","url":"`+s.URL+`/new"}`, 204)
	c.call("GET /channels", "", 200).has("data.id", `["filed"]`)

	saved := c.call("POST /channels", `{"id":"c","type":"webhook","url":"`+s.URL+`/saved","secret":"hunter2"}`, 201).get("definition")
	c.call("POST /channels/test", saved, 204)
	c.call("POST /channels/test", `{"id":"c","type":"webhook","url":"`+other.URL+`","secret":"[hidden]"}`, 422).says("somewhere else")
	c.call("POST /channels/test", `{"id":"filed","type":"webhook","url":"[hidden]"}`, 409).says("configuration file")
	if got := s.asked() + other.asked(); got != "/new, /saved" {
		t.Errorf("the sites were asked for %s", got)
	}
	s.serve(404, "")
	c.call("POST /channels/test", saved, 502).says("404")
}

func TestStatusTellsOfAFileThatWasRefused(t *testing.T) {
	c := newClient(t, storetest.OnSQLite)
	c.call("GET /status", "", 200).has("version", "test", "error", "", "file_error", "")
	if err := os.WriteFile(filepath.Join(filepath.Dir(c.Database.Reveal()), "radar.yaml"), []byte("intervall: 5m"), 0o600); err != nil {
		t.Fatal(err)
	}
	c.Reload(t.Context())
	c.call("GET /status", "", 200).says("intervall")
}

func TestAPanicIsAnsweredWithAProblem(t *testing.T) {
	c, s := newClient(t, loopback), newSite(t, "<p>ok</p>")
	c.Scanner.Now = func() time.Time { panic("a fault of the program") }
	c.call("POST /preview", `{"url":"`+s.URL+`"}`, 500).says("internal error")
}

func TestMistakesAreInEnglishWhateverTheRadarsLanguage(t *testing.T) {
	c := newClient(t, "language: zh")
	c.call("POST /targets", `["x"]`, 422).has("detail", "the body must be a JSON object, with the keys of the configuration file")
	reply := c.call("POST /targets", `{"id":"x","url":"https://a.example/","intervall":5}`, 422)
	if !strings.Contains(reply.body.String(), "did you mean") {
		t.Errorf("got %s", reply.body.String())
	}
}
