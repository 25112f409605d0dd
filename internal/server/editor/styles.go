package editor

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
)

const (
	maxStylesheets  = 12
	maxStyleBytes   = 2 << 20
	stylesheetsWait = 6 * time.Second
)

func isStylesheet(n *html.Node) bool {
	return n.DataAtom == atom.Link && strings.EqualFold(strings.TrimSpace(attribute(n, "rel")), "stylesheet") && attribute(n, "media") != "print"
}

// stylesheets fetches a page's first few, without the target's headers. It reports whether any is missing, which only makes the page plainer.
func (ed *editor) stylesheets(ctx context.Context, page reply, request fetch.Request) (styles map[string]string, plainer bool) {
	styles = map[string]string{}
	var base *url.URL
	var links []string
	err := page.inTurn(ctx, func() error {
		parsed, err := extract.ParseMarkup(page.doc, page.encoding)
		if err != nil {
			return err
		}
		base = parsed.Base()
		for n := range parsed.Root().Descendants() {
			if href := attribute(n, "href"); isStylesheet(n) && !slices.Contains(links, href) {
				links = append(links, href)
			}
		}
		return nil
	})
	if err != nil || base == nil {
		return styles, false
	}
	ctx, cancel := context.WithTimeout(ctx, stylesheetsWait)
	defer cancel()
	var (
		running sync.WaitGroup
		mu      sync.Mutex
	)
	for _, href := range links[:min(maxStylesheets, len(links))] {
		reference, err := url.Parse(strings.TrimSpace(href))
		if err != nil {
			continue
		}
		running.Go(func() {
			address := radar.Secret(base.ResolveReference(reference).String())
			sheet, err := ed.manage.Fetch(ctx, access.User(ctx), fetch.Request{URL: address, Proxy: request.Proxy})
			if err == nil && len(sheet.Document.Body) <= maxStyleBytes {
				mu.Lock()
				defer mu.Unlock()
				styles[href] = strings.ToValidUTF8(strings.TrimPrefix(string(sheet.Document.Body), "\ufeff"), "")
			}
		})
	}
	running.Wait()
	return styles, len(styles) < len(links)
}
