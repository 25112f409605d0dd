package server

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"plfm-radar/internal/testkit/browsertest"
)

func TestBrowserSelectsAllOnEveryPage(t *testing.T) {
	plan := "language: en\ntargets:\n"
	for i := range 64 {
		plan += fmt.Sprintf("  - {id: shop-%d, url: 'https://shop.example/%[1]d'}\n", i)
	}
	r := rigOf(t, nil, plan)
	ctx, base := r.browse()
	browsertest.Do(ctx, t, chromedp.Navigate(base+"/targets"),
		browsertest.Click("[data-all]"), browsertest.Click(`[formaction$="/bulk/pause"]`), sees(".notice.ok"))
	for i := range 64 {
		if id := fmt.Sprint("shop-", i); !r.status(id).Paused {
			t.Errorf("%s is not paused", id)
		}
	}
}
