package config

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

type fetchSpec struct {
	Timeout         *duration    `json:"timeout,omitempty" jsonschema:"How long one request may take. Default 15s."`
	HostInterval    *duration    `json:"host_interval,omitempty" jsonschema:"The least time between two requests to one host. Default 1s."`
	HostConcurrency *int         `json:"host_concurrency,omitempty" jsonschema:"The most requests to one host at a time. Default 2."`
	UserAgent       string       `json:"user_agent,omitempty" jsonschema:"Replaces the default User-Agent."`
	Proxy           radar.Secret `json:"proxy,omitempty" jsonschema:"An http, https or socks5 proxy, or direct. Default HTTP_PROXY and its kin."`
	AllowPrivate    []network    `json:"allow_private,omitempty" jsonschema:"Private networks that addresses from outside this file may reach."`
	CA              string       `json:"ca,omitempty" jsonschema:"A private certificate authority that all requests trust: PEM text, or a path relative to this file."`
	Browser         browserSpec  `json:"browser,omitempty" jsonschema:"The browser for targets that ask for one."`
}

type requestSpec struct {
	URL     radar.Secret            `json:"url,omitempty" jsonschema:"The http or https address to read."`
	Method  string                  `json:"method,omitempty" jsonschema:"The HTTP method. Default GET, or POST with a body."`
	Headers map[string]radar.Secret `json:"headers,omitempty" jsonschema:"Extra request headers."`
	Body    radar.Secret            `json:"body,omitempty" jsonschema:"The request's body, as text."`
	Proxy   radar.Secret            `json:"proxy,omitempty" jsonschema:"A proxy for this target alone, or direct."`
	Timeout duration                `json:"timeout,omitempty" jsonschema:"How long its request may take."`

	Auth      authSpec     `json:"auth,omitempty" jsonschema:"A login for Basic authentication."`
	Cookie    radar.Secret `json:"cookie,omitempty" jsonschema:"A Cookie header, pasted from the browser."`
	CookieJar bool         `json:"cookie_jar,omitempty" jsonschema:"Keep the cookies that the site sets, from scan to scan."`
	TLS       tlsSpec      `json:"tls,omitempty" jsonschema:"What is accepted of this target's own server."`
	Browser   bool         `json:"browser,omitempty" jsonschema:"Render the page in Chromium before it is read."`
	Steps     []stepSpec   `json:"steps,omitempty" jsonschema:"What the browser does before the page is read."`

	LoginHosts []string `json:"login_hosts,omitempty" jsonschema:"In a template or the defaults: further hosts at which targets made outside the file get its login."`
}

func fetchOptions(check checker, spec fetchSpec) fetch.Options {
	options := fetch.Options{
		Timeout: spec.Timeout.or(15 * time.Second), HostInterval: spec.HostInterval.or(time.Second), HostConcurrency: 2,
		UserAgent: spec.UserAgent, Proxy: spec.Proxy, CA: check.authority(spec.CA, "fetch", "ca"), Browser: browserOptions(check, spec.Browser),
	}
	if spec.HostConcurrency != nil {
		options.HostConcurrency = *spec.HostConcurrency
	}
	var problems radar.Problems
	if options.HostConcurrency < 1 {
		problems.Add(radar.At("fetch", "host_concurrency"), "fetch.host_concurrency must be 1 at least", "fetch.host_concurrency 至少为 1")
	}
	if options.Timeout <= 0 {
		problems.Add(radar.At("fetch", "timeout"), "fetch.timeout must be above 0", "fetch.timeout 必须大于 0")
	}
	if err := fetch.CheckProxy(spec.Proxy.Reveal()); err != nil {
		problems.Add(radar.At("fetch", "proxy"), "%s", "%s", radar.Explain(err))
	}
	check.report(problems)
	for _, allowed := range spec.AllowPrivate {
		options.AllowPrivate = append(options.AllowPrivate, netip.Prefix(allowed))
	}
	return options
}

func (c *compiler) request(check checker, spec targetSpec, t *Target) {
	address := strings.TrimSpace(spec.URL.Reveal())
	t.Request = fetch.Request{
		URL: radar.Secret(address), Method: strings.ToUpper(spec.Method), Headers: spec.Headers, Body: spec.Body,
		Proxy: spec.Proxy, Timeout: time.Duration(spec.Timeout), Trusted: trusted(t.Origin), Encoding: spec.Encoding,
	}
	t.Request.Confidential = c.plan.basis.logins.confidential(t.Origin, check.node, spec)
	login(check, spec.requestSpec, &t.Request)
	rendering(check, spec, &t.Request)
	carriesText := spec.Body != "" || len(spec.Steps) > 0
	if carriesText && (spec.LoginHosts != nil || hasSecretBody(check.node)) {
		t.Request.Confined = true
		for _, host := range spec.LoginHosts {
			t.Request.LoginServers = servers(t.Request.LoginServers).with(host)
		}
	}
	t.RequestKey, t.Source = t.Request.Key(), source(t.Request)

	var problems radar.Problems
	if address == "" {
		problems.Add(radar.At("url"), "needs a url, such as `url: https://example.com/`", "请填写网址（url），如 https://example.com/")
	} else if u := check.address(address, "url"); u != nil {
		t.Link = withoutSecrets(u)
	}
	if spec.Link != "" && check.address(spec.Link, "link") != nil {
		t.Link = spec.Link
	}
	if !t.Request.Trusted {
		c.refusePrivate(check, address, "url")
	}
	if methods := []string{"GET", "POST", "PUT", "PATCH", "QUERY"}; spec.Method != "" && !slices.Contains(methods, t.Request.Method) {
		problems.Add(radar.At("method"), "unknown method %q%s", "不支持请求方法 %q%s", spec.Method, hintOrList(spec.Method, methods))
	}
	for name, value := range spec.Headers {
		if !httpguts.ValidHeaderFieldName(name) {
			problems.Add(radar.At("headers", name), "%q is no header name; write `Name: value` with a plain colon and a space",
				"%q 不是有效的请求头名称；请写成 `Name: value`，用英文冒号加空格", keyAlone(name))
		} else if spec.Headers[name] = radar.Secret(strings.TrimSpace(value.Reveal())); !httpguts.ValidHeaderFieldValue(spec.Headers[name].Reveal()) {
			problems.Add(radar.At("headers", name), "the value of header %s must be on one line", "请求头 %s 的值必须写成一行", name)
		}
	}
	if err := fetch.CheckProxy(spec.Proxy.Reveal()); err != nil {
		problems.Add(radar.At("proxy"), "%s", "%s", radar.Explain(err))
	}
	check.report(problems)
}

// refusePrivate catches a literal private address early; the guard where the client dials catches the rest.
func (c *compiler) refusePrivate(check checker, address string, path ...string) {
	if u, err := url.Parse(address); err == nil && check.fresh && c.isPrivate(u.Hostname()) {
		check.fail(path, "%s is a private address; list its network under fetch.allow_private in the configuration file, or in the variable RADAR_ALLOW_PRIVATE, to allow it",
			"%s 是内网地址，默认不允许访问；如需允许，请把它的网段写入配置文件的 fetch.allow_private，或环境变量 RADAR_ALLOW_PRIVATE", u.Hostname())
		(*check.mistakes)[len(*check.mistakes)-1].Private = true
	}
}

// isPrivate is true of a literal address that only the file may name.
func (c *compiler) isPrivate(host string) bool {
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	ip, err := netip.ParseAddr(host)
	return err == nil && !fetch.Allowed(ip, c.plan.Fetch.AllowPrivate)
}

// linkBehindVariables returns the link for an address that was written with
// variables. They may be secrets, so if one reaches past the host, only the host is shown.
func linkBehindVariables(written, expanded string) (link string, needed bool) {
	u, err := url.Parse(strings.TrimSpace(expanded))
	if err != nil || u.Host == "" {
		return "", false
	}
	_, afterHost, _ := strings.Cut(expanded, u.Host)
	return u.Scheme + "://" + u.Host + "/", !strings.HasSuffix(written, afterHost)
}
