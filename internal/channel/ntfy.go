package channel

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// ntfy is a topic on an ntfy server. It gets plain text, which every ntfy app can show.
type ntfy struct {
	url          url.URL
	topic, token radar.Secret
}

type ntfyBody struct {
	Topic    string `json:"topic,omitempty"`
	Title    string `json:"title"`
	Message  string `json:"message"`
	Priority int    `json:"priority"`
	Click    string `json:"click,omitempty"`
}

const (
	// ntfyLimit keeps the message from becoming an attachment. Counting it as
	// JSON also keeps the request under twice that.
	ntfyLimit      = 4096
	ntfyDailyQuota = 42908
	ntfyNormal     = 3
	ntfyHigh       = 4
)

var ntfyTopic = lazy.Regexp(`^[\w-]{1,64}$`)

func newNtfy(s Settings, problems *radar.Problems) service {
	n := &ntfy{s.address("https://ntfy.sh", problems), s.Topic, s.Token}
	// People copy the topic's own address, but JSON is posted to the server's root.
	if root, last := path.Split(strings.TrimRight(n.url.Path, "/")); n.topic == "" || n.topic.Reveal() == last {
		n.url.Path, n.topic = root, radar.Secret(last)
	}
	if !ntfyTopic().MatchString(n.topic.Reveal()) {
		problems.Add(radar.At("topic"), "ntfy channels need a topic of 1 to 64 letters, digits, hyphens and underscores",
			"请填写 ntfy 的主题（topic）：1 到 64 个英文字母、数字、- 或 _")
	}
	if s.Token != "" && !plainToken().MatchString(s.Token.Reveal()) {
		problems.Add(radar.At("token"), "the token is not an ntfy access token: give the token alone, as in tk_...",
			"这不是 ntfy 的访问令牌，请只填令牌本身，如 tk_...")
	}
	return n
}

func (*ntfy) render(m radar.Message) ([]string, error) {
	l := layout{markup: plainText(), limit: ntfyLimit, size: jsonSize}
	priority := ntfyNormal
	if m.Level == radar.High {
		priority = ntfyHigh
	}
	return encodeEach(l.split(m), func(p part) ntfyBody {
		return ntfyBody{Title: p.title, Message: p.body, Priority: priority, Click: l.tapLink(m)}
	}), nil
}

func (n *ntfy) send(ctx context.Context, client *fetch.Client, a Attempt) verdict {
	body, ok := stored[ntfyBody](a)
	if !ok {
		return unreadablePart
	}
	body.Topic = n.topic.Reveal()
	r := request{service: radar.Verbatim("ntfy"), url: n.url, body: encode(body)}
	if n.token != "" {
		r.headers = map[string]radar.Secret{"Authorization": "Bearer " + n.token}
	}
	return r.post(ctx, client, a, func(r reply) verdict {
		answer := decode[struct {
			ID, Error string
			Code      int
		}](r)
		if r.ok() && answer.ID != "" {
			return delivered
		}
		v := r.byStatus(answer.Error)
		switch {
		case answer.Code == ntfyDailyQuota:
			v.wait, v.advice = max(v.wait, time.Hour), quotaSpent
		case r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden:
			v.advice = radar.Say("check that the channel's token may publish to the topic", "请确认渠道的 token 有权向该主题发布消息")
		}
		return v
	})
}
