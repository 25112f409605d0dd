package editor

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"plfm-radar/internal/store"
	"plfm-radar/internal/web/browsertest"
)

type step = chromedp.Action[chromedp.Void]

func click(selector string) step { return chromedp.Click(chromedp.CSS(selector)) }

func waitFor(selector string) step { return chromedp.WaitVisible(chromedp.CSS(selector)) }

func typeInto(selector, text string) step { return chromedp.SendKeys(chromedp.CSS(selector), text) }

func waitForText(selector, text string) step {
	return chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		_, err := chromedp.Poll[bool](fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text))(ctx, t)
		return err
	})
}

// clickInFrame clicks with the mouse on an element of the picked page.
func clickInFrame(selector string) step {
	return chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		at, err := chromedp.Poll[[]float64](fmt.Sprintf(`(() => {
			const frame = document.querySelector("iframe[data-ready]"), element = frame?.contentDocument.querySelector(%q);
			if (!element) return null;
			element.scrollIntoView({block: "nearest"});
			const outer = frame.getBoundingClientRect(), inner = element.getBoundingClientRect();
			return [outer.x + inner.x + inner.width / 2, outer.y + inner.y + inner.height / 2];
		})()`, selector))(ctx, t)
		if err == nil {
			_, err = chromedp.MouseClickXY(at[0], at[1])(ctx, t)
		}
		return err
	})
}

func TestBrowserFromNothingToAPriceWatchWithATestedChannel(t *testing.T) {
	r, ctx := start(t, loopback), browsertest.Start(t)
	browsertest.Do(ctx, t, chromedp.Navigate(r.app+"/new-target"),
		typeInto("#f-url", r.site+"/kettle\r"), waitFor("#preview .price"), click("[value=save]"),
		waitFor("[data-channel]"), typeInto("#f-url", r.site+"/hook"), waitForText("#recognised", "Webhook"),
		click("[value=test]"), waitFor("#outcome .ok"), click(".bar [value=save]"), waitFor(".empty"))
	r.wantStored(target, "page", "kind", "product")
	r.wantStored(store.KindChannel, "webhook", "url", r.site+"/hook")
	if got := r.requests(); got != "/kettle /kettle /hook" {
		t.Errorf("the site was asked for %q, want two looks and the test", got)
	}
}

func TestBrowserPicksAPrice(t *testing.T) {
	r, ctx := start(t, loopback), browsertest.Start(t)
	browsertest.Do(ctx, t, chromedp.Navigate(r.app+"/new-target"),
		typeInto("#f-url", r.site+"/kettle\r"), click("[value=picker]"), clickInFrame(".member"), waitForText("#preview .price", "¥149"),
		click("[data-close]"), click("[data-section=extraction] summary"),
		typeInto(".cells:last-of-type [name='fields:name']", "promo"), typeInto(".cells:nth-of-type(2) [name='fields:select']", ".promo"),
		waitForText("#preview", "Free descaler"), click("[value=save]"), waitFor("[data-channel]"))
	if fields := r.stored(target, "page").Get("fields").Object(); !strings.Contains(fields.Get("price").String(), "member") || fields.Get("promo").String() != ".promo" {
		t.Errorf("the fields are %s", fields)
	}
	if got := r.requests(); got != "/kettle /shop.css /kettle" {
		t.Errorf("the site was asked for %q, want two looks and the stylesheet", got)
	}
}

func TestBrowserPicksAListByARow(t *testing.T) {
	r, ctx := start(t, loopback), browsertest.Start(t)
	browsertest.Do(ctx, t, chromedp.Navigate(r.app+"/new-target"),
		typeInto("#f-url", r.site+"/news\r"), click("[value=picker]"), click("[name=mode][value=list]"),
		clickInFrame(".jobs li:nth-child(2) a"), waitForText("#preview .rows", "Welder wanted"), click("[value=save]"), waitFor("[data-channel]"))
	if rows := get(r.stored(target, "page"), "items.select").String(); !strings.Contains(rows, "jobs") {
		t.Errorf("the rows are %q", rows)
	}
}
