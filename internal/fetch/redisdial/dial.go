// Package redisdial connects to Redis under the same address rules as the HTTP client.
package redisdial

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

// timeout bounds connecting and each command, so that a connection which was dropped silently is noticed.
const timeout = 10 * time.Second

// Check says what is wrong with an address, without repeating its password.
func Check(address radar.Secret) error {
	u, err := url.Parse(address.Reveal())
	if err != nil || u.Scheme != "redis" && u.Scheme != "rediss" || u.Hostname() == "" || strings.Trim(u.Path, "/0123456789") != "" {
		return radar.Say("the url must look like redis://host:6379/0, or rediss:// for TLS, with any password percent-encoded",
			"地址应写成 redis://host:6379/0（TLS 用 rediss://），密码要用百分号编码").Err()
	}
	return nil
}

// Dial connects to an address that has passed Check. An untrusted one may be private only within allowed.
func Dial(ctx context.Context, address radar.Secret, trusted bool, allowed []netip.Prefix) (redis.Conn, error) {
	dialer := net.Dialer{Timeout: timeout, Control: fetch.Guard(trusted, allowed)}
	conn, err := redis.DialURLContext(ctx, address.Reveal(), redis.DialContextFunc(dialer.DialContext), redis.DialReadTimeout(timeout), redis.DialWriteTimeout(timeout))
	if errors.Is(err, fetch.ErrPrivate) {
		return nil, fetch.PrivateCause(radar.Say("the Redis server's host", "Redis 服务器")).Err()
	}
	if refusal, ok := errors.AsType[redis.Error](err); ok {
		// A server that has AUTH turned off goes on to quote the password.
		said, _, _ := strings.Cut(string(refusal), ", with args beginning with")
		return nil, redis.Error(said)
	}
	return conn, err
}
