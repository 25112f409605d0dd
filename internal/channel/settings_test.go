package channel

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

func TestEveryMistakeIsReported(t *testing.T) {
	const url = "https://robot.example/" + testToken
	for _, c := range []struct {
		settings Settings
		paths    string
	}{
		{Settings{}, "type"},
		{Settings{Type: url}, "type"},
		{Settings{Type: " DingTalk ", URL: " " + url + "\n", Mentions: []string{"@13800001111"}, To: []string{}}, ""},
		{Settings{Type: "dingtalk", Keyword: strings.Repeat("词", 51), Token: testToken, Port: 1}, "keyword port token url"},
		{Settings{Type: "wecom", URL: "ftp://robot.example/" + testToken, Secret: testSecret}, "secret url"},
		{Settings{Type: "feishu", URL: "https://robot.example/%zz" + testToken, Mentions: []string{"all", "张三"}}, "mentions.1 url"},
		{Settings{Type: "slack", URL: testToken, Mentions: []string{"alice"}}, "mentions.0 url"},
		{Settings{Type: "telegram", Token: testToken, ChatID: "my group", ThreadID: "x"}, "chat_id thread_id token"},
		{Settings{Type: "discord", URL: url, ThreadID: "-1"}, "thread_id"},
		{Settings{Type: "ntfy", Token: "Bearer " + testToken}, "token topic"},
		{Settings{Type: "bark"}, "token"},
		{Settings{Type: "serverchan", Token: "../" + testToken}, "token"},
		{Settings{Type: "webhook", URL: url, Secret: "whsec_!" + testToken, Template: "{{", Mentions: []string{"all"},
			Headers: map[string]radar.Secret{"a b": "x", "webhook-id": "x", "X-Key": testToken + "\nEvil: 1"}},
			"headers.X-Key headers.a b headers.webhook-id mentions secret template"},
		{Settings{Type: "email"}, "from host to"},
		{Settings{Type: "email", Host: "smtp.example:465", Port: 70000, TLS: "ssl", Username: "me", To: []string{"a@b.example", "a@b.example\r\nBcc: c@d.example"}},
			"from host password port tls to.1"},
		{Settings{Type: "email", Host: "smtp.example", TLS: "none", Password: testToken, From: "a@b.example", To: []string{"a@b.example"}}, "tls"},
	} {
		channel, problems := New(c.settings)
		var paths []string
		for _, p := range problems {
			paths = append(paths, strings.Join(p.Path, "."))
		}
		slices.Sort(paths)
		if got := strings.Join(paths, " "); got != c.paths || (channel == nil) != (got != "") {
			t.Errorf("%s: problems at %q, want %q", c.settings.Type, got, c.paths)
		}
		if said := fmt.Sprint(problems); strings.Contains(said, testToken) || strings.Contains(said, testSecret) {
			t.Errorf("a secret is in %s", said)
		}
	}
}

// The addresses are only compared, never requested.
func TestAddresses(t *testing.T) {
	for _, c := range []struct {
		settings Settings
		want     string
	}{
		{Settings{Type: "telegram", Token: "bot1:a", ChatID: "@news_channel"}, "https://api.telegram.org/bot1:a/sendMessage"},
		{Settings{Type: "discord", URL: "https://chat.example/hook?wait=false", ThreadID: "9"}, "https://chat.example/hook?thread_id=9&wait=true"},
		{Settings{Type: "ntfy", Topic: "t"}, "https://ntfy.sh t"},
		{Settings{Type: "ntfy", URL: "https://push.example/t/"}, "https://push.example/ t"},
		{Settings{Type: "ntfy", URL: "https://push.example/ntfy/", Topic: "t"}, "https://push.example/ntfy/ t"},
		{Settings{Type: "bark", URL: "https://nas.example/apps/ios/Ab3dEf6hJk9mNp2rSt5vWx/Title/Body"}, "https://nas.example/apps/ios/push Ab3dEf6hJk9mNp2rSt5vWx"},
		{Settings{Type: "bark", URL: "https://nas.example/bark/k/"}, "https://nas.example/bark/push k"},
		{Settings{Type: "bark", URL: "https://nas.example/ios/k/text", Token: "k"}, "https://nas.example/ios/push k"},
		{Settings{Type: "bark", URL: "https://nas.example/ios", Token: "k"}, "https://nas.example/ios/push k"},
		{Settings{Type: "bark", Token: "k"}, "https://api.day.app/push k"},
		{Settings{Type: "bark", URL: "https://push.example/k/推送内容?sound=x"}, "https://push.example/push k"},
		{Settings{Type: "bark", URL: "https://push.example/bark/push", Token: "k"}, "https://push.example/bark/push k"},
		{Settings{Type: "serverchan", Token: "SCT1x"}, "https://sctapi.ftqq.com/SCT1x.send"},
		{Settings{Type: "serverchan", Token: "sctp12tx"}, "https://12.push.ft07.com/send/sctp12tx.send"},
		{Settings{Type: "serverchan", URL: "https://push.example/SCT1x.send"}, "https://push.example/SCT1x.send"},
		{Settings{Type: "email"}, "465 implicit"},
		{Settings{Type: "email", Port: 587}, "587 starttls"},
		{Settings{Type: "email", Port: 25}, "25 starttls"},
		{Settings{Type: "email", TLS: "STARTTLS"}, "587 starttls"},
		{Settings{Type: "email", TLS: "none"}, "25 none"},
	} {
		if c.settings.Type == "email" {
			c.settings.Host, c.settings.From, c.settings.To = "smtp.example", "a@b.example", []string{"c@d.example"}
		}
		var got string
		switch s := mustNew(t, c.settings).service.(type) {
		case *telegram:
			got = s.url.String()
		case *discord:
			got = s.url.String()
		case *ntfy:
			got = s.url.String() + " " + s.topic.Reveal()
		case *bark:
			got = s.url.String() + " " + s.key.Reveal()
		case *serverChan:
			got = s.url.String()
		case *email:
			got = fmt.Sprint(s.server.port, " ", s.server.security)
		}
		if got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
