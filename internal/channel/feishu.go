package channel

import (
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// feishu is a custom bot in a Feishu or Lark group. It posts cards.
type feishu struct {
	name    radar.Phrase
	url     url.URL
	secret  radar.Secret
	keyword string
}

type feishuBody struct {
	Timestamp string `json:"timestamp,omitempty"`
	Sign      string `json:"sign,omitempty"`
	Type      string `json:"msg_type"`
	Card      struct {
		Header struct {
			Title  feishuElement `json:"title"`
			Colour string        `json:"template"`
		} `json:"header"`
		Elements []feishuElement `json:"elements"`
	} `json:"card"`
}

type feishuElement struct {
	Tag     string `json:"tag"`
	Content string `json:"content,omitempty"`
}

// feishuLimit leaves room in the request's 20,000 bytes for the card, keyword and signature.
const feishuLimit = 19000

var feishuNames = naming{lazy.Regexp(`^(all|ou_\w{1,64})$`),
	radar.Say("an open id (ou_...) or all", "用户的 Open ID（ou_...）或 all")}

var feishuCodes = map[int]meaning{
	11232: {RateLimited, time.Minute, slowDown},
	19021: {Permanent, 0, radar.Say("check the channel's secret and this machine's clock", "请检查渠道的 secret 和本机时间")},
	19022: {Permanent, 0, radar.Say("add this machine's public address to the bot's IP list", "请把本机的公网地址加入机器人的 IP 白名单")},
	19024: {Permanent, 0, radar.Say("set the channel's keyword to one of the bot's keywords", "请把渠道的 keyword 设为机器人的任一关键词")},
	19001: badURL, 9499: badMessage, 19036: badMessage,
}

func newFeishu(s Settings, problems *radar.Problems) service {
	feishuNames.check(s, problems)
	name := radar.Say("Feishu", "飞书")
	if s.Type == "lark" {
		name = radar.Verbatim("Lark")
	}
	return &feishu{name, s.address("", problems), trim(s.Secret), s.keyword(problems)}
}

func (*feishu) render(m radar.Message) ([]string, error) {
	l := layout{markup: markdown(), limit: feishuLimit, size: jsonSize}
	for _, name := range feishuNames.people(m) {
		l.mentions = append(l.mentions, "<at id="+name+"></at>")
	}
	colour := "blue"
	if m.Level == radar.High {
		colour = "red"
	}
	return encodeEach(l.split(m), func(p part) feishuBody {
		body := feishuBody{Type: "interactive"}
		body.Card.Header.Title = feishuElement{Tag: "plain_text", Content: disarm(p.title)}
		body.Card.Header.Colour = colour
		body.Card.Elements = []feishuElement{{Tag: "markdown", Content: p.body}}
		return body
	}), nil
}

func (f *feishu) send(ctx context.Context, client *fetch.Client, a Attempt) verdict {
	body, ok := stored[feishuBody](a)
	if !ok {
		return unreadablePart
	}
	// Feishu looks for keywords in a title, and not in a card's other elements.
	if title := &body.Card.Header.Title; !strings.Contains(title.Content, f.keyword) {
		title.Content += " · " + f.keyword
	}
	if f.secret != "" {
		body.Timestamp = strconv.FormatInt(a.Now.Unix(), 10)
		body.Sign = sign(body.Timestamp+"\n"+f.secret.Reveal(), "")
	}
	return request{service: f.name, url: f.url, body: encode(body), signature: body.Sign}.post(ctx, client, a, func(r reply) verdict {
		answer := decode[struct {
			Code *int
			Msg  string
		}](r)
		v := r.byCode(answer.Code, answer.Msg, feishuCodes)
		// The code for a malformed body also stands for too many requests.
		if v.status == Permanent && strings.Contains(strings.ToLower(answer.Msg), "too many request") {
			v.status, v.advice = RateLimited, slowDown
		}
		return v
	})
}
