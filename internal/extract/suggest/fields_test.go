package suggest

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/samples"
)

// column suggests rules for one page, and reads a field of each row of another with them.
func column(t *testing.T, first, later, name string) []string {
	t.Helper()
	items := read(t, served(later), best(t, served(first)).Rules).Items
	return seq.Map(items, func(item radar.Item) string { return item.Fields.Get(name).String() })
}

func TestATilesStock(t *testing.T) {
	for name, states := range map[string][2]string{
		"labels":             {`<span class="stock">In stock</span>`, `<span class="stock">Sold out</span>`},
		"labels named apart": {`<p class="available">有货</p>`, `<p class="gone">缺货</p>`},
		"buttons":            {`<button>Add to cart</button>`, `<button disabled>Out of stock</button>`},
		"a badge":            {``, `<span class="badge">Ausverkauft</span>`},
		"a hidden badge":     {`<i class="hidden">Sold out</i>`, `<i>Sold out</i>`},
		"one size is gone":   {`<ul class="sizes"><li>Sold out</ul>`, `Épuisé`},
		"a badge or button":  {`<button>Add to cart</button>`, `<em>Sold out</em>`},
	} {
		shop := func(gone int) string {
			body := ""
			for n := 1; n <= 6; n++ {
				state := states[0]
				if n == gone {
					state = states[1]
				}
				body += rowsFrom(n, n, `<div class="tile"><a href="{u}">{e}</a><b>${r}</b>`+state+`</div>`)
			}
			return body
		}
		for _, goneAtFirst := range []int{2, 0} {
			if got := strings.Join(column(t, shop(goneAtFirst), shop(5), "in_stock"), " "); got != "true true true true false true" {
				t.Errorf("%s, after tile %d was sold out: %s", name, goneAtFirst, got)
			}
		}
	}
}

func TestABadgeInEveryTileIsNoStock(t *testing.T) {
	shop := rows(6, `<div class="tile"><a href="{u}">{e}</a><b>${r}</b><span class="badge">Sold out</span></div>`)
	if got := strings.Join(column(t, shop, shop, "in_stock"), ""); got != "" {
		t.Errorf("stock is %q", got)
	}
}

func TestFeaturedRowsBelongToTheList(t *testing.T) {
	rest := `<ul>` + rowsFrom(3, 12, `<li><a href="{u}">{e}</a> <time>{d}</time></li>`) + `</ul>`
	for above, want := range map[string]int{
		`<section>` + rowsFrom(2, 2, `<a href="{u}"><img src="a.png"><h2>{e}</h2></a><p>What it is about</p>`) + `</section>`: 11,
		`<div>` + rows(2, `<div class="big"><h2><a href="{u}">{e}</a></h2><time>{d}</time></div>`) + `</div>`:                 12,
		`<aside>` + rows(2, `<h2><a href="{u}">{e}</a></h2>`) + `</aside>`:                                                    10,
		`<div>` + rows(2, `<h2><a href="https://ads.example/{n}">{e}</a></h2>`) + `</div>`:                                    10,
	} {
		body := `<h1>News</h1>` + above + rest
		if got := column(t, body, body, "title"); len(got) != want || got[0] != samples.English(13-want) {
			t.Errorf("%.60s: got %q", above, got)
		}
	}
}

func TestABrandIsNoTitle(t *testing.T) {
	for _, tile := range []string{
		`<a href="{u}"><h3>%s</h3><p>Oak table {n}</p></a>`,
		`<a href="{u}"><img src="a.png"></a><div class="brand-name">%s</div><div class="name">Oak table {n}</div>`,
	} {
		body := ""
		for n := 1; n <= 9; n++ {
			brand := []string{"Hearth and Home", "Elm Workshop", "Northern Joinery"}[n%3]
			body += rowsFrom(n, n, `<div class="tile">`+fmt.Sprintf(tile, brand)+`<b>${r}</b></div>`)
		}
		if got := column(t, body, body, "title"); got[0] != "Oak table 1" {
			t.Errorf("%s: got %q", tile, got)
		}
	}
}

func TestRowsSettleTheOrderOfDayAndMonth(t *testing.T) {
	for _, test := range []struct{ lang, dates, want string }{
		{"en", "14/03/2026 09/03/2026 02/03/2026 11/02/2026", "2026-03-09"},
		{"en-US", "14/03/2026 09/03/2026 02/03/2026 11/02/2026", "2026-03-09"},
		{"en-GB", "03/14/2026 03/09/2026 03/02/2026 02/11/2026", "2026-03-09"},
		{"", "04/03/2026 12/02/2026 09/02/2026 10/01/2026", "2026-02-12"},
		{"fr", "04/01/2026 03/01/2026 02/01/2026 01/01/2026", "2026-01-03"},
		{"", "04/01/2026 03/01/2026 02/01/2026 01/01/2026", ""},
	} {
		for _, row := range []string{`<li><a href="{u}">{e}</a> <span>%s</span></li>`, `<tr><td><a href="{u}">{e}</a></td><td>%s</td></tr>`} {
			body := `<html lang="` + test.lang + `">`
			if strings.HasPrefix(row, "<tr") {
				body += `<table><tr><th>Title</th><th>Date</th></tr>`
			}
			for i, date := range strings.Fields(test.dates) {
				body += rowsFrom(i+1, i+1, fmt.Sprintf(row, date))
			}
			got := column(t, body, body, "published_at")[1]
			if day, _, isDate := strings.Cut(got, "T"); isDate != (test.want != "") || isDate && day != test.want {
				t.Errorf("%s in %q, %s: the second is %q, want %q", test.dates, test.lang, row[:4], got, test.want)
			}
		}
	}
}

func TestABadgeStaysOutOfTheTitle(t *testing.T) {
	for _, title := range []string{`{e}<span class="new">NEW</span>`, `<i>[置顶]</i>{e}`, `{e} <sup class="badge">Just in</sup>`, `<font>新</font> {e}`} {
		list := func(fresh int) string {
			return `<ul>` + rows(fresh, `<li><a href="{u}">`+title+`</a></li>`) + rowsFrom(fresh+1, 8, `<li><a href="{u}">{e}</a></li>`) + `</ul>`
		}
		for _, fresh := range []int{1, 8} {
			if got := column(t, list(fresh), list(3), "title"); got[0] != samples.English(1) || got[7] != samples.English(8) {
				t.Errorf("%s in %d rows: %q", title, fresh, got)
			}
		}
	}
}

func TestTheLinkToTheNextPage(t *testing.T) {
	const second = "https://site.example/news/p2"
	for pager, want := range map[string]string{
		`<a href="p0">上一页</a> <a href="p2">2</a> <a href="p2">下一页</a>`:                 second,
		`<ul class="pager"><li>1</li><li class="next"><a href="p2">›</a></li></ul>`:    second,
		`<nav class="pagination"><a href="p2" aria-label="Next page"><svg/></a></nav>`: second,
		`<a href="p2">Older posts →</a>`:                                               second,
		`<link rel="next" href="p2">`:                                                  second,
		`<a href="javascript:go(2)">下一页</a>`:                                           "",
		`<a href="p2">2</a> <a href="p3">3</a>`:                                        "",
	} {
		doc := served(portal(`<ul>` + rows(10, `<li><a href="{u}">{t}</a><span>{d}</span></li>`) + `</ul>` + pager))
		x, problems := extract.Compile(best(t, doc).Rules)
		if len(problems) > 0 {
			t.Fatal(problems)
		}
		if got, plain := x.NextPage(doc), NextLink(doc, "", 2); got != want || plain != want {
			t.Errorf("%s: the rules give %q and NextLink %q, want %q", pager, got, plain, want)
		}
	}
}

func TestTheNextPageOfAPagerThatAScriptDraws(t *testing.T) {
	for call, want := range map[string]string{
		`createPageHTML(3, 0, "index", "html");`: "https://site.example/news/index_1.html",
		`createPageHTML(3, 1, 'list', 'shtml');`: "https://site.example/news/list_2.shtml",
		`createPageHTML(3, 2, "index", "html");`: "",
	} {
		if got := NextLink(served(portal(`<div><script>`+call+`</script></div>`)), "", 2); got != want {
			t.Errorf("%s: got %q, want %q", call, got, want)
		}
	}
}

func TestTheTextAroundRowsIsNeverLost(t *testing.T) {
	table := `<table><tr><th>Name</th><th>Role</th></tr>%s</table>`
	for _, shape := range [][2]string{
		{table, `<tr><td><a href="{u}">{e}</a></td><td>Printing</td></tr>`},
		{table, `<tr><td>公司{n}</td><td>{r}</td></tr>`},
		{`<ul>%s</ul>`, `<li><a href="{u}">{e}</a></li>`},
	} {
		for _, size := range [][2]int{{2, 10}, {2, 200}, {4, 30}, {9, 400}} {
			for _, around := range []func(string) string{samples.Site, portal, strings.TrimSpace} {
				terms := `<h1>Terms</h1>` + strings.Repeat(paragraph, size[0])
				doc := served(around(terms + fmt.Sprintf(shape[0], rows(size[1], shape[1]))))
				rules := best(t, doc).Rules
				if fields := radar.Object(read(t, doc, rules).Fields).String(); !strings.Contains(fields, "thirty days") {
					t.Errorf("%d paragraphs over %d of %s: %s reads %.80s", size[0], size[1], shape[1], spell(rules), fields)
				}
			}
		}
	}
}

func TestATossUpIsWeak(t *testing.T) {
	box := func(name string, first int) string {
		return `<div id="` + name + `"><ul>` + rowsFrom(first, first+7, `<li><a class="`+name+`" href="/`+name+`{u}">{t}</a><i>{d}</i></li>`) + `</ul></div>`
	}
	if one := best(t, served(portal(box("notices", 1)))); one.Weak() {
		t.Errorf("one list has confidence %.2f", one.Confidence)
	}
	if three := best(t, served(portal(box("notices", 1)+box("tenders", 11)+box("events", 21)))); !three.Weak() {
		t.Errorf("one of three like lists has confidence %.2f", three.Confidence)
	}
}
