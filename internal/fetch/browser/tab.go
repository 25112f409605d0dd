package browser

import (
	"cmp"
	"context"
	"net"
	"strconv"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	intercept "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"plfm-radar/internal/fetch"
)

// tab is one page in a browser profile of its own, which ends with it.
type tab struct {
	ctx context.Context
	// proxy is nil in a remote browser, which could not reach it.
	proxy    net.Listener
	cleanups []func()
}

func (b *process) openTab(ctx context.Context) (*tab, error) {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	t := new(tab)
	err := b.await(ctx)
	if err == nil {
		err = t.open(ctx, b)
	}
	if err != nil {
		t.Close()
		return nil, b.unusable(err)
	}
	return t, nil
}

func (t *tab) open(ctx context.Context, b *process) (err error) {
	proxy := nowhere
	if b.options.Remote == "" {
		if t.proxy, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0"); err != nil {
			return err
		}
		proxy = "http://" + t.proxy.Addr().String()
	}
	var closeTab context.CancelFunc
	t.ctx, closeTab = chromedp.NewContext(b.root, chromedp.WithNewBrowserContext(func(p *target.CreateBrowserContextParams) {
		p.ProxyServer, p.ProxyBypassList = proxy, noBypass
	}))
	t.cleanups = append(t.cleanups, closeTab)
	// The tab lives as long as the context of its first command, so that cannot be the limited one.
	defer context.AfterFunc(ctx, closeTab)()
	if err := chromedp.Do(t.ctx, chromedp.EmulateViewport(1280, 900)); err != nil {
		return err
	}
	if _, err := chromedp.CallBrowser(t.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: t.profile(),
	}); err != nil {
		return err
	}
	if _, err := chromedp.Call(t.ctx, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}); err != nil {
		return err
	}
	script := page.AddScriptToEvaluateOnNewDocumentParams{Source: keepClosedRoots}
	if _, err := chromedp.Call(t.ctx, page.AddScriptToEvaluateOnNewDocument, script); err != nil {
		return err
	}
	_, err = chromedp.Call(t.ctx, intercept.Enable, intercept.EnableParams{})
	return err
}

func (t *tab) profile() cdp.BrowserContextID { return chromedp.FromContext(t.ctx).BrowserContextID }

// Close implements fetch.Tab.
func (t *tab) Close() {
	for _, cleanup := range t.cleanups {
		cleanup()
	}
	if t.proxy != nil {
		_ = t.proxy.Close()
	}
}

// Render implements fetch.Tab.
func (t *tab) Render(limit context.Context, visit *fetch.Visit) (fetch.Page, error) {
	ctx, abort := context.WithCancelCause(t.ctx)
	defer abort(nil)
	defer context.AfterFunc(limit, func() { abort(limit.Err()) })()
	deadline, _ := limit.Deadline()
	// A tab's main frame has the tab's id.
	r := newRendering(visit, cdp.FrameID(chromedp.FromContext(ctx).Target.TargetID), deadline, abort)
	if t.proxy != nil {
		defer r.serveSockets(ctx, t.proxy)()
	}
	result, err := t.load(ctx, r)
	if t.ctx.Err() != nil {
		return fetch.Page{}, crashed()
	}
	// A failed navigation says more than the step that it cut short.
	if cause := context.Cause(ctx); cause != nil && limit.Err() == nil {
		err = cause
	}
	if r.navigated {
		result.Cookies = t.cookies()
	}
	return result, err
}

func crashed() error {
	return failure("the browser crashed, and starts afresh for the next scan; if this lasts, give it more memory or lower fetch.browser.tabs",
		"浏览器崩溃，下次扫描时会重新启动；如果持续出现，请增加内存或调小 fetch.browser.tabs")
}

func (t *tab) load(ctx context.Context, r *rendering) (fetch.Page, error) {
	if err := chromedp.Listen(ctx, func(event any) { r.contain(func() { r.handle(ctx, event) }) }); err != nil {
		return fetch.Page{}, lost(ctx)
	}
	for _, c := range r.visit.Cookies {
		// One that the browser refuses is no reason to lose the rest.
		_, _ = chromedp.CallBrowser(ctx, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{cookieParam(c)}, BrowserContextID: t.profile()})
	}
	r.navigated = ctx.Err() == nil
	if _, err := chromedp.Call(ctx, page.Navigate, page.NavigateParams{URL: r.visit.URL.Reveal()}); err != nil {
		return fetch.Page{}, lost(ctx)
	}
	for i, step := range r.visit.Steps {
		if err := r.take(ctx, step); err != nil {
			return fetch.Page{}, r.stepFailure(i+1, step, err)
		}
	}
	return r.read(ctx)
}

// lost stands for a failed command, whose own error could quote the page.
func lost(ctx context.Context) error {
	return cmp.Or(ctx.Err(), error(failure("the browser lost the page, or crashed, before it was read; if the page keeps moving on, add a wait_for step",
		"页面在读取前已跳转或浏览器已崩溃；如果页面不断跳转，请添加 wait_for 步骤")))
}

func cookieParam(c fetch.Cookie) *network.CookieParam {
	scheme, host := "http://", strings.TrimPrefix(c.Domain, ".")
	port := cmp.Or(c.Port, "80")
	if c.Secure {
		scheme, port = "https://", cmp.Or(c.Port, "443")
	}
	param := &network.CookieParam{Name: c.Name, Value: c.Value, URL: scheme + net.JoinHostPort(host, port), Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly}
	if host != c.Domain {
		param.Domain = c.Domain
	}
	if !c.Expires.IsZero() {
		param.Expires = cdp.TimeSinceEpoch(c.Expires.Unix())
	}
	return param
}

// cookies has a time limit of its own, since a renewal counts even if the page then timed out.
func (t *tab) cookies() []fetch.Cookie {
	ctx, cancel := context.WithTimeout(t.ctx, stopLimit)
	defer cancel()
	held, err := chromedp.CallBrowser(ctx, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: t.profile()})
	if err != nil {
		return nil
	}
	cookies := make([]fetch.Cookie, len(held.Cookies))
	for i, c := range held.Cookies {
		cookies[i] = fetch.Cookie{Name: c.Name, Value: c.Value, Domain: strings.Trim(c.Domain, "[]"), Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly}
		if c.SourcePort > 0 {
			cookies[i].Port = strconv.FormatInt(c.SourcePort, 10)
		}
		if !c.Session {
			cookies[i].Expires = time.Unix(int64(c.Expires), 0)
		}
	}
	return cookies
}
