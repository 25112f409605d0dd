package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/history/stats"
	"plfm-radar/internal/testkit/storetest"
)

func priced(class string, price int) string {
	return fmt.Sprintf(`<html><body><h1>Phone</h1><span class=%q>¥%d</span></body></html>`, class, price)
}

// dayByDay makes the clock stand at noon on a day of March 2026, and returns what sets the day.
func (c *client) dayByDay() func(int) {
	day := 1
	c.Scanner.Now = func() time.Time { return time.Date(2026, 3, day, 12, 0, 0, 5e8, time.UTC) }
	c.Deliverer.Now = c.Scanner.Now
	return func(to int) { day = to }
}

func TestMarkingByFilterAndTakingFeedbackBack(t *testing.T) {
	c, shop := newClient(t, loopback), newSite(t, "")
	turn := c.dayByDay()
	c.call("POST /groups", `{"id":"desk"}`, 201)
	c.call("POST /targets", `{"id":"phone","url":"`+shop.URL+`/1","fields":{"price":"span.price"}}`, 201)
	c.call("POST /targets", `{"id":"lamp","group":"desk","url":"`+shop.URL+`/2","fields":{"price":"span.price"}}`, 201)
	for i, price := range []int{1899, 1599, 1600, 1610} {
		turn(i + 1)
		c.scan("phone", shop, priced("price", price))
		c.scan("lamp", shop, priced("price", price))
	}
	for _, step := range [][2]string{
		{`{"up_to":6,"target":"phone","level":"high"}`, "[6,5,4,3,2]"},
		{`{"up_to":4,"group":"desk"}`, "[6,5,3]"},
		{`{"up_to":6,"target":"phone"}`, "[6]"},
	} {
		c.call("POST /events/read", step[0], 200)
		c.call("GET /events?unread=true", "", 200).has("data.id", step[1])
	}
	c.call("POST /events/read", `{"up_to":6,"level":"urgent"}`, 422)

	c.call("POST /events/1/feedback", `{"kind":"opened"}`, 204)
	c.call("POST /events/1/feedback", `{"kind":"dismissed"}`, 204)
	for range 2 {
		c.call("DELETE /events/1/feedback/dismissed", "", 204)
		c.call("GET /events/1", "", 200).has("feedback", `["opened"]`)
	}
	c.call("DELETE /events/1/feedback/liked", "", 422)
}

func TestAPriceFromScanToAlert(t *testing.T) {
	c, shop, hook := newClient(t, loopback), newSite(t, ""), newSite(t, "")
	turn := c.dayByDay()
	c.call("POST /channels", `{"id":"hook","type":"webhook","url":"`+hook.URL+`"}`, 201)
	definition := `{"id":"phone","url":"` + shop.URL + `","fields":{"price":"span.price"}`
	c.call("POST /targets", definition+"}", 201)
	for i, price := range []int{1899, 1599, 1600} {
		turn(i + 1)
		c.scan("phone", shop, priced("price", price))
	}

	next := c.call("GET /events?limit=1", "", 200).has("data.new", "[1600]").get("next")
	c.call("GET /events?limit=1&cursor="+next, "", 200).has("data.new", "[1599]", "next", "")
	for query, want := range map[string]string{
		"order=oldest": "[1,2]", "order=oldest&cursor=1": "[2]", "level=high": "[1]", "target=phone,gone": "[2,1]", "target=gone": "[]",
		"q=1,899": "[1]", "since=2026-03-03": "[2]", "until=12h": "[1]", "group=none": "[]", "item=none": "[]",
	} {
		c.call("GET /events?"+query, "", 200).has("data.id", want)
	}
	c.call("POST /events/read", `{"up_to":1}`, 200).has("up_to", "1")
	c.call("GET /events/read", "", 200).has("up_to", "1")
	c.call("GET /events?unread=true", "", 200).has("data.id", "[2]")

	c.call("GET /targets/phone/series", "", 200).has("data.points.value", "[[1899,1599,1600]]", "data.low", "[1599]", "data.change", "[-299]")
	c.call("GET /targets/phone/series?field=price&bucket=2d", "", 200).has("data.buckets.last", "[[1599,1600]]")
	c.call("GET /targets/phone/series?bucket=1s", "", 422)
	c.call("GET /targets/phone/snapshot?at="+c.call("GET /events/1", "", 200).has("fates.status", `["waiting"]`).get("at"), "", 200).has("fields.price", "1599")
	c.call("GET /targets/phone/compare?from=30d", "", 200).has("from", "2026-03-01T12:00:00Z", "differences.old", "[1899]", "differences.new", "[1600]")
	c.call("GET /targets/phone/compare?from=2026-03-01T12:00:00Z&to=2026-03-02T12:00:00Z", "", 200).has("differences.new", "[1599]")
	c.call("GET /targets/phone/compare", "", 200).has("differences.old", "[1599]")
	c.call("GET /targets/phone/compare?from=1h&to=2h", "", 422)
	c.call("GET /targets/phone/compare?from=30d&to=20d", "", 404)
	c.call("GET /targets/gone/compare", "", 404)
	c.call("GET /targets/phone/scans?limit=2", "", 200).has("data.events", "[1,1]", "next", "2")

	flush := func() {
		if err := c.Deliverer.Flush(t.Context(), c.Plan()); err != nil {
			t.Fatal(err)
		}
	}
	hook.serve(404, "")
	flush()
	alert := "/alerts/" + c.call("GET /events/1", "", 200).has("fates.status", `["failed"]`, "verdicts.level", `["high"]`).body.Object().Get("fates").List()[0].Object().Get("alert").String()
	c.call("GET /alerts?status=failed&channel=hook", "", 200).has("data.channel", `["hook"]`)
	c.call("POST /alerts/resend", "", 202).has("ids", `["`+strings.TrimPrefix(alert, "/alerts/")+`"]`)
	c.call("GET "+alert, "", 200).has("status", "pending")
	c.call("POST /alerts/resend", "", 202).has("ids", "[]")
	flush()
	hook.serve(200, "")
	c.call("POST "+alert+"/resend", "", 202)
	flush()
	c.call("GET "+alert, "", 200).has("status", "sent")
	c.call("GET "+alert+"/events", "", 200).has("data.id", "[1,2]")
	c.call("POST "+alert+"/resend", "", 409)
	c.call("POST /events/1/feedback", `{"kind":"dismissed"}`, 204)
	c.call("GET /events/1", "", 200).has("feedback", `["dismissed"]`)

	turn(4)
	if err := stats.Tally(t.Context(), c.Store, c.Plan()); err != nil {
		t.Fatal(err)
	}
	c.call("GET /stats", "", 200).has("total.scans", "3", "total.dismissed", "1")
	c.call("GET /reports?since=7d&language=zh", "", 200).has("data.changes", "[2]", "data.language", `["zh"]`)
	c.call("GET /reports/html?since=7d", "", 200).says("<!doctype html>").says("1,599")
	c.call("POST /backtest", "", 200).has("events", "2", "would.events", "2")
	c.call("POST /backtest?target=phone", `{"target":`+definition+`,"alert_on":["restock"]}}`, 200).has("would.events", "0", "differing", "2")
	c.call("GET /targets/phone", "", 200).has("definition.alert_on", "")

	c.call("DELETE /targets/phone", "", 204)
	c.call("GET /targets/phone/snapshot", "", 200).has("fields.price", "1600")
	noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC).In(c.Plan().Zone).Format(time.DateTime)
	for query, want := range map[string]string{
		"?target=phone&since=2026-03-03": `{"target":"phone","item":null,"field":"price","at":"2026-03-03T12:00:00Z","value":1600}` + "\n",
		"?format=excel&until=2026-03-02": "\uFEFFtarget,item,field,at,value,name,at_local\n" +
			"phone,,price,2026-03-01T12:00:00Z,1899,phone," + noon + "\n",
	} {
		if got := c.call("GET /export/series"+query, "", 200).text; got != want {
			t.Errorf("%s exports %q, want %q", query, got, want)
		}
	}
}

func TestARankingItsItemsAndItsStories(t *testing.T) {
	s := newSite(t, "")
	c := newClient(t, loopback+`
defaults: {kind: rank, items: {select: "$[*]", key: title, fields: {title: $.title, url: $.url, hot: $.hot}}}
targets: [{id: a, url: "`+s.URL+`/a"}, {id: b, url: "`+s.URL+`/b"}]`)
	turn := c.dayByDay()
	const (
		phone = `{"title":"华为发布新一代折叠屏手机","url":"https://news.example/1","hot":9007199254740993}`
		rain  = `{"title":"南方多地迎来持续强降雨天气","url":"https://news.example/2","hot":7}`
	)
	for i, page := range []string{phone + "," + rain, rain + "," + phone, phone} {
		turn(i + 1)
		c.scan("a", s, "["+page+"]")
	}
	c.scan("b", s, "["+phone+"]")

	c.call("GET /targets/a/snapshot?at=2026-03-02T13:00:00Z", "", 200).has("items.hot", "[7,9007199254740993]", "items.rank", "[1,2]")
	c.call("GET /targets/a/items", "", 200).has("data.left_at", `["2026-03-03T12:00:00Z",null]`)
	c.call("GET /targets/a/items?key=华为发布新一代折叠屏手机", "", 200).has("data.id", "[1]")
	c.call("GET /targets/a/series?field=rank&item=南方多地迎来持续强降雨天气", "", 200).has("data.points.value", "[[2,1,null]]")
	c.call("GET /items?q=华为&limit=1", "", 200).has("data.target", `["b"]`, "next", "3")
	c.call("GET /events?q=降雨", "", 200).has("data.type", `["removed"]`)
	if raw := c.call("GET /items/2", "", 200).get("raw"); !strings.Contains(raw, "news.example/2") {
		t.Errorf("the source row is %q", raw)
	}
	c.call("GET /stories", "", 200).has("data.items.target", `[["a","b"]]`)
	c.call("GET /stories/1", "", 200).has("items.id", "[1,3]", "sources", `["a","b"]`, "timeline.peak", "[1,1]")
	c.call("GET /stories/3", "", 404)
}

func TestSteeringATargetOfTheFile(t *testing.T) {
	s := newSite(t, "")
	c := newClient(t, loopback+`targets: [{id: t, url: "`+s.URL+`"}]`)
	c.dayByDay()
	c.scan("t", s, "<p>hello</p>")
	c.call("POST /targets/t/pause", "", 204)
	c.call("POST /targets/t/scan", "", 409)
	c.call("POST /targets/t/snooze", `{"for":"2h"}`, 204)
	c.call("GET /targets/t", "", 200).has("paused", "true", "snoozed_until", "2026-03-01T14:00:00Z", "health", "ok")
	c.call("POST /targets/t/resume", "", 204)
	c.call("POST /targets/t/snooze", `{"for":0}`, 204)
	c.call("POST /targets/t/scan", "", 202)
	c.call("GET /targets/t", "", 200).has("paused", "false", "snoozed_until", "", "due_at", "")
}

func TestSuggestThenRepairOrAccept(t *testing.T) {
	c, s := newClient(t, loopback), newSite(t, priced("price", 1899))
	best := c.call("POST /suggest", `{"url":"`+s.URL+`","kind":"product"}`, 200).body.Object().Get("data").List()[0]
	c.call("POST /preview", at(best, "definition").String(), 200).has("kind", "product", "fields.price", "1899", "error", "")
	c.call("GET /targets", "", 200).has("data", "[]")

	c.call("POST /targets", `{"id":"t","url":"`+s.URL+`","fields":{"price":"span.price"}}`, 201)
	c.scan("t", s, priced("price", 1899))
	c.call("POST /targets/t/accept", "", 409)
	c.call("POST /targets/t/repair", "", 409)
	c.scan("t", s, priced("cost", 1899))
	c.call("GET /targets/t/repair", "", 200).has("fixes.old", `["span.price"]`, "fixes.reads", "[[1899]]", "missing", "")
	c.call("POST /targets/t/repair", "", 200)
	c.scan("t", s, priced("cost", 1599))
	c.call("GET /events?level=high", "", 200).has("data.old", "[1899]")
	c.scan("t", s, "<p>gone for good</p>")
	c.call("POST /targets/t/accept", "", 409).says("price will no longer be watched")
	c.call("POST /targets/t/accept?confirm=true", "", 200).has("status", "ok")
}

func TestASeriesPastItsLimitIsRefusedAndNotCut(t *testing.T) {
	s := newSite(t, "")
	c := newClient(t, loopback+`targets: [{id: t, url: "`+s.URL+`", fields: {price: span.price}}]`)
	c.scan("t", s, priced("price", 1899))
	storetest.Exec(t, c.Database.Reveal(), `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
		INSERT INTO points SELECT series_id, at - i, i FROM n, points`)
	c.call("GET /targets/t/series", "", 422).says("50000")
}
