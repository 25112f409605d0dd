// Package fetch is the one outbound HTTP client, shared by scans, previews and
// alert channels. It pools connections, takes turns at each host, caps what it
// reads, keeps untrusted addresses off private networks, and words every
// failure as advice that repeats no secret.
package fetch

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"plfm-radar/internal/radar"
)

const (
	defaultTimeout     = 15 * time.Second
	defaultConcurrency = 2
	// Many sites refuse anything that does not look like a browser.
	defaultUserAgent = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36 PLFM_RADAR/1"
	// maxAnswer is how much of the answer to Send is read.
	maxAnswer = 1 << 20
)

// Options are the settings that apply to every request.
type Options struct {
	// Timeout covers the whole request including its body, but not the wait for
	// the host's turn. It is 15 s if zero.
	Timeout time.Duration
	// HostInterval is the least time between the starts of two scans' requests to one host:port.
	HostInterval time.Duration
	// HostConcurrency is how many scans may be at one host:port at once. It is 2 if zero.
	HostConcurrency int
	// UserAgent is by default a desktop Chrome's, with our name appended.
	UserAgent string
	// Proxy is an http, https, socks5 or socks5h URL, "direct" for none, or
	// empty to follow HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY.
	Proxy radar.Secret
	// AllowPrivate lists the private networks that untrusted requests may reach.
	AllowPrivate []netip.Prefix
	// CA holds, as PEM, authorities that every request trusts beside the machine's.
	CA string
	// UntrustedProxy and UntrustedCA say that Proxy and CA were set outside the file.
	UntrustedProxy, UntrustedCA bool
	Browser                     BrowserOptions
}

// Client makes requests. It is safe for concurrent use.
type Client struct {
	// Renderer takes the requests that want a browser. It is set before the first, and closed with the client.
	Renderer Renderer
	// Peers, if set before the first request, shares the turns at each host with other processes.
	Peers Peers

	network atomic.Pointer[network]
	hosts   hosts
	shares  shares
	dial    dialFunc
}

// New returns a client. Close releases what it holds.
func New(o Options) *Client { return newClient(o, (*net.Dialer).DialContext) }

func newClient(o Options, dial dialFunc) *Client {
	c := &Client{dial: dial}
	c.Configure(o)
	return c
}

// Configure replaces the options. Running requests finish under the old ones,
// and hosts keep their turns and holds.
func (c *Client) Configure(o Options) {
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	o.HostConcurrency = cmp.Or(max(o.HostConcurrency, 0), defaultConcurrency)
	o.UserAgent = cmp.Or(o.UserAgent, defaultUserAgent)
	o.AllowPrivate = slices.Clone(o.AllowPrivate)
	c.hosts.configure(o.HostInterval, o.HostConcurrency)
	// A connection that the old options allowed must not outlive them.
	if old := c.network.Swap(newNetwork(o, c.dial)); old != nil {
		old.closeIdle()
	}
}

// Close drops idle connections, shared replies and the browser. Running requests end with their contexts.
func (c *Client) Close() {
	c.network.Load().closeIdle()
	c.shares.clear()
	if c.Renderer != nil {
		c.Renderer.Close()
	}
}

// Response is the answer to Send.
type Response struct {
	Status int
	Header http.Header
	// Body is decompressed, and cut at 1 MiB.
	Body []byte
}

// Send makes one request for an alert channel or a heartbeat. It neither waits
// for the host's turn nor follows redirects, and any status is a Response.
// It fails with an *Error, or with the error of ctx once that has ended.
func (c *Client) Send(ctx context.Context, r Request) (Response, error) {
	address, err := parseAddress(r.URL.Reveal())
	if err != nil {
		return Response{}, err
	}
	ch, err := newChain(c.network.Load(), r, address, "*/*")
	if err != nil {
		return Response{}, err
	}
	limited, cancel := context.WithTimeout(ctx, ch.timeout)
	defer cancel()
	resp, err := ch.roundTrip(limited)
	if err != nil {
		return Response{}, ch.explain(ctx, limited, err)
	}
	defer resp.Body.Close() //nolint:errcheck // Only read from.
	body, err := readBody(resp, maxAnswer, nil)
	if err != nil {
		return Response{}, ch.explain(ctx, limited, err)
	}
	return Response{Status: resp.StatusCode, Header: resp.Header, Body: body}, nil
}
