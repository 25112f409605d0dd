package fetch

import (
	"context"
	"mime"
	"net/url"

	"plfm-radar/internal/radar"
)

// BrowserOptions say where the browser is, and how much of it is used.
type BrowserOptions struct {
	// Path is the program; empty to look on PATH.
	Path string
	// Remote is the DevTools address of a running browser, which is used in place of a program.
	Remote radar.Secret
	// Tabs is how many pages may be open at once. It is 2 if zero.
	Tabs int
}

// Action is what a Step does.
type Action string

// The actions, as the configuration spells them.
const (
	WaitFor Action = "wait_for"
	Click   Action = "click"
	Fill    Action = "fill"
	Scroll  Action = "scroll"
)

// Step is one thing done on a page before it is read.
type Step struct {
	Action Action
	// Selector is CSS or XPath. Scroll has Times instead, and Fill has Text as well.
	Selector string
	Text     radar.Secret
	Times    int
}

// Renderer is a browser. Its errors are an *Error, or that of a context.
type Renderer interface {
	// Open waits for a free tab, which shares nothing with any other.
	Open(ctx context.Context, o BrowserOptions) (Tab, error)
	Close()
}

// Tab renders one page.
type Tab interface {
	// Render makes every request of the page through the visit.
	Render(ctx context.Context, v *Visit) (Page, error)
	Close()
}

// Page is what a browser ended up with. Its Cookies may be set even after a failure.
type Page struct {
	URL, HTML string
	// Cookies is nil if they could not be read.
	Cookies []Cookie
}

// render is Fetch for a request that wants a browser.
func (c *Client) render(ctx context.Context, r Request, address *url.URL, t Turn, begin func()) (Reply, error) {
	if c.Renderer == nil {
		return Reply{}, failure("no browser can be used here; remove `browser`", "此处无法使用浏览器，请去掉 `browser`")
	}
	n := c.network.Load()
	ch, err := newChain(n, r, address, acceptDocuments)
	if err != nil {
		return Reply{}, err
	}
	// The tab comes first, or scans that waited for tabs would reach their host together.
	tab, err := c.Renderer.Open(ctx, n.Browser)
	if err != nil {
		return Reply{}, err
	}
	defer tab.Close()
	leave, err := c.enter(ctx, hostPort(address))
	if err != nil {
		return Reply{}, err
	}
	defer leave()
	begin()

	jar := t.jar(r)
	visit := &Visit{
		URL: radar.Secret(ch.origin.String()), Steps: r.Steps, Cookies: jar.live(),
		client: c, network: n, request: r, turn: t, address: address, trusted: map[string]bool{hostPort(address): r.Trusted},
	}
	// A page's scripts often choose what to show by the fragment.
	if typed, err := url.Parse(r.URL.Reveal()); err == nil && typed.Fragment != "" {
		visit.URL += radar.Secret("#" + typed.EscapedFragment())
	}
	limited, cancel := context.WithTimeout(ctx, ch.timeout)
	defer cancel()
	page, err := tab.Render(limited, visit)
	if page.Cookies != nil {
		jar.replace(page.Cookies)
	}
	if err == nil && len(page.HTML) > MaxBody {
		err = errTooLarge
	}
	if err != nil {
		return Reply{}, ch.explain(ctx, limited, err)
	}
	reply, err := visit.reply(page)
	if err != nil {
		return Reply{}, err
	}
	// The browser has written down the frames that the page can see into. Those of the site's other hosts are fetched.
	if ch, err = visit.hop(reply.URL); err == nil {
		c.addFrames(ctx, limited, ch, t, &reply)
	}
	return reply, ctx.Err()
}

func (v *Visit) reply(page Page) (Reply, error) {
	final, ok := resolve(&url.URL{}, page.URL)
	if !ok {
		return Reply{}, failure("the browser was left without a web page; check the address and `steps`, or remove `browser` if it is a download",
			"浏览器最终没有停留在网页上；请检查地址和 `steps`，如果它是下载文件，请去掉 `browser`")
	}
	final.User = nil
	v.mu.Lock()
	defer v.mu.Unlock()
	reply := Reply{Status: v.document.Status}
	reply.URL, reply.ContentType, reply.Body = final.String(), "text/html; charset=utf-8", []byte(page.HTML)
	// JSON and feeds are wanted as they came, not in the browser's viewer.
	served := v.document.Header.Get("Content-Type")
	if kind, _, _ := mime.ParseMediaType(served); kind != "" && kind != "text/html" && kind != "application/xhtml+xml" {
		reply.ContentType, reply.Body = served, v.document.Body
	}
	return reply, nil
}
