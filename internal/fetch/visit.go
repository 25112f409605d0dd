package fetch

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"plfm-radar/internal/radar"
)

// maxVisit is the most that all the requests of one page may bring.
const maxVisit = 5 * MaxBody

// Visit is a browser's only way to the network while it renders one page, so
// that the page is held to the rules of any other request. It is safe for concurrent use.
type Visit struct {
	URL   radar.Secret
	Steps []Step
	// Cookies are those to start with.
	Cookies []Cookie

	client   *Client
	network  *network
	request  Request
	turn     Turn
	address  *url.URL
	received atomic.Int64

	mu sync.Mutex
	// trusted holds each host:port that may be private: the one that the user
	// typed and those it redirects to, for as long as they are not found to be public.
	trusted map[string]bool
	// document is the latest that the tab itself was sent.
	document Response
}

// Exchange is one request of a page.
type Exchange struct {
	Method, URL string
	Header      http.Header
	Body        []byte
	// Navigation is true for the tab's own document.
	Navigation bool
}

// Do makes one request, and leaves redirects to the browser. An error status is
// a failure only for a navigation. It fails with an *Error, or with the error of ctx.
func (v *Visit) Do(ctx context.Context, x Exchange) (Response, error) {
	ch, err := v.hop(x.URL)
	if err != nil {
		return Response{}, err
	}
	if v.received.Load() > maxVisit {
		return Response{}, v.Overdrawn()
	}
	if x.Navigation {
		if err := ch.checkConfinement(); err != nil {
			return Response{}, err
		}
		if err := v.turn.permit(ctx, ch.url.String()); err != nil {
			return Response{}, err
		}
	}
	ch.method, ch.body, ch.bodyType, ch.page = x.Method, string(x.Body), x.Header.Get("Content-Type"), x.Header
	response, err := v.exchange(ctx, ch, x.Navigation)
	if err != nil {
		return Response{}, ch.explain(ctx, ctx, err)
	}
	return response, nil
}

// Overdrawn returns an error once the page has loaded more than it may.
func (v *Visit) Overdrawn() error {
	if v.received.Load() <= maxVisit {
		return nil
	}
	return failure("the page loads more than %d MiB in all; use an address that loads less", "页面加载的内容总计超过 %d MiB，请改用内容更少的地址", maxVisit>>20)
}

// hop returns the visit's chain as if it had been redirected to an address.
func (v *Visit) hop(address string) (*chain, error) {
	u, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	ch, err := newChain(v.network, v.request, v.address, "*/*")
	if err != nil {
		return nil, err
	}
	// The browser has the pasted cookies, and an Accept for each kind of resource.
	ch.own.Del("Cookie")
	ch.own.Del("Accept")
	v.mu.Lock()
	defer v.mu.Unlock()
	ch.url, u.User, ch.trusted = u, nil, v.trusted[hostPort(u)]
	return ch, v.client.hosts.checkHold(hostPort(u))
}

func (v *Visit) exchange(ctx context.Context, ch *chain, navigation bool) (Response, error) {
	resp, err := ch.roundTrip(ctx)
	if err != nil {
		return Response{}, err
	}
	defer discard(resp)
	v.passTrust(ch, resp, navigation)
	response := Response{Status: resp.StatusCode, Header: resp.Header}
	if isRedirect(resp) {
		return response, ch.redirect(resp) // It refuses what is no web address.
	}
	if resp.StatusCode/100 != 2 {
		if refusal := v.client.refusal(ch.url, resp); navigation {
			return Response{}, refusal
		}
	}
	if response.Body, err = readBody(resp, MaxBody+1, nil); err != nil {
		return Response{}, err
	}
	if v.received.Add(int64(len(response.Body))); len(response.Body) > MaxBody {
		return Response{}, errTooLarge
	}
	if navigation {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.document = response
	}
	return response, nil
}

// passTrust runs before the browser sees a response, so a public page cannot have its name turn private.
func (v *Visit) passTrust(ch *chain, resp *http.Response, navigation bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case !ch.trusted && navigation:
		clear(v.trusted)
	case !ch.trusted:
		delete(v.trusted, hostPort(ch.url))
	case isRedirect(resp):
		if next, ok := resolve(ch.url, resp.Header.Get("Location")); ok {
			v.trusted[hostPort(next)] = true
		}
	}
}

// Dial connects to a host:port for a WebSocket, under the same rules as Do.
func (v *Visit) Dial(ctx context.Context, address string) (net.Conn, error) {
	ch, err := v.hop("https://" + address)
	if err != nil {
		return nil, err
	}
	conn, err := ch.tunnel(ctx)
	if err != nil {
		return nil, ch.explain(ctx, ctx, err)
	}
	return conn, nil
}
