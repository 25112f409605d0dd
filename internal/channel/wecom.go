package channel

import (
	"context"
	"net/url"
	"time"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// weCom is a robot in a WeCom (企业微信) group.
type weCom struct {
	url       url.URL
	plainText bool
}

type weComBody struct {
	Type     string       `json:"msgtype"`
	Markdown weComContent `json:"markdown,omitzero"`
	Text     weComContent `json:"text,omitzero"`
}

type weComContent struct {
	Content string   `json:"content"`
	UserIDs []string `json:"mentioned_list,omitempty"`
	Mobiles []string `json:"mentioned_mobile_list,omitempty"`
}

// The limits are on the content, in bytes.
const (
	weComMarkdownLimit = 4096
	weComTextLimit     = 2048
)

var weComNames = naming{lazy.Regexp(`^(\+\d[\d-]{5,18}|[[:alnum:]][\w.@-]{0,63})$`),
	radar.Say("a user id, a mobile number or all", "用户 ID、手机号或 all")}

var weComCodes = map[int]meaning{
	45009: {RateLimited, time.Minute, slowDown},
	45033: {RateLimited, 5 * time.Second, slowDown},
	93000: badURL, 93004: badURL, 93008: badURL,
	40008: badMessage, 40058: badMessage, 44004: badMessage, 45002: badMessage,
}

func newWeCom(s Settings, problems *radar.Problems) service {
	weComNames.check(s, problems)
	return &weCom{s.address("", problems), s.PlainText}
}

func (w *weCom) render(m radar.Message) ([]string, error) {
	if w.plainText {
		return weComText(m), nil
	}
	l := layout{markup: markdown(), limit: weComMarkdownLimit, size: byteSize}
	l.title = around("**", "**")
	if m.Level == radar.High {
		l.title = around(`<font color="warning">**`, "**</font>")
	}
	for _, name := range weComNames.people(m) {
		if name == everyone || mobileNumber().MatchString(name) {
			return weComText(m), nil
		}
		l.mentions = append(l.mentions, "<@"+name+">")
	}
	return encodeEach(l.split(m), func(p part) weComBody {
		return weComBody{Type: "markdown", Markdown: weComContent{Content: p.body}}
	}), nil
}

// weComText renders plain text, the only type that WeChat shows, and that can notify everyone or a mobile number.
func weComText(m radar.Message) []string {
	l := layout{markup: plainText(), limit: weComTextLimit, size: byteSize, mark: highMark}
	l.title, l.escape = unchanged, disarmMentions
	var first weComContent
	for _, name := range weComNames.people(m) {
		switch {
		case name == everyone:
			first.UserIDs = append(first.UserIDs, "@all")
		case mobileNumber().MatchString(name):
			first.Mobiles = append(first.Mobiles, name)
		default:
			first.UserIDs = append(first.UserIDs, name)
		}
	}
	return encodeEach(l.split(m), func(p part) weComBody {
		body := weComBody{Type: "text"}
		if p.first {
			body.Text = first
		}
		body.Text.Content = p.body
		return body
	})
}

func (w *weCom) send(ctx context.Context, client *fetch.Client, a Attempt) verdict {
	return request{service: radar.Say("WeCom", "企业微信"), url: w.url, body: a.Body}.post(ctx, client, a, byErrcode(weComCodes))
}
