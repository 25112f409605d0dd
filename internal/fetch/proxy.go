package fetch

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"plfm-radar/internal/radar"
)

const noProxy = "direct"

var proxyPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

// CheckProxy reports what is wrong with a proxy setting, without repeating any of it.
func CheckProxy(proxy string) error {
	if proxy == "" || proxy == noProxy {
		return nil
	}
	_, err := parseProxy(proxy)
	return err
}

// parseProxy returns a proxy's URL, always with a port.
func parseProxy(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	if scheme, _, found := strings.Cut(text, "://"); !found || proxyPorts[strings.ToLower(scheme)] == "" {
		return nil, radar.Say(`a proxy must be "direct" or start with http://, https://, socks5:// or socks5h://`,
			`代理应填 "direct"，或以 http://、https://、socks5://、socks5h:// 开头的地址`).Err()
	}
	if u, err := url.Parse(text); err == nil && u.Hostname() != "" && len(u.Path) <= 1 && u.RawQuery+u.Fragment == "" {
		port := cmp.Or(u.Port(), proxyPorts[u.Scheme])
		if n, err := strconv.ParseUint(port, 10, 16); err == nil && n > 0 {
			return &url.URL{Scheme: u.Scheme, User: u.User, Host: net.JoinHostPort(u.Hostname(), port)}, nil
		}
	}
	return nil, radar.Say("a proxy must look like scheme://user:password@host:port, with no path; percent-encode any / ? # or % in the password",
		"代理应写成 scheme://user:password@host:port，不带路径；密码中的 / ? # % 要用百分号编码").Err()
}

func isSOCKS(proxy *url.URL) bool { return strings.HasPrefix(proxy.Scheme, "socks") }

// environmentProxy follows the usual variables, and ALL_PROXY, which net/http does not know.
func environmentProxy() func(*url.URL) (*url.URL, error) {
	config := httpproxy.FromEnvironment()
	all := cmp.Or(os.Getenv("all_proxy"), os.Getenv("ALL_PROXY"))
	config.HTTPProxy, config.HTTPSProxy = cmp.Or(config.HTTPProxy, all), cmp.Or(config.HTTPSProxy, all)
	return config.ProxyFunc()
}

// proxySetting chooses between the request's proxy and the common one. It is empty for that of the environment.
func (ch *chain) proxySetting() string {
	r, n := ch.request, ch.network
	if n.withholds(r, ch.url.Scheme) {
		return r.Proxy.Reveal()
	}
	return cmp.Or(r.Proxy, n.Proxy).Reveal()
}

// withholds reports whether a request is kept from the common proxy, which could read the file's secret in it.
func (o Options) withholds(r Request, scheme string) bool {
	untrustedCA := o.UntrustedCA || r.TLS.CA != "" && !r.Trusted
	readable := scheme == "http" || r.TLS.SkipVerify || untrustedCA
	return r.Confidential && o.UntrustedProxy && readable && r.Proxy == ""
}

// SkipsProxy reports whether a request would go through the common proxy, but for a secret of the file.
func (o Options) SkipsProxy(r Request) bool {
	scheme, _, _ := strings.Cut(r.URL.Reveal(), ":")
	return o.withholds(r, strings.ToLower(scheme))
}

// proxyFor returns the proxy for one hop, or nil for none.
func (n *network) proxyFor(setting string, address *url.URL) (*url.URL, error) {
	if setting == noProxy {
		return nil, nil
	}
	if setting == "" {
		found, err := n.environment(address)
		if found == nil {
			return nil, err
		}
		setting = found.String()
	}
	proxy, err := parseProxy(setting)
	if err != nil {
		return nil, failure(
			"the proxy is not a valid http, https or socks5 address; check `proxy`, or HTTP_PROXY, HTTPS_PROXY and ALL_PROXY",
			"代理不是有效的 http、https 或 socks5 地址，请检查 `proxy` 或 HTTP_PROXY、HTTPS_PROXY、ALL_PROXY")
	}
	return proxy, nil
}

// tunnel opens a bare connection to the current hop.
func (ch *chain) tunnel(ctx context.Context) (net.Conn, error) {
	proxy, guarded, err := ch.route()
	if err != nil {
		return nil, err
	}
	pool, address := ch.network.transport(proxy, guarded, TLS{}), hostPort(ch.url)
	if proxy == nil || isSOCKS(proxy) {
		return pool.DialContext(ctx, "tcp", address)
	}
	dial := pool.DialContext
	if proxy.Scheme == "https" {
		dial = pool.DialTLSContext
	}
	conn, err := dial(ctx, "tcp", proxy.Host)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := connect(conn, proxy, address); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// connect asks an HTTP proxy for a tunnel. The client speaks first in it, so nothing is read past the answer.
func connect(conn net.Conn, proxy *url.URL, address string) error {
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if password, _ := proxy.User.Password(); proxy.User != nil {
		req.Header.Set("Proxy-Authorization", basic(proxy.User.Username(), password))
	}
	if err := req.Write(conn); err != nil {
		return err
	}
	resp, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxHeaders)), req) //nolint:bodyclose // The body is the tunnel.
	if err != nil {
		return err
	}
	return checkTunnel(context.Background(), proxy, req, resp)
}
