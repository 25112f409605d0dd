package fetch

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"
	"unicode/utf8"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
)

// MaxBody is the largest reply that Fetch accepts, both before and after decompression.
const MaxBody = 20 << 20

// A browser's Accept ranks XML above JSON, which turns some JSON APIs into XML ones.
const acceptDocuments = "text/html,application/xhtml+xml,application/json;q=0.9,application/rss+xml;q=0.9,application/atom+xml;q=0.9,*/*;q=0.8"

// Validators let a server answer that nothing has changed.
type Validators struct{ ETag, LastModified string }

// Turn is what a scan knows of its target's past.
type Turn struct {
	// Validators come from the last reply to a request with the same Key.
	Validators Validators
	// Shared says that other targets make the same request. Only then is the
	// reply kept for them, or a fetch of theirs joined.
	Shared bool
	// LastScan is when the target's last scan had its reply. A shared reply is
	// used only if its fetch began in a later millisecond, so a time from before
	// that scan's request would hand the target its own reply again.
	LastScan time.Time
	// Jar supplies the cookies of a request with CookieJar, and takes the site's,
	// even if the fetch fails. Without one, the fetch starts from the pasted cookies.
	Jar *Jar
	// Permit, if set, is asked about each address that the request is sent on to.
	// Its refusal is the fetch's. Such a fetch is never shared.
	Permit func(ctx context.Context, link string) error
	// AsServed leaves stubs and frames as they are.
	AsServed bool
	// Beginning reads only the first MiB, which needs no place in the budget.
	// A fetch that a scan waits for without giving its Claim must set it, or the scan could wait for itself.
	Beginning bool
	// Claim, if set, holds room for the reply, and the turn to read it, after Fetch has returned.
	Claim *Claim
}

func (t Turn) permit(ctx context.Context, link string) error {
	if t.Permit == nil {
		return nil
	}
	err := t.Permit(ctx, link)
	if err == nil || ctx.Err() != nil || is[*Error](err) {
		return err
	}
	return failure("after a redirect, %s", "重定向之后，%s", radar.Explain(err))
}

func (t Turn) jar(r Request) *Jar {
	if t.Jar != nil && r.CookieJar {
		return t.Jar
	}
	return OpenJar(r, nil)
}

// Reply is a successful fetch. Its Body may be shared, and must not be modified.
type Reply struct {
	radar.Document
	Status int
	// NotModified is true for 304, which has no Body.
	NotModified bool
	// Validators are for the next fetch. Those that a 304 did not repeat are kept.
	Validators Validators
	// Next is the address that the Link header gives for the next page, if any.
	Next string
	// Warning names a part of the page that was not read. Incomplete is set too if the cause should pass.
	Warning    radar.Phrase
	Incomplete *Error
}

// Fetch reads a document for a scan, once it is the host's turn. It follows
// a stub within its site, and puts that site's frames into their page.
// It fails with an *Error, with the error of ctx once that has ended, or with a
// panic that it caught, since some callers fetch on goroutines of their own.
func (c *Client) Fetch(ctx context.Context, r Request, t Turn) (reply Reply, err error) {
	isClaimed := t.Claim != nil
	if !isClaimed {
		t.Claim = new(Claim)
		defer t.Claim.Release()
	}
	err = panics.Catch(func() error {
		reply, err = t.Claim.inRoom(ctx, func() (Reply, error) { return c.fetch(ctx, r, t) })
		return err
	})
	if err == nil && isClaimed {
		err = t.Claim.readFetched(ctx, reply.Body)
	}
	return reply, err
}

func (c *Client) fetch(ctx context.Context, r Request, t Turn) (Reply, error) {
	address, err := parseAddress(r.URL.Reveal())
	if err != nil {
		return Reply{}, err
	}
	fetch := func(begin func()) (Reply, error) {
		if r.Browser {
			return c.render(ctx, r, address, t, begin)
		}
		leave, err := c.enter(ctx, hostPort(address))
		if err != nil {
			return Reply{}, err
		}
		defer leave()
		begin()
		return c.follow(ctx, r, address, t)
	}
	// Each jar is a session of its own.
	if t.Shared && !r.CookieJar && t.Permit == nil {
		return c.shares.do(ctx, r.Key()+r.Encoding, t.LastScan, fetch)
	}
	return fetch(func() {})
}

// follow makes the request, and those it is redirected to, within one time limit.
func (c *Client) follow(ctx context.Context, r Request, address *url.URL, t Turn) (Reply, error) {
	ch, err := newChain(c.network.Load(), r, address, acceptDocuments)
	if err != nil {
		return Reply{}, err
	}
	ch.askIfChanged(t.Validators)
	if r.CookieJar {
		ch.jar = t.jar(r)
	}
	limited, cancel := context.WithTimeout(ctx, ch.timeout)
	defer cancel()
	reply, ch, err := c.arrive(limited, ch, t)
	if err != nil {
		return Reply{}, ch.explain(ctx, limited, err)
	}
	if !t.AsServed {
		c.addFrames(ctx, limited, ch, t, &reply)
	}
	return reply, ctx.Err()
}

// step makes one request of a chain. It is not done if the answer was a redirect.
func (c *Client) step(ctx context.Context, ch *chain, t Turn) (reply Reply, done bool, err error) {
	resp, err := ch.roundTrip(ctx)
	if err != nil {
		return Reply{}, false, err
	}
	defer discard(resp)
	if !isRedirect(resp) {
		reply, err = c.receive(ctx, ch, resp, t)
		return reply, true, err
	}
	if err := ch.redirect(resp); err != nil {
		return Reply{}, false, err
	}
	return Reply{}, false, c.hosts.checkHold(hostPort(ch.url))
}

// receive turns the last response of a chain into a Reply.
func (c *Client) receive(ctx context.Context, ch *chain, resp *http.Response, t Turn) (Reply, error) {
	ch.answer = resp.Header
	reply := Reply{Status: resp.StatusCode}
	reply.URL, reply.ContentType = ch.url.String(), resp.Header.Get("Content-Type")
	if ch.cacheable {
		reply.Validators = Validators{validator(resp, "ETag"), validator(resp, "Last-Modified")}
	}
	fragment := resp.StatusCode == http.StatusPartialContent && ch.own.Get("Range") == ""
	switch {
	case resp.StatusCode == http.StatusNotModified && ch.known != Validators{}:
		reply.NotModified = true
		reply.Validators.ETag = cmp.Or(reply.Validators.ETag, ch.known.ETag)
		reply.Validators.LastModified = cmp.Or(reply.Validators.LastModified, ch.known.LastModified)
		return reply, nil
	case resp.StatusCode/100 != 2 || fragment:
		return Reply{}, c.refusal(ch.url, resp)
	case resp.ContentLength > MaxBody && ch.method != http.MethodHead && !t.Beginning:
		return Reply{}, errTooLarge
	}
	limit := MaxBody + 1
	if t.Beginning {
		limit = smallBody
	}
	body, err := readBody(resp, limit, t.Claim.room(ctx))
	if err != nil {
		return Reply{}, err
	}
	if len(body) > MaxBody {
		return Reply{}, errTooLarge
	}
	reply.Body = body
	reply.Next = nextPage(resp.Header, ch.url)
	return reply, nil
}

// validator returns a header if it can be stored as text and still be echoed byte for byte.
func validator(resp *http.Response, name string) string {
	if value := resp.Header.Get(name); utf8.ValidString(value) {
		return value
	}
	return ""
}

// refusal explains a status, and holds the host if it asked for a pause.
func (c *Client) refusal(address *url.URL, resp *http.Response) *Error {
	e := &Error{Status: resp.StatusCode, Cause: statusCause(address.Host, resp.StatusCode)}
	e.Temporary = e.Status == http.StatusRequestTimeout || e.Status == http.StatusTooManyRequests || e.Status >= 500
	now := time.Now()
	wait, asked := RetryAfter(resp.Header, now)
	// GitHub answers 403, not 429, once an address has had its requests for the hour.
	spent := e.Status == http.StatusForbidden && (asked || resp.Header.Get("X-RateLimit-Remaining") == "0")
	if spent {
		e.Temporary = true
		e.Cause = radar.Say("%s takes no more requests for now (HTTP 403); lengthen `interval`, or give the API's token in `headers`",
			"%s 的请求额度暂时用完（HTTP 403）；请调大 `interval`，或在 `headers` 中提供该接口的令牌", address.Host)
	}
	if asked && (spent || e.Status == http.StatusTooManyRequests || e.Status == http.StatusServiceUnavailable) {
		e.RetryAt = c.hosts.hold(hostPort(address), now.Add(wait))
		e.Cause = radar.Join(e.Cause, radar.Say("it asked for a pause of %s", "对方要求暂停 %s", wait.Round(time.Second)))
	}
	return e
}
