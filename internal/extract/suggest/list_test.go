package suggest

import (
	"regexp"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/samples"
)

var fragile = regexp.MustCompile(`css-|sc-|odd|even|active|\d{3}[^"]*$|(:nth.*){2}`)

func TestMainListIsFoundInEveryLayout(t *testing.T) {
	for _, test := range samples.Layouts() {
		t.Run(test.Name, func(t *testing.T) {
			doc := served(portal(test.Content))
			rules := best(t, doc).Rules
			t.Log(spell(rules))
			items := read(t, doc, rules).Items
			if rules.Kind != radar.KindList || len(items) != test.Items {
				t.Fatalf("got %d items, want a list of %d", len(items), test.Items)
			}
			if got := items[0].Fields; fieldNames(got) != test.Fields || got.Get("title").String() != headline(1) {
				t.Errorf("first item is %s, want %s", radar.Object(got), test.Fields)
			}
			if fragile.MatchString(rules.Items.Select) {
				t.Errorf("selector %q will not last", rules.Items.Select)
			}
		})
	}
}

func TestListInPageOfTablesWithoutClasses(t *testing.T) {
	doc := served(`<table><tr>` + rows(8, `<td><a href="/col/{n}">栏目{n}</a></td>`) + `</tr></table><table><tr><td><table>` + rows(9, `<tr><td><a href="/side/{n}">院系介绍{n}</a></td></tr>`) +
		`</table></td><td><table>` + rows(11, `<tr><td><a href="{u}">{t}</a></td><td>{d}</td></tr>`) + `</table></td></tr></table>`)
	rules := best(t, doc).Rules
	if items := read(t, doc, rules).Items; len(items) != 11 || items[0].Fields.Get("title").String() != headline(1) {
		t.Errorf("%s gives %v", spell(rules), items)
	}
}

func TestRankingsKeepTheirKeysWhenRowsMove(t *testing.T) {
	tests := []struct{ name, start, row, end, fields string }{
		{"rank in the link", `<ol>`, `<li><a href="/s?q={t}&amp;band=[place]"><i>[place]</i><span>{t}<em>[heat]</em></span></a></li>`, `</ol>`, "title url rank hot"},
		{"link is the rank", `<ol>`, `<li><i>[place]</i><a href="/top/[place]">{t}</a></li>`, `</ol>`, "title url rank"},
		{"heat alone", `<div>`, `<div class="entry"><a href="{u}">{t}</a><span>[heat] 热度</span></div>`, `</div>`, "title url hot rank"},
		{"numbers in the titles", `<ul>`, `<li><a href="{u}">[place]. {t}</a></li>`, `</ul>`, "title url rank"},
		{"two table rows", `<table>`, `<tr class="story"><td>[place].</td><td><a href="{u}">{t}</a></td></tr><tr><td></td><td><span class="score">{r} points</span> <a href="/c/{n}">9 comments</a></td></tr>`, `</table>`, "title url rank hot"},
		{"table", `<table><tr><th>排名</th><th>关键词</th><th>热度</th></tr>`, `<tr><td>[place]</td><td>{t}</td><td>[heat]</td></tr>`, `</table>`, "title rank hot"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			ranking := func(order ...int) radar.Document {
				body := test.start
				for i, n := range order {
					body += rowsFrom(i+1, i+1, strings.NewReplacer("[place]", "{n}", "[heat]", "{h}").Replace(rowsFrom(n, n, test.row)))
				}
				return served(portal(body + test.end))
			}
			doc := ranking(1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
			rules := best(t, doc).Rules
			before, after := read(t, doc, rules).Items, read(t, ranking(10, 9, 8, 7, 6, 5, 4, 3, 2, 1), rules).Items
			if rules.Kind != radar.KindRank || len(before) != 10 || fieldNames(before[0].Fields) != test.fields {
				t.Fatalf("%s gives %v", spell(rules), before)
			}
			if moved := after[9]; moved.Key != before[0].Key || moved.Fields.Get("title").String() != headline(1) || moved.Fields.Get("rank").String() != "10" {
				t.Errorf("%s: %v became %v", spell(rules), before[0], moved)
			}
		})
	}
}

func TestTablesAreNamedByTheirHeaders(t *testing.T) {
	tests := []struct{ name, table, first, key string }{
		{"rates", `<tr><th>货币名称</th><th>现汇买入价</th><th>发布时间</th></tr>` + rows(6, `<tr><td>货币{n}</td><td>{r}.25</td><td>10:30</td></tr>`),
			`{"货币名称":"货币1","现汇买入价":184.25,"发布时间":"10:30"}`, "货币1"},
		{"reserved and repeated names", `<tr><th>Key</th><th>Unit Price</th><th>Note</th><th>Note</th></tr>` + rows(6, `<tr><td>k{n}</td><td>${r}</td><td>a</td><td>b</td></tr>`),
			`{"key_name":"k1","unit_price":184,"note":"a","note_2":"b"}`, "k1"},
		{"position is no key", `<tr><th>#</th><th>Service</th><th>State</th></tr>` + rows(6, `<tr><td>{n}</td><td>node {r}</td><td>up</td></tr>`),
			`{"rank":1,"service":"node 184","state":"up"}`, "node 184"},
		{"a linked reference is no title", `<tr><th>Number</th><th>Description</th></tr>` +
			rows(6, `<tr><td><a href="/b/{n}">RFP-2026-000{n}</a></td><td>Repairs to the harbour wall, lot {n}</td></tr>`),
			`{"title":"Repairs to the harbour wall, lot 1","url":"https://site.example/b/1","number":"RFP-2026-0001"}`, "https://site.example/b/1"},
		{"nor is a link that says View", `<tr><th>项目名称</th><th>地区</th><th>操作</th></tr>` +
			rows(6, `<tr><td>第{n}中学教学楼维修改造工程</td><td>城东</td><td><a href="/b/{n}">查看</a></td></tr>`),
			`{"title":"第1中学教学楼维修改造工程","url":"https://site.example/b/1","地区":"城东"}`, "https://site.example/b/1"},
		{"two columns make the key", `<tr><th>City</th><th>Fuel</th><th>Price</th></tr>` + rows(3, `<tr><td>c{n}</td><td>petrol</td><td>{r}</td></tr><tr><td>c{n}</td><td>diesel</td><td>{h}</td></tr>`),
			`{"city":"c1","fuel":"petrol","price":184,"id":"c1 / petrol"}`, "c1 / petrol"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			doc := served(`<table>` + test.table + `</table>`)
			choice := best(t, doc)
			items := read(t, doc, choice.Rules).Items
			if choice.Why.EN != "a table with 6 rows" || radar.Object(items[0].Fields).String() != test.first || items[0].Key != test.key {
				t.Errorf("%s: %s gives %v", choice.Why.EN, spell(choice.Rules), items)
			}
		})
	}
}
