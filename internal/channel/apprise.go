package channel

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// apprise is an Apprise API server. It passes a message on to the addresses that come with it, or to those stored under a key.
type apprise struct {
	url       url.URL
	addresses radar.Secret
	tag       string
}

type appriseBody struct {
	URLs   string `json:"urls,omitempty"`
	Tag    string `json:"tag,omitempty"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	Type   string `json:"type"`
	Format string `json:"format"`
}

// appriseLimit is in characters. The services behind the server are unknown, so it is that of a strict one, Discord.
const appriseLimit = 1900

var (
	appriseAddress = lazy.Regexp(`^[[:alnum:]][\w+.-]*://\S`)
	// apprisePath matches the end of an address copied from the server: where to post, or the page of a key.
	apprisePath = lazy.Regexp(`/(?:notify|cfg)(?:/([\w-]+))?/?$`)
)

func newApprise(s Settings, problems *radar.Problems) service {
	a := &apprise{url: s.address("", problems), tag: strings.TrimSpace(s.Tag)}
	key := s.Token.Reveal()
	if copied := apprisePath().FindStringSubmatch(a.url.Path); copied != nil {
		a.url.Path, key = strings.TrimSuffix(a.url.Path, copied[0]), cmp.Or(key, copied[1])
	}
	a.url = *a.url.JoinPath("notify", key)

	var addresses []string
	for i, address := range s.URLs {
		if !appriseAddress().MatchString(trim(address).Reveal()) {
			problems.Add(radar.At("urls", strconv.Itoa(i)), "this is not an Apprise address: it starts with its service, as in tgram://TOKEN/CHAT",
				"这不是 Apprise 通知地址，应以服务名开头，如 tgram://TOKEN/CHAT")
		}
		addresses = append(addresses, trim(address).Reveal())
	}
	a.addresses = radar.Secret(strings.Join(addresses, " "))
	switch {
	case key != "" && !plainToken().MatchString(key):
		problems.Add(radar.At("token"), "the token is the key of a configuration stored in Apprise: letters, digits, hyphens and underscores",
			"token 应填 Apprise 中已保存配置的 Key，只含英文字母、数字、- 或 _")
	case key != "" && len(s.URLs) > 0:
		problems.Add(radar.At("urls"), "give either urls or the key of a stored configuration, since Apprise reads only one",
			"通知地址（urls）和已保存配置的 Key 只能填一项，Apprise 不会同时使用")
	case key == "" && a.tag != "":
		problems.Add(radar.At("tag"), "a tag chooses among stored addresses, so give their key as token too",
			"标签（tag）用于筛选已保存的地址，请同时在 token 中填写它们的 Key")
	}
	return a
}

func (*apprise) render(m radar.Message) ([]string, error) {
	l := layout{markup: plainText(), limit: appriseLimit, size: utf16Size}
	// Apprise hands text on as it is, to services that read Markdown and mentions in it.
	l.escape = disarm
	l.heading, l.detail = around("▪ ", ""), markdown().detail
	kind := "info"
	if m.Level == radar.High {
		kind = "warning"
	}
	return encodeEach(l.split(m), func(p part) appriseBody {
		return appriseBody{Title: disarm(p.title), Body: p.body, Type: kind, Format: "text"}
	}), nil
}

func (a *apprise) send(ctx context.Context, client *fetch.Client, attempt Attempt) verdict {
	body, ok := stored[appriseBody](attempt)
	if !ok {
		return unreadablePart
	}
	body.URLs, body.Tag = a.addresses.Reveal(), a.tag
	headers := map[string]radar.Secret{"Accept": "application/json"}
	r := request{service: radar.Verbatim("Apprise"), url: a.url, headers: headers, body: encode(body)}
	return r.post(ctx, client, attempt, judgeApprise)
}

func judgeApprise(r reply) verdict {
	answer := decode[struct {
		Error   string
		Details []any
	}](r)
	// Servers that do not answer in JSON say so in a sentence.
	isConfirmed := answer.Details != nil || bytes.Contains(r.Body, []byte("Notification(s) sent"))
	if r.Status == http.StatusOK && isConfirmed {
		return delivered
	}
	if r.Status == http.StatusFailedDependency || r.Status == http.StatusBadRequest {
		r.Body = nil // the server's log, which may spell an address in a form that is not known for a secret
	}
	v := r.byStatus(answer.Error)
	switch r.Status {
	case http.StatusNoContent:
		v.status, v.what = Permanent, radar.Say("Apprise has no address to send to", "Apprise 没有可发送的地址")
		v.advice = radar.Say("check the channel's urls, or the key in its token", "请检查渠道的 urls，或 token 中的 Key")
	case http.StatusFailedDependency:
		v.status = Temporary
		v.advice = radar.Say("an address failed, or none has the tag; the server's log says which", "有地址发送失败，或没有地址带这个标签；详情见 Apprise 的日志")
	}
	return v
}
