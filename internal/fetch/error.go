package fetch

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
)

// Error is a request that failed.
type Error struct {
	// Cause says what happened and what to do. It may name the host, and no other part of the request.
	Cause radar.Phrase
	// Status is the HTTP status, if that is what failed.
	Status int
	// Temporary is true for a failure that often passes within seconds: a timeout, a lost connection or a busy server.
	Temporary bool
	// Lasting is true if asking again would change nothing: the reply is too large, or the address is not allowed.
	Lasting bool
	// RetryAt is when the host will take requests again, if it has said.
	RetryAt time.Time
	// Postponed is true if the document was not asked for, because its host is held until RetryAt.
	Postponed bool
}

func (e *Error) Error() string { return e.Cause.EN }

// Unwrap lets radar.Explain find the Cause.
func (e *Error) Unwrap() error { return e.Cause.Err() }

func failure(en, zh string, args ...any) *Error { return &Error{Cause: radar.Say(en, zh, args...)} }

// explain words a failure of the current hop; limited is ctx with the time limit added.
func (ch *chain) explain(ctx, limited context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if panics.Caught(err) {
		return err
	}
	host := radar.Verbatim(ch.url.Host)
	if ch.proxied {
		host = radar.Say("%s (through the proxy)", "%s（经代理）", host)
	} else if ch.network.withholds(ch.request, ch.url.Scheme) {
		host = radar.Say("%s (not through the dashboard's proxy, which could read a secret of the configuration file)",
			"%s（未经网页中设置的代理，因为它可能读到配置文件里的密钥）", host)
	}
	if limited.Err() != nil {
		return &Error{Temporary: true, Cause: radar.Say("%s timed out after %s; if the site is just slow, raise `timeout`",
			"%s 在 %s 后超时；如果网站只是较慢，请调大 `timeout`", host, ch.timeout)}
	}
	if cause := ch.tlsCause(host, err); !cause.IsZero() {
		return &Error{Cause: cause}
	}
	dropped := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || is[syscall.Errno](err)
	lasting := errors.Is(err, errTooLarge) || errors.Is(err, ErrPrivate)
	return &Error{Cause: networkCause(host, err), Temporary: dropped, Lasting: lasting}
}

// Windows sockets have numbers of their own.
const windowsAborted, windowsReset, windowsRefused syscall.Errno = 10053, 10054, 10061

// headersTooLarge matches what net/http says for HTTP/1 and HTTP/2; it exports neither error.
var headersTooLarge = regexp.MustCompile(`response header(s exceeded| list larger)`)

// networkCause never quotes err, which can hold the address or an echo of the request.
func networkCause(host radar.Phrase, err error) radar.Phrase {
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "proxyconnect" || strings.HasPrefix(op.Op, "socks")) {
		return proxyCause(host, op)
	}
	if cause := certificateCause(host, err); !cause.IsZero() {
		return cause
	}
	dns, isDNS := errors.AsType[*net.DNSError](err)
	netErr, isNet := errors.AsType[net.Error](err)
	errno, isErrno := errors.AsType[syscall.Errno](err)
	switch {
	case errors.Is(err, ErrPrivate):
		return PrivateCause(host)
	case errors.Is(err, errTooLarge):
		return radar.Say("the reply from %s is too large: the limit is %d MiB, compressed or not; use an address that returns less",
			"%s 的响应过大，解压前后的上限均为 %d MiB；请改用内容更少的地址", host, MaxBody>>20)
	case headersTooLarge.MatchString(err.Error()):
		return radar.Say("the headers of the reply from %s are too large: the limit is %d MiB; check the address in a browser",
			"%s 的响应头过大，上限为 %d MiB；请在浏览器中检查该地址", host, maxHeaders>>20)
	case errors.Is(err, errDamaged):
		return radar.Say("the reply from %s could not be decompressed; if this lasts, set Accept-Encoding: identity in `headers`",
			"%s 的响应无法解压；如果持续出现，请在 `headers` 中设置 Accept-Encoding: identity", host)
	case isDNS && dns.IsNotFound:
		return radar.Say("the name %s was not found in DNS; check its spelling", "DNS 中找不到域名 %s，请检查拼写", host)
	case isDNS:
		return radar.Say("the DNS lookup of %s failed; check this machine's network and DNS settings",
			"%s 的 DNS 解析失败，请检查本机的网络和 DNS 设置", host)
	case errno == syscall.ECONNREFUSED, errno == windowsRefused:
		return radar.Say("%s refused the connection; check the port, and that the server is running",
			"%s 拒绝连接，请检查端口以及服务是否在运行", host)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return radar.Say("the reply from %s was cut off before its end; if this lasts, check the site and the network",
			"%s 的响应不完整，中途被截断；如果持续出现，请检查网站和网络", host)
	case errors.Is(err, io.EOF), slices.Contains([]syscall.Errno{syscall.ECONNRESET, syscall.EPIPE, windowsReset, windowsAborted}, errno):
		return radar.Say("%s closed the connection early; if this lasts, it may be blocking this machine, so try a `proxy`",
			"%s 提前关闭了连接；如果持续出现，本机可能已被屏蔽，可尝试设置 `proxy`", host)
	case isNet && netErr.Timeout():
		return radar.Say("connecting to %s timed out; check the network, or try a `proxy`",
			"连接 %s 超时，请检查网络或尝试设置 `proxy`", host)
	case isErrno:
		return radar.Say("%s could not be reached (%s); check this machine's network",
			"无法连接 %s（%s），请检查本机网络", host, errno)
	}
	return radar.Say("%s broke off or did not answer in valid HTTP; check the port, and whether the address should be http or https",
		"%s 中断了响应或未按 HTTP 协议应答；请检查端口，以及地址应为 http 还是 https", host)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func proxyCause(host radar.Phrase, op *net.OpError) radar.Phrase {
	if inner, ok := errors.AsType[*net.OpError](op.Err); op.Op == "proxyconnect" || ok && inner.Op == "dial" {
		return radar.Join(
			radar.Say("the proxy could not be used, so check `proxy` or the proxy variables", "无法使用代理，请检查 `proxy` 或代理环境变量"),
			networkCause(radar.Say("the proxy", "代理"), op.Err))
	}
	return radar.Say("no SOCKS connection to %s could be made; check the proxy's type, user name and password, and that it can reach the site",
		"无法与 %s 建立 SOCKS 连接；请检查代理的类型、用户名和密码，以及它能否访问该网站", host)
}

// tunnelCause explains an HTTP proxy's answer to CONNECT.
func tunnelCause(host string, status int) radar.Phrase {
	if status == http.StatusProxyAuthRequired {
		return statusCause(host, status)
	}
	return radar.Say("the proxy would not connect to %s (HTTP %d); check the address, and that the proxy can reach it",
		"代理未能连接 %s（HTTP %d）；请检查地址，以及代理能否访问它", host, status)
}

func statusCause(host string, status int) radar.Phrase {
	if status == http.StatusProxyAuthRequired {
		return radar.Say("the proxy wants a login (HTTP 407); check the user name and password in `proxy`",
			"代理要求认证（HTTP 407），请检查 `proxy` 中的用户名和密码")
	}
	return radar.Say("%s answered HTTP %d: %s", "%s 返回 HTTP %d：%s", host, status, statusAdvice(status))
}

func statusAdvice(status int) radar.Phrase {
	switch {
	case status == http.StatusPartialContent:
		return radar.Say("it sent only part of the page; if this lasts, check any cache or proxy on the way",
			"只返回了部分内容；如果持续出现，请检查中间的缓存或代理")
	case status == http.StatusNotModified:
		return radar.Say(`it said "not modified" without being asked, and sent no page; check any cache or proxy on the way`,
			"在非条件请求中答复“未修改”且没有内容，请检查中间的缓存或代理")
	case status == http.StatusUnauthorized:
		return radar.Say("it wants a login; add or renew `auth`, `cookie`, or the Authorization in `headers`",
			"需要登录，请添加或更新 `auth`、`cookie` 或 `headers` 中的 Authorization")
	case status == http.StatusForbidden, status == http.StatusUnavailableForLegalReasons:
		return radar.Say("access was refused; it may need a login in `cookie`, a Referer in `headers`, or a `proxy`",
			"访问被拒绝，可能需要用 `cookie` 登录、在 `headers` 中提供 Referer，或设置 `proxy`")
	case status == http.StatusNotFound, status == http.StatusGone:
		return radar.Say("the page was not found; check the address, as it may have moved or been removed",
			"页面不存在，可能已迁移或删除，请检查地址")
	case status == http.StatusTooManyRequests:
		return radar.Say("too many requests; lengthen the target's `interval` or fetch.host_interval",
			"请求过于频繁，请调大目标的 `interval` 或 fetch.host_interval")
	case status >= 500:
		return radar.Say("the site has trouble of its own; if this lasts, check it in a browser",
			"网站自身出现故障；如果持续出现，请在浏览器中检查")
	case status >= 400:
		return radar.Say("it did not accept the request; check the address, `method`, `headers` and `body`",
			"请求未被接受，请检查地址、`method`、`headers` 和 `body`")
	}
	return radar.Say("it sent neither a page nor a redirect to follow; check the address in a browser",
		"既没有返回页面，也没有可跟随的重定向，请在浏览器中检查该地址")
}
