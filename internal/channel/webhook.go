package channel

import (
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

// webhook follows Standard Webhooks.
type webhook struct {
	url     url.URL
	key     radar.Secret
	headers map[string]radar.Secret
	// template is applied when sending, because it may hold a token.
	template *bodyTemplate
}

var reservedHeaders = []string{"Content-Length", "Transfer-Encoding", "Webhook-Id", "Webhook-Signature", "Webhook-Timestamp"}

const secretPrefix = "whsec_"

// DecodeSecret returns the key in a secret of the form that Standard Webhooks gives out: whsec_ and Base64.
func DecodeSecret(secret radar.Secret) (key radar.Secret, ok bool) {
	encoded, prefixed := strings.CutPrefix(trim(secret).Reveal(), secretPrefix)
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	return radar.Secret(decoded), prefixed && err == nil && len(decoded) > 0
}

func newWebhook(s Settings, problems *radar.Problems) service {
	w := &webhook{url: s.address("", problems), key: s.Secret, headers: map[string]radar.Secret{}}
	if key, ok := DecodeSecret(s.Secret); ok {
		w.key = key
	} else if strings.HasPrefix(trim(s.Secret).Reveal(), secretPrefix) {
		problems.Add(radar.At("secret"), "what follows whsec_ is not Base64: copy the whole secret again, or use one without that prefix",
			"whsec_ 后面的内容不是 Base64；请重新复制完整的密钥，或改用不带这个前缀的密钥")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		canonical, value := http.CanonicalHeaderKey(name), trim(s.Headers[name])
		switch at := radar.At("headers", name); {
		case !httpguts.ValidHeaderFieldName(name):
			problems.Add(at, "this is not a header's name: use letters, digits and hyphens", "请求头名称无效，只能使用英文字母、数字和 -")
		case slices.Contains(reservedHeaders, canonical):
			problems.Add(at, "the radar sets %s itself: remove it", "%s 由雷达自动设置，请删去", name)
		case !httpguts.ValidHeaderFieldValue(value.Reveal()):
			problems.Add(at, "the value of %s holds a line break or another control character: remove it", "%s 的值含有换行或其他控制字符，请删去这些字符", name)
		}
		w.headers[canonical] = value
	}
	if s.Template != "" {
		var err error
		if w.template, err = newBodyTemplate(s.Template.Reveal(), w.headers["Content-Type"].Reveal()); err != nil {
			problems.Add(radar.At("template"), "%s", "%s", radar.Explain(err))
		}
	}
	return w
}

func (*webhook) render(m radar.Message) ([]string, error) {
	body, err := standardBody(m)
	if err != nil {
		return nil, err
	}
	return []string{body}, nil
}

func (w *webhook) send(ctx context.Context, client *fetch.Client, a Attempt) verdict {
	r := request{service: radar.Say("the webhook", "Webhook"), url: w.url, headers: maps.Clone(w.headers), body: a.Body}
	if w.template != nil {
		var err error
		if r.body, err = w.template.apply(a.Body); err != nil {
			return verdict{
				status: Permanent, said: err.Error(),
				what:   radar.Say("the template failed on this alert", "模板无法处理这条提醒"),
				advice: radar.Say("correct the channel's template, then resend", "请修改渠道的 template 后重发"),
			}
		}
	}
	timestamp := strconv.FormatInt(a.Now.Unix(), 10)
	r.headers["Webhook-Id"], r.headers["Webhook-Timestamp"] = radar.Secret(a.AlertID), radar.Secret(timestamp)
	if w.key != "" {
		r.signature = sign(w.key.Reveal(), a.AlertID+"."+timestamp+"."+r.body)
		r.headers["Webhook-Signature"] = radar.Secret("v1," + r.signature)
	}
	return r.post(ctx, client, a, func(r reply) verdict {
		if r.ok() {
			return delivered
		}
		v := r.byStatus("")
		if r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden {
			v.advice = radar.Say("check the channel's url, secret and headers", "请检查渠道的 url、secret 和 headers")
		}
		return v
	})
}
