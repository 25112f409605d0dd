// Package redisdial connects to Redis under the same address rules as the HTTP client.
package redisdial

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/gomodule/redigo/redis"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

// Timeout bounds connecting and each command, so that a connection which was dropped silently is noticed.
const Timeout = 10 * time.Second

var errPrivate = radar.Say("the Redis server's address is private, and `fetch.allow_private` does not list its network",
	"Redis 服务器是内网地址，且不在 `fetch.allow_private` 所列的网段内").Err()

// Check says what is wrong with an address, without repeating its password.
func Check(address radar.Secret) error {
	u, err := url.Parse(address.Reveal())
	if err != nil || u.Scheme != "redis" && u.Scheme != "rediss" || u.Hostname() == "" || strings.Trim(u.Path, "/0123456789") != "" {
		return errors.New("the url must look like redis://host:6379/0, or rediss:// for TLS, with any password percent-encoded")
	}
	return nil
}

// Dial connects to an address that has passed Check. An untrusted one may be private only within allowed.
func Dial(ctx context.Context, address radar.Secret, trusted bool, allowed []netip.Prefix) (redis.Conn, error) {
	dialer := net.Dialer{Timeout: Timeout, Control: func(_, peer string, _ syscall.RawConn) error {
		if to, _ := netip.ParseAddrPort(peer); !trusted && !fetch.Allowed(to.Addr(), allowed) {
			return errPrivate
		}
		return nil
	}}
	return redis.DialURLContext(ctx, address.Reveal(), redis.DialContextFunc(dialer.DialContext), redis.DialReadTimeout(Timeout), redis.DialWriteTimeout(Timeout))
}
