package suggest

import (
	"strings"
	"testing"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/seq"
)

func fields(pairs ...string) (all []extract.Field) {
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, extract.Field{Name: pairs[i], Select: pairs[i+1]})
	}
	return all
}

func TestRepair(t *testing.T) {
	const kettle = `<h1 class="name">Steel kettle</h1><span class="price">$40.00</span>`
	shop := extract.Rules{Fields: fields("title", "h1.name", "price", "span.price")}
	const name = `<h1 class="name">Steel kettle</h1>`
	stocked := extract.Rules{Fields: fields("price", "span.price", "in_stock", "p.state")}
	const link = `<li><a href="{u}">{t}</a></li>`
	box := func(heading string) string {
		return `<div class="box"><h3>` + heading + `</h3><ol>` + rows(8, link) + `</ol></div>`
	}
	sidebar := extract.Rules{Kind: "list", Items: &extract.Items{Select: "div.box li", Fields: fields("title", "a", "url", "a@href")}}
	news := extract.Rules{Kind: "list", Items: &extract.Items{Select: "ul.news > li", Fields: fields("title", "a", "url", "a@href", "published_at", "span.day")}}
	oldNews := portal(`<ul class="news">` + rows(10, `<li><a href="{u}">{t}</a><span class="day">{d}</span></li>`) + `</ul>`)
	const card = `<div class="card"><a href="/c">Topic</a><h3><a href="{u}">{t}</a></h3><time>{d}</time></div>`
	const toCards = "items.select=div.rm > div.card items.fields.title=h3 a items.fields.url=h3 a@href items.fields.published_at=time"
	hot := extract.Rules{Kind: "rank", Items: &extract.Items{Select: "$.data[*]", Fields: fields("title", "$.word", "hot", "$.num")}}
	tests := []struct {
		name                string
		rules               extract.Rules
		before, after, want string
	}{
		{"renamed classes", shop, kettle, `<nav><a href="/">Steel kettle</a></nav><h2 class="heading">Steel kettle</h2><p>Shipping $4</p><b class="sum">40 USD</b>`, "fields.title=h2.heading fields.price=b.sum"},
		{"price moved too", shop, kettle, `<h1 class="name">Steel kettle</h1><del>$40.00</del><div class="pay"><i>$</i><b>36.50</b></div><p>38 reviews</p>`, "fields.price=div.pay"},
		{"price of a neighbour", shop, kettle, `<h1 class="name">Steel kettle</h1><ul>` + rows(3, `<li><a href="{u}">Mug {n}</a><b>$40.00</b></li>`) + `</ul>`, ""},
		{"the cheaper of two", shop, kettle, name + `<b class="x">$41.00</b><b class="y">$39.00</b>`, "fields.price=b.y"},
		{"list price equal for now", shop, kettle, name + `<i class="list-price">$40</i> <i class="sale-price">$40</i>`, "fields.price=i.sale-price"},
		{"labelled list price equal for now", shop, kettle, name + `<p>原价 <i class="a">$40</i></p><p>现价 <i class="b">$40</i></p>`, "fields.price=i.b"},
		{"regular price equal for now", shop, kettle, name + `<i class="regular-price">$40</i> <i class="cost">$40</i>`, "fields.price=i.cost"},
		{"old price became the list price", shop, kettle, name + `<i class="list-price">$40</i> <i class="pay-price">$19</i>`, "fields.price=i.pay-price"},
		{"old price struck by a style sheet", shop, kettle, name + `<p><i class="x">$40.00</i><i class="y">$32.00</i></p>`, "fields.price=i.y"},
		{"only a former price", shop, kettle, name + `<p>Was <i class="x">$40.00</i></p>`, ""},
		{"a member's price", shop, kettle, name + `<p class="cost">$45</p><p>Members pay <i class="club">$40</i></p>`, "fields.price=i.club"},
		{"only the title", shop, kettle, `<h2 class="heading">Steel kettle</h2><p>Ask in store</p>`, "fields.title=h2.heading without price"},
		{"stock alone", stocked, kettle + `<p class="state">In stock</p>`, kettle + `<b class="n">12</b><p class="left">In stock</p>`, "fields.in_stock=p.left"},
		{"stock changed too", stocked, kettle + `<p class="state">In stock</p>`, kettle + `<b class="n">12</b><p class="left">Sold out</p>`, "fields.in_stock=p.left"},
		{"stock is gone", stocked, kettle + `<p class="state">In stock</p>`, kettle + `<b class="n">12</b>`, ""},
		{"nothing broke", shop, kettle, kettle, ""},
		{"obstacle", shop, kettle, `<title>Access denied</title><h2>Steel kettle</h2><b>$40.00</b>`, ""},
		{"attribute", extract.Rules{Fields: fields("sku", "div.p@data-sku")}, `<div class="p" data-sku="AB-12">x</div>`, `<main data-sku="AB-12">x</main>`, "fields.sku=main@data-sku"},
		{"unaided price", extract.Rules{Kind: "product"}, `<meta property="product:price:amount" content="40"><h1>Kettle</h1>`, `<p>Kettle</p><p>Yours for <b class="sum">40.00</b></p>`, "fields.price=b.sum"},
		{"region", extract.Rules{Select: "#terms"}, `<div id="terms">` + paragraph + `</div>`, portal(`<section class="legal">` + paragraph + `<p>New line.</p></section>`), "select=section.legal"},
		{"rows partly new", news, oldNews, portal(rowsFrom(6, 15, card)), toCards},
		{"rows all new", news, oldNews, portal(rowsFrom(21, 30, card)), toCards},
		{"one field of the rows", news, oldNews, strings.ReplaceAll(oldNews, `"day"`, `"when"`), "items.fields.published_at=span.when"},
		{"list is gone", news, oldNews, portal(`<p>Nothing here yet.</p>`), ""},
		{"only the most read are left", news, oldNews, portal(`<p>Nothing here yet.</p>` + box("Most read")), ""},
		{"only an aside is left", news, oldNews, portal(`<p>Nothing here yet.</p><aside><ul>` + rows(6, link) + `</ul></aside>`), ""},
		{"only its old neighbour is left", news, oldNews + box("Meistgelesen"), portal(box("Meistgelesen")), ""},
		{"rows moved, beside the most read", news, oldNews, portal(rowsFrom(6, 15, card) + box("Most read")), toCards},
		{"the sidebar was the list", sidebar, oldNews + box("Most read"), portal(strings.Replace(box("Most read"), `"box"`, `"top"`, 1)), "items.select=div.top > ol > li"},
		{"JSON list price", extract.Rules{Kind: "json", Fields: fields("price", "$.price")}, `{"price":40}`, `{"list_price":40,"sale_price":40}`, "fields.price=$.sale_price"},
		{"JSON value", extract.Rules{Kind: "json", Fields: fields("price", "$.price")}, `{"price":40}`, `{"reviews":41,"offer":{"original_price":40,"sale_price":37}}`, "fields.price=$.offer.sale_price"},
		{"JSON rows", hot, `{"data":[` + rows(6, `{"word":"{t}","num":{h}},`) + `{}]}`, `{"result":{"list":[` + rowsFrom(3, 9, `{"phrase":"{t}","heat":{r}},`) + `{}]}}`,
			"items.select=$.result.list[*] items.fields.title=$.phrase items.fields.hot=$.heat"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			before := served(test.before)
			remedy := Repair(served(test.after), test.rules, Last{read(t, before, test.rules), before}, now)
			fixes := remedy.Fixes
			got := strings.Join(seq.Map(fixes, func(f Fix) string { return strings.Join(f.Path, ".") + "=" + f.New }), " ")
			if len(remedy.Missing) > 0 {
				got += " without " + strings.Join(remedy.Missing, ", ")
			}
			if got != test.want {
				t.Fatalf("got %q, want %q", got, test.want)
			}
			if got != "" && len(remedy.Missing) == 0 {
				read(t, served(test.after), Apply(test.rules, fixes))
			}
		})
	}
}
