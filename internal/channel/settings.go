package channel

import (
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// Settings are a channel's type and what its service needs. Each type uses a few of them.
type Settings struct {
	Type      string                  `json:"type,omitempty" jsonschema:"The service: webhook, dingtalk, wecom, feishu, lark, slack, telegram, discord, ntfy, bark, serverchan, apprise, email or redis."`
	URL       radar.Secret            `json:"url,omitempty" jsonschema:"The robot's, webhook's or Apprise server's address; for Telegram, ntfy, Bark and ServerChan, a server other than the public one."`
	Secret    radar.Secret            `json:"secret,omitempty" jsonschema:"The signing secret of a webhook or of a DingTalk or Feishu robot."`
	Token     radar.Secret            `json:"token,omitempty" jsonschema:"The Telegram bot token, ntfy access token, Bark device key, ServerChan SendKey or key of a stored Apprise configuration."`
	Keyword   string                  `json:"keyword,omitempty" jsonschema:"A word that the DingTalk or Feishu robot requires in every message."`
	Mentions  []string                `json:"mentions,omitempty" jsonschema:"The people to notify in every alert, as the service identifies them."`
	PlainText bool                    `json:"plain_text,omitempty" jsonschema:"Send a WeCom robot plain text, which people who read in WeChat can see."`
	ChatID    string                  `json:"chat_id,omitempty" jsonschema:"The Telegram chat: its number, or the @name of a public channel."`
	ThreadID  string                  `json:"thread_id,omitempty" jsonschema:"The number of a Telegram forum topic or a Discord thread."`
	Topic     radar.Secret            `json:"topic,omitempty" jsonschema:"The ntfy topic."`
	URLs      []radar.Secret          `json:"urls,omitempty" jsonschema:"The Apprise addresses to notify, such as tgram://TOKEN/CHAT."`
	Tag       string                  `json:"tag,omitempty" jsonschema:"Notify only the stored Apprise addresses with this tag."`
	Headers   map[string]radar.Secret `json:"headers,omitempty" jsonschema:"Extra HTTP headers for a webhook."`
	Template  radar.Secret            `json:"template,omitempty" jsonschema:"A Go template over id, level, title, text and events that replaces the webhook's body."`
	Stream    string                  `json:"stream,omitempty" jsonschema:"The key of the Redis stream."`
	MaxLen    int                     `json:"max_len,omitempty" jsonschema:"Trim the Redis stream to about this many entries, read or not."`
	Host      string                  `json:"host,omitempty" jsonschema:"The SMTP server's name."`
	Port      int                     `json:"port,omitempty" jsonschema:"The SMTP server's port; by default 465, or 587 with starttls and 25 with none."`
	TLS       string                  `json:"tls,omitempty" jsonschema:"How mail is encrypted: implicit, starttls or none; by default implicit on port 465 and starttls on any other."`
	Username  string                  `json:"username,omitempty" jsonschema:"The SMTP account; by default the from address."`
	Password  radar.Secret            `json:"password,omitempty" jsonschema:"The SMTP password, app password or authorisation code."`
	From      string                  `json:"from,omitempty" jsonschema:"The sender's mail address; by default the username."`
	To        []string                `json:"to,omitempty" jsonschema:"The recipients' mail addresses."`
}

// maxKeyword bounds, in characters, what is added to a part when it is sent.
const maxKeyword = 50

// plainToken matches a credential that is safe in a path or a header.
var plainToken = lazy.Regexp(`^[\w-]+$`)

// trimmed drops the white space that comes along with pasted values. Secrets
// and passwords are left to each type, as a space may belong to them.
func (s Settings) trimmed() Settings {
	s.Type = strings.ToLower(s.Type)
	for _, v := range []*string{&s.Type, &s.Keyword, &s.ChatID, &s.ThreadID, &s.Host, &s.TLS, &s.Username, &s.From} {
		*v = strings.TrimSpace(*v)
	}
	s.URL, s.Token, s.Topic = trim(s.URL), trim(s.Token), trim(s.Topic)
	return s
}

func trim(s radar.Secret) radar.Secret { return radar.Secret(strings.TrimSpace(s.Reveal())) }

func (s Settings) refuseUnused(keys []string, problems *radar.Problems) {
	for field, value := range reflect.ValueOf(s).Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		empty := value.IsZero() || (value.Kind() == reflect.Slice || value.Kind() == reflect.Map) && value.Len() == 0
		if key != "type" && !empty && !slices.Contains(keys, key) {
			problems.Add(radar.At(key), "%s channels do not use %q: remove it (they use %s)",
				"%s 渠道不使用 %q，请删去（可用的设置有 %s）", s.Type, key, strings.Join(keys, ", "))
		}
	}
}

// address checks the url setting, which is required unless there is a fallback.
func (s Settings) address(fallback string, problems *radar.Problems) url.URL {
	text := s.URL.Reveal()
	if text == "" {
		text = fallback
	}
	u, ok := parseHTTP(text)
	switch {
	case text == "":
		problems.Add(radar.At("url"), "%s channels need a url: the address to post messages to", "请填写 %s 渠道的地址（url），消息会发往这个地址", s.Type)
	case !ok || strings.Contains(text, " "):
		problems.Add(radar.At("url"), "the url is not a web address: give all of it, starting with https:// or http://, without spaces",
			"地址（url）无效，请粘贴以 https:// 或 http:// 开头的完整地址，中间不要有空格")
	default:
		return *u
	}
	return url.URL{}
}

func (s Settings) keyword(problems *radar.Problems) string {
	if utf8.RuneCountInString(s.Keyword) > maxKeyword {
		problems.Add(radar.At("keyword"), "the keyword is longer than %d characters: give just one of the robot's keywords",
			"关键词（keyword）超过了 %d 个字符，只需填机器人的其中一个关键词", maxKeyword)
	}
	return s.Keyword
}

func (s Settings) threadID(problems *radar.Problems) uint64 {
	id, err := strconv.ParseUint(s.ThreadID, 10, 64)
	if s.ThreadID != "" && (err != nil || id == 0) {
		problems.Add(radar.At("thread_id"), "thread_id must be the number of the topic or thread", "thread_id 应填话题或子区的数字编号")
	}
	return id
}

// quoteName quotes a mistaken name, unless it could be a secret pasted in the wrong place.
func quoteName(name string) string {
	if len(name) > 20 {
		return "(too long to show)"
	}
	return strconv.Quote(name)
}
