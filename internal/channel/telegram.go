package channel

import (
	"context"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// telegram is a bot that writes to one chat.
type telegram struct {
	url url.URL
	// chat is a number or an @name.
	chat   any
	thread uint64
}

type telegramBody struct {
	Chat      any    `json:"chat_id,omitempty"`
	Thread    uint64 `json:"message_thread_id,omitempty"`
	Text      string `json:"text"`
	ParseMode string `json:"parse_mode"`
	Preview   struct {
		Disabled bool `json:"is_disabled"`
	} `json:"link_preview_options"`
}

// telegramLimit is on the text without its tags. Counting them too keeps a
// message within the further limit on its raw size.
const telegramLimit = 4096

var (
	telegramNames = naming{lazy.Regexp(`^[[:alpha:]]\w{3,31}$`),
		radar.Say("a username, such as @alice_w", "用户名，如 @alice_w")}
	telegramToken = lazy.Regexp(`^(?:bot)?(\d+:[\w-]+)$`)
)

func newTelegram(s Settings, problems *radar.Problems) service {
	telegramNames.check(s, problems)
	t := &telegram{url: s.address("https://api.telegram.org", problems), chat: s.ChatID, thread: s.threadID(problems)}
	if token := telegramToken().FindStringSubmatch(s.Token.Reveal()); token != nil {
		t.url = *t.url.JoinPath("bot"+token[1], "sendMessage")
	} else {
		problems.Add(radar.At("token"), "telegram channels need the token that @BotFather gave the bot: digits, a colon, then letters and digits",
			"请填写 @BotFather 给出的令牌（token）：数字、冒号，再加字母和数字")
	}
	if id, err := strconv.ParseInt(s.ChatID, 10, 64); err == nil {
		t.chat = id
	} else if name, ok := strings.CutPrefix(s.ChatID, "@"); !ok || !telegramNames.pattern().MatchString(name) {
		problems.Add(radar.At("chat_id"), "telegram channels need a chat_id: the chat's number, or the @name of a public channel",
			"请填写 chat_id：会话的数字编号，或公开频道的 @名称")
	}
	return t
}

func (*telegram) render(m radar.Message) ([]string, error) {
	l := layout{markup: plainText(), limit: telegramLimit, size: utf16Size, mark: highMark}
	l.escape = func(s string) string { return html.EscapeString(aroundAddresses(s, atTwin.Replace)) }
	l.link, l.title, l.heading, l.detail = htmlLink, around("<b>", "</b>"), around("<b>", "</b>"), around("│ ", "")
	for _, name := range telegramNames.people(m) {
		l.mentions = append(l.mentions, "@"+name)
	}
	return encodeEach(l.split(m), func(p part) telegramBody {
		body := telegramBody{Text: p.body, ParseMode: "HTML"}
		body.Preview.Disabled = true
		return body
	}), nil
}

func (t *telegram) send(ctx context.Context, client *fetch.Client, a Attempt) verdict {
	body, ok := stored[telegramBody](a)
	if !ok {
		return unreadablePart
	}
	body.Chat, body.Thread = t.chat, t.thread
	return request{service: radar.Verbatim("Telegram"), url: t.url, body: encode(body)}.post(ctx, client, a, judgeTelegram)
}

func judgeTelegram(r reply) verdict {
	answer := decode[struct {
		OK          bool
		Code        int `json:"error_code"`
		Description string
		Parameters  struct {
			RetryAfter float64 `json:"retry_after"`
			NewChat    int64   `json:"migrate_to_chat_id"`
		}
	}](r)
	if r.ok() && answer.OK {
		return delivered
	}
	if answer.Code >= 400 {
		// A proxy in front of the API may pass errors on inside an HTTP 200.
		r.Status = answer.Code
	}
	v := r.byStatus(answer.Description)
	v.wait = max(v.wait, seconds(answer.Parameters.RetryAfter))
	switch chat := answer.Parameters.NewChat; {
	case chat != 0:
		v.advice = radar.Say("the group has a new id, so set chat_id to %d", "群组的 ID 已变更，请把 chat_id 改为 %d", chat)
	case r.Status == http.StatusUnauthorized || r.Status == http.StatusNotFound:
		v.advice = checkToken
	case r.Status == http.StatusBadRequest || r.Status == http.StatusForbidden:
		v.advice = radar.Say("check chat_id and thread_id, and that the bot may write in that chat", "请检查 chat_id 和 thread_id，并确认机器人可以在该会话中发言")
	}
	return v
}
