package server

import (
	"context"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/browsertest"
)

// browse serves the rig on loopback, and opens a browser.
func (r *rig) browse() (ctx context.Context, base string) {
	server := httptest.NewServer(r.handler)
	r.t.Cleanup(server.Close)
	return browsertest.Start(r.t), server.URL
}

func sees(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.WaitVisible(chromedp.CSS(selector))
}

func TestBrowserSeesAChangeArrive(t *testing.T) {
	r := newRig(t, "")
	ctx, base := r.browse()
	browsertest.Do(ctx, t, chromedp.Navigate(base), sees("#events .empty"))
	r.dropPrice()
	browsertest.Do(ctx, t, sees("#events .arrived .delta.down"), sees("#trends canvas"))
}

func TestBrowserKeepsTheKeyboardsPlaceInAFilter(t *testing.T) {
	r := newRig(t, "")
	ctx, base := r.browse()
	browsertest.Do(ctx, t, chromedp.Navigate(base))
	_, err := chromedp.RunResponse(ctx, chromedp.SendKeys(chromedp.CSS("[name=unread]"), " "))
	r.must(err)
	focused, err := chromedp.Run(ctx, chromedp.Evaluate[string]("document.activeElement.outerHTML"))
	if r.must(err); !strings.Contains(focused, `name="unread" value="1" checked`) {
		t.Errorf("the focus is on %.80s", focused)
	}
}

func TestBrowserLogsInAndOut(t *testing.T) {
	r := newRig(t, "password: "+password)
	ctx, base := r.browse()
	field := chromedp.CSS("[name=password]")
	browsertest.Do(ctx, t,
		chromedp.Navigate(base+"/targets"), chromedp.SendKeys(field, "a guess"+kb.Enter), sees(".login .error"),
		chromedp.SendKeys(field, password+kb.Enter), sees("#targets table"),
		browsertest.Click(`[action="/logout"] button`), sees(".login"), chromedp.Navigate(base+"/targets"), sees(".login"))
}

func TestBrowserResendsAnAlert(t *testing.T) {
	r := newRig(t, "")
	r.site.refuse(true)
	r.dropPrice()
	r.flush()
	r.site.refuse(false)
	ctx, base := r.browse()
	browsertest.Do(ctx, t, chromedp.Navigate(base), browsertest.Click(`#attention [href$="status=failed"]`), browsertest.Click("#alerts td button"), sees(".notice.ok"),
		chromedp.Navigate(base+"/alerts"), sees("#alerts .badge.warn"))
	r.flush()
	if browsertest.Do(ctx, t, sees("#alerts .badge.ok")); r.site.deliveries() != 1 {
		t.Errorf("%d messages arrived, want 1", r.site.deliveries())
	}
}

func TestBrowserFollowsSignedLinks(t *testing.T) {
	r := newRig(t, "password: "+password)
	id := r.dropPrice()[0].ID
	ctx, base := r.browse()
	browsertest.Do(ctx, t, chromedp.Navigate(base+r.signedLink(id, store.Opened)), sees("p.promo"),
		chromedp.Navigate(base+r.signedLink(id, store.Dismissed)), sees(".login h1"))
	if said := r.feedback(id); len(said) != 2 {
		t.Errorf("recorded %v", said)
	}
	browsertest.Do(ctx, t, browsertest.Click("[name=undo]"), sees(".login h1 + p:last-child"), chromedp.Reload(),
		sees("#dismiss"), chromedp.Sleep(200*time.Millisecond), sees("#dismiss"))
	if said := r.feedback(id); len(said) != 1 {
		t.Errorf("after an undo and a reload, %v is recorded", said)
	}
}

// holds waits until a script is true.
func holds(script string, args ...any) chromedp.Action[chromedp.Void] {
	script = fmt.Sprintf(script, args...)
	return chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		if _, err := chromedp.Poll[bool](script)(ctx, t); err != nil {
			return fmt.Errorf("%s: %w", script, err)
		}
		return nil
	})
}

// inked is a script that tells whether the first chart has its first line's colour at a share of its width.
const inked = `((share) => {
	const canvas = document.querySelector(".chart canvas"), area = document.querySelector(".chart .u-over");
	if (!canvas?.width) return null;
	const x = (area.offsetLeft + share * area.offsetWidth) * devicePixelRatio;
	const { data } = canvas.getContext("2d").getImageData(x, 0, 1, canvas.height);
	return data.some((red, i) => i % 4 == 0 && data[i + 3] > 128 && data[i + 2] - red > 100);
})`

func TestBrowserDrawsAValueUpToItsGap(t *testing.T) {
	r := newRig(t, "")
	r.scan("hot", rankingPage("alpha", "beta"))
	r.scan("hot", rankingPage("alpha", "beta", "steady"))
	r.scan("news", `{"name": "Desk lamp", "maker": "Lux", "price": 100}`)
	r.clock = r.clock.Add(25 * time.Minute)
	r.scan("hot", rankingPage("alpha", "beta"))
	r.scan("news", `{"name": "Desk lamp", "maker": "Lux", "price": null}`)
	r.clock = r.clock.AddDate(0, 0, -30)
	r.scan("warm", rankingPage("omega", "brief"))
	r.scan("warm", rankingPage("omega"))
	ctx, base := r.browse()
	for _, path := range []string{"/targets/hot/item?key=steady&range=6h", "/targets/news"} {
		browsertest.Do(ctx, t, chromedp.Navigate(base+path), holds("%s(0.1) && %[1]s(0.35) && !%[1]s(0.8)", inked))
	}
	browsertest.Do(ctx, t, chromedp.Navigate(base+"/targets/warm/item?key=brief&range=365d"), holds("%s(0.001) && !%[1]s(0.5)", inked))
}

func TestBrowserKeepsAZoomThroughARefresh(t *testing.T) {
	r := newRig(t, "")
	r.scan("hot", rankingPage("alpha", "beta"))
	r.clock = r.clock.Add(10 * time.Minute)
	r.scan("hot", rankingPage("beta"))
	r.clock = r.clock.Add(35 * time.Minute)
	r.scan("hot", rankingPage("alpha", "beta"))
	ctx, base := r.browse()
	const mouse = `((type, share) => {
		const area = document.querySelector(".u-over"), { x, y, width } = area.getBoundingClientRect();
		return area.dispatchEvent(new MouseEvent(type, { bubbles: true, clientX: x + share * width, clientY: y + 20, movementX: 5 })) || true;
	})`
	// Zoomed in on its first spell, the leader's line crosses the middle of the chart, where otherwise its gap is.
	browsertest.Do(ctx, t, chromedp.Navigate(base+"/targets/hot"), holds("%s(0.05) && !%[1]s(0.5)", inked),
		holds(`%s("mousemove", 0.02) && %[1]s("mousedown", 0.02) && %[1]s("mousemove", 0.15) && %[1]s("mouseup", 0.15)`, mouse),
		holds(`%s(0.5) && (window.before = document.querySelector(".chart")) !== null`, inked))
	r.scan("hot", rankingPage("alpha", "beta", "gamma"))
	browsertest.Do(ctx, t, holds("!before.isConnected && %s(0.5)", inked),
		holds(`%s("dblclick", 0.5)`, mouse), holds("%s(0.5) === false", inked))
}

func TestBrowserDismissesInPlace(t *testing.T) {
	r := newRig(t, "")
	for n := range homeEvents {
		r.scan("lamp", shopPage(9000-250*n, "Free shipping"))
	}
	ctx, base := r.browse()
	const press = `(document.querySelector("#event-2 [data-in-place] button").click(), true)`
	browsertest.Do(ctx, t, chromedp.Navigate(base), holds("(scrollTo(0, 700), window.same = true)"),
		holds(press), sees("#event-2.dismissed"), holds(press), sees("#event-2:not(.dismissed)"), holds("window.same && scrollY == 700"))
	if said := r.feedback(2); len(said) > 0 {
		t.Errorf("%v is left", said)
	}
}
