package setup

import (
	"net/url"
	"regexp"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// services tells a type of channel by its host, or by its path, which a relay in front of the service keeps.
var services = []struct {
	kind    string
	address func() *regexp.Regexp
}{
	{"lark", lazy.Regexp(`^open\.larksuite\.com/`)},
	{"feishu", lazy.Regexp(`/open-apis/bot/v2/hook/`)},
	{"dingtalk", lazy.Regexp(`^[^/]+/robot/send$`)},
	{"wecom", lazy.Regexp(`/cgi-bin/webhook/send$`)},
	{"slack", lazy.Regexp(`^hooks\.slack(-gov)?\.com/services/`)},
	{"discord", lazy.Regexp(`^(\w+\.)?discord(app)?\.com/api/(v\d+/)?webhooks/`)},
	{"ntfy", lazy.Regexp(`^ntfy\.[^/]+/`)},
	{"bark", lazy.Regexp(`^api\.day\.app/`)},
	{"serverchan", lazy.Regexp(`^(sctapi\.ftqq\.com|[^/]+\.push\.ft07\.com)/`)},
}

var telegramPath = lazy.Regexp(`^/bot(\d+:[\w-]+)`)

// Channel returns the settings that a pasted address stands for. One of no known service is a webhook's.
func Channel(address string) radar.Fields {
	settings := radar.Fields{{Name: "type", Value: radar.Text("webhook")}, {Name: "url", Value: radar.Text(address)}}
	u, err := url.Parse(address)
	if err != nil {
		return settings
	}
	if bot := telegramPath().FindStringSubmatch(u.Path); bot != nil {
		settings = radar.Fields{{Name: "type", Value: radar.Text("telegram")}, {Name: "token", Value: radar.Text(bot[1])}}
		if chat := u.Query().Get("chat_id"); chat != "" {
			settings.Set("chat_id", radar.Text(chat))
		}
		if !strings.EqualFold(u.Host, "api.telegram.org") {
			settings.Set("url", radar.Text(u.Scheme+"://"+u.Host))
		}
		return settings
	}
	for _, service := range services {
		if service.address().MatchString(strings.ToLower(u.Hostname()) + u.Path) {
			settings.Set("type", radar.Text(service.kind))
			break
		}
	}
	return settings
}
