package fetch

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

// maxFrames is how many frames are fetched for one page.
const maxFrames = 8

// arrive makes a chain's requests until one is answered with a page: it follows
// redirects, and stubs that forward within their site. It returns the chain that got the reply.
func (c *Client) arrive(ctx context.Context, ch *chain, t Turn) (Reply, *chain, error) {
	for forwarded := false; ; {
		reply, done, err := c.step(ctx, ch, t)
		if err != nil {
			return Reply{}, ch, err
		}
		if done {
			var link *url.URL
			refresh := ch.answer.Get("Refresh")
			ch.standsAlone = t.AsServed || extract.StandsAlone(reply.Document, refresh)
			if !ch.standsAlone {
				if err := t.Claim.readFetched(ctx, reply.Body); err != nil { // what follows may parse it
					return Reply{}, ch, err
				}
				link = extract.Forward(reply.Document, ch.request.Encoding, refresh)
			}
			if link != nil || forwarded {
				reply.Validators = Validators{} // the stub's say nothing of the page
			}
			if link == nil || !extract.SameSite(ch.url, link) {
				return reply, ch, nil
			}
			next, err := c.onward(ch, link)
			if err != nil {
				return Reply{}, ch, err
			}
			ch, forwarded = next, true
		}
		if err := t.permit(ctx, ch.url.String()); err != nil {
			return Reply{}, ch, err
		}
	}
}

// onward starts a plain GET of what a page leads to. As after a redirect, the user's
// headers are for their own host alone. Trust does not leave the host that has it.
func (c *Client) onward(from *chain, link *url.URL) (*chain, error) {
	if from.redirects >= maxRedirects {
		return nil, from.tooManyRedirects(http.StatusOK)
	}
	address, err := parseAddress(link.String())
	if err != nil {
		return nil, err
	}
	from.keepCookies(from.answer)
	ch := &chain{
		network: from.network, request: from.request, timeout: from.timeout, accept: from.accept,
		own: from.own, origin: from.origin, jar: from.jar, cookies: from.cookies,
		url: address, method: http.MethodGet, redirects: from.redirects + 1,
		trusted: from.trusted && hostPort(address) == hostPort(from.url),
	}
	ch.askIfChanged(Validators{})
	return ch, c.hosts.checkHold(hostPort(address))
}

// addFrames puts what a page's frames show into its reply. A frame that fails is left out, and named.
// limited is ctx with the page's time limit.
func (c *Client) addFrames(ctx, limited context.Context, page *chain, t Turn, reply *Reply) {
	if page.standsAlone {
		return
	}
	reply.Warning = extract.Elsewhere(reply.Document, page.request.Encoding, page.answer.Get("Refresh"))
	frames, size := 0, len(reply.Body)
	load := func(link *url.URL) (radar.Document, bool) {
		if frames++; frames > maxFrames {
			reply.Warning = radar.Say("only the first %d frames of the page are read; add a later one as a target of its own",
				"只会读取页面的前 %d 个框架；请把后面的框架单独添加为目标", maxFrames)
			return radar.Document{}, false
		}
		frame, err := c.frame(limited, page, t, link)
		if size += len(frame.Body); err == nil && size > MaxBody {
			err = errTooLarge
		}
		if err != nil {
			reply.noteMissing(page.explain(ctx, limited, err))
		}
		return frame.Document, err == nil
	}
	whole, framed := extract.WithFrames(reply.Document, page.request.Encoding, load)
	if framed || frames > 0 || !reply.Warning.IsZero() {
		reply.Document, reply.Validators = whole, Validators{} // the page's say nothing of its frames
	}
}

func (c *Client) frame(ctx context.Context, page *chain, t Turn, link *url.URL) (Reply, error) {
	ch, err := c.onward(page, link)
	if err == nil {
		err = t.permit(ctx, link.String())
	}
	if err != nil {
		return Reply{}, err
	}
	reply, _, err := c.arrive(ctx, ch, t)
	return reply, err
}

func (r *Reply) noteMissing(err error) {
	r.Warning = radar.Say("a frame of the page cannot be read: %s", "无法读取页面中的框架：%s", radar.Explain(err))
	if refusal, ok := errors.AsType[*Error](err); ok && (refusal.Temporary || refusal.Postponed) {
		r.Incomplete = &Error{Cause: r.Warning, Status: refusal.Status, RetryAt: refusal.RetryAt, Temporary: true}
	}
}
