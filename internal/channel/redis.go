package channel

import (
	"context"
	"errors"
	"strings"

	"github.com/gomodule/redigo/redis"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/fetch/redisdial"
	"plfm-radar/internal/radar"
)

// redisStream appends each alert to a stream, in the webhook's body, for other programs' consumer groups.
type redisStream struct {
	url    radar.Secret
	stream string
	maxLen int
}

func newRedis(s Settings, problems *radar.Problems) service {
	if err := redisdial.Check(s.URL); err != nil {
		problems.Add(radar.At("url"), "%s", "%s", radar.Explain(err))
	}
	if s.Stream == "" {
		problems.Add(radar.At("stream"), "redis channels need a stream: the key to append alerts to", "请填写 stream，即用来写入提醒的键名")
	}
	return redisStream{s.URL, s.Stream, s.MaxLen}
}

func (redisStream) render(m radar.Message) ([]string, error) {
	body, err := standardBody(m)
	return []string{body}, err
}

// send connects anew each time: alerts are too few for an idle connection to be worth keeping alive.
func (r redisStream) send(ctx context.Context, _ *fetch.Client, a Attempt) verdict {
	conn, err := redisdial.Dial(ctx, r.url, a.Trusted, a.AllowPrivate)
	if err == nil {
		defer func() { _ = conn.Close() }()
		args := redis.Args{r.stream}
		if r.maxLen > 0 {
			args = args.Add("MAXLEN", "~", r.maxLen)
		}
		_, err = redis.DoContext(conn, ctx, "XADD", args.Add("*", "id", a.AlertID, "data", a.Body)...)
	}
	if err == nil {
		return delivered
	}
	v := verdict{status: Temporary, what: radar.Say("Redis did not take the alert", "Redis 未接收这条提醒"), said: err.Error(), advice: tryLater}
	if refusal, ok := errors.AsType[redis.Error](err); ok {
		switch code, _, _ := strings.Cut(string(refusal), " "); code {
		case "WRONGPASS", "NOAUTH", "NOPERM", "WRONGTYPE":
			v.status, v.advice = Permanent, radar.Say("check the channel's url and stream", "请检查渠道的 url 和 stream")
		}
	}
	return v
}
