package samples

import "strings"

// Layout is one way to build a list, whose first row has Headline(1).
type Layout struct {
	Name, Content string
	Items         int
	// Fields are the names of what can be read from a row.
	Fields string
}

// Layouts returns lists that go into a Portal.
func Layouts() []Layout {
	const dated, pager = "title url published_at", `<a href="p1">上一页</a> <a href="p2">2</a> <a href="p2">下一页</a>`
	const plain = `<li><a href="{u}">{t}</a><span>{d}</span></li>`
	return []Layout{
		{"dates after links", `<ul>` + Rows(15, plain) + `</ul>`, 15, dated},
		{"no dates", `<ul>` + Rows(15, `<li><a href="{u}">{t}</a></li>`) + `</ul>`, 15, "title url"},
		{"fewer rows than the sidebar", `<ul>` + Rows(4, plain) + `</ul>`, 4, dated},
		{"loose dates", `<ul>` + Rows(12, `<li>· <a href="{u}">{t}</a> [{d}]</li>`) + `</ul>`, 12, dated},
		{"date inside the link", `<ul>` + Rows(12, `<li><a href="{u}"><span>{md}</span>{t}</a></li>`) + `</ul>`, 12, dated},
		{"cut titles", `<ul>` + Rows(12, `<li><a href="{u}" title="{t}">{cut}</a><i>{d}</i></li>`) + `</ul>`, 12, dated},
		{"category links", `<ul>` + Rows(12, `<li><a href="/c/">[部门动态]</a><a href="{u}">{t}</a><em>{d}</em></li>`) + `</ul>`, 12, dated},
		{"separators", `<ul>` + Rows(5, plain) + `<li class="line"></li>` + RowsFrom(6, 10, plain) + `<li class="line">&nbsp;</li></ul>`, 10, dated},
		{"split in three", `<ul class="l">` + Rows(5, plain) + `</ul><hr><ul class="l">` + RowsFrom(6, 10, plain) + `</ul><ul class="l plain">` + RowsFrom(11, 15, plain) + `</ul>`, 15, dated},
		{"header and pager as rows", `<ul><li><b>标题</b><span>日期</span></li>` + Rows(10, plain) + `<li>` + pager + `</li></ul>`, 10, dated},
		{"hidden tab", `<div class="tab"><ul>` + Rows(8, plain) + `</ul></div><div class="tab" style="display:none"><ul>` + RowsFrom(20, 39, plain) + `</ul></div>`, 8, dated},
		{"parity and generated classes", `<div class="css-1x2y3z">` + Rows(9, `<div id="row_88{n}1" class="sc-bdVaJa {parity}"><a class="css-9k2jd" href="{u}">{t}</a><time datetime="{d}">lately</time></div>`) + `</div>`, 9, dated},
		{"definition list", `<dl>` + Rows(10, `<dt><a href="{u}">{t}</a></dt><dd>{d}</dd>`) + `</dl>`, 10, dated},
		{"definition list with the date first", `<dl>` + Rows(10, `<dt>{d}</dt><dd><a href="{u}">{t}</a></dd>`) + `</dl>`, 10, dated},
		{"one definition list a row", Rows(10, `<dl><dt><a href="{u}"><img src="a.png"></a></dt><dd><h4><a href="{u}">{t}</a></h4><p>`+strings.Repeat("摘要内容，", 20)+`</p><span>{d}</span></dd></dl>`), 10, dated},
		{"bare links", Rows(14, `<a href="{u}">{t}</a> <span>{d}</span><br>`) + pager, 14, dated},
		{"paragraphs", Rows(14, `<p><a href="{u}">{t}</a>（{d}）</p>`), 14, dated},
		{"cards that are links", `<div>` + Rows(8, `<a class="card" href="{u}"><img src="a.png"><div><h3>{t}</h3><p>`+strings.Repeat("摘要内容，", 12)+`</p><span>{d}</span></div></a>`) + `</div>`, 8, dated},
		{"calendar leaves", `<ul>` + Rows(8, `<li><a href="{u}"><div><b>{day}</b><i>{ym}</i></div><div><p>{t}</p><p>`+strings.Repeat("摘要内容，", 12)+`</p></div></a></li>`) + `</ul>`, 8, "title url"},
		{"linked summaries", Rows(8, `<div class="item"><div><a href="{u}">{t}</a></div><div><a href="{u}">`+strings.Repeat("摘要内容，", 14)+`</a></div><div>{d}</div></div>`), 8, dated},
		{"only a more link", Rows(8, `<div class="item"><h3>{t}</h3><span>{d}</span><a href="{u}">查看详情</a></div>`), 8, dated},
		{"script links", `<ul>` + Rows(12, `<li><a href="javascript:void(0)" onclick="go({n})">{t}</a><span>{d}</span></li>`) + `</ul>`, 12, "title published_at"},
		{"no links", `<ul>` + Rows(12, `<li onclick="go({n})"><div>{t}</div><div>{d}</div></li>`) + `</ul>`, 12, "title published_at"},
		{"grid of cards", Rows(4, `<div class="row">`+strings.ReplaceAll(Rows(3, `<div class="col-md-4"><div class="card"><a href="/p/{n}-[n]">{t}</a><s>¥{h}</s><b>¥{r}</b></div></div>`), "[n]", "{n}")+`</div>`), 12, "title url price in_stock"},
		{"blog", Rows(6, `<article class="post post-10{n}"><header><h2><a href="{u}">{t}</a></h2> Posted {en} by <a href="/me">A. Writer of Long Name</a></header>`+Paragraph+Paragraph+`<a href="{u}">Read more</a></article>`), 6, dated},
		{"layout table", `<table><tr><td><table>` + Rows(12, `<tr><td><img src="dot.gif"></td><td><a href="{u}">{t}</a></td><td>{d}</td></tr><tr><td colspan="3" height="1"></td></tr>`) +
			`<tr><td colspan="3">共 9 页 ` + pager + `</td></tr></table></td></tr></table>`, 12, dated},
		{"one table a row", `<table><tr><td>` + Rows(12, `<table><tr><td><a href="{u}">{t}</a></td><td>{d}</td></tr></table>`) + `<table><tr><td>` + pager + `</td></tr></table></td></tr></table>`, 12, dated},
		{"two rows each", `<table>` + Rows(10, `<tr><td><a href="{u}">{t}</a></td></tr><tr><td><a href="/u/{n}">user{n}</a> <span>{d}</span></td></tr>`) + `</table>`, 10, dated},
		{"numbered notices", `<table><tr><td>序号</td><td>标 题</td><td>文号</td><td>发布日期</td></tr>` + Rows(12, `<tr><td>{n}</td><td><a href="{u}">{t}</a></td><td>青政发{r}号</td><td>{d}</td></tr>`) + `</table>`, 12, "title url 文号 published_at"},
		{"download column", `<table><thead><tr><th>公告名称</th><th>日期</th><th>操作</th></tr></thead>` + Rows(12, `<tr><td>{t}</td><td>{d}</td><td><a href="{u}">下载</a></td></tr>`) + `</table>`, 12, dated},
		{"pinned rows", `<ul><li class="top"><i>置顶</i><a href="/p"><font color="red">` + Headline(1) + `</font></a><span>2019-01-01</span></li>` + RowsFrom(2, 12, plain) + `</ul>`, 12, dated},
		{"classes on some rows", `<ul>` + Rows(1, `<li class="lead"><a href="{u}">{t}</a><span>{d}</span></li>`) +
			RowsFrom(2, 9, `<li class="sport"><a href="{u}">{t}</a><span>{d}</span></li>`) + RowsFrom(10, 11, plain) + `</ul>`, 11, dated},
		{"featured rows above", `<div class="lead">` + Rows(2, `<article><img src="a.png"><h2 class="title"><a href="{u}">{t}</a></h2><time>{d}</time></article>`) +
			`</div><div class="rest">` + RowsFrom(3, 9, `<article><h3><a href="{u}">{t}</a></h3><time>{d}</time></article>`) + `</div>`, 9, dated},
		{"rows on other sites", `<ul>` + Rows(2, `<li><a href="https://mp.example/s?id={n}">{t}</a><span>{d}</span></li>`) + RowsFrom(3, 12, plain) + `</ul>`, 12, dated},
		{"badges before titles", Rows(8, `<div class="card"><a href="{u}"><span>Editor's choice today</span><div>{t}</div></a><i>{d}</i></div>`), 8, dated},
		{"numbered list", `<ul>` + Rows(12, `<li><i>{n}</i><a href="{u}">{t}</a><span>{d}</span></li>`) + `</ul>`, 12, dated},
		{"views beside dates", `<ul>` + Rows(12, `<li><a href="{u}">{t}</a><span class="hits">{r}</span><span>{d}</span></li>`) + `</ul>`, 12, dated + " hot"},
		{"one list a row", `<div class="box">` + Rows(12, `<ul><li class="a"><a href="{u}">{t}</a></li><li class="b">{d}</li></ul>`) + `</div>`, 12, dated},
		{"wrapped parts", `<ul>` + Rows(12, `<li><div class="cols"><span class="c1"><a href="{u}"><span>{t}</span></a></span><span class="c2"><span>{d}</span></span></div></li>`) + `</ul>`, 12, dated},
		{"under month headings", Rows(3, `<h3>{ym}</h3><ul class="month">`+strings.ReplaceAll(Rows(4, `<li><a href="/a/[n]/{n}">{t}</a> <time>{d}</time></li>`), "[n]", "{n}")+`</ul>`), 12, dated},
		{"tags under each", Rows(9, `<div class="item"><h2><a href="{u}">{t}</a></h2><ul>`+Rows(4, `<li><a href="/tag/{n}">标签名称{n}</a></li>`)+`</ul><span>{n}小时前</span></div>`), 9, dated},
		{"class named like a sidebar", `<div class="side_right"><ul class="menu-list">` + Rows(12, plain) + `</ul></div>`, 12, dated},
		{"beside a dated sidebar", `<ul class="a">` + RowsFrom(30, 37, plain) + `</ul><ul class="b">` + Rows(6, plain) + `</ul><div>` + pager + `</div>`, 6, dated},
		{"over a disclaimer", `<ul>` + Rows(10, plain) + `</ul><div>` + strings.Repeat("基金有风险，投资须谨慎。", 20) + `</div>`, 10, dated},
		{"forum", `<table>` + Rows(12, `<tbody id="thread_77{n}0"><tr><th><em>[<a href="/f">求助</a>]</em><a class="xst" href="{u}">{t}</a></th><td class="by"><a href="/u/{n}">user{n}</a><em>{d}</em></td><td class="num">{r}</td></tr></tbody>`) + `</table>`, 12, dated},
	}
}
