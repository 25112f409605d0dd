package setup_test

import (
	"testing"

	"plfm-radar/internal/config/setup"
)

func TestChannelIsRecognisedFromItsAddress(t *testing.T) {
	for address, want := range map[string]string{
		"https://oapi.dingtalk.com/robot/send?access_token=a":    "dingtalk",
		"https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=a": "wecom",
		"https://open.feishu.cn/open-apis/bot/v2/hook/a":         "feishu",
		"https://open.larksuite.com/open-apis/bot/v2/hook/a":     "lark",
		"https://HOOKS.slack.com/services/T/B/a":                 "slack",
		"https://ptb.discord.com/api/webhooks/1/a":               "discord",
		"https://ntfy.sh/a":                              "ntfy",
		"https://api.day.app/a/text":                     "bark",
		"https://sctapi.ftqq.com/SCTa.send":              "serverchan",
		"https://example.com/hooks.slack.com/services/a": "webhook",
		"%": "webhook",
	} {
		if got := setup.Channel(address); got.Get("type").String() != want || got.Get("url").String() != address {
			t.Errorf("%s gives %s, want %s", address, got, want)
		}
	}
	got := setup.Channel("https://api.telegram.org/bot12:a-b/sendMessage?chat_id=-7").String()
	if want := `{"type":"telegram","token":"12:a-b","chat_id":"-7"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
