package server

import (
	"context"
	"net/http/httptest"
	"strings"
	"testing"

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
}
