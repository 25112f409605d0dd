package suggest

import (
	"regexp"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

var fragile = regexp.MustCompile(`css-|sc-|odd|even|active|\d{3}[^"]*$|(:nth.*){2}`)

func TestMainListIsFoundInEveryLayout(t *testing.T) {
	const dated, pager = "title url published_at", `<a href="p1">上一页</a> <a href="p2">2</a> <a href="p2">下一页</a>`
	const plain = `<li><a href="{u}">{t}</a><span>{d}</span></li>`
	tests := []struct {
		name, content string
		items         int
		fields        string
	}{
		{"dates after links", `<ul>` + rows(15, plain) + `</ul>`, 15, dated},
		{"no dates", `<ul>` + rows(15, `<li><a href="{u}">{t}</a></li>`) + `</ul>`, 15, "title url"},
		{"fewer rows than the sidebar", `<ul>` + rows(4, plain) + `</ul>`, 4, dated},
		{"loose dates", `<ul>` + rows(12, `<li>· <a href="{u}">{t}</a> [{d}]</li>`) + `</ul>`, 12, dated},
		{"date inside the link", `<ul>` + rows(12, `<li><a href="{u}"><span>{md}</span>{t}</a></li>`) + `</ul>`, 12, dated},
		{"cut titles", `<ul>` + rows(12, `<li><a href="{u}" title="{t}">{cut}</a><i>{d}</i></li>`) + `</ul>`, 12, dated},
		{"category links", `<ul>` + rows(12, `<li><a href="/c/">[部门动态]</a><a href="{u}">{t}</a><em>{d}</em></li>`) + `</ul>`, 12, dated},
		{"separators", `<ul>` + rows(5, plain) + `<li class="line"></li>` + rowsFrom(6, 10, plain) + `<li class="line">&nbsp;</li></ul>`, 10, dated},
		{"split in three", `<ul class="l">` + rows(5, plain) + `</ul><hr><ul class="l">` + rowsFrom(6, 10, plain) + `</ul><ul class="l plain">` + rowsFrom(11, 15, plain) + `</ul>`, 15, dated},
		{"header and pager as rows", `<ul><li><b>标题</b><span>日期</span></li>` + rows(10, plain) + `<li>` + pager + `</li></ul>`, 10, dated},
		{"hidden tab", `<div class="tab"><ul>` + rows(8, plain) + `</ul></div><div class="tab" style="display:none"><ul>` + rowsFrom(20, 39, plain) + `</ul></div>`, 8, dated},
		{"parity and generated classes", `<div class="css-1x2y3z">` + rows(9, `<div id="row_88{n}1" class="sc-bdVaJa {parity}"><a class="css-9k2jd" href="{u}">{t}</a><time datetime="{d}">lately</time></div>`) + `</div>`, 9, dated},
		{"definition list", `<dl>` + rows(10, `<dt><a href="{u}">{t}</a></dt><dd>{d}</dd>`) + `</dl>`, 10, dated},
		{"definition list with the date first", `<dl>` + rows(10, `<dt>{d}</dt><dd><a href="{u}">{t}</a></dd>`) + `</dl>`, 10, dated},
		{"one definition list a row", rows(10, `<dl><dt><a href="{u}"><img src="a.png"></a></dt><dd><h4><a href="{u}">{t}</a></h4><p>`+strings.Repeat("摘要内容，", 20)+`</p><span>{d}</span></dd></dl>`), 10, dated},
		{"bare links", rows(14, `<a href="{u}">{t}</a> <span>{d}</span><br>`) + pager, 14, dated},
		{"paragraphs", rows(14, `<p><a href="{u}">{t}</a>（{d}）</p>`), 14, dated},
		{"cards that are links", `<div>` + rows(8, `<a class="card" href="{u}"><img src="a.png"><div><h3>{t}</h3><p>`+strings.Repeat("摘要内容，", 12)+`</p><span>{d}</span></div></a>`) + `</div>`, 8, dated},
		{"calendar leaves", `<ul>` + rows(8, `<li><a href="{u}"><div><b>{day}</b><i>{ym}</i></div><div><p>{t}</p><p>`+strings.Repeat("摘要内容，", 12)+`</p></div></a></li>`) + `</ul>`, 8, "title url"},
		{"linked summaries", rows(8, `<div class="item"><div><a href="{u}">{t}</a></div><div><a href="{u}">`+strings.Repeat("摘要内容，", 14)+`</a></div><div>{d}</div></div>`), 8, dated},
		{"only a more link", rows(8, `<div class="item"><h3>{t}</h3><span>{d}</span><a href="{u}">查看详情</a></div>`), 8, dated},
		{"script links", `<ul>` + rows(12, `<li><a href="javascript:void(0)" onclick="go({n})">{t}</a><span>{d}</span></li>`) + `</ul>`, 12, "title published_at"},
		{"no links", `<ul>` + rows(12, `<li onclick="go({n})"><div>{t}</div><div>{d}</div></li>`) + `</ul>`, 12, "title published_at"},
		{"grid of cards", rows(4, `<div class="row">`+strings.ReplaceAll(rows(3, `<div class="col-md-4"><div class="card"><a href="/p/{n}-[n]">{t}</a><s>¥{h}</s><b>¥{r}</b></div></div>`), "[n]", "{n}")+`</div>`), 12, "title url price"},
		{"blog", rows(6, `<article class="post post-10{n}"><header><h2><a href="{u}">{t}</a></h2> Posted {en} by <a href="/me">A. Writer of Long Name</a></header>`+paragraph+paragraph+`<a href="{u}">Read more</a></article>`), 6, dated},
		{"layout table", `<table><tr><td><table>` + rows(12, `<tr><td><img src="dot.gif"></td><td><a href="{u}">{t}</a></td><td>{d}</td></tr><tr><td colspan="3" height="1"></td></tr>`) +
			`<tr><td colspan="3">共 9 页 ` + pager + `</td></tr></table></td></tr></table>`, 12, dated},
		{"one table a row", `<table><tr><td>` + rows(12, `<table><tr><td><a href="{u}">{t}</a></td><td>{d}</td></tr></table>`) + `<table><tr><td>` + pager + `</td></tr></table></td></tr></table>`, 12, dated},
		{"two rows each", `<table>` + rows(10, `<tr><td><a href="{u}">{t}</a></td></tr><tr><td><a href="/u/{n}">user{n}</a> <span>{d}</span></td></tr>`) + `</table>`, 10, dated},
		{"numbered notices", `<table><tr><td>序号</td><td>标 题</td><td>文号</td><td>发布日期</td></tr>` + rows(12, `<tr><td>{n}</td><td><a href="{u}">{t}</a></td><td>青政发{r}号</td><td>{d}</td></tr>`) + `</table>`, 12, "title url 文号 published_at"},
		{"download column", `<table><thead><tr><th>公告名称</th><th>日期</th><th>操作</th></tr></thead>` + rows(12, `<tr><td>{t}</td><td>{d}</td><td><a href="{u}">下载</a></td></tr>`) + `</table>`, 12, dated},
		{"pinned rows", `<ul><li class="top"><i>置顶</i><a href="/p"><font color="red">` + headline(1) + `</font></a><span>2019-01-01</span></li>` + rowsFrom(2, 12, plain) + `</ul>`, 12, dated},
		{"numbered list", `<ul>` + rows(12, `<li><i>{n}</i><a href="{u}">{t}</a><span>{d}</span></li>`) + `</ul>`, 12, dated},
		{"views beside dates", `<ul>` + rows(12, `<li><a href="{u}">{t}</a><span class="hits">{r}</span><span>{d}</span></li>`) + `</ul>`, 12, dated + " hot"},
		{"one list a row", `<div class="box">` + rows(12, `<ul><li class="a"><a href="{u}">{t}</a></li><li class="b">{d}</li></ul>`) + `</div>`, 12, dated},
		{"wrapped parts", `<ul>` + rows(12, `<li><div class="cols"><span class="c1"><a href="{u}"><span>{t}</span></a></span><span class="c2"><span>{d}</span></span></div></li>`) + `</ul>`, 12, dated},
		{"under month headings", rows(3, `<h3>{ym}</h3><ul class="month">`+strings.ReplaceAll(rows(4, `<li><a href="/a/[n]/{n}">{t}</a> <time>{d}</time></li>`), "[n]", "{n}")+`</ul>`), 12, dated},
		{"tags under each", rows(9, `<div class="item"><h2><a href="{u}">{t}</a></h2><ul>`+rows(4, `<li><a href="/tag/{n}">标签名称{n}</a></li>`)+`</ul><span>{n}小时前</span></div>`), 9, dated},
		{"class named like a sidebar", `<div class="side_right"><ul class="menu-list">` + rows(12, plain) + `</ul></div>`, 12, dated},
		{"beside a dated sidebar", `<ul class="a">` + rowsFrom(30, 37, plain) + `</ul><ul class="b">` + rows(6, plain) + `</ul><div>` + pager + `</div>`, 6, dated},
		{"over a disclaimer", `<ul>` + rows(10, plain) + `</ul><div>` + strings.Repeat("基金有风险，投资须谨慎。", 20) + `</div>`, 10, dated},
		{"forum", `<table>` + rows(12, `<tbody id="thread_77{n}0"><tr><th><em>[<a href="/f">求助</a>]</em><a class="xst" href="{u}">{t}</a></th><td class="by"><a href="/u/{n}">user{n}</a><em>{d}</em></td><td class="num">{r}</td></tr></tbody>`) + `</table>`, 12, dated},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			doc := page(portal(test.content))
			rules := best(t, doc).Rules
			t.Log(spell(rules))
			items := read(t, doc, rules).Items
			if rules.Kind != radar.KindList || len(items) != test.items {
				t.Fatalf("got %d items, want a list of %d", len(items), test.items)
			}
			if got := items[0].Fields; fieldNames(got) != test.fields || got.Get("title").String() != headline(1) {
				t.Errorf("first item is %s, want %s", radar.Object(got), test.fields)
			}
			if fragile.MatchString(rules.Items.Select) {
				t.Errorf("selector %q will not last", rules.Items.Select)
			}
		})
	}
}

func TestListInPageOfTablesWithoutClasses(t *testing.T) {
	doc := page(`<table><tr>` + rows(8, `<td><a href="/col/{n}">栏目{n}</a></td>`) + `</tr></table><table><tr><td><table>` + rows(9, `<tr><td><a href="/side/{n}">院系介绍{n}</a></td></tr>`) +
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
				return page(portal(body + test.end))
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
		{"two columns make the key", `<tr><th>City</th><th>Fuel</th><th>Price</th></tr>` + rows(3, `<tr><td>c{n}</td><td>petrol</td><td>{r}</td></tr><tr><td>c{n}</td><td>diesel</td><td>{h}</td></tr>`),
			`{"city":"c1","fuel":"petrol","price":184,"id":"c1 / petrol"}`, "c1 / petrol"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			doc := page(`<table>` + test.table + `</table>`)
			choice := best(t, doc)
			items := read(t, doc, choice.Rules).Items
			if choice.Why.EN != "a table with 6 rows" || radar.Object(items[0].Fields).String() != test.first || items[0].Key != test.key {
				t.Errorf("%s: %s gives %v", choice.Why.EN, spell(choice.Rules), items)
			}
		})
	}
}
