package browser

import (
	"context"
	_ "embed"
	"fmt"
	"net/url"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

//go:embed snapshot.js
var snapshotScript string

const (
	closedRoots = `Symbol.for('radar.closedRoots')`
	// keepClosedRoots runs before a page's own scripts, since a closed shadow tree can be reached only as it is made.
	keepClosedRoots = `{
		const roots = window[` + closedRoots + `] = new WeakMap(), attach = Element.prototype.attachShadow;
		Element.prototype.attachShadow = function (options) {
			const root = attach.call(this, options);
			roots.set(this, root);
			return root;
		};
	}`
	// maxStubs is how many stubs in a row are followed without waiting out their delay.
	maxStubs = 3
)

// read writes the page down once it has settled. From a stub that is yet to move on, it goes on at once.
func (r *rendering) read(ctx context.Context) (fetch.Page, error) {
	call := fmt.Sprintf("(%s)(%d, %s, {hidden: %q, struck: %q})",
		snapshotScript, fetch.MaxBody, closedRoots, extract.HiddenBySheet, extract.StruckBySheet)
	for stubs := 0; ; stubs++ {
		r.settle(ctx)
		result, err := chromedp.Run(ctx, chromedp.Evaluate[fetch.Page](call))
		if err != nil {
			return fetch.Page{}, lost(ctx)
		}
		link := extract.Forward(radar.Document{URL: result.URL, ContentType: "text/html", Body: []byte(result.HTML)}, "", "")
		address, err := url.Parse(result.URL)
		if link == nil || err != nil || stubs == maxStubs || !extract.SameSite(address, link) {
			return fetch.Page{URL: result.URL, HTML: result.HTML}, r.visit.Overdrawn()
		}
		if _, err := chromedp.Call(ctx, page.Navigate, page.NavigateParams{URL: link.String()}); err != nil {
			return fetch.Page{}, lost(ctx)
		}
	}
}
