package importer

import (
	"cmp"
	"net/url"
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
	maxRobots     = 20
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
		c.whole.leaveOut(key, radar.Say("only the platforms, feeds and robots are imported", "只导入平台、订阅源和群机器人"))
	}
	return nil
}

// trendRobots reads the channels that are an address alone. One setting may hold several, between semicolons.
func (c *contents) trendRobots(notification options) {
	if isOff(notification.take("enabled", "enable_notification")) {
		return
	}
	old, sections := optionsOf(notification.take("webhooks")), optionsOf(notification.take("channels"))
	for _, service := range []struct{ name, channel string }{
		{"dingtalk", "dingtalk"}, {"wework", "wecom"}, {"feishu", "feishu"}, {"slack", "slack"}, {"bark", "bark"},
	} {
		section := optionsOf(sections.take(service.name))
		addresses := cmp.Or(section.text("webhook_url", "url"), old.text(service.name+"_url", service.name+"_webhook_url"))
		isPlain := cmp.Or(section.text("msg_type"), old.text(service.name+"_msg_type")) == "text"
		for address := range strings.SplitSeq(addresses, ";") {
			if address = clean(address); address != "" {
				c.robots = append(c.robots, robot{service.channel, address, isPlain && service.channel == "wecom"})
			}
		}
	}
	if len(c.robots) > maxRobots || len(notification.rest())+len(old.rest())+len(sections.rest()) > 0 {
		c.robots = c.robots[:min(len(c.robots), maxRobots)]
		c.whole.note("of `notification`, only up to %d DingTalk, WeCom, Feishu, Slack and Bark addresses are imported; set up any other channel",
			"`notification` 中只导入钉钉、企业微信、飞书、Slack 和 Bark 的地址（最多 %d 个），其他渠道请另行设置", maxRobots)
	}
}

func (d *draft) trendOptions(section, own options) {
	if off := isOff(own.take("enabled")); off || isOff(section["enabled"]) {
		d.disable()
	}
	for _, key := range own.rest() {
		d.leaveOut(key, noCounterpart)
	}
}
