package editor

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/browsertest"
)

type step = chromedp.Action[chromedp.Void]

func click(selector string) step { return browsertest.Click(selector) }

func waitFor(selector string) step { return chromedp.WaitVisible(chromedp.CSS(selector)) }

func typeInto(selector, text string) step { return chromedp.SendKeys(chromedp.CSS(selector), text) }

func waitUntil(script string) step {
	return chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		if _, err := chromedp.Poll[bool](script)(ctx, t); err != nil {
			return fmt.Errorf("%s: %w", script, err)
		}
		return nil
	})
}

func waitForText(selector, text string) step {
	return waitUntil(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text))
}

func keys(text string) step { return chromedp.KeyEvent(text) }

func waitForFocus(selector string) step {
	return waitUntil(fmt.Sprintf("document.activeElement.matches(%q)", selector))
}

// pointAt presses the middle of the element that a script finds, in the editor or in its frame.
func pointAt(script string, press func(x, y float64) step) step {
	return chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		at, err := chromedp.Poll[[]float64](fmt.Sprintf(`(async () => {
			const element = %s;
			if (!element) return null;
			element.scrollIntoView({block: "center"});
			await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
			const outer = element.ownerDocument.defaultView.frameElement?.getBoundingClientRect() ?? {x: 0, y: 0}, inner = element.getBoundingClientRect();
			return [outer.x + inner.x + inner.width / 2, outer.y + inner.y + inner.height / 2];
		})()`, script), chromedp.WithPollingInterval(50*time.Millisecond))(ctx, t)
		if err == nil {
			_, err = press(at[0], at[1])(ctx, t)
		}
		return err
	})
}

func inFrame(selector string) string {
	return fmt.Sprintf(`document.querySelector("iframe[data-ready]")?.contentDocument.querySelector(%q)`, selector)
}

func clickInFrame(selector string) step {
	return pointAt(inFrame(selector), func(x, y float64) step { return chromedp.MouseClickXY(x, y) })
}

func tap(selector string) step {
	return pointAt(fmt.Sprintf("document.querySelector(%q)", selector), chromedp.TapXY)
}

func TestBrowserFromNothingToAPriceWatchWithATestedChannel(t *testing.T) {
	r, ctx := start(t, loopback), browsertest.Start(t)
	browsertest.Do(ctx, t, chromedp.Navigate(r.app+"/new-target"),
		typeInto("#f-url", r.site+"/kettle\r"), waitFor("#preview .price"), click("[value=save]"),
		waitFor("[data-channel]"), typeInto("#f-url", r.site+"/hook"), waitForText("#recognised", "Webhook"),
		click("[value=test]"), waitFor("#outcome .ok"), click(".bar [value=save]"), waitFor(".empty"))
	r.wantStored(target, "page", "kind", "product")
	r.wantStored(store.KindChannel, "webhook", "url", r.site+"/hook")
	if got := r.requests(); got != "/kettle /hook" {
		t.Errorf("the site was asked for %q, want one look and the test", got)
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
	if got := r.requests(); got != "/kettle /shop.css" {
		t.Errorf("the site was asked for %q, want one look and the stylesheet", got)
	}
}

func TestBrowserKeepsAPickThroughTheLanguageSwitch(t *testing.T) {
	r, ctx := start(t, loopback), browsertest.Start(t)
	browsertest.Do(ctx, t, chromedp.Navigate(r.app+"/new-target"),
		typeInto("#f-url", r.site+"/kettle\r"), click("[value=picker]"), clickInFrame(".member"), waitForText("#preview .price", "¥149"),
		typeInto("[value='as:number']", kb.Enter), waitForText("#picked", "member 149"), waitForFocus("[value='as:number']"),
		click("[name=language]"), waitFor("html[lang=zh-CN] #preview"), waitForText("#preview", "member"),
		waitUntil(`!(form.elements.url.value = "")`), typeInto("#f-url", r.site+"/news\t"), waitForText("#preview .rows", "Ferry timetable"), waitUntil(`form.elements.name.value == "Harbour news"`))
}

// likeWebKit keeps the editor's listeners off the frame's page.
const likeWebKit = `Object.defineProperty(HTMLIFrameElement.prototype, "contentDocument", {
	get() { return Object.assign(this.contentWindow.document, {addEventListener() {}}); }
}) !== null`

func TestBrowserPicksAndScrollsWhereTheFrameCannotBeHeard(t *testing.T) {
	r, ctx := start(t, loopback), browsertest.Start(t)
	r.publish("/tall", productPage(199)+`<div id="box" style="height:60px;overflow:auto"><p style="height:900px">Terms</p></div><p style="height:3000px">Reviews</p>`)
	wheel := func(x, y float64) step {
		return chromedp.MouseEvent(input.DispatchMouseEventTypeMouseWheel, x, y, func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = 1, 120 }) // a zero would be left out, and refused
	}
	browsertest.Do(ctx, t, chromedp.Navigate(r.app+"/new-target"), typeInto("#f-url", r.site+"/tall\r"), waitFor("#preview .price"),
		waitUntil(likeWebKit), click("[value=picker]"), clickInFrame(".member"), waitForText("#preview .price", "¥149"),
		pointAt(inFrame("#box"), wheel), waitUntil(inFrame("#box")+".scrollTop > 0"),
		pointAt(inFrame("h1"), wheel), waitUntil(inFrame("html")+".scrollTop > 0"))
}

func TestBrowserPicksAListByARow(t *testing.T) {
	r, ctx := start(t, loopback), browsertest.Start(t)
	browsertest.Do(ctx, t, chromedp.Navigate(r.app+"/new-target"),
		typeInto("#f-url", r.site+"/news\r"), click("[value=picker]"), click("[name=mode][value=list]"),
		clickInFrame(".jobs li:nth-child(2) a"), waitForText("#preview .rows", "Welder wanted"), click("[value=save]"), waitFor("[data-channel]"))
	if rows := tree.Get(r.stored(target, "page"), "items.select").String(); !strings.Contains(rows, "jobs") {
		t.Errorf("the rows are %q", rows)
	}
}

func TestBrowserPicksByKeyboardAlone(t *testing.T) {
	r, ctx := start(t, loopback), browsertest.Start(t)
	open := func(path string) step {
		return chromedp.Steps(chromedp.Navigate(r.app+"/new-target"), waitForFocus("#f-url"), keys(r.site+path+kb.Enter), waitFor("#preview table"),
			typeInto("[value=picker]", kb.Enter), waitForFocus("#find"))
	}
	back := chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift))
	browsertest.Do(ctx, t, open("/kettle"), waitFor("iframe[data-ready]"),
		keys("¥"), waitForText("#found", "1/2 ¥199"), keys(kb.ArrowDown), waitForText("#found", "2/2 ¥149"), keys(kb.Enter), waitForText("#preview .price", "¥149"),
		keys("x"), waitForText("#found", "Not on the page"), keys(kb.Escape), waitForFocus("[value=picker]"),

		open("/news"), waitFor("iframe[data-ready]"), back, back, keys(kb.ArrowRight), waitForFocus("[value=list]:checked"), keys(kb.Tab+kb.Tab),
		keys(kb.ArrowUp+kb.ArrowUp), waitForText("#found", "Clerk wanted"), keys(kb.Enter), waitForText("#picked", "4 rows"),

		open("/api"), keys("tides"+kb.Enter), waitForText("#picked", "3 rows"),
		keys("[2].depth"), waitFor(".leaf[data-radar-found]"), keys(kb.Enter), waitForText("#preview .rows", "metres"),
		typeInto(".bar [value=save]", kb.Enter), waitFor("[data-channel]"))
	r.wantStored(target, "page", "items.fields.metres", "$.depth.metres")
}

func TestBrowserPicksByTouchBehindABalancer(t *testing.T) {
	r, ctx := startNodes(t, loopback, 2*manyNodes), browsertest.Start(t)
	open := func(path string) step {
		return chromedp.Steps(chromedp.Navigate(r.app+"/new-target"), typeInto("#f-url", r.site+path+"\r"), waitFor("#preview table"), tap("[value=picker]"))
	}
	browsertest.Do(ctx, t, chromedp.EmulateViewport(390, 760, chromedp.EmulateMobile, chromedp.EmulateTouch),
		open("/api"), tap(`[value="value:$.data.stock"]`), waitForText("#picked", "stock"),
		open("/kettle"), pointAt(inFrame(".member"), chromedp.TapXY), waitForText("#picked", "¥149"),
		tap("[data-close]"), tap(".bar [value=save]"), waitFor("[data-channel]"))
	if price := tree.Get(r.stored(target, "page"), "fields.price").String(); !strings.Contains(price, "member") {
		t.Errorf("the price is %s", price)
	}
}

func TestBrowserSavesOnEnterAndGoesBackWithoutSendingAgain(t *testing.T) {
	r, ctx := start(t, loopback), browsertest.Start(t)
	browsertest.Do(ctx, t, chromedp.Navigate(r.app+"/new-target"),
		typeInto("#f-url", r.site+"/kettle\r"), waitFor("#preview .price"),
		waitUntil(`!(form.elements.name.value = "")`), typeInto("#f-name", "Mine\r"), waitFor("[data-channel]"),
		waitUntil("(setTimeout(() => history.back()), true)"), waitFor("[data-start]"))
	r.wantStored(target, "page", "name", "Mine")
	browsertest.Do(ctx, t, chromedp.Navigate(r.app+"/edit/page"), typeInto("#f-interval", "2h\r"), waitFor(".notice.ok"))
	r.wantStored(target, "page", "interval", "2h")
}

// slowLink holds each answer back until the page calls arrive.
const slowLink = `(window.fetch = ((fetch) => async (...request) => {
	const reply = await fetch(...request);
	await new Promise((arrive) => (window.arrive = arrive));
	return reply;
})(fetch)) !== null`

func TestBrowserKeepsWhatIsTypedWhileAnAnswerIsOnItsWay(t *testing.T) {
	r, ctx := start(t, loopback), browsertest.Start(t)
	browsertest.Do(ctx, t, chromedp.Navigate(r.app+"/new-channel"), waitUntil(slowLink),
		typeInto("#f-url", r.site+"/hook"), waitUntil("!!window.arrive"), typeInto("#f-name", "Nigt"+kb.ArrowLeft),
		waitUntil("(arrive(), true)"), waitForText("#recognised", "Webhook"), keys("h"), waitUntil(`form.elements.name.value == "Night"`))
}
