package demo

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"time"
)

func (w *world) handler() http.Handler {
	mux := http.NewServeMux()
	for n := range goods {
		mux.HandleFunc(fmt.Sprintf("GET /shop/%d", n), func(out http.ResponseWriter, _ *http.Request) { w.shop(out, w.product(n)) })
	}
	mux.HandleFunc("GET /herald", w.herald)
	mux.HandleFunc("GET /wire.xml", w.wire)
	mux.HandleFunc("GET /trending.json", func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(out).Encode(map[string][]topic{"data": w.ranking()}) // a reader that left needs no answer
	})
	mux.HandleFunc("GET /tenders", w.tenders)
	mux.HandleFunc("GET /tenders/{number}", w.tender)
	mux.HandleFunc("GET /tenders/{number}/works.docx", w.tenderWorks)
	mux.HandleFunc("GET /fees.docx", w.fees)
	mux.HandleFunc("GET /{site}/{article}", func(out http.ResponseWriter, _ *http.Request) {
		w.page(out, w.say("A sample article|示例文章"), "")
	})
	mux.HandleFunc("POST /inbox", func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(http.StatusNoContent) })
	return mux
}

func (w *world) page(out http.ResponseWriter, title, body string) {
	out.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(out, `<!doctype html><title>%s</title><body style="font-family:system-ui;max-width:40em;margin:3em auto"><h1>%[1]s</h1>%s<footer><small>%s</small></footer>`,
		html.EscapeString(title), body, w.say("Made up for the radar's demo.|本页面为雷达演示而虚构。"))
}

func (w *world) shop(out http.ResponseWriter, p product) {
	availability, notice := "InStock", "In stock|有货"
	if !p.inStock {
		availability, notice = "OutOfStock", "Sold out|缺货"
	}
	w.page(out, p.name, fmt.Sprintf(`<script type="application/ld+json">{"@type": "Product", "name": %q, "gtin": %[6]q,
		"offers": {"@type": "Offer", "price": %[2]d, "priceCurrency": "CNY", "availability": %[3]q}}</script>
		<p class="price">¥%[2]d</p><p class="promo">%[4]s</p><p class="stock">%s</p>`,
		p.name, p.price, availability, html.EscapeString(p.promotion), w.say(notice), p.gtin))
}

func (w *world) herald(out http.ResponseWriter, _ *http.Request) {
	rows := ""
	for _, a := range w.articles(0) {
		rows += fmt.Sprintf(`<li><a href="/herald/%d?utm_source=home">%s</a> <time datetime="%s">%s</time></li>`,
			a.number, html.EscapeString(a.title), a.published.Format(time.RFC3339), a.published.Format("01-02 15:04"))
	}
	w.page(out, w.say(names["HERALD"]), `<ul class="news">`+rows+`</ul>`)
}

func (w *world) wire(out http.ResponseWriter, r *http.Request) {
	out.Header().Set("Content-Type", "application/rss+xml; charset=utf-8")
	fmt.Fprintf(out, `<rss version="2.0"><channel><title>%s</title>`, w.say(names["WIRE"]))
	for _, a := range w.articles(1) {
		home := "wire"
		if a.reposted {
			home = "herald"
		}
		fmt.Fprintf(out, `<item><guid>%d</guid><link>http://%s/%s/%[1]d</link><title>%[4]s</title><pubDate>%s</pubDate></item>`,
			a.number, html.EscapeString(r.Host), home, html.EscapeString(a.title), a.published.Format(time.RFC1123Z))
	}
	fmt.Fprint(out, `</channel></rss>`)
}
