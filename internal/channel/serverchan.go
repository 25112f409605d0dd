package channel

import (
	"context"
	"net/url"
	"strings"
	"time"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// serverChan is a ServerChan (Server酱) account, Turbo or 3.
type serverChan struct{ url url.URL }

type serverChanBody struct {
	Title string `json:"title"`
	Text  string `json:"desp"`
}

const (
	serverChanLimit = 30000
	serverChanTitle = 32
)

var (
	// A key of ServerChan 3 names its own server.
	serverChan3Key  = lazy.Regexp(`^sctp(\d+)t`)
	serverChanPace  = lazy.Regexp(`分钟|频率|频繁`)
	serverChanQuota = lazy.Regexp(`次数|额度`)
	serverChanCodes = map[int]meaning{40001: {Permanent, 0, checkToken}}
)

func newServerChan(s Settings, problems *radar.Problems) service {
	key, server := s.Token.Reveal(), "https://sctapi.ftqq.com"
	if match := serverChan3Key().FindStringSubmatch(key); match != nil {
		server = "https://" + match[1] + ".push.ft07.com/send"
	}
	c := &serverChan{s.address(server, problems)}
	switch {
	case key == "" && s.URL != "" || strings.HasSuffix(c.url.Path, ".send"):
		// The url is the whole address, key included.
	case plainToken().MatchString(key):
		c.url = *c.url.JoinPath(key + ".send")
	default:
		problems.Add(radar.At("token"), "serverchan channels need a token: the SendKey alone, which starts with SCT or sctp",
			"请填写 Server酱 的 SendKey（token）：只填 SendKey 本身，以 SCT 或 sctp 开头")
	}
	return c
}

func (*serverChan) render(m radar.Message) ([]string, error) {
	l := layout{markup: markdown(), limit: serverChanLimit, size: jsonSize, maxTitle: serverChanTitle, mark: highMark}
	l.newline = "\n\n"
	return encodeEach(l.split(m), func(p part) serverChanBody { return serverChanBody{disarm(p.title), p.body} }), nil
}

func (c *serverChan) send(ctx context.Context, client *fetch.Client, a Attempt) verdict {
	return request{service: radar.Say("ServerChan", "Server酱"), url: c.url, body: a.Body}.post(ctx, client, a, func(r reply) verdict {
		answer := decode[struct {
			Code           *int
			Message, Error string
		}](r)
		said := answer.Message + " " + answer.Error
		v := r.byCode(answer.Code, strings.TrimSpace(said), serverChanCodes)
		// Only the words tell its limits apart, from each other and from a wrong key.
		switch {
		case v.status == Delivered:
		case serverChanPace().MatchString(said):
			v.status, v.wait, v.advice = RateLimited, max(v.wait, time.Minute), slowDown
		case serverChanQuota().MatchString(said):
			v.status, v.wait, v.advice = RateLimited, max(v.wait, time.Hour), quotaSpent
		}
		return v
	})
}
