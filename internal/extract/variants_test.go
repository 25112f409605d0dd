package extract

import (
	"strings"
	"testing"

	"golang.org/x/net/html/charset"

	"plfm-radar/internal/radar"
)

const (
	// notice can be written in GBK and in Big5.
	notice     = "市政府公告"
	noticePage = "<html><head></head><body><b>" + notice + "</b>"
	noticeJSON = `{"b": "` + notice + `"}`
	noticeRSS  = `<rss version="2.0"><channel><item><title>` + notice + `</title><link>https://n.example/1</link></item></channel></rss>`
	noticeFeed = `{"version": "https://jsonfeed.org/version/1.1", "items": [{"id": "1", "title": "` + notice + `"}]}`
	phpWarning = "<br />\n<b>Warning</b>: Undefined index in <b>feed.php</b><br />\n"
)

var (
	readsPage = Rules{Fields: named("title", "b")}
	readsJSON = Rules{Fields: named("title", "$.b")}
	readsFeed = Rules{Kind: radar.KindFeed}
	readsRows = list("item", Field{Name: "title", Select: "title"}, Field{Name: "url", Select: "link", Required: true})
)

func encoded(t testing.TB, label, text string) string {
	t.Helper()
	encoding, _ := charset.Lookup(label)
	body, err := encoding.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func declaring(label string) string { return `<?xml version="1.0" encoding="` + label + `"?>` + "\n" }

func TestRepliesAsTheyReallyCome(t *testing.T) {
	padding := strings.Repeat(" ", 6000)
	stated := func(rules Rules, label string) Rules { rules.Encoding = label; return rules }
	for name, c := range map[string]struct {
		rules             Rules
		contentType, body string
	}{
		"page, charset in the header": {readsPage, "text/html; charset=gbk", encoded(t, "gbk", noticePage)},
		"page, charset in meta":       {readsPage, "text/html", encoded(t, "big5", `<HTML><META CHARSET="Big5"><B>`+notice+"</B>")},
		"page, stated over header":    {stated(readsPage, "GB2312"), "text/html; charset=utf-8", encoded(t, "gbk", noticePage)},
		"page, mark over header":      {readsPage, "text/html; charset=gbk", byteOrderMark + noticePage},
		"page, UTF-16":                {readsPage, "text/html", encoded(t, "utf-16le", byteOrderMark+noticePage)},
		"page, undeclared GBK":        {readsPage, "text/html", encoded(t, "gbk", noticePage)},
		"page, GBK served as UTF-8":   {readsPage, "text/html; charset=utf-8", encoded(t, "gbk", noticePage)},
		"page, UTF-8 served as Latin": {readsPage, "text/html; charset=iso-8859-1", noticePage},
		"page, late GBK":              {readsPage, "text/html", encoded(t, "gbk", "<html>"+padding+`<meta charset="gbk">`+noticePage)},
		"page, late UTF-8":            {readsPage, "text/html", "<html>" + padding + noticePage},

		"JSON, late UTF-8":         {readsJSON, "application/json", `{"a": 1,` + padding + noticeJSON[1:]},
		"JSON, GBK":                {readsJSON, "application/json;charset=GBK", encoded(t, "gbk", noticeJSON)},
		"JSON, UTF-16":             {readsJSON, "", encoded(t, "utf-16be", byteOrderMark+noticeJSON)},
		"JSON, marks and spaces":   {readsJSON, "", byteOrderMark + "\r\n" + byteOrderMark + noticeJSON},
		"JSON, signed by a cache":  {readsJSON, "", noticeJSON + "\n<!-- served in 0.1s -->\n"},
		"JSON Feed, GBK":           {readsFeed, "application/json; charset=gbk", encoded(t, "gbk", noticeFeed)},
		"JSON Feed, UTF-16":        {readsFeed, "", encoded(t, "utf-16le", byteOrderMark+noticeFeed)},
		"JSON Feed, after a space": {readsFeed, "", "\n" + byteOrderMark + noticeFeed},

		"RSS, charset in the header":   {readsFeed, "text/xml; charset=gbk", encoded(t, "gbk", `<?xml version="1.0"?>`+noticeRSS)},
		"RSS, declaration over header": {readsFeed, "text/xml; charset=utf-8", encoded(t, "big5", declaring("big5")+noticeRSS)},
		"RSS, stated over declaration": {stated(readsFeed, "utf-8"), "text/xml", declaring("utf-16") + noticeRSS},
		"RSS, UTF-16":                  {readsFeed, "text/xml", encoded(t, "utf-16le", byteOrderMark+declaring("UTF-16")+noticeRSS)},
		"RSS, wrongly declared":        {readsFeed, "text/xml", declaring("utf-16") + noticeRSS},
		"RSS, upper case":              {readsFeed, "", strings.ToUpper(noticeRSS)},
		"RSS, after blank lines":       {readsFeed, "text/xml", encoded(t, "gbk", "\r\n\r\n"+declaring("gb2312")+noticeRSS)},
		"RSS, after a warning":         {readsFeed, "text/html", encoded(t, "gbk", phpWarning+declaring("gbk")+noticeRSS)},
		"RSS, after words":             {readsFeed, "text/xml", "Notice: x\n" + noticeRSS},
		"RSS, after a long comment":    {readsFeed, "text/xml", declaring("utf-8") + "<!-- <rss> " + padding + "-->" + noticeRSS},
		"RSS rows, declared":           {readsRows, "application/xml", encoded(t, "gbk", declaring("gbk")+noticeRSS)},
		"RSS rows, after a warning":    {readsRows, "text/html", phpWarning + declaring("utf-8") + noticeRSS},
	} {
		result := mustCompile(t, c.rules).Extract(document(c.contentType, c.body), now)
		fields := result.Snapshot.Fields
		if len(result.Snapshot.Items) == 1 {
			fields = result.Snapshot.Items[0].Fields
		}
		if got := fields.Get("title").String(); got != notice || !result.Defect.IsZero() || len(result.Warnings) > 0 {
			t.Errorf("%s: got %q, defect %q, warnings %v", name, got, result.Defect.EN, result.Warnings)
		}
	}
}

func TestTextThatCannotBeDecodedIsABrokenRead(t *testing.T) {
	for body, rules := range map[string]Rules{noticePage: readsPage, noticeJSON: readsJSON, noticeRSS: readsFeed} {
		rules.Encoding = "utf-8"
		result := mustCompile(t, rules).Extract(document("text/html", encoded(t, "gbk", body)), now)
		if !result.Unreadable || !strings.Contains(result.Defect.EN, "set `encoding`") {
			t.Errorf("%s: got %q", body, result.Defect.EN)
		}
	}
}
