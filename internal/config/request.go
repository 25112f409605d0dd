package config

import (
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

func (c *compiler) request(check checker, spec targetSpec, t *Target) {
	address := strings.TrimSpace(spec.URL.Reveal())
	t.Request = fetch.Request{
		URL: radar.Secret(address), Method: strings.ToUpper(spec.Method), Headers: spec.Headers, Body: spec.Body,
		Proxy: spec.Proxy, Timeout: time.Duration(spec.Timeout), Trusted: trusted(t.Origin),
	}
	t.RequestKey, t.Source = t.Request.Key(), fingerprint(address, spec.Body.Reveal())

	var problems radar.Problems
	if address == "" {
		problems.Addf(radar.At("url"), "needs a url, such as `url: https://example.com/`")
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
		problems.Addf(radar.At("method"), "unknown method %q%s", spec.Method, hintOrList(spec.Method, methods))
	}
	for name, value := range spec.Headers {
		if !httpguts.ValidHeaderFieldName(name) {
			shown, _, _ := strings.Cut(name, ":")
			problems.Addf(radar.At("headers", name), "%q is no header name; write `Name: value` with a plain colon and a space", shown)
		} else if spec.Headers[name] = radar.Secret(strings.TrimSpace(value.Reveal())); !httpguts.ValidHeaderFieldValue(spec.Headers[name].Reveal()) {
			problems.Addf(radar.At("headers", name), "the value of header %s must be on one line", name)
		}
	}
	if err := fetch.CheckProxy(spec.Proxy.Reveal()); err != nil {
		problems.Addf(radar.At("proxy"), "%v", err)
	}
	check.report(problems)
}

// refusePrivate catches a literal private address early; the guard where the client dials catches the rest.
func (c *compiler) refusePrivate(check checker, address string, path ...string) {
	u, err := url.Parse(address)
	if err != nil || !check.fresh {
		return
	}
	host := u.Hostname()
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if ip, err := netip.ParseAddr(host); err == nil && !fetch.Allowed(ip, c.plan.Fetch.AllowPrivate) {
		check.fail(path, "%s is a private address; list its network under fetch.allow_private in the configuration file to allow it", u.Hostname())
	}
}

var secretParameter = regexp.MustCompile(`(?i)(token|secret|passw(or)?d|pwd|key|auth|sign(ature)?|sig|credential|session(id)?)$`)

// withoutSecrets drops an address's user, password, and parameters that look like credentials.
func withoutSecrets(u *url.URL) string {
	shown := *u
	shown.User = nil
	shown.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		return secretParameter.MatchString(name)
	}), "&")
	return shown.String()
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
