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

// dingTalk is a custom robot in a DingTalk group.
type dingTalk struct {
	url     url.URL
	secret  radar.Secret
	keyword string
}

type dingTalkBody struct {
	Type     string `json:"msgtype"`
	UUID     string `json:"msgUuid,omitempty"`
	Markdown struct {
		Title string `json:"title"`
		Text  string `json:"text"`
	} `json:"markdown"`
	At struct {
		Mobiles []string `json:"atMobiles,omitempty"`
		UserIDs []string `json:"atUserIds,omitempty"`
		All     bool     `json:"isAtAll,omitempty"`
	} `json:"at,omitzero"`
}

// dingTalkLimit leaves a quarter of the request's 20,000 bytes for the second
// copies of the title and mentions, and for the keyword.
const dingTalkLimit = 15000

var dingTalkNames = naming{lazy.Regexp(`^(\+\d[\d-]{5,18}|[\w.-]{1,64})$`),
	radar.Say("a mobile number, a user id or all", "手机号、用户 ID 或 all")}

var dingTalkCodes = map[int]meaning{
	410100: {RateLimited, 10 * time.Minute, slowDown},
	130101: {RateLimited, 10 * time.Minute, slowDown},
	90030:  {RateLimited, time.Hour, quotaSpent},
	310000: {Permanent, 0, radar.Say(
		"make the channel's secret and keyword match the robot's security settings, and check its IP list and this machine's clock",
		"请确认渠道的 secret 和 keyword 与机器人的安全设置一致，并检查 IP 白名单和本机时间")},
	300001: badURL, 300005: badURL, 400013: badURL, 400101: badURL, 400102: badURL, 400106: badURL,
	40035: badMessage, 43004: badMessage, 400105: badMessage, 101002: badMessage, 460101: badMessage,
	430101: badMessage, 430102: badMessage, 430103: badMessage, 430104: badMessage,
}

func newDingTalk(s Settings, problems *radar.Problems) service {
	dingTalkNames.check(s, problems)
	return &dingTalk{s.address("", problems), trim(s.Secret), s.keyword(problems)}
}

func (*dingTalk) render(m radar.Message) ([]string, error) {
	l := layout{markup: markdown(), limit: dingTalkLimit, size: jsonSize, mark: highMark}
	l.title, l.newline = around("#### ", ""), "\n\n"
	var first dingTalkBody
	for _, name := range dingTalkNames.people(m) {
		switch {
		case name == everyone:
			first.At.All = true
			continue
		case mobileNumber().MatchString(name):
			first.At.Mobiles = append(first.At.Mobiles, name)
		default:
			first.At.UserIDs = append(first.At.UserIDs, name)
		}
		l.mentions = append(l.mentions, "@"+name)
	}
	return encodeEach(l.split(m), func(p part) dingTalkBody {
		body := dingTalkBody{Type: "markdown"}
		body.Markdown.Title, body.Markdown.Text = disarm(p.title), p.body
		if p.first {
			body.At = first.At
		}
		return body
	}), nil
}

func (d *dingTalk) send(ctx context.Context, client *fetch.Client, a Attempt) verdict {
	body, ok := stored[dingTalkBody](a)
	if !ok {
		return unreadablePart
	}
	body.UUID = a.fingerprint()
	// The first row is the title. Further down, the keyword might be only inside a link's address.
	if title, _, _ := strings.Cut(body.Markdown.Text, "\n"); !strings.Contains(title, d.keyword) {
		body.Markdown.Text += "\n\n" + d.keyword
	}
	r := request{service: radar.Say("DingTalk", "钉钉"), url: d.url, body: encode(body)}
	if secret := d.secret.Reveal(); secret != "" {
		timestamp := strconv.FormatInt(a.Now.UnixMilli(), 10)
		r.signature = sign(secret, timestamp+"\n"+secret)
		r.url = withQuery(withQuery(r.url, "timestamp", timestamp), "sign", r.signature)
	}
	return r.post(ctx, client, a, byErrcode(dingTalkCodes))
}
