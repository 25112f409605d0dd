package editor

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"plfm-radar/internal/scan"
)

// frame follows the picker's frame.
func (p *page) frame() *page {
	p.Helper()
	return p.get(attribute(p.all("iframe")[0], "src"))
}

func (p *page) click(selector, mode string) *page {
	p.Helper()
	return p.press("element:"+attribute(p.frame().all(selector)[0], markAttribute), "mode", mode)
}

func (p *page) choose(way int) *page {
	p.Helper()
	return p.press(attribute(p.all(".ways button")[way], "value"))
}

func TestTheFrameRunsAndLoadsNothing(t *testing.T) {
	r := start(t, loopback)
	r.publish("/busy", `<html><head><meta http-equiv="refresh" content="600"><base href="/"><link rel="stylesheet" href="shop.css"><link rel="preload" href="/away">
<style>@import "/away"; p{color:red;background:URL('/away')}</style><script src="/away"></script></head>
<body onload="away()"><p style="margin:1px;background:url(/away)" data-radar="0">Opening hours</p><a href="/away" ping="/away">More</a><img src="/away" srcset="/away 2x" onerror="away()">
<iframe src="/inner"></iframe><svg><image href="/away"/></svg><form action="/away"><input type="image" src="/away"></form><noscript><img src="/away"></noscript><table background="/away"></table></body></html>`)
	p := r.get("/new-target").press("picker", "url", "SITE/busy")
	frame := p.frame().shows("p", "Opening hours").shows("style", ".now{color:#c00").shows("style", "p{color:red")
	for _, unwanted := range []string{"away", "<iframe", "<script", "tracker"} {
		if strings.Contains(frame.body, unwanted) {
			t.Errorf("the frame holds %q:\n%s", unwanted, frame.body)
		}
	}
	if policy := frame.header.Get("Content-Security-Policy"); policy != framePolicy || attribute(p.all("iframe")[0], "sandbox") != "allow-same-origin" {
		t.Errorf("the frame is not confined: %s", policy)
	}
	// A frame of the same site is read as part of the page.
	if got := r.requests(); got != "/busy /inner /shop.css" {
		t.Errorf("the site was asked for %q", got)
	}
}

func TestClicksMakeAListAndAValueOfEachRow(t *testing.T) {
	r := start(t, loopback)
	p := r.get("/new-target").press("picker", "url", "SITE/news").shows("#preview", "Ferry timetable")
	p = p.click("h1", "list").shows("#picked", "Nothing repeats")
	p = p.click(".jobs li", "list").shows("#preview .rows", "Welder wanted")
	p = p.click("h1", "column").shows("#picked", "outside the list")
	p = p.click(".jobs li:nth-child(2) .team", "column").shows("#preview .rows", "Weld team")
	p.click("h1", "value").shows("#preview .values", "Harbour news").shows("#picked", "Harbour news").press("drop:title").shows(".page-text", "Welder wanted")
}

func TestAPickReplacesWhatATemplateReads(t *testing.T) {
	r := start(t, loopback+"\ntemplates: {rows: {kind: list, interval: 7m, allow_empty: true, items: {select: h1, fields: {title: ., author: {select: b, required: true}}}}}")
	open := func() *page { return r.get("/new-target").press("picker", "url", "SITE/news", "use", "rows") }
	open().click("h1", "value").shows("#preview .values", "Harbour news").click(".jobs .team", "value").press("save", "id", "one")
	open().click(".jobs li", "list").shows("#preview .rows", "Welder wanted").press("save", "id", "jobs")
	open().press("look").choose(0).shows("#preview .rows", "Ferry timetable").press("save", "id", "chosen")
	r.get("/edit/one").press("save")
	if one := r.Plan().Target("one"); one == nil || one.Rules.Items != nil || len(one.Rules.Fields) != 2 || one.Interval != 7*time.Minute {
		t.Errorf("the single values were saved as %+v", one)
	}
	for _, id := range []string{"jobs", "chosen"} {
		if _, mixed := r.Plan().Target(id).Extractor.Shape().ItemFields["author"]; mixed {
			t.Errorf("%s kept a field of the template's rows", id)
		}
	}
}

func TestJSONIsAClickableTree(t *testing.T) {
	r := start(t, loopback)
	p := r.get("/new-target").press("picker", "url", "SITE/api").shows(".tree", "Noon tide").shows("#preview", "data.stock")
	p = p.press(`value:$.data["list-price"]`).shows("#preview .values", "42")
	p.press("rows:$.data.tides").press("value:$.data.tides[1].depth.metres").shows("#preview .rows", "Evening tide").press("save")
	r.wantStored(target, "page", "items.select", "$.data.tides[*]")
	r.wantStored(target, "page", "items.fields.metres", "$.depth.metres")
}

func TestRepliesAreFewSmallAndBrief(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c replies
		keep := func(key string, size int) {
			r := reply{key: key, token: key, at: time.Now()}
			r.doc.Body = make([]byte, size)
			c.keep(r)
		}
		want := func(key string, kept bool) {
			t.Helper()
			if _, found := c.named(key); found != kept {
				t.Errorf("%s is kept: %t, want %t", key, found, kept)
			}
		}
		for i := range maxReplies + 1 {
			keep(fmt.Sprint(i), 1)
		}
		want("0", false)
		want("1", true)
		keep("large", maxReplyBytes)
		want("8", false)
		want("large", true)
		<-time.After(replyLife + time.Second)
		want("large", false)
	})
}

func TestAClickedAmountIsWatchedAsAPrice(t *testing.T) {
	r := start(t, loopback)
	const shop = `<title>保温杯</title><h1>保温杯</h1><p>售价 ¥88</p><p>会员 <em>%d</em>元</p>`
	r.publish("/cup", fmt.Sprintf(shop, 66))
	r.get("/new-target").press("picker", "url", "SITE/cup").click("em", "value").press("save", "id", "cup")
	r.scanAll()
	r.publish("/cup", fmt.Sprintf(shop, 55))
	result, err := r.Scanner.Scan(t.Context(), scan.Job{Plan: r.Plan(), Target: r.Plan().Target("cup")})
	r.must(err)
	if e := result.Events; len(e) != 1 || e[0].Field != "price" || e[0].New.String() != "55" {
		t.Errorf("the events are %+v", e)
	}
}

func TestTheUserSaysWhatAClickIs(t *testing.T) {
	r := start(t, loopback)
	p := r.get("/new-target").press("picker", "url", "SITE/kettle").click(".member", "value").shows("#preview .price", "¥149")
	p = p.press("as:number").shows("#preview .price", "¥199").shows("#picked", "member 149")
	p = p.press("as:stock").shows("#picked", "cannot tell")
	p.values.Set("meaning", "title")
	p.click(".promo", "value").shows("#picked", "title Free descaler").press("save")
	r.wantStored(target, "page", "fields", `{"title":"p.promo"}`)
}

func TestLookingAgainKeepsAPickAndRenewsAGuess(t *testing.T) {
	r := start(t, loopback)
	picked := r.get("/new-target").press("picker", "url", "SITE/kettle").click(".member", "value")
	guessed := r.get("/new-target").press("look", "url", "SITE/kettle").shows("#age", "As the page was at")
	picked = picked.press("look").shows("#preview .price", "¥149")
	picked.press("redraw").shows("#preview .price", "¥149")
	r.publish("/kettle", newsPage())
	guessed.press("look").shows("#preview .rows", "Ferry timetable")
}

func TestAnotherAddressHasItsOwnNameAndRules(t *testing.T) {
	r := start(t, loopback)
	first := func() *page {
		return r.get("/new-target").press("picker", "url", "SITE/kettle").click(".member", "value")
	}
	first().press("save", "url", "SITE/news", "id", "news")
	first().press("save", "url", "SITE/news", "id", "named", "name", "Mine")
	first().press("save", "url", "SITE/gone", "id", "gone").shows(beside("url"), "404").press("save")
	for id, name := range map[string]string{"news": "Harbour news", "named": "Mine", "gone": ""} {
		stored := r.stored(target, id)
		if got := stored.Get("name").String(); got != name || !stored.Get("fields").IsNull() || stored.Get("kind").String() == "product" {
			t.Errorf("%s was saved as %s", id, stored)
		}
	}
}

func TestAPreviewKnowsItsAge(t *testing.T) {
	p := targetPage{FetchedAt: time.Now().Add(-7*time.Minute - time.Second)}
	if p.Age() != 7*time.Minute {
		t.Errorf("it is %s old", p.Age())
	}
}
