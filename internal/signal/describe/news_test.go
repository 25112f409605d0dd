package describe_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/diff"
)

func toldIn(language radar.Language, e radar.Event) string {
	n := describe.Reader{Language: language, Zone: time.UTC}.News(e)
	return strings.Join(append([]string{n.Headline}, n.Details...), "|")
}

func TestOnlyTheChangedWordsAreTold(t *testing.T) {
	filler := strings.Repeat("and so on ", 20)
	for _, c := range [][3]string{
		{"open", "closed", "open → closed"},
		{filler + "for €1,200.50 a year. " + filler, filler + "for €1,400.50 a year. " + filler,
			"…and so on and so on and so on and so on for [€1,200.50 → €1,400.50] a year. and so on and so on and so on and…"},
		{"The office is shut on Mondays.", "The office is not shut on Mondays.", "The office is [added: not] shut on Mondays."},
		{"We may sell your data.", "We may sell data.", "We may sell [removed: your] data."},
		{"Applications close on 2031-05-01.", "Applications close on 2031-06-02.", "Applications close on [2031-05-01 → 2031-06-02]."},
		{"The form for this year is at https://a.example/x/1", "The form for this year is at https://a.example/y/1",
			"The form for this year is at [https://a.example/x/1 → https://a.example/y/1]"},
		{"申报截止日期为五月一日，逾期不补。", "申报截止日期为六月一日，逾期不补。", "申报截止日期为[五 → 六]月一日，逾期不补。"},
		{"本办法适用于全市各类企业，补贴标准为每人每月三百元，由所在区县财政承担。", "本办法适用于全市各类企业，补贴标准为每人每月五百元，由所在区县财政承担。",
			"…补贴标准为每人每月[三 → 五]百元，由所在区县财政承担。"},
		{"We do not sell data.\nReply within 15 days.", "We may sell data.\nReply within 30 days.\nDisputes go to court.",
			"the page changed in 3 places|We [do not → may] sell data.|Reply within [15 → 30] days.|added “Disputes go to court.”"},
		{"第一条 本办法自五月起施行。\n第二条 补贴为每月三百元。", "第一条 补贴为每月五百元。\n附件另行通知",
			"the page changed in 3 places|removed “第一条 本办法自五月起施行。”|第[二 → 一]条 补贴为每月[三 → 五]百元。|added “附件另行通知”"},
		{"One", "One\nTwo\nThree", "added “Two / Three”"},
		{"a 1 b\nsame\nc 2 d", "a 3 b\nsame\nc 4 d", "the page changed in 2 places|a [1 → 3] b|c [2 → 4] d"},
	} {
		e := radar.Event{Type: radar.Modified, Field: radar.FieldText, Old: radar.Text(c[0]), New: radar.Text(c[1])}
		if got := strings.TrimPrefix(toldIn(radar.English, e), "the page changed|"); got != c[2] {
			t.Errorf("got  %s\nwant %s", got, c[2])
		}
	}
}

func TestADocumentsChangesAreToldWithoutPaths(t *testing.T) {
	document := func(text string) radar.Snapshot {
		var v radar.Value
		if err := json.Unmarshal([]byte(text), &v); err != nil {
			t.Fatal(err)
		}
		return radar.Snapshot{Record: radar.Record{Fields: v.Object()}}
	}
	for _, c := range [][3]string{
		{`{"data":{"seatsLeft":4}}`, `{"data":{"seatsLeft":2}}`, "seats left 4 → 2 ▼50%"},
		{`{"a.b":{"is_open":false}}`, `{"a.b":{"is_open":true}}`, "a.b · is open no → yes"},
		{`{"skus":[{"id":7,"price":4,"in_stock":false}]}`, `{"skus":[{"id":7,"price":5,"in_stock":false}]}`, "skus 7 · price 4 → 5 ▲25%, but sold out"},
		{`{"skus":[{"id":7,"price":4,"in_stock":false}]}`, `{"skus":[{"id":7,"price":4,"in_stock":true}]}`, "skus 7 · back in stock at 4"},
		{`{"a":1}`, `{"a":1,"gate":{"name":"B","open":true}}`, "gate is now name B, open yes"},
	} {
		events := diff.Compare(document(c[0]), document(c[1]), diff.Rules{Shape: radar.Shape{WholeJSON: true}}).Events
		if got := toldIn(radar.English, events[0]); got != c[2] {
			t.Errorf("got  %s\nwant %s", got, c[2])
		}
	}
}

func TestPricesSayWhatDecides(t *testing.T) {
	drop := radar.Event{Field: "price", FieldType: radar.TypePrice, Currency: "EUR", Old: radar.Int(50), Last: radar.Int(50), New: radar.Int(45)}
	wanted, converted := drop, drop
	wanted.TargetPrice = radar.Int(46)
	converted.Last, converted.OldCurrency = radar.Value{}, "USD"
	for want, e := range map[string]radar.Event{
		"€50 → €45 ▼10%, under your €46": wanted,
		"$50 → €45": converted,
		"now the cheapest, at €45|B asks €47": {
			Type: radar.Cheapest, Currency: "EUR", New: radar.Int(45), Remark: radar.Verbatim("B asks €47")},
	} {
		if got := toldIn(radar.English, e); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOutagesKeepAdviceAndSelectorsOut(t *testing.T) {
	for reason, want := range map[string]string{
		"a.example answered HTTP 403: access was refused; it may need a `cookie`": "无法访问|a.example answered HTTP 403: access was refused",
		"DNS 中找不到域名 a.example，请检查拼写":                                              "无法访问|DNS 中找不到域名 a.example",
		"the proxy could not be used, so check `proxy`":                           "无法访问|the proxy could not be used",
		`step 1 (click): it timed out waiting for "#more"; check the selector`:    "无法访问",
	} {
		if got := toldIn(radar.Chinese, radar.Event{Type: radar.Failing, Reason: radar.Verbatim(reason)}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
