package importer

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// reportKey opens the reporters in urlwatch.yaml, and in webchanges' config.yaml.
var reportKey = lazy.Regexp(`(?m)^["']?report["']?\s*[:：]`)

func isReporters(text string) bool {
	return reportKey().MatchString(text) && !ownFile().MatchString(text)
}

func readReporters(c *contents, text string) error {
	root, err := parseYAML(text, 0)
	if err != nil {
		return err
	}
	if err := new(config.Extent).Add(root); err != nil {
		return err
	}
	file := optionsOf(valueOf(root))
	reporters := optionsOf(file["report"])
	for _, name := range slices.Sorted(maps.Keys(reporters)) {
		if reporter := optionsOf(reporters[name]); isSet(reporter["enabled"]) && name != "stdout" {
			c.addReporter(name, reporter)
		}
	}
	for _, kind := range optionsOf(file["job_defaults"]).rest() {
		c.whole.leaveOut("job_defaults."+kind, radar.Say("put such settings under `defaults`", "请把这类设置写在 `defaults` 下"))
	}
	return nil
}

func (c *contents) addReporter(name string, reporter options) {
	part := func(key string) string { return url.PathEscape(reporter.text(key)) }
	switch name {
	case "slack", "mattermost", "webhook":
		c.robots = append(c.robots, robot{service: "slack", name: name}.with("url", reporter.text("webhook_url")))
	case "discord":
		c.robots = append(c.robots, robot{service: name, name: name}.with("url", reporter.text("webhook_url")))
	case "telegram":
		bot := robot{service: name, name: name}.with("token", reporter.text("bot_token"))
		chats := texts(reporter["chat_id"])
		if len(chats) == 0 {
			chats = []string{""} // so that its lack is named
		}
		for _, chat := range chats {
			c.robots = append(c.robots, bot.with("chat_id", chat))
		}
	case "ntfy":
		token := strings.TrimPrefix(reporter.text("authorization"), "Bearer ")
		c.robots = append(c.robots, robot{service: name, name: name}.with("url", reporter.text("topic_url")).with("token", token))
	case "email":
		c.addMailReporter(reporter)
	case "pushover":
		c.addThroughApprise(name, "pover://"+part("user")+"@"+part("app")+"/"+part("device"))
	case "pushbullet":
		c.addThroughApprise(name, "pbul://"+part("api_key"))
	case "prowl":
		c.addThroughApprise(name, "prowl://"+part("api_key"))
	case "ifttt":
		c.addThroughApprise(name, "ifttt://"+part("key")+"@"+part("event"))
	case "shell", "run_command":
		c.refuseChannel(name, neverRun)
	default:
		c.refuseChannel(name, noSuchChannel)
	}
}

func (c *contents) addThroughApprise(name, address string) {
	if c.apprise == "" {
		c.refuseChannel(name, needsApprise)
		return
	}
	r := robot{service: "apprise", name: name}.with("url", c.apprise)
	r.settings.Set("urls", radar.TextList([]string{address}))
	c.robots = append(c.robots, r)
}

func (c *contents) addMailReporter(reporter options) {
	smtp := optionsOf(reporter["smtp"])
	password := smtp["insecure_password"].String()
	signsIn := !isOff(smtp.take("auth", "keyring"))
	if reporter.text("method") == "sendmail" {
		c.refuseChannel("email", neverRun)
		return
	}
	if signsIn && password == "" {
		c.refuseChannel("email", radar.Say("its password is in the system's keyring; add an email channel with it",
			"它的密码保存在系统钥匙串中；请用该密码添加邮件渠道"))
		return
	}
	r := mailRobot(cmp.Or(smtp.text("host"), "localhost"), cmp.Or(number(smtp["port"]), 25), reporter.text("from"), reporter["to"])
	if isOff(smtp["starttls"]) {
		r = r.with("tls", "none")
	}
	if signsIn {
		r = r.with("username", smtp.text("user")).with("password", password)
	}
	c.robots = append(c.robots, r)
}
