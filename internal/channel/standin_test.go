package channel

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"plfm-radar/internal/radar"
)

const (
	testToken   = "tok9Zx41Qp7Lm2"
	testSecret  = "SECs3cr3t-of-the-robot"
	testKeyword = "雷达"
)

var now = time.Date(2026, 1, 5, 2, 10, 0, 0, time.UTC)

// posted is a request as a service sees it.
type posted struct {
	*http.Request
	raw  string
	json any
}

// at follows a dotted path through the JSON body.
func (p posted) at(path string) any {
	v := p.json
	for key := range strings.SplitSeq(path, ".") {
		switch node := v.(type) {
		case map[string]any:
			v = node[key]
		case []any:
			v = nil
			if i, _ := strconv.Atoi(key); i < len(node) {
				v = node[i]
			}
		default:
			return nil
		}
	}
	return v
}

func (p posted) text(path string) string {
	s, _ := p.at(path).(string)
	return s
}

func (p posted) list(path string) (texts []string) {
	values, _ := p.at(path).([]any)
	for _, v := range values {
		texts = append(texts, fmt.Sprint(v))
	}
	return texts
}

// shown is what a service makes of a message that it accepts.
type shown struct {
	// text is what the reader sees, title first.
	text     string
	links    []string
	notified []string
	// markup is the text before the service read its tags and links.
	markup string
}

// standIn holds a service to its documentation.
type standIn struct {
	settings func(base string) Settings
	// success is the body of a good reply.
	success string
	// receive fails where the service would refuse or mangle the request.
	receive func(posted) (shown, error)
	// people can be mentioned.
	people []string
	// markdown is true if the service reads emphasis and [label](link).
	markdown bool
}

func require(ok bool, rule string) error {
	if ok {
		return nil
	}
	return errors.New("broken rule: " + rule)
}

func hmac64(key, message string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(message))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func units(s string) int { return len(utf16.Encode([]rune(s))) }

func groups(pattern, s string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(s, -1) {
		found = append(found, match[1])
	}
	return found
}

var (
	markdownLink = regexp.MustCompile(`\[([^\[\]]*)\] ?\(([^)]*)\)`)
	anchor       = regexp.MustCompile(`<a href="([^"<>]*)">([^<>]*)</a>`)
	slackLink    = regexp.MustCompile(`<([^<>|@!][^<>|]*)\|([^<>]*)>`)
	danglingAmp  = regexp.MustCompile(`&(amp|lt|gt|quot|#\d+);|&`)
)

func showMarkdown(s string, notified []string) shown {
	out := shown{text: markdownLink.ReplaceAllString(s, "$1"), notified: notified, markup: s}
	for _, match := range markdownLink.FindAllStringSubmatch(s, -1) {
		out.links = append(out.links, match[2])
	}
	return out
}

func showPlain(s string, notified []string) shown {
	return shown{text: s, links: groups(` (https://site\.example\S*)`, s), notified: notified, markup: s}
}

// showTagged reads links in angle brackets; other tags must be among the allowed ones.
func showTagged(s string, link *regexp.Regexp, label, address int, allowed string) (shown, error) {
	out := shown{markup: s}
	for _, match := range link.FindAllStringSubmatch(s, -1) {
		out.links = append(out.links, html.UnescapeString(match[address]))
	}
	rest := regexp.MustCompile(allowed).ReplaceAllString(link.ReplaceAllString(s, fmt.Sprintf("${%d}", label)), "")
	out.text = html.UnescapeString(rest)
	err := require(!strings.ContainsAny(rest, "<>"), "only known tags")
	for _, entity := range danglingAmp.FindAllString(rest, -1) {
		err = errors.Join(err, require(entity != "&", "whole entities"))
	}
	return out, err
}

func robot(kind, path string, signed bool) func(string) Settings {
	return func(base string) Settings {
		s := Settings{Type: kind, URL: radar.Secret(base + path + testToken)}
		if signed {
			s.Secret, s.Keyword = testSecret, testKeyword
		}
		return s
	}
}

func withToken(s Settings) func(string) Settings {
	return func(base string) Settings {
		own := s
		own.URL = radar.Secret(base)
		return own
	}
}

var standIns = map[string]standIn{
	"webhook": {
		settings: withToken(Settings{Type: "webhook", Secret: testSecret, Headers: map[string]radar.Secret{"authorization": "Bearer " + testToken}}),
		receive: func(p posted) (shown, error) {
			signed := p.Header.Get("webhook-id") + "." + p.Header.Get("webhook-timestamp") + "." + p.raw
			_, hasEvents := p.at("data.events").([]any)
			return showPlain(p.text("data.text"), nil), errors.Join(
				require(p.Header.Get("Authorization") == "Bearer "+testToken, "header"),
				require(p.Header.Get("webhook-id") == p.text("data.id"), "id"),
				require(p.Header.Get("webhook-signature") == "v1,"+hmac64(testSecret, signed), "signature"),
				require(p.text("type") == "radar.alert" && hasEvents, "shape"))
		},
	},
	"dingtalk": {
		settings: robot("dingtalk", "/robot/send?access_token=", true), success: `{"errcode":0,"errmsg":"ok"}`,
		people: []string{"13800001111", "manager42"}, markdown: true,
		receive: func(p posted) (shown, error) {
			query, text := p.URL.Query(), p.text("markdown.text")
			var notified []string
			for _, name := range append(p.list("at.atMobiles"), p.list("at.atUserIds")...) {
				if strings.Contains(text, "@"+name) {
					notified = append(notified, name)
				}
			}
			out := showMarkdown(text, notified)
			return out, errors.Join(
				require(query.Get("access_token") == testToken, "token"),
				require(query.Get("timestamp") == strconv.FormatInt(now.UnixMilli(), 10), "milliseconds"),
				require(query.Get("sign") == hmac64(testSecret, query.Get("timestamp")+"\n"+testSecret), "signature"),
				require(strings.Contains(out.text, testKeyword), "keyword"),
				require(p.text("msgtype") == "markdown" && p.text("markdown.title") != "" && p.text("msgUuid") != "", "shape"),
				require(len(p.raw) <= 20000, "20000 bytes of request"))
		},
	},
	"wecom": {
		settings: robot("wecom", "/cgi-bin/webhook/send?key=", false), success: `{"errcode":0,"errmsg":"ok"}`,
		people: []string{"zhangsan", "li.si"}, markdown: true, receive: receiveWeCom,
	},
	"wecom text": {
		settings: robot("wecom", "/cgi-bin/webhook/send?key=", false), success: `{"errcode":0,"errmsg":"ok"}`,
		people: []string{"zhangsan", "13800001111"}, receive: receiveWeCom,
	},
	"feishu": feishuStandIn("feishu"),
	"lark":   feishuStandIn("lark"),
	"slack": {
		settings: robot("slack", "/services/T01/B01/", false), success: "ok", people: []string{"U012AB3CD", "W99ZZ"}, markdown: true,
		receive: func(p posted) (shown, error) {
			text := p.text("blocks.0.text.text")
			out, err := showTagged(text, slackLink, 2, 1, `<[@!][^<>]*>`)
			out.notified = groups(`<[@!]([^<>]*)>`, text)
			return out, errors.Join(err,
				require(p.at("blocks.0.text.verbatim") == true && p.at("unfurl_links") == false && p.text("text") == text, "shape"),
				require(text != "" && utf8.RuneCountInString(text) <= 3000, "3000 characters in a section"))
		},
	},
	"telegram": {
		settings: withToken(Settings{Type: "telegram", Token: "42:" + testToken, ChatID: "-1001234567890123", ThreadID: "7"}),
		success:  `{"ok":true,"result":{}}`, people: []string{"alice_w", "bob_1990"},
		receive: func(p posted) (shown, error) {
			out, err := showTagged(p.text("text"), anchor, 2, 1, `</?b>`)
			out.notified = groups(`@(\w+)`, out.text)
			return out, errors.Join(err,
				require(p.URL.Path == "/bot42:"+testToken+"/sendMessage", "token"),
				require(p.at("chat_id") == json.Number("-1001234567890123") && p.at("message_thread_id") == json.Number("7"), "chat"),
				require(p.text("parse_mode") == "HTML" && p.at("link_preview_options.is_disabled") == true, "shape"),
				require(out.text != "" && units(out.text) <= 4096 && len(out.markup) <= 32768, "4096 units"))
		},
	},
	"discord": {
		settings: robot("discord", "/api/webhooks/1/", false), success: `{"id":"1"}`,
		people: []string{"123456789012345678", "223456789012345678"}, markdown: true,
		receive: func(p posted) (shown, error) {
			title, text := p.text("embeds.0.title"), p.text("embeds.0.description")
			notified := groups(`<@&?(\d+)>`, p.text("content"))
			_, restricted := p.at("allowed_mentions.parse").([]any)
			return showMarkdown(title+"\n"+text, notified), errors.Join(
				require(p.URL.Query().Get("wait") == "true" && restricted, "shape"),
				require(len(p.list("allowed_mentions.users"))+len(p.list("allowed_mentions.roles")) == len(notified), "mentions are allowed"),
				require(text != "" && units(text) <= 4096 && units(title) <= 256 && units(p.text("content")) <= 2000, "lengths"))
		},
	},
	"ntfy": {
		settings: withToken(Settings{Type: "ntfy", Topic: "my-topic", Token: testToken}), success: `{"id":"abc","event":"message"}`,
		receive: func(p posted) (shown, error) {
			text := p.text("message")
			return showPlain(p.text("title")+"\n"+text, nil), errors.Join(
				require(p.URL.Path == "/" && p.text("topic") == "my-topic", "topic"),
				require(p.Header.Get("Authorization") == "Bearer "+testToken, "token"),
				require(text != "" && len(text) <= 4096 && len(p.raw) <= 8192, "4096 bytes"))
		},
	},
	"bark": {
		settings: withToken(Settings{Type: "bark", Token: testToken}), success: `{"code":200,"message":"success"}`,
		receive: func(p posted) (shown, error) {
			const addedByServer = 200
			return showPlain(p.text("title")+"\n"+p.text("body"), nil), errors.Join(
				require(p.URL.Path == "/push" && p.text("device_key") == testToken, "key"),
				require(p.text("body") != "" && len(p.raw)+addedByServer <= 4096, "4096 bytes of payload"))
		},
	},
	"apprise": {
		settings: withToken(Settings{Type: "apprise", URLs: []radar.Secret{"tgram://" + testToken + "/1", " mailto://ann:sesame@mail.example"}}),
		success:  `{"error":null,"details":[]}`, markdown: true,
		receive: func(p posted) (shown, error) {
			text := p.text("title") + "\n" + p.text("body")
			return showPlain(text, groups(`<[@!]([^<>]*)>`, text)), errors.Join(
				require(p.URL.Path == "/notify" && p.text("urls") == "tgram://"+testToken+"/1 mailto://ann:sesame@mail.example", "addresses"),
				require(p.text("body") != "" && p.text("format") == "text" && units(text) <= 2000, "shape"))
		},
	},
	"serverchan": {
		settings: withToken(Settings{Type: "serverchan", Token: testToken}), success: `{"code":0,"message":"","data":{}}`, markdown: true,
		receive: func(p posted) (shown, error) {
			title := p.text("title")
			return showMarkdown(title+"\n"+p.text("desp"), nil), errors.Join(
				require(p.URL.Path == "/"+testToken+".send", "key"),
				require(title != "" && utf8.RuneCountInString(title) <= 32 && !strings.Contains(title, "\n"), "title"),
				require(len(p.text("desp")) <= 32000, "32 KB"))
		},
	},
}

func receiveWeCom(p posted) (shown, error) {
	kind := p.text("msgtype")
	content := p.text(kind + ".content")
	notified := append(groups(`<@([^>]*)>`, content), append(p.list("text.mentioned_list"), p.list("text.mentioned_mobile_list")...)...)
	out, limit := showMarkdown(content, notified), 4096
	if kind == "text" {
		out, limit = showPlain(content, notified), 2048
	}
	return out, errors.Join(require(p.URL.Query().Get("key") == testToken, "key"), require(content != "" && len(content) <= limit, "bytes of content"))
}

func feishuStandIn(kind string) standIn {
	return standIn{
		settings: robot(kind, "/open-apis/bot/v2/hook/", true), success: `{"code":0,"msg":"success","data":{}}`,
		people: []string{"ou_1a2b", "all"}, markdown: true,
		receive: func(p posted) (shown, error) {
			text := p.text("card.header.title.content") + "\n" + p.text("card.elements.0.content")
			out := showMarkdown(text, groups(`<at [^>=]*=([^>]*)>`, text))
			return out, errors.Join(
				require(p.text("timestamp") == strconv.FormatInt(now.Unix(), 10), "seconds"),
				require(p.text("sign") == hmac64(p.text("timestamp")+"\n"+testSecret, ""), "signature"),
				require(strings.Contains(p.text("card.header.title.content"), testKeyword), "keyword"),
				require(p.text("msg_type") == "interactive" && p.text("card.elements.0.content") != "", "shape"),
				require(len(p.raw) <= 20000, "20000 bytes of request"))
		},
	}
}
