package extract

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// FuzzSelector puts any text wherever a selector may stand. It must be refused or
// run without a panic.
func FuzzSelector(f *testing.F) {
	for _, seed := range []string{"li.a > b@title", "> b, #c", ":scope b:nth-child(2)", `[title="x"]`, "@id", ".", "state =", "script#s",
		"//li/@id | //b", "./following-sibling::li[1]/b", "count(//li)", "$.rows[?@.a > 1]", "$..a"} {
		f.Add(seed)
	}
	docs := []radar.Document{
		document("text/html", `<body><p>0</p><ul><li class=a id=c><i>1</i><b title=x>2</b></li><li><b>3</b></li></ul><script id=s>state = [1]</script>`),
		document("application/json", `{"rows": [{"a": 1}, {"a": 2}]}`),
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, rules := range []Rules{
			{Fields: named("a", text)},
			{Select: "ul", Exclude: []string{text}},
			{Kind: radar.KindJSON, Unwrap: text},
			{Kind: radar.KindFeed, Next: text},
			ranking(text, named("title", ".")...),
			ranking("li", named("title", text)...),
		} {
			x, problems := Compile(rules)
			if (x == nil) != (len(problems) > 0) {
				t.Fatalf("Compile gave %v and %v", x, problems)
			}
			if x == nil {
				continue
			}
			x.deadline.limit = 5 * time.Second
			for _, doc := range docs {
				x.NextPage(doc)
				x.Extract(doc, now)
			}
		}
	})
}

// FuzzUnwrap wants JSON to come out of every wrapping as it went in, and anything else to be read or refused.
func FuzzUnwrap(f *testing.F) {
	for _, seed := range []string{`{"a": [1, "-->", null]}`, `"</b>"`, "-1e3", `cb({"a": 1});`, ")]}'\n[1]", "var a = {b: 1}", "{\n1"} {
		f.Add(seed)
	}
	marked, err := compileUnwrap("window.state =")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := parseJSON(text)
		if !json.Valid([]byte(text)) || !utf8.ValidString(text) {
			_, _ = marked.json(newReply(document("text/html", "<script>window.state="+text), "utf-8"))
			return
		}
		want, _, _ := decodeJSON(text)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q gives %v, %v", text, got, err)
		}
		for _, around := range [][2]string{{")]}',\n", ""}, {"for (;;);", ""}, {"/**/ f && f(", ");"}, {"var data = ", ";"}, {byteOrderMark, "<!-- x -->"}} {
			if got, err := parseJSON(around[0] + text + around[1]); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q in %q gives %v, %v", text, around, got, err)
			}
		}
		page := document("text/html", "<!doctype html><p>window.state = 0<script>window.state="+text+";go()</script>")
		if got, err := marked.json(newReply(page, "utf-8")); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q in a script gives %v, %v", text, got, err)
		}
	})
}

// requireSound wants a result that can be stored, and that is the same every time.
func requireSound(t *testing.T, x *Extractor, doc radar.Document) Result {
	result, again := x.Extract(doc, now), x.Extract(doc, now)
	text := asJSON(result.Snapshot.Fields) + itemsJSON(result)
	if text != asJSON(again.Snapshot.Fields)+itemsJSON(again) {
		t.Fatalf("got %s, then another result", text)
	}
	for i := range result.Snapshot.Items {
		text += result.Raw(i)
	}
	if text += result.Defect.EN; !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		t.Fatalf("got %q", text)
	}
	return result
}

// FuzzProduct puts any text where a shop states its offer: in JSON-LD, in a script, and as microdata or the visible page.
func FuzzProduct(f *testing.F) {
	for _, seed := range []string{
		`{"@graph": [{"@type": "Product", "@id": "p", "hasVariant": {"@id": "p"}, "offers": [{"price": "39,90", "priceCurrency": "eur", "availability": "InStock"},]}]}`,
		`{product: {name: 'Copper Kettle', price: {current: 39.9}, variants: [{id: 1, available: true, price_min: 3990}]}}`,
		`<div itemscope itemtype="Product"><p itemprop="offers" itemscope><b itemprop="price">39<sup>90</sup> €</b></div>`,
		`<table><tr><th>Was<th>Now<tr><td><s>$50</s><td class=price><b>$</b>39</table><p>20%<p>库存：<b>0</b><button disabled>Buy now</button>`,
	} {
		f.Add(seed)
	}
	x := mustCompile(f, Rules{Kind: radar.KindProduct})
	f.Fuzz(func(t *testing.T, text string) {
		for _, opening := range []string{`<script type="application/ld+json">`, "<script>", ""} {
			fields := requireSound(t, x, document("text/html; charset=utf-8", "<title>Copper Kettle</title><h1>Copper Kettle</h1>"+opening+text)).Snapshot.Fields
			if price, ok := fields.Get("price").Decimal(); ok && !price.IsPositive() {
				t.Errorf("the price is %s", price)
			}
			if code := fields.Get("currency").String(); code != "" {
				if iso, ok := value.ISOCode(code); !ok || iso != code {
					t.Errorf("the currency is %q", code)
				}
			}
		}
	})
}

// FuzzFeed reads any bytes as a feed, unaided and with selectors, and wants distinct keys.
func FuzzFeed(f *testing.F) {
	for _, seed := range []string{noticeRSS, noticeFeed, phpWarning + declaring("gbk") + encoded(f, "gbk", noticeRSS),
		`<feed><entry><id>1</id><link href="/a"/><content type="html">&lt;p&gt;a</content></entry><entry><id>1</id></entry></feed>`} {
		f.Add([]byte(seed))
	}
	extractors := []*Extractor{mustCompile(f, readsFeed), mustCompile(f, readsRows)}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, x := range extractors {
			keys := map[string]bool{"": true}
			for _, item := range requireSound(t, x, document("text/xml", string(body))).Snapshot.Items {
				if keys[item.Key] {
					t.Fatalf("the key %q is empty or used twice", item.Key)
				}
				keys[item.Key] = true
			}
		}
	})
}

// FuzzKnownEntries wants a feed that is cut at its entries to read the same, whatever feed was read before it.
func FuzzKnownEntries(f *testing.F) {
	for seed := range uint64(6) {
		chance := rand.New(rand.NewPCG(seed, 1))
		f.Add(drawFeed(chance, chance), uint16(seed*40), "<item><guid>9</guid></item>")
	}
	x := mustCompile(f, readsFeed)
	f.Fuzz(func(t *testing.T, body []byte, place uint16, inserted string) {
		first := x.After(Earlier{}).Extract(document("text/xml", string(body)), now)
		at := int(place) % (len(body) + 1)
		next := document("text/xml", string(body[:at])+inserted+string(body[at:]))
		got, want := x.After(Earlier{Items: first.Snapshot.Items, Prints: first.Prints}).Extract(next, now), x.Extract(next, now)
		if itemsJSON(got) != itemsJSON(want) || got.Defect != want.Defect {
			t.Errorf("%q\nreads as %s, want %s", next.Body, itemsJSON(got), itemsJSON(want))
		}
	})
}

// FuzzLinked wants a page that goes on with a long text never to be taken for a picture or a shell.
func FuzzLinked(f *testing.F) {
	f.Add("Notice", `<img src="/1.jpg" width=800 style="height: 9px">`)
	f.Add("", `<a href="/1.png?v=2">Scan</a><script></script>Loading...`)
	f.Fuzz(func(t *testing.T, headline, body string) {
		_, _ = ReadLinked(document("text/html", "<title>"+headline+"</title>"+body), "") // whatever it is, this must end
		if strings.ContainsAny(headline, "<\x00") {
			return
		}
		long := "<html><h1>N " + headline + "</h1><p>" + strings.Repeat("The hall is closed. ", 20) + "</p><img src=/1.jpg>"
		if linked, err := ReadLinked(document("text/html", long), ""); err == nil && !linked.Unseen.IsZero() {
			t.Errorf("under the headline %q: %s", headline, linked.Unseen.EN)
		}
	})
}
