package importer

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/width"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

const (
	// trendGroup joins TrendRadar's platforms with its keywords, which come in two files.
	trendGroup = "TrendRadar"
	// trendAPI is the newsnow instance that TrendRadar asks unless told otherwise.
	trendAPI = "https://newsnow.busiyi.world/api/s"
	// trendInterval spares that shared instance a ranking's usual scan a minute.
	trendInterval = 30 * time.Minute
)

// readTrendRadar reads the platforms and feeds of a config.yaml in its old or new shape.
func readTrendRadar(c *contents, text string) error {
	root, err := parseYAML(text, 0)
	if err != nil {
		return err
	}
	if err := new(config.Extent).Add(root); err != nil {
		return err
	}
	file := optionsOf(valueOf(root))
	written := file.take("platforms")
	platforms, rss := optionsOf(written), optionsOf(file.take("rss"))
	api := cmp.Or(platforms.text("api_url"), trendAPI)
	for _, source := range append(written.List(), platforms["sources"].List()...) {
		o := optionsOf(source)
		id := strings.ToLower(width.Fold.String(o.text("id")))
		if id == "" {
			c.reject(0, o.text("name"), radar.Say("the platform has no id", "该平台没有 id"))
			continue
		}
		d := c.add(0, cmp.Or(o.text("name"), id), withQuery(api, "id="+url.QueryEscape(id)))
		d.wantedID = id
		d.set("preset", "newsnow")
		d.setSpan("interval", trendInterval)
		d.trendOptions(platforms, o)
	}
	for _, feed := range rss["feeds"].List() {
		o := optionsOf(feed)
		d := c.add(0, o.text("name"), o.text("url"))
		d.wantedID = o.text("id")
		d.set("kind", string(radar.KindFeed))
		d.trendOptions(rss, o)
	}
	c.trendRobots(optionsOf(file.take("notification")))
	for _, key := range file.rest() {
		c.whole.leaveOut(key, radar.Say("only the platforms, feeds and channels are imported", "只导入平台、订阅源和通知渠道"))
	}
	return nil
}

// trendRobots reads the channels. One setting may hold several accounts, between semicolons.
func (c *contents) trendRobots(notification options) {
	if isOff(notification.take("enabled", "enable_notification")) {
		return
	}
	sections := trendSections(notification)
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		section := sections[name]
		switch name {
		case "dingtalk", "wework", "feishu", "slack", "bark":
			r := robot{service: strings.Replace(name, "wework", "wecom", 1), name: name}
			if section.text("msg_type") == "text" && name == "wework" {
				r.settings.Set("plain_text", radar.Bool(true))
			}
			c.addAccounts(r, "url", section.text("webhook_url", "url"), "", "")
		case "telegram":
			c.addAccounts(robot{service: name, name: name}, "token", section.text("bot_token"), "chat_id", section.text("chat_id"))
		case "ntfy":
			r := robot{service: name, name: name}.with("url", withScheme(section.text("server_url")))
			c.addAccounts(r, "topic", section.text("topic"), "token", section.text("token"))
		case "email":
			c.trendMail(section)
		default:
			if len(section.rest()) > 0 {
				c.refuseChannel(name, noSuchChannel)
			}
		}
	}
	for _, key := range notification.rest() {
		c.whole.leaveOut("notification."+key, noCounterpart)
	}
}

// trendSections returns each service's settings. The old shape has them all in one list, as telegram_chat_id.
func trendSections(notification options) map[string]options {
	sections := map[string]options{}
	for name, section := range optionsOf(notification.take("channels")) {
		sections[name] = optionsOf(section)
	}
	for key, value := range optionsOf(notification.take("webhooks")) {
		name, setting, _ := strings.Cut(key, "_")
		if sections[name] == nil {
			sections[name] = options{}
		}
		if isSet(value) {
			sections[name][setting] = value
		}
	}
	return sections
}

// addAccounts adds a robot for each value of one setting, with the value in the same place of another.
func (c *contents) addAccounts(r robot, setting, values, other, others string) {
	paired := strings.Split(others, ";")
	for i, value := range strings.Split(values, ";") {
		if clean(value) == "" || len(c.robots) > maxRobots {
			continue
		}
		account := r.with(setting, clean(value))
		if i < len(paired) {
			account = account.with(other, clean(paired[i]))
		}
		c.robots = append(c.robots, account)
	}
}

func withScheme(server string) string {
	if server == "" || strings.Contains(server, "://") {
		return server
	}
	return "https://" + server
}

func (c *contents) trendMail(section options) {
	if !isSet(section["to"]) {
		return
	}
	from, host := section.text("from"), section.text("smtp_server")
	if _, domain, found := strings.Cut(from, "@"); found && host == "" {
		host = "smtp." + domain
		c.whole.note("the file names no mail server, so %s is used; send a test message", "文件中没有邮件服务器，已使用 %s；请发送一条测试消息", host)
	}
	r := mailRobot(host, number(section["smtp_port"]), from, section["to"])
	c.robots = append(c.robots, r.with("password", section["password"].String()))
}

func (d *draft) trendOptions(section, own options) {
	if off := isOff(own.take("enabled")); off || isOff(section["enabled"]) {
		d.disable()
	}
	for _, key := range own.rest() {
		d.leaveOut(key, noCounterpart)
	}
}
